#include "layout/page_search.h"

// At the normal effort, a layout takes a small part of the time that reading and writing its images does. That grows
// with their number and their area. The first items get more, as few pieces need many attempts.
enum { WORK_PER_PIECE = 6000, WORK_PER_TEXEL = 2 };
enum { FIRST_ITEMS = 300, WORK_PER_FIRST_ITEM = 12000 };

enum { WORK_PER_ATTEMPT = 400, WORK_TO_JUDGE_PIECE = 10, LEAST_ATTEMPTS = 4 };

// The skyline is the denser and the faster on most sets, but only MaxRects can use a hole under an overhang.
enum { MAXRECTS_EVERY = 12, FIRST_MAXRECTS = 2 };

static const struct {
    double work, good_enough;
} EFFORTS[] = {[EFFORT_FAST] = {0.15, 0.98}, [EFFORT_NORMAL] = {1, 0.996}, [EFFORT_BEST] = {4, 0.999}};

Round round_new(Search *search, size_t count, int64_t area) {
    int64_t pieces = (int64_t)count, items = (int64_t)MAX(search->item_count, FIRST_ITEMS);
    int64_t work = pieces * WORK_PER_PIECE + pieces * WORK_PER_FIRST_ITEM * FIRST_ITEMS / items + area * WORK_PER_TEXEL;
    Effort effort = search->settings->effort;
    return (Round){search, (int64_t)((double)work * EFFORTS[effort].work), EFFORTS[effort].good_enough, 0};
}

bool round_goes_on(const Round *round) {
    return (round->work_left > 0 || round->attempts < LEAST_ATTEMPTS) && !workers_cancelled(round->search->workers);
}

void round_pass(Round *round) {
    round->work_left -= WORK_PER_ATTEMPT;
    round->attempts += round->work_left <= 0;
}

static Packer *next_packer(const Round *round) {
    switch (round->search->settings->algorithm) {
    case ALGORITHM_MAXRECTS:
        return pack_maxrects;
    case ALGORITHM_GUILLOTINE:
        return pack_guillotine;
    case ALGORITHM_SHELF:
        return pack_shelf;
    case ALGORITHM_QUAD:
        return pack_quad;
    default:
        return round->attempts % MAXRECTS_EVERY == FIRST_MAXRECTS ? pack_maxrects : pack_skyline;
    }
}

static void transpose(Piece *pieces, size_t count) {
    for (Piece *piece = pieces; piece < pieces + count; piece++) {
        int32_t x = piece->x;
        piece->x = piece->y;
        piece->y = x;
        piece->size = size_swapped(piece->size, true);
    }
}

void round_attempt(Round *round, Piece *pieces, size_t count, Size page, bool sideways) {
    Search *search = round->search;
    Attempt attempt = {.sheet = size_swapped(size_padded(page, search->settings->padding), sideways),
                       .block = MAX(search->settings->block, 1),
                       .variant = round->attempts <= FIRST_MAXRECTS ? 0 : random_below(&search->random, UINT32_MAX),
                       .workers = search->workers};
    for (size_t i = 0; i < count; i++)
        pieces[i].placed = pieces[i].swapped = false;
    if (sideways)
        transpose(pieces, count);
    int64_t work = next_packer(round)(pieces, count, &attempt);
    if (sideways)
        transpose(pieces, count);
    round->work_left -= work + WORK_PER_ATTEMPT + WORK_TO_JUDGE_PIECE * (int64_t)count;
    round->attempts++;
}

static int by_falling_sides(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    int order = COMPARE(MAX(b->size.width, b->size.height), MAX(a->size.width, a->size.height));
    order = order ? order : COMPARE(size_area(b->size), size_area(a->size));
    order = order ? order : COMPARE(b->size.width, a->size.width);
    order = order ? order : COMPARE(a->may_swap, b->may_swap);
    return order ? order : COMPARE(a->item, b->item);
}

RectPage rect_page_of(const Bundle *bundles, size_t count) {
    ARRAY(Piece) pieces = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < bundles[i].count; j++) {
            Piece piece = bundles[i].pieces[j];
            piece.bundle = (uint32_t)i;
            ARRAY_PUSH(pieces, piece);
        }
    sort_items(pieces.items, pieces.count, sizeof(Piece), by_falling_sides);
    return (RectPage){.pieces = pieces.items, .count = pieces.count};
}

Size pieces_page(const Piece *pieces, size_t count, const LayoutSettings *settings) {
    Size extent = {0};
    for (size_t i = 0; i < count; i++) {
        if (!pieces[i].placed)
            return (Size){0};
        Box box = piece_box(&pieces[i], 1);
        extent = (Size){MAX(extent.width, box.right), MAX(extent.height, box.bottom)};
    }
    return page_around(size_padded(extent, -settings->padding), settings);
}
