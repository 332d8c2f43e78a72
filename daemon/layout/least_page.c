// The search for the least page that holds a set of pieces. Fit is not monotonic in the page's size, so rather than
// bisect it keeps trying pages of many shapes that are a little cheaper than the best so far.

#include <math.h>
#include <string.h>

#include "layout/page_search.h"

// How far from the best cost towards a page without waste a proposal may go. Each failure shortens the reach.
static const double FIRST_REACH = 0.9, REACH_KEPT = 0.8, LEAST_REACH = 0.1;
// The first proposals have no more waste than this share, as the first page found may be far too large.
static const double FIRST_SLACK = 0.02, SLACK_GROWTH = 2.5;
// A proposal's sides are within this factor of a square's, and most are much nearer.
static const double MOST_STRETCH = 3;
// Where the maximum forces a width, proposals still vary by this much.
static const double WIDTH_LEEWAY = 0.03;

typedef struct {
    Round round;
    RectPage *page;
    Piece *trial;
    int64_t area; // of the pieces
    int64_t cost; // of the page
} Hunt;

static bool may_hold(const Hunt *hunt, Size size) {
    const LayoutSettings *settings = hunt->round.search->settings;
    Size sheet = size_padded(size, settings->padding);
    for (const Piece *piece = hunt->trial; piece < hunt->trial + hunt->page->count; piece++) {
        if (MAX(piece->size.width, piece->size.height) <= MIN(sheet.width, sheet.height))
            break;
        if (!piece_fits(piece, sheet))
            return false;
    }
    return page_capacity(size, settings) >= hunt->area;
}

// Whether it led to a cheaper page.
static bool try_size(Hunt *hunt, Size size, bool sideways) {
    const LayoutSettings *settings = hunt->round.search->settings;
    round_attempt(&hunt->round, hunt->trial, hunt->page->count, size, sideways);
    Size taken = pieces_page(hunt->trial, hunt->page->count, settings);
    if (!taken.width || page_cost(taken, settings) >= hunt->cost)
        return false;
    memcpy(hunt->page->pieces, hunt->trial, hunt->page->count * sizeof(Piece));
    hunt->page->size = taken;
    hunt->cost = page_cost(taken, settings);
    return true;
}

static int32_t random_width(const Hunt *hunt, bool sideways) {
    Search *search = hunt->round.search;
    const Piece *piece = &hunt->trial[random_below(&search->random, hunt->page->count)];
    Size size = size_swapped(piece->size, piece->may_swap ? search_coin(search) : sideways);
    return block_ceiling(size.width, search->settings->block);
}

// A width near `wanted` that a row of pieces fills exactly. Half of the rows repeat one piece, as tiles need.
static int32_t row_width(const Hunt *hunt, double wanted, bool sideways) {
    bool repeats = search_coin(hunt->round.search);
    int32_t next = random_width(hunt, sideways), width = 0;
    do {
        width += next;
        next = repeats ? next : random_width(hunt, sideways);
    } while (width + next / 2.0 <= wanted);
    return width;
}

static int32_t legal_side(double length, int32_t limit, int block) {
    return length >= limit ? limit : MAX(block_floor((int32_t)length, block), 1);
}

// A page of about this capacity, in a random shape.
static Size propose(const Hunt *hunt, double capacity, bool sideways) {
    Search *search = hunt->round.search;
    const LayoutSettings *settings = search->settings;
    Size limit = size_swapped(page_limit(settings), sideways);
    int block = settings->block, edge = block_ceiling(settings->padding, block);
    double side = sqrt(capacity);
    if (settings->square) {
        int32_t length = legal_side(side - edge, limit.width, block);
        return (Size){length, length};
    }
    double share = search_share(search), stretch = 1 + (MOST_STRETCH - 1) * share * share * share;
    // The last row is the ragged one, so a short row is usually the better.
    double wanted = random_below(&search->random, 4) ? side / stretch : side * stretch;
    wanted = MAX(wanted, capacity / (limit.height + edge) * (1 + WIDTH_LEEWAY * share));
    int32_t row = row_width(hunt, MIN(wanted, limit.width + edge), sideways);
    // The row's last piece may or may not need the block that its padding ends in.
    int32_t width = search_coin(search) ? row - edge : block_ceiling(row - settings->padding, block);
    width = CLAMP(width, 1, limit.width);
    return size_swapped((Size){width, legal_side(capacity / (width + edge) - edge, limit.height, block)}, sideways);
}

static void hunt_any_size(Hunt *hunt) {
    Search *search = hunt->round.search;
    double reach = FIRST_REACH, slack = FIRST_SLACK;
    while (round_goes_on(&hunt->round) && (double)hunt->area < (double)hunt->cost * hunt->round.good_enough) {
        bool sideways = hunt->round.attempts && search_coin(search);
        Size size = page_limit(search->settings);
        if (hunt->page->size.width) {
            double step = (double)(hunt->cost - hunt->area) * reach * search_share(search);
            size = propose(hunt, fmin((double)(hunt->cost - 1) - step, (double)hunt->area * (1 + slack)), sideways);
            slack = fmin(slack * SLACK_GROWTH, (double)hunt->cost);
        }
        if (!may_hold(hunt, size))
            round_pass(&hunt->round);
        else if (!try_size(hunt, size, sideways))
            reach = MAX(reach * REACH_KEPT, LEAST_REACH);
    }
}

// The least area first, then the squarest, then the widest.
static int by_rising_size(const void *left, const void *right) {
    const Size *a = left, *b = right;
    int order = COMPARE(size_area(*a), size_area(*b));
    order = order ? order : COMPARE(a->width + a->height, b->width + b->height);
    return order ? order : COMPARE(b->width, a->width);
}

// These sizes are so few that each one that is cheaper than the best gets its turn, again and again.
static void hunt_powers_of_two(Hunt *hunt) {
    Search *search = hunt->round.search;
    Size limit = page_limit(search->settings);
    ARRAY(Size) sizes = {0};
    for (Size size = {1, 1}; size.width <= limit.width; size.width *= 2)
        for (size.height = 1; size.height <= limit.height; size.height *= 2)
            if (size_holds(size, page_around(size, search->settings)) && may_hold(hunt, size))
                ARRAY_PUSH(sizes, size);
    sort_items(sizes.items, sizes.count, sizeof(Size), by_rising_size);
    while (sizes.count && page_cost(sizes.items[0], search->settings) < hunt->cost && round_goes_on(&hunt->round))
        for (size_t i = 0; i < sizes.count && page_cost(sizes.items[i], search->settings) < hunt->cost; i++)
            try_size(hunt, sizes.items[i], search_coin(search));
    free(sizes.items);
}

bool search_least_page(Search *search, RectPage *page) {
    int64_t area = pieces_area(page->pieces, page->count, search->settings->block);
    Hunt hunt = {.round = round_new(search, page->count, area),
                 .page = page,
                 .trial = memory_copy(page->pieces, page->count, sizeof(Piece)),
                 .area = area,
                 .cost = page->size.width ? page_cost(page->size, search->settings) : INT64_MAX};
    if (search->settings->power_of_two)
        hunt_powers_of_two(&hunt);
    else
        hunt_any_size(&hunt);
    free(hunt.trial);
    return page->size.width;
}
