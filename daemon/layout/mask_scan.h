#pragma once
// The inner loops of the mask search, each compiled for several instruction sets.

#include "layout/mask_page.h"

enum {
    PLANE_COUNT = 7, // runs of 1 to 64 texels
    TILE_ROWS = 64,
    LEADING_PROBES = 4, // these settle most tiles; a footprint's probes are a multiple of it
};

static inline uint64_t *page_column(const MaskPage *page, int strip, int plane) {
    return page->words + ((size_t)(strip + 1) * PLANE_COUNT + (size_t)plane) * (size_t)page->rows;
}

// Bit i of row j: the footprint may lie at x = 64 * strip + i, y = top + j.
typedef struct {
    uint64_t rows[TILE_ROWS];
} Tile;

Vectors vectors_available(void);

// Fills in the tile for places up to `last` in x and y. False, with the tile undefined, where none is legal.
bool scan_tile(const MaskPage *page, const Footprint *footprint, int strip, int top, Spot last, Tile *tile);
