#include "uv/trial.h"

enum { SNUG_PATIENCE = 8, SNUG_COST = 4, CROWD = 2500, CROWD_NAP = 60 };

// Leaders that overflow count for more than any overflow of the rest.
#define LEADERS_OVERFLOWED ((int64_t)1 << 40)

// An item at one angle, in each quarter turn.
typedef struct Poses {
    uint8_t angle, count;
    Footprint quarters[4];
    struct Poses *next;
} Poses;

Bench bench_new(const Puzzle *puzzle) {
    return (Bench){.puzzle = puzzle, .poses = NEW(Poses *, puzzle->count)};
}

void bench_set_scale(Bench *bench, double scale) {
    for (size_t i = 0; i < bench->puzzle->count; i++) {
        while (bench->poses[i]) {
            Poses *poses = bench->poses[i];
            bench->poses[i] = poses->next;
            for (int quarter = 0; quarter < poses->count; quarter++)
                footprint_free(&poses->quarters[quarter]);
            free(poses);
        }
    }
    bench->scale = scale;
}

void bench_free(Bench *bench) {
    bench_set_scale(bench, 0);
    free(bench->poses);
    mask_page_free(&bench->page);
}

double puzzle_max_scale(const Puzzle *puzzle) {
    double longest = 0;
    for (const Silhouette *item = puzzle->items; item < puzzle->items + puzzle->count; item++)
        longest = MAX(longest, item->angles.items[item->squarest].side);
    return longest > 0 ? puzzle->side / longest : 1;
}

static Vec2 pose_turn(const Silhouette *item, int angle, int quarter, double scale) {
    static const Vec2 quarters[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return vec2_scaled(vec2_turned(item->angles.items[angle].turn, quarters[quarter]), scale);
}

Similarity step_placement(const Puzzle *puzzle, const Step *step, double scale) {
    const Silhouette *item = &puzzle->items[step->item];
    Size size;
    Similarity frame = silhouette_frame(item, pose_turn(item, step->taken_angle, step->taken_quarter, scale), &size);
    return (Similarity){frame.turn, vec2_add(frame.shift, (Vec2){step->x, step->y})};
}

Mask step_mask(const Puzzle *puzzle, const Step *step, double scale) {
    const Silhouette *item = &puzzle->items[step->item];
    return silhouette_mask(item, pose_turn(item, step->taken_angle, step->taken_quarter, scale));
}

// A box looks the same after a half turn, and a square after any.
static int distinct_quarters(const Mask *mask) {
    return mask_area(mask) < size_area(mask->size) ? 4 : mask->size.width != mask->size.height ? 2 : 1;
}

static Poses *poses_of(Bench *bench, uint32_t index, uint8_t angle) {
    for (Poses *poses = bench->poses[index]; poses; poses = poses->next)
        if (poses->angle == angle)
            return poses;
    const Silhouette *item = &bench->puzzle->items[index];
    Poses *poses = NEW(Poses, 1);
    *poses = (Poses){.angle = angle, .count = 1, .next = bench->poses[index]};
    for (int quarter = 0; quarter < poses->count; quarter++) {
        Mask mask = quarter < 2 ? silhouette_mask(item, pose_turn(item, angle, quarter, bench->scale))
                                : mask_turned(&poses->quarters[quarter - 2].mask, TURN_HALF);
        if (quarter == 0 && bench->puzzle->may_turn)
            poses->count = (uint8_t)distinct_quarters(&mask);
        poses->quarters[quarter] = footprint_new(mask);
        bench->work += 20 + (int64_t)item->edges.count / 4 + poses->quarters[quarter].probe_count / 2;
    }
    return bench->poses[index] = poses;
}

static const Mask *taken_mask(Bench *bench, const Step *step) {
    return &poses_of(bench, step->item, step->taken_angle)->quarters[step->taken_quarter].mask;
}

// Among very many items, a search of the whole page for each would take minutes, so full tiles are let rest.
static bool find_spot(Bench *bench, MaskPage *page, Footprint *choices, size_t count, bool snug, Spot *spot) {
    const Puzzle *puzzle = bench->puzzle;
    bool crowd = puzzle->count > CROWD;
    Diligence diligence =
        crowd ? (Diligence){.patience = 1, .longest_nap = CROWD_NAP} : (Diligence){.patience = SNUG_PATIENCE};
    for (size_t i = 0; (snug || crowd) && i < count; i++)
        if (!choices[i].halo.words)
            footprint_add_halo(&choices[i]);
    bool found = ((snug || crowd) &&
                  mask_page_snuggest(page, choices, count, (Size){puzzle->side, puzzle->side}, diligence, spot)) ||
                 mask_page_first(page, choices, count, page->size, spot);
    if (!found)
        *spot = (Spot){.y = page->size.height};
    bench->work +=
        (int64_t)count * (snug ? SNUG_COST : 1) * ((spot->y / 64 + 1) * page->strips + choices[0].probe_count / 8);
    return found;
}

// A step without a place is left below the page.
static bool find_place(Bench *bench, MaskPage *page, Step *step) {
    const Silhouette *item = &bench->puzzle->items[step->item];
    bool fits = item->angles.items[step->angle].side * bench->scale <= bench->puzzle->side;
    Poses *poses = poses_of(bench, step->item, fits ? step->angle : (uint8_t)item->squarest);
    size_t first = step->quarter == ANY_QUARTER ? 0 : step->quarter % poses->count;
    Spot spot;
    bool found = find_spot(bench, page, poses->quarters + first, step->quarter == ANY_QUARTER ? poses->count : 1,
                           step->snug, &spot);
    step->taken_angle = poses->angle;
    step->taken_quarter = (uint8_t)(first + spot.choice);
    step->x = spot.x;
    step->y = spot.y;
    return found;
}

static void stamp(Bench *bench, MaskPage *page, const Step *step) {
    const Mask *mask = taken_mask(bench, step);
    mask_page_stamp(page, mask, step->x, step->y);
    bench->work += 2 + (mask->size.width / 64 + 2) * (mask->size.height + 2 * page->padding) / 16;
}

static int64_t cells_beyond(const Mask *mask, int row) {
    int64_t cells = 0;
    for (uint32_t i = mask->rows[CLAMP(row, 0, mask->size.height)]; i < mask->rows[mask->size.height]; i++)
        cells += mask->runs[i].end - mask->runs[i].start;
    return cells;
}

Outcome trial_run(Bench *bench, Step *steps, size_t first, int64_t bound, const Workers *workers) {
    const Puzzle *puzzle = bench->puzzle;
    mask_page_free(&bench->page);
    bench->page = mask_page_new((Size){puzzle->side, puzzle->side + puzzle->side / 2}, puzzle->padding, 1);
    bench->work += bench->page.strips * bench->page.rows / 64;
    Outcome outcome = {0};
    while (outcome.placed < puzzle->count && outcome.overflow <= bound && !workers_cancelled(workers)) {
        Step *step = &steps[outcome.placed];
        if (outcome.placed >= first) {
            find_place(bench, &bench->page, step);
            step->overflow = cells_beyond(taken_mask(bench, step), puzzle->side - step->y);
        }
        stamp(bench, &bench->page, step);
        if (step->overflow && !outcome.overflow && outcome.placed < LEADERS)
            outcome.overflow = LEADERS_OVERFLOWED;
        outcome.overflow += step->overflow;
        if (++outcome.placed == LEADERS && outcome.overflow)
            break;
    }
    outcome.overflow += workers_cancelled(workers);
    return outcome;
}

int trial_run_on_tiles(Bench *bench, Step *steps, int max_tiles, const Workers *workers) {
    const Puzzle *puzzle = bench->puzzle;
    MaskPage *pages = NEW(MaskPage, (size_t)max_tiles);
    int count = 0;
    size_t placed = 0;
    for (; placed < puzzle->count && !workers_cancelled(workers); placed++) {
        int tile = 0;
        for (; tile < max_tiles; tile++) {
            if (tile == count)
                pages[count++] = mask_page_new((Size){puzzle->side, puzzle->side}, puzzle->padding, 1);
            if (find_place(bench, &pages[tile], &steps[placed]))
                break;
        }
        if (tile == max_tiles)
            break;
        steps[placed].tile = tile;
        stamp(bench, &pages[tile], &steps[placed]);
    }
    for (int tile = 0; tile < count; tile++)
        mask_page_free(&pages[tile]);
    free(pages);
    return placed == puzzle->count ? count : 0;
}
