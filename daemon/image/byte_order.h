#pragma once
// Numbers as file formats store them, `size` bytes long.

#include <string.h>

#include "base/buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "little-endian numbers are copied as they lie");

static inline uint64_t big_endian_at(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static inline uint64_t little_endian_at(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static inline void big_endian_put(uint8_t *bytes, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

static inline void little_endian_put(uint8_t *bytes, uint64_t value, int size) {
    memcpy(bytes, &value, size);
}

static inline void big_endian_add(Buffer *buffer, uint64_t value, int size) {
    big_endian_put(buffer_reserve(buffer, size), value, size);
    buffer->size += size;
}

static inline void little_endian_add(Buffer *buffer, uint64_t value, int size) {
    little_endian_put(buffer_reserve(buffer, size), value, size);
    buffer->size += size;
}

static inline void zeros_add(Buffer *buffer, size_t size) {
    memset(buffer_reserve(buffer, size), 0, size);
    buffer->size += size;
}
