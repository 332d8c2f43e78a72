#include "base/buffer.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { NUMBER_BYTES = 32 };

uint8_t *buffer_reserve(Buffer *buffer, size_t size) {
    if (!buffer->data || buffer->capacity - buffer->size < size) {
        buffer->capacity = MAX(buffer->size + size, buffer->capacity * 2 + 64);
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    return buffer->data + buffer->size;
}

void buffer_add(Buffer *buffer, const void *data, size_t size) {
    if (size)
        memcpy(buffer_reserve(buffer, size), data, size);
    buffer->size += size;
}

void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_string(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text) + 1);
}

void buffer_add_count(Buffer *buffer, size_t count) {
    uint64_t wide = count;
    BUFFER_ADD_VALUE(buffer, wide);
}

void buffer_add_sized(Buffer *buffer, Bytes bytes) {
    buffer_add_count(buffer, bytes.size);
    buffer_add(buffer, bytes.data, bytes.size);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measuring);
    vsnprintf((char *)buffer_reserve(buffer, size + 1), size + 1, format, writing);
    buffer->size += size;
    va_end(writing);
    va_end(measuring);
}

void buffer_add_number(Buffer *buffer, float number) {
    char *text = (char *)buffer_reserve(buffer, NUMBER_BYTES);
    // A large manifest holds millions of small whole numbers, for which printf is ten times slower.
    if (number >= 0 && number < 1e9F && number == (float)(uint32_t)number) {
        uint32_t whole = (uint32_t)number;
        size_t length = 1;
        for (uint32_t power = 10; power <= whole; power *= 10)
            length++;
        buffer->size += length;
        for (; length; whole /= 10)
            text[--length] = (char)('0' + whole % 10);
        return;
    }
    int digits = FLT_DIG, length;
    do
        length = snprintf(text, NUMBER_BYTES, "%.*g", digits, number);
    while (digits++ < FLT_DECIMAL_DIG && strtof(text, NULL) != number);
    buffer->size += (size_t)length;
}

char *buffer_text(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return (char *)buffer->data;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

static Bytes reader_advance(Reader *reader, size_t size) {
    if (reader->failed || size > reader->rest.size) {
        *reader = (Reader){.failed = true};
        return (Bytes){0};
    }
    Bytes taken = {reader->rest.data, size};
    if (size)
        reader->rest = (Bytes){taken.data + size, reader->rest.size - size};
    return taken;
}

void reader_take(Reader *reader, void *value, size_t size) {
    Bytes taken = reader_advance(reader, size);
    if (taken.data)
        memcpy(value, taken.data, size);
    else
        memset(value, 0, size);
}

const char *reader_string(Reader *reader) {
    size_t length = reader->rest.data ? strnlen((const char *)reader->rest.data, reader->rest.size) : 0;
    Bytes taken = reader_advance(reader, length + 1);
    return taken.data ? (const char *)taken.data : "";
}

size_t reader_count(Reader *reader) {
    uint64_t count;
    READER_TAKE_VALUE(reader, count);
    if (count <= reader->rest.size)
        return count;
    *reader = (Reader){.failed = true};
    return 0;
}

Bytes reader_sized(Reader *reader) {
    return reader_advance(reader, reader_count(reader));
}
