#pragma once
// The one interface of the rectangle packers. A packer makes a single attempt at a single sheet; the searches
// for page sizes and for what goes on which page are the same for all.

#include "layout/pieces.h"

typedef struct {
    Size sheet;
    int block;
    uint32_t variant; // picks among the packer's orders and heuristics; 0 is its usual one
    const Workers *workers;
} Attempt;

// Places as many of the pieces as it can, and stops early after a cancel. They come unplaced, in falling order of
// their longer side, equal ones together. Returns the work done, in steps of about a nanosecond.
typedef int64_t Packer(Piece *pieces, size_t count, const Attempt *attempt);

Packer pack_maxrects, pack_guillotine, pack_shelf, pack_quad, pack_skyline;

static inline Box piece_box_within(const Piece *piece, const Attempt *attempt) {
    Box box = piece_box(piece, attempt->block);
    return (Box){box.left, box.top, MIN(box.right, attempt->sheet.width), MIN(box.bottom, attempt->sheet.height)};
}

// SplitMix64. Searches vary their attempts with it, always from the same seed.
static inline uint32_t random_below(uint64_t *state, uint32_t end) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((bits >> 32) * end >> 32);
}

typedef enum { ORDER_LONG_SIDE, ORDER_AREA, ORDER_HEIGHT, ORDER_PERIMETER, ORDER_COUNT } Order;
enum { WORK_TO_ORDER = 60 }; // for each piece

// The pieces' indices, largest first. A piece that may swap counts as lying flat. The caller frees them.
uint32_t *pieces_order(const Piece *pieces, size_t count, Order order);

// Forgets the smaller half once there are so many that a page of very many pieces would take quadratic time.
void boxes_thin_out(Boxes *boxes);
