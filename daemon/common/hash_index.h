#pragma once
// Finds a number by its hash. It is never walked, so hash order cannot reach a result.

#include "common/hash.h"

typedef struct {
    struct HashIndexEntry *entries;
    size_t mask, count;
    Arena *arena;
} HashIndex;

// It grows where it gets more than `capacity` keys.
HashIndex hash_index_create(size_t capacity, Arena *arena);
int32_t hash_index_get(const HashIndex *index, Hash key); // -1 for none
// Stores a value of 0 or more, and gives the one that it replaces, or -1.
int32_t hash_index_put(HashIndex *index, Hash key, int32_t value);
