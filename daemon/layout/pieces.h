#pragma once
// Items as the rectangle packers see them. A piece has the padding on its right and below it, and so has the
// sheet that stands for a page: pieces that do not overlap are then far enough apart, and may touch the page's edge.

#include "layout/free_space.h"
#include "layout/page_size.h"

typedef struct {
    Size size;     // in the item's lowest turn
    bool may_swap; // it may also lie with its sides swapped
    bool placed, swapped;
    int32_t x, y;
    uint32_t item;
    uint32_t bundle; // its group, until rect_page_of numbers the bundles
} Piece;

// Pieces that share a page: a group, or one item that has none.
typedef struct {
    Piece *pieces; // largest first
    size_t count;
    int64_t area;
} Bundle;

typedef struct {
    Piece *pieces;
    Bundle *items; // largest first
    size_t count;
} Bundles;

Bundles bundles_new(const LayoutItem *items, size_t count, const LayoutSettings *settings, bool may_swap);
int64_t bundles_area(const Bundle *bundles, size_t count);
void bundles_free(Bundles *bundles);

static inline Size size_swapped(Size size, bool swapped) {
    return swapped ? (Size){size.height, size.width} : size;
}

static inline Size size_padded(Size size, int padding) {
    return (Size){size.width + padding, size.height + padding};
}

static inline bool pieces_alike(const Piece *a, const Piece *b) {
    return a->size.width == b->size.width && a->size.height == b->size.height && a->may_swap == b->may_swap;
}

static inline bool piece_fits(const Piece *piece, Size room) {
    return size_holds(room, piece->size) || size_holds(room, size_swapped(piece->size, piece->may_swap));
}

static inline void piece_put(Piece *piece, int32_t x, int32_t y, bool swapped) {
    piece->x = x;
    piece->y = y;
    piece->swapped = swapped;
    piece->placed = true;
}

// What a placed piece keeps from others. It must fit the sheet without this rounding up to whole blocks.
static inline Box piece_box(const Piece *piece, int block) {
    Size size = size_swapped(piece->size, piece->swapped);
    return (Box){piece->x, piece->y, piece->x + block_ceiling(size.width, block),
                 piece->y + block_ceiling(size.height, block)};
}

static inline int64_t piece_area(const Piece *piece, int block) {
    return size_area(box_size(piece_box(piece, block)));
}

int64_t pieces_area(const Piece *pieces, size_t count, int block);
// The least short side and the least long side.
Size pieces_least(const Piece *pieces, size_t count);
Placement piece_placement(const Piece *piece, const LayoutItem *items, int32_t page);

// With the maximum rounded down to whole blocks, unless an item needs the rest of it.
LayoutSettings settings_in_whole_blocks(const LayoutItem *items, size_t count, const LayoutSettings *settings);
bool items_may_swap(const LayoutItem *items, size_t count);
// Names the first item that no page can hold.
bool items_fit(const LayoutItem *items, size_t count, const LayoutSettings *settings, Layout *layout, Error *error);
