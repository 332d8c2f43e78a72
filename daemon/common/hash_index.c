#include "common/hash_index.h"

typedef struct HashIndexEntry {
    Hash key;
    int32_t value_plus_one;
} Entry;

HashIndex hash_index_create(size_t capacity, Arena *arena) {
    size_t size = 8;
    while (size <= capacity + capacity / 4)
        size *= 2;
    return (HashIndex){ARENA_NEW(arena, Entry, size), size - 1, 0, arena};
}

static Entry *find_entry(const HashIndex *index, Hash key) {
    size_t at = (key.low ^ key.high) & index->mask;
    while (index->entries[at].value_plus_one && !hash_equal(index->entries[at].key, key))
        at = (at + 1) & index->mask;
    return &index->entries[at];
}

int32_t hash_index_get(const HashIndex *index, Hash key) {
    return find_entry(index, key)->value_plus_one - 1;
}

static void grow(HashIndex *index) {
    HashIndex larger = hash_index_create(2 * index->count, index->arena);
    for (size_t i = 0; i <= index->mask; i++)
        if (index->entries[i].value_plus_one)
            *find_entry(&larger, index->entries[i].key) = index->entries[i];
    larger.count = index->count;
    *index = larger;
}

int32_t hash_index_put(HashIndex *index, Hash key, int32_t value) {
    if (index->count + index->count / 4 >= index->mask)
        grow(index);
    Entry *entry = find_entry(index, key);
    int32_t replaced = entry->value_plus_one - 1;
    *entry = (Entry){key, value + 1};
    index->count += replaced < 0;
    return replaced;
}
