#pragma once
// Blocks of ETC1 and ETC2, as the Khronos Data Format Specification describes them. Each function takes 4 x 4 texels,
// row by row, and a quality from 0 to 100. A block's bits are stored as a big-endian number.

#include "image/image.h"

enum { ETC_TEXELS = 16, ETC_BLOCK_BYTES = 8 };

typedef struct {
    uint64_t bits;
    int error; // the sum of the squared differences
} EtcBlock;

EtcBlock etc1_encode(const Texel *texels, int quality);
EtcBlock etc2_encode_colour(const Texel *texels, int quality);
uint64_t etc2_encode_alpha(const Texel *texels, int quality);

// What the two colour encoders share.

typedef struct {
    int channels[3];
} EtcColour;

// Blocks list their texels column by column.
static inline int etc_place(int texel) {
    return texel % 4 * 4 + texel / 4;
}

// A channel of 4 to 7 bits, in 8.
static inline int etc_widen(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static inline int etc_squared_distance(Texel texel, EtcColour colour) {
    int r = texel.r - colour.channels[0], g = texel.g - colour.channels[1], b = texel.b - colour.channels[2];
    return r * r + g * g + b * b;
}

// A base colour of `bits` a channel, in 8 bits and with `lighter` added to each.
static inline EtcColour etc_paint(EtcColour base, int bits, int lighter) {
    for (int i = 0; i < 3; i++)
        base.channels[i] = CLAMP(etc_widen(base.channels[i], bits) + lighter, 0, 255);
    return base;
}

// The low 32 bits of a block in which each texel of `mask` takes the nearest of four colours.
EtcBlock etc_choose_paints(const Texel *texels, unsigned mask, const EtcColour paints[4]);
