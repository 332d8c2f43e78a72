#pragma once
// What the tests of source formats assert.

#include "art.h"

// From a buffer of the exact size, so that a sanitizer sees any read past its end.
static inline bool try_decode(Bytes file, Image *image, Error *error) {
    uint8_t *exact = memory_copy(file.data, file.size, 1);
    bool decoded = image_decode((Bytes){exact, file.size}, image, error);
    free(exact);
    return decoded;
}

static inline Image decoded(const Buffer *file, bool has_alpha) {
    Image image;
    ImageInfo info;
    Error error;
    if (!try_decode(buffer_bytes(file), &image, &error) || !image_probe(buffer_bytes(file), &info, &error)) {
        fail_msg("%s", error.message);
        abort();
    }
    assert_memory_equal(&info.size, &image.size, sizeof(Size));
    assert_int_equal(info.has_alpha, has_alpha);
    return image;
}

// Frees the file.
static inline void assert_refused(Buffer file, ErrorCode code, const char *words) {
    Image image;
    Error error;
    assert_false(try_decode(buffer_bytes(&file), &image, &error));
    assert_null(image.texels);
    assert_int_equal(error.code, code);
    if (!strstr(error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", error.message, words);
    buffer_free(&file);
}

static inline void assert_every_prefix_refused(const Buffer *file) {
    for (size_t size = 0; size < file->size; size++) {
        Image image;
        Error error;
        if (try_decode((Bytes){file->data, size}, &image, &error))
            fail_msg("%zu of %zu bytes were taken for an image", size, file->size);
        assert_int_equal(error.code, ERROR_BAD_IMAGE);
    }
}
