#pragma once
// Generated images for the tests of the image and texture modules.

#include <string.h>

#include "image/image.h"
#include "testing.h"

static inline Image blank_image(int width, int height) {
    Image image;
    Error error;
    if (!image_create((Size){width, height}, &image, &error))
        abort();
    return image;
}

static inline size_t image_bytes(const Image *image) {
    return (size_t)size_area(image->size) * sizeof(Texel);
}

static inline Image copy_of(const Image *image) {
    return (Image){image->size, memory_copy(image->texels, image_bytes(image), 1)};
}

static inline Texel random_texel(uint64_t *seed) {
    int r = random_between(seed, 0, 255), g = random_between(seed, 0, 255), b = random_between(seed, 0, 255);
    return (Texel){r, g, b, random_between(seed, 0, 255)};
}

// A box somewhere in the image: flat, shaded, of a few colours, or noise.
static inline Rect paint_random_box(Image *image, int longest, uint64_t *seed) {
    Rect box;
    box.x = random_between(seed, 0, image->size.width - 1);
    box.y = random_between(seed, 0, image->size.height - 1);
    box.width = random_between(seed, 1, MIN(longest, image->size.width - box.x));
    box.height = random_between(seed, 1, MIN(longest, image->size.height - box.y));
    Texel palette[4];
    for (int i = 0; i < 4; i++)
        palette[i] = random_texel(seed);
    int kind = random_between(seed, 0, 3);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            image_row(image, y)[x] = kind == 0   ? palette[0]
                                     : kind == 1 ? (Texel){palette[0].r + x, palette[0].g + y, x + y, 255}
                                     : kind == 2 ? palette[random_between(seed, 0, 3)]
                                                 : random_texel(seed);
    return box;
}

static inline Image random_art(int width, int height, int boxes, uint64_t *seed) {
    Image image = blank_image(width, height);
    for (int i = 0; i < boxes; i++)
        paint_random_box(&image, MAX(width, height) / 3 + 1, seed);
    return image;
}

#define assert_texel(texel, ...) assert_memory_equal(&(texel), (&(Texel){__VA_ARGS__}), sizeof(Texel))

static inline void assert_same_image(const Image *a, const Image *b) {
    assert_memory_equal(&a->size, &b->size, sizeof(Size));
    assert_true(memcmp(a->texels, b->texels, image_bytes(a)) == 0);
}

static inline void assert_same_bytes(const Buffer *a, const Buffer *b) {
    assert_int_equal(a->size, b->size);
    assert_true(memcmp(a->data, b->data, a->size) == 0);
}
