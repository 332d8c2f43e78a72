#pragma once
// Searches for one page of rectangles. Each is a round of attempts that ends when its budget of work is spent.

#include "layout/packer.h"

typedef struct {
    const LayoutSettings *settings;
    const Workers *workers;
    size_t item_count; // of the whole layout
    uint64_t random;
} Search;

// Pieces in the order that packers want them. The owner frees `pieces`.
typedef struct {
    Piece *pieces;
    size_t count;
    Size size; // zero until all are placed
} RectPage;

// The bundles' pieces, not yet placed. Each has the index of its bundle.
RectPage rect_page_of(const Bundle *bundles, size_t count);

// Looks for the least page that holds all the pieces, or for a smaller one than they have. False if they have none.
bool search_least_page(Search *search, RectPage *page);

// The fullest page of whole bundles that it finds, which may be empty. It takes them out of the pool.
RectPage search_full_page(Search *search, Bundle *pool, size_t *pool_count);

typedef struct {
    Search *search;
    int64_t work_left;
    double good_enough; // the fill at which there is too little left to win
    uint32_t attempts;
} Round;

// For a page of about this many pieces and this area.
Round round_new(Search *search, size_t count, int64_t area);
bool round_goes_on(const Round *round);
// Packers fill a page from the top; `sideways` has them fill it from the left.
void round_attempt(Round *round, Piece *pieces, size_t count, Size page, bool sideways);
void round_pass(Round *round); // in place of an attempt that cannot succeed

// The least page around the pieces; zero unless all are placed.
Size pieces_page(const Piece *pieces, size_t count, const LayoutSettings *settings);

static inline bool search_coin(Search *search) {
    return random_below(&search->random, 2);
}

// From 0 up to 1.
static inline double search_share(Search *search) {
    return random_below(&search->random, 1 << 20) / (double)(1 << 20);
}
