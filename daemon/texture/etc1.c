// Android's encoder takes each half's mean as its base colour and has no setting for quality. Higher qualities search
// around that mean.

#include <android/ETC1/etc1.h>
#include <limits.h>

#include "image/byte_order.h"
#include "texture/etc.h"

enum { FLIPPED_BIT = 32, DIFFERENTIAL_BIT = 33, FIRST_TABLE_BIT = 37, FIRST_CHANNEL_BIT = 56, TABLES = 8 };

static const int MODIFIERS[TABLES][2] = {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
static const unsigned HALVES[2][2] = {{0x3333, 0xCCCC}, {0x00FF, 0xFF00}}; // left and right, or top and bottom

// Changes to a base colour, the most promising first.
static const EtcColour STEPS[] = {{{1, 1, 1}},  {{-1, -1, -1}}, {{2, 2, 2}},  {{-2, -2, -2}}, {{0, 1, 0}},
                                  {{0, -1, 0}}, {{1, 0, 0}},    {{-1, 0, 0}}, {{0, 0, 1}},    {{0, 0, -1}}};

typedef struct {
    const Texel *texels;
    bool flipped, differential;
    EtcColour bases[2];
    EtcBlock halves[2]; // with their tables
} Block;

EtcBlock etc_choose_paints(const Texel *texels, unsigned mask, const EtcColour paints[4]) {
    EtcBlock block = {0};
    for (; mask; mask &= mask - 1) {
        int texel = __builtin_ctz(mask), least = INT_MAX;
        for (int paint = 0; paint < 4; paint++) {
            int ranked = etc_squared_distance(texels[texel], paints[paint]) * 4 + paint;
            least = MIN(least, ranked);
        }
        block.bits |= (uint64_t)((least & 1) | (least & 2) << 15) << etc_place(texel);
        block.error += least / 4;
    }
    return block;
}

static int base_bits(const Block *block) {
    return block->differential ? 5 : 4;
}

static EtcBlock fit_half(const Block *block, int half, EtcColour base) {
    EtcBlock best = {.error = INT_MAX};
    for (int table = 0; table < TABLES; table++) {
        EtcColour paints[4];
        for (int i = 0; i < 4; i++)
            paints[i] = etc_paint(base, base_bits(block), MODIFIERS[table][i % 2] * (i < 2 ? 1 : -1));
        EtcBlock fit = etc_choose_paints(block->texels, HALVES[block->flipped][half], paints);
        fit.bits |= (uint64_t)table << (FIRST_TABLE_BIT - 3 * half);
        if (fit.error > 2 * (int64_t)best.error) // the tables widen, so the rest are worse
            break;
        best = fit.error < best.error ? fit : best;
    }
    return best;
}

static Block start_from_library(const Texel *texels) {
    etc1_byte colours[ETC1_DECODED_BLOCK_SIZE], encoded[ETC_BLOCK_BYTES];
    for (int i = 0; i < ETC_TEXELS; i++)
        memcpy(colours + 3 * i, &texels[i], 3);
    etc1_encode_block(colours, 0xFFFF, encoded);
    uint64_t bits = big_endian_at(encoded, ETC_BLOCK_BYTES);
    Block block = {.texels = texels, .flipped = bits >> FLIPPED_BIT & 1, .differential = bits >> DIFFERENTIAL_BIT & 1};
    for (int i = 0; i < 3; i++) {
        int byte = encoded[i];
        block.bases[0].channels[i] = byte >> (8 - base_bits(&block));
        block.bases[1].channels[i] = block.differential ? (byte >> 3) + (byte & 3) - (byte & 4) : byte & 15;
    }
    for (int half = 0; half < 2; half++)
        block.halves[half] = fit_half(&block, half, block.bases[half]);
    return block;
}

static void try_step(Block *block, int half, EtcColour step) {
    EtcColour base = block->bases[half];
    for (int i = 0; i < 3; i++) {
        base.channels[i] = CLAMP(base.channels[i] + step.channels[i], 0, (1 << base_bits(block)) - 1);
        int difference = (base.channels[i] - block->bases[!half].channels[i]) * (half ? 1 : -1);
        if (block->differential && (difference < -4 || difference > 3))
            return;
    }
    EtcBlock fit = fit_half(block, half, base);
    if (fit.error < block->halves[half].error) {
        block->bases[half] = base;
        block->halves[half] = fit;
    }
}

EtcBlock etc1_encode(const Texel *texels, int quality) {
    Block block = start_from_library(texels);
    int steps = quality <= 50 ? quality / 25 : (int)COUNT_OF(STEPS) * quality / 100;
    for (int half = 0; half < 2; half++)
        for (int i = 0; i < steps && block.halves[half].error > 0; i++)
            try_step(&block, half, STEPS[i]);

    uint64_t bits = block.halves[0].bits | block.halves[1].bits | (uint64_t)block.flipped << FLIPPED_BIT |
                    (uint64_t)block.differential << DIFFERENTIAL_BIT;
    for (int i = 0; i < 3; i++) {
        int first = block.bases[0].channels[i], second = block.bases[1].channels[i];
        int byte = block.differential ? first << 3 | ((second - first) & 7) : first << 4 | second;
        bits |= (uint64_t)byte << (FIRST_CHANNEL_BIT - 8 * i);
    }
    return (EtcBlock){bits, block.halves[0].error + block.halves[1].error};
}
