#pragma once
// Masks that break outline tracers and packers.

#include "shape/bitmap.h"
#include "testing.h"

typedef enum {
    AWKWARD_TEXELS,
    AWKWARD_DIAGONALS,
    AWKWARD_CHECKERBOARD,
    AWKWARD_SPIRAL,
    AWKWARD_RINGS,
    AWKWARD_LINES,
    AWKWARD_NOISE,
    AWKWARD_BLOBS,
    AWKWARD_COUNT
} Awkward;

// `pitch` is the pattern's scale, from 1.
static inline bool awkward_has(Awkward kind, Size size, int pitch, int x, int y, uint64_t *seed) {
    int dx = 2 * x + 1 - size.width, dy = 2 * y + 1 - size.height;
    // The square frames of a spiral each step inward at the top left diagonal.
    int depth = MIN(MIN(x + pitch + 1, y), MIN(size.width - 1 - x, size.height - 1 - y));
    switch (kind) {
    case AWKWARD_TEXELS:
        return random_between(seed, 0, 40 * pitch) == 0;
    case AWKWARD_DIAGONALS:
        return (x + y) % (5 * pitch) == 0 || x == y;
    case AWKWARD_CHECKERBOARD:
        return (x / pitch + y / pitch) % 2 == 0;
    case AWKWARD_SPIRAL:
        return depth % (pitch + 1) == 0;
    case AWKWARD_RINGS:
        return (dx * dx + dy * dy) / (MAX(size.width, size.height) * 4 * pitch) % 2 == 1;
    case AWKWARD_LINES:
        return y % (3 * pitch) == 0 || x == size.width / 2;
    case AWKWARD_NOISE:
        return random_between(seed, 0, 9) < pitch;
    default:
        return (x % 23 - 11) * (x % 23 - 11) + (y % 17 - 8) * (y % 17 - 8) < 12 * pitch;
    }
}

static inline Mask awkward_mask(Awkward kind, Size size, uint64_t *seed) {
    Bitmap bitmap = bitmap_new(size);
    int pitch = random_between(seed, 1, 8);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            if (awkward_has(kind, size, pitch, x, y, seed))
                bits_set(bitmap_row(&bitmap, y), x, x + 1);
    Mask mask = bitmap_to_mask(&bitmap);
    free(bitmap.words);
    return mask;
}
