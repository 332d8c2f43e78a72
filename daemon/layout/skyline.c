// Skyline best fit (after Burke, Kendall and Whitwell, 2004): the page fills from the top, and the gap nearest the
// top always takes the piece that suits it best. Large pieces are preferred, and those that leave no step or sliver.

#include <string.h>

#include "layout/packer.h"

enum { WORK_PER_PIECE = 15, WORK_PER_KIND = 40, WORK_PER_STEP = 60, WORK_TO_SWEEP_KIND = 2, RATINGS_PER_WORK = 2 };
enum { DOUBLING = 256, BASE_PRIORITY = 8192 }; // a piece of twice the size gains DOUBLING in priority
enum { MOST_PRICED_TEXELS = 64, SPENT_SHARE_TO_SWEEP = 16 };

// How a variant weighs one piece against another.
typedef struct {
    int16_t fills_gap, meets_wall, meets_end;  // bonuses for an exact fit across, beside a neighbour, and downward
    int16_t nearly_fills, nearly_ends;         // bonuses for leaving less than any piece could use
    int16_t per_texel_beside, per_texel_below; // and the price of what is so left
    int width_percent;                         // how much the width counts in a piece's size, against the height
    int long_side_percent;                     // and how much the longer side counts, against those two
    int noise;
} Taste;

// Equal pieces that are still to be placed.
typedef struct {
    Piece *next, *end;
} Stock;

// One way that a stock can lie. Kinds are sorted by width, and kept in columns so that rating them vectorises.
typedef struct {
    int16_t *widths, *heights, *priorities, *ratings;
    uint32_t *sources;   // twice the stock's index, and 1 for swapped
    size_t count, spent; // a spent kind has priority 0 until it is swept away
    Size least;          // the least width and the least height
} Kinds;

typedef struct {
    int16_t *lefts, *tops; // of each level stretch, and of the wall at either end
    size_t count;
} Skyline;

// A stretch that lies above both its neighbours. Lengths are from its top: to the sheet's end, and to theirs.
typedef struct {
    int16_t width, room, left_wall, right_wall;
} Gap;

static int16_t between(uint64_t *random, int low, int high) {
    return (int16_t)(low + (int)random_below(random, high - low + 1));
}

// No one taste suits every set, so the ranges are wide. Few sizes need more noise for attempts to differ.
static Taste taste_of(uint64_t *random, size_t stock_count) {
    Taste taste;
    taste.fills_gap = between(random, 100, 600);
    taste.meets_wall = between(random, 100, 450);
    taste.meets_end = between(random, 0, 400);
    taste.nearly_fills = between(random, 0, 250);
    taste.nearly_ends = between(random, 0, 150);
    taste.per_texel_beside = between(random, 0, 12);
    taste.per_texel_below = between(random, 0, 12);
    taste.width_percent = between(random, 20, 80);
    taste.long_side_percent = between(random, 0, 30);
    taste.noise = between(random, 0, 20 + (int)(4000 / MAX(stock_count, 1)));
    return taste;
}

// DOUBLING times the binary logarithm, straight between powers of two.
static int magnitude(int32_t length) {
    int power = 31 - __builtin_clz((unsigned)length);
    return (power - 1) * DOUBLING + (length * DOUBLING >> power);
}

static int priority_of(Size size, const Taste *taste) {
    int wide = magnitude(size.width), high = magnitude(size.height);
    int mean = (wide * taste->width_percent + high * (100 - taste->width_percent)) / 100;
    return BASE_PRIORITY + (MAX(wide, high) * taste->long_side_percent + mean * (100 - taste->long_side_percent)) / 100;
}

static size_t find_stocks(Piece *pieces, size_t count, Stock *stocks) {
    size_t found = 0;
    for (Piece *piece = pieces; piece < pieces + count; piece++) {
        if (piece == pieces || !pieces_alike(piece, piece - 1))
            stocks[found++].next = piece;
        stocks[found - 1].end = piece + 1;
    }
    return found;
}

// Sorts by counting, as this runs for every attempt. The owner frees `widths` and `sources`.
static Kinds kinds_new(const Stock *stocks, size_t stock_count, const Taste *taste, uint64_t *random) {
    size_t most = 2 * stock_count;
    int16_t *columns = NEW(int16_t, 4 * most);
    Kinds kinds = {columns, columns + most, columns + 2 * most, columns + 3 * most, NEW(uint32_t, most), 0, 0, {0}};
    int32_t longest = MAX(stocks->next->size.width, stocks->next->size.height);
    uint32_t *starts = NEW(uint32_t, longest + 2);
    for (size_t i = 0; i < stock_count; i++)
        for (int swapped = 0; swapped <= stocks[i].next->may_swap; swapped++, kinds.count++)
            starts[size_swapped(stocks[i].next->size, swapped).width + 1]++;
    for (int32_t width = 0; width < longest; width++)
        starts[width + 1] += starts[width];
    for (size_t i = 0; i < stock_count; i++) {
        int noise = (int)random_below(random, taste->noise + 1);
        for (int swapped = 0; swapped <= stocks[i].next->may_swap; swapped++) {
            Size size = size_swapped(stocks[i].next->size, swapped);
            uint32_t at = starts[size.width]++;
            kinds.widths[at] = size.width;
            kinds.heights[at] = size.height;
            kinds.priorities[at] = priority_of(size, taste) + noise;
            kinds.sources[at] = 2 * i + swapped;
        }
    }
    free(starts);
    return kinds;
}

// Drops the kinds that are spent or too tall. Returns the work.
static int64_t kinds_sweep(Kinds *kinds, int room) {
    size_t kept = 0, count = kinds->count;
    int16_t shortest = INT16_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!kinds->priorities[i] || kinds->heights[i] > room)
            continue;
        shortest = MIN(shortest, kinds->heights[i]);
        kinds->widths[kept] = kinds->widths[i];
        kinds->heights[kept] = kinds->heights[i];
        kinds->priorities[kept] = kinds->priorities[i];
        kinds->sources[kept++] = kinds->sources[i];
    }
    kinds->count = kept;
    kinds->spent = 0;
    kinds->least = (Size){kinds->widths[0], shortest};
    return (int64_t)count * WORK_TO_SWEEP_KIND;
}

// How many are no wider than this.
static size_t kinds_within(const Kinds *kinds, int width) {
    size_t low = 0, high = kinds->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (kinds->widths[middle] <= width)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Marks a kind, and the other way that its stock could lie. Returns the work.
static int64_t kinds_spend(Kinds *kinds, size_t spent, int room) {
    int16_t width = kinds->widths[spent], height = kinds->heights[spent];
    kinds->priorities[spent] = 0;
    for (size_t i = kinds_within(kinds, height); i > 0 && kinds->widths[i - 1] == height; i--)
        if (kinds->sources[i - 1] == (kinds->sources[spent] ^ 1))
            kinds->priorities[i - 1] = 0;
    bool was_least = width == kinds->least.width || height == kinds->least.height;
    return ++kinds->spent * SPENT_SHARE_TO_SWEEP > kinds->count || was_least ? kinds_sweep(kinds, room) : 0;
}

static int16_t only_if(bool condition, int16_t value) {
    return (int16_t)(-condition & value);
}

// Whether nothing usable is left of `spare`, once the piece is rounded up to whole blocks.
static bool is_flush(int16_t spare, int16_t block) {
    return (uint16_t)spare < (uint16_t)block;
}

static int16_t priced(int16_t spare, int16_t per_texel) {
    int16_t texels = MIN(spare, MOST_PRICED_TEXELS);
    return (int16_t)(texels * per_texel);
}

// The best of the first `count` kinds for the gap, or `count` if none can go there. The loop has no branch.
static size_t kinds_choose(Kinds *kinds, size_t count, Gap gap, Taste taste, int16_t block) {
    const int16_t *widths = kinds->widths, *heights = kinds->heights, *priorities = kinds->priorities;
    int16_t *restrict ratings = kinds->ratings;
    int16_t best = 0, narrowest = kinds->least.width, shortest = kinds->least.height;
    for (size_t i = 0; i < count; i++) {
        int16_t beside = gap.width - widths[i], below = gap.room - heights[i];
        bool fills = is_flush(beside, block), ends = is_flush(below, block);
        bool left = is_flush(gap.left_wall - heights[i], block), right = is_flush(gap.right_wall - heights[i], block);
        int16_t rating =
            priorities[i] + only_if(fills, taste.fills_gap) + only_if(ends, taste.meets_end) +
            only_if(left | right, taste.meets_wall) +
            only_if(!fills & (beside < narrowest), taste.nearly_fills - priced(beside, taste.per_texel_beside)) +
            only_if(!ends & (below < shortest), taste.nearly_ends - priced(below, taste.per_texel_below));
        ratings[i] = rating = only_if((below >= 0) & (priorities[i] > 0), rating);
        best = MAX(best, rating);
    }
    if (!best)
        return count;
    while (ratings[count - 1] != best)
        count--;
    return count - 1;
}

// The owner frees `lefts`. Each piece adds at most one stretch.
static Skyline skyline_new(Size sheet, size_t piece_count) {
    int16_t *columns = NEW(int16_t, 2 * (piece_count + 3));
    Skyline line = {columns, columns + piece_count + 3, 3};
    line.lefts[2] = sheet.width;
    line.tops[0] = line.tops[2] = sheet.height;
    return line;
}

static size_t skyline_highest(const Skyline *line) {
    int16_t top = INT16_MAX;
    for (size_t i = 1; i + 1 < line->count; i++)
        top = MIN(top, line->tops[i]);
    size_t at = 1;
    while (line->tops[at] != top)
        at++;
    return at;
}

// Moves the stretches from `from` on, so that they start at `to`.
static void skyline_shift(Skyline *line, size_t from, size_t to) {
    memmove(line->lefts + to, line->lefts + from, (line->count - from) * sizeof(int16_t));
    memmove(line->tops + to, line->tops + from, (line->count - from) * sizeof(int16_t));
    line->count = line->count + to - from;
}

// Covers the stretch `at`, or one end of it, down to the bottom of `box`.
static void skyline_cover(Skyline *line, size_t at, Box box) {
    if (box.left > line->lefts[at]) {
        skyline_shift(line, at, at + 1);
        line->lefts[++at] = box.left;
    } else if (box.right < line->lefts[at + 1]) {
        skyline_shift(line, at, at + 1);
        line->lefts[at + 1] = box.right;
    }
    line->tops[at] = box.bottom;
    if (at + 2 < line->count && line->tops[at + 1] == box.bottom)
        skyline_shift(line, at + 2, at + 1);
    if (at > 1 && line->tops[at - 1] == box.bottom)
        skyline_shift(line, at + 1, at);
}

// Puts the piece against a wall that it is level with, or else against the longer wall.
static void skyline_put(Skyline *line, size_t at, Gap gap, Piece *piece, bool swapped, const Attempt *attempt) {
    Size size = size_swapped(piece->size, swapped);
    int16_t block = attempt->block, right = line->lefts[at + 1];
    bool goes_right = !is_flush(gap.left_wall - size.height, block) &&
                      (is_flush(gap.right_wall - size.height, block) || gap.right_wall > gap.left_wall);
    piece_put(piece, goes_right ? block_floor(right - size.width, block) : line->lefts[at], line->tops[at], swapped);
    Box taken = piece_box_within(piece, attempt);
    taken.right = goes_right ? right : taken.right;
    skyline_cover(line, at, taken);
}

int64_t pack_skyline(Piece *pieces, size_t count, const Attempt *attempt) {
    uint64_t random = attempt->variant;
    Stock *stocks = NEW(Stock, count);
    size_t stock_count = find_stocks(pieces, count, stocks);
    Taste taste = taste_of(&random, stock_count);
    Kinds kinds = kinds_new(stocks, stock_count, &taste, &random);
    Skyline line = skyline_new(attempt->sheet, count);
    int64_t work = (int64_t)(count * WORK_PER_PIECE + kinds.count * WORK_PER_KIND);
    work += MAX(pieces->size.width, pieces->size.height) + kinds_sweep(&kinds, attempt->sheet.height);
    while (kinds.count && !workers_cancelled(attempt->workers)) {
        size_t at = skyline_highest(&line);
        int16_t left = line.lefts[at], right = line.lefts[at + 1], top = line.tops[at];
        Gap gap = {right - left, attempt->sheet.height - top, line.tops[at - 1] - top, line.tops[at + 1] - top};
        if (gap.room < kinds.least.height)
            break;
        size_t narrow = kinds_within(&kinds, gap.width);
        size_t chosen = kinds_choose(&kinds, narrow, gap, taste, attempt->block);
        work += WORK_PER_STEP + (int64_t)(narrow + line.count) / RATINGS_PER_WORK;
        if (chosen == narrow) {
            skyline_cover(&line, at, (Box){left, top, right, top + MIN(gap.left_wall, gap.right_wall)});
            continue;
        }
        Stock *stock = &stocks[kinds.sources[chosen] / 2];
        skyline_put(&line, at, gap, stock->next++, kinds.sources[chosen] % 2, attempt);
        if (stock->next == stock->end)
            work += kinds_spend(&kinds, chosen, gap.room);
    }
    free(line.lefts);
    free(kinds.widths);
    free(kinds.sources);
    free(stocks);
    return work;
}
