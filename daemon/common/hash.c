#include "common/hash.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static const char DIGITS[] = "0123456789abcdef";

Hash hash_bytes(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (Hash){hash.high64, hash.low64};
}

Hash hash_more(Hash so_far, const void *data, size_t size) {
    Hash pair[2] = {so_far, hash_bytes(data, size)};
    return hash_bytes(pair, sizeof pair);
}

Hash hash_more_text(Hash so_far, const char *text) {
    return hash_more(so_far, text, strlen(text));
}

HashText hash_to_text(Hash hash) {
    HashText result = {0};
    for (int i = 0; i < 16; i++) {
        result.text[i] = DIGITS[hash.high >> (60 - 4 * i) & 15];
        result.text[16 + i] = DIGITS[hash.low >> (60 - 4 * i) & 15];
    }
    return result;
}

bool hash_from_text(const char *text, Hash *hash) {
    if (strspn(text, DIGITS) != 32 || text[32])
        return false;
    *hash = (Hash){0};
    for (int i = 0; i < 32; i++) {
        uint64_t *half = i < 16 ? &hash->high : &hash->low;
        *half = *half << 4 | (uint64_t)(strchr(DIGITS, text[i]) - DIGITS);
    }
    return true;
}
