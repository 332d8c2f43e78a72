#include <math.h>

#include "shape/slices.h"
#include "testing.h"

enum { MOST_ROWS = 48 };

static const SliceCosts USUAL = {.padding = 2, .seam_rows = 1, .vertex_memory = 4};

// One run a row; an empty run is a clear row.
static Mask mask_of_rows(const Run *rows, Size size) {
    Mask mask = {size, NEW(uint32_t, size.height + 1), NEW(Run, size.height)};
    for (int y = 0; y < size.height; y++) {
        mask.rows[y + 1] = mask.rows[y];
        if (rows[y].start < rows[y].end)
            mask.runs[mask.rows[y + 1]++] = rows[y];
    }
    return mask;
}

typedef struct {
    Run rows[MOST_ROWS];
    Size size;
    SliceCosts costs;
} Sample;

static Sample random_sample(uint64_t seed, int most_rows) {
    Sample sample = {.size = {60, random_between(&seed, 1, most_rows)}};
    sample.costs.padding = random_between(&seed, 0, 3);
    sample.costs.extrude = random_between(&seed, 0, 2) ? 0 : random_between(&seed, 1, 2);
    sample.costs.seam_rows = random_between(&seed, 0, 1) ? 1 : random_between(&seed, 0, 3);
    sample.costs.vertex_memory = (float)random_between(&seed, 0, 8) / 2;
    sample.costs.vertex_tax = (float)random_between(&seed, 0, 2);
    int left = 20, right = 40;
    for (int y = 0; y < sample.size.height; y++) {
        int step = random_between(&seed, 0, 4) ? 2 : 40;
        left += random_between(&seed, -step, step);
        right += random_between(&seed, -step, step);
        left = CLAMP(left, 0, 59);
        right = CLAMP(right, left + 1, 60);
        if (random_between(&seed, 0, 7))
            sample.rows[y] = (Run){left, right};
    }
    return sample;
}

// The least box around `box` and the visible texels in `within`.
static Rect bounds_with(const Sample *sample, Rect box, Rect within) {
    for (int y = MAX(within.y, 0); y < MIN(within.y + within.height, sample->size.height); y++) {
        int left = MAX(sample->rows[y].start, within.x), right = MIN(sample->rows[y].end, within.x + within.width);
        if (left >= right)
            continue;
        if (rect_is_empty(box))
            box = (Rect){left, y, 1, 1};
        int x = MIN(box.x, left), top = MIN(box.y, y);
        box = (Rect){x, top, MAX(box.x + box.width, right) - x, MAX(box.y + box.height, y + 1) - top};
    }
    return box;
}

static Rect cell_of(const Sample *sample, Rect quad) {
    return bounds_with(sample, rect_grown(quad, sample->costs.extrude), rect_grown(quad, sample->costs.seam_rows));
}

static double band_cost(const Sample *sample, int top, int bottom) {
    Rect quad = bounds_with(sample, (Rect){0}, (Rect){0, top, sample->size.width, bottom - top});
    return rect_is_empty(quad) ? 0 : slice_cost(rect_size(cell_of(sample, quad)), sample->costs);
}

// Also checks that the slices hold every visible row once, with the right cells.
static double cost_of_cuts(const Sample *sample) {
    Arena arena = {0};
    Mask mask = mask_of_rows(sample->rows, sample->size);
    Slices slices = slices_cut(&mask, sample->costs, &arena);
    double cost = 0;
    int y = 0;
    for (const Slice *slice = slices.items; slice < slices.items + slices.count; slice++) {
        Rect quad = slice->quad, cell = cell_of(sample, quad);
        assert_true(quad.y >= y && rect_contains((Rect){0, 0, sample->size.width, sample->size.height}, quad));
        assert_true(band_cost(sample, y, quad.y) == 0);
        Rect needed = bounds_with(sample, quad, (Rect){0, quad.y, sample->size.width, quad.height});
        assert_memory_equal(&needed, &quad, sizeof quad);
        assert_memory_equal(&slice->cell, &cell, sizeof cell);
        cost += slice_cost(rect_size(cell), sample->costs);
        y = quad.y + quad.height;
    }
    assert_true(band_cost(sample, y, sample->size.height) == 0);
    mask_free(&mask);
    arena_free(&arena);
    return cost;
}

static double least_cost_of_all_cuts(const Sample *sample, int top) {
    double least = band_cost(sample, top, sample->size.height);
    for (int cut = top + 1; cut < sample->size.height; cut++)
        least = fmin(least, band_cost(sample, top, cut) + least_cost_of_all_cuts(sample, cut));
    return least;
}

// Against leaving those rows at the sprite's full width.
static double saving(const Sample *sample, int top, int bottom) {
    return (double)(sample->size.width + sample->costs.padding) * (bottom - top) - band_cost(sample, top, bottom);
}

// The greedy method: take the band that saves most; if two adjoining bands over its rows save more, take the better
// of those instead; and do the same with the rows above and below.
static double greedy_cost(const Sample *sample, int first, int end) {
    int top = first, bottom = end;
    for (int a = first; a < end; a++)
        for (int b = a + 1; b <= end; b++)
            if (saving(sample, a, b) > saving(sample, top, bottom)) {
                top = a;
                bottom = b;
            }
    int best_cut = 0;
    double most = saving(sample, top, bottom);
    for (int cut = top + 1; cut < bottom; cut++)
        if (saving(sample, top, cut) + saving(sample, cut, bottom) > most) {
            most = saving(sample, top, cut) + saving(sample, cut, bottom);
            best_cut = cut;
        }
    if (best_cut)
        *(saving(sample, top, best_cut) >= saving(sample, best_cut, bottom) ? &bottom : &top) = best_cut;
    if (first == end || most <= 0)
        return band_cost(sample, first, end);
    return greedy_cost(sample, first, top) + band_cost(sample, top, bottom) + greedy_cost(sample, bottom, end);
}

TEST(no_other_cuts_cost_less) {
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Sample sample = random_sample(seed, 11);
        double least = least_cost_of_all_cuts(&sample, 0), cost = cost_of_cuts(&sample);
        assert_true(cost == least || least == 0);
    }
}

TEST(the_cuts_never_cost_more_than_the_greedy_ones) {
    int wins = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Sample sample = random_sample(seed, MOST_ROWS);
        double greedy = greedy_cost(&sample, 0, sample.size.height), cost = cost_of_cuts(&sample);
        assert_true(cost <= greedy || greedy == 0);
        wins += cost < greedy;
    }
    assert_true(wins > 0);
}

static void expect_slices(const Run *rows, Size size, SliceCosts costs, const Slice *expected, uint32_t count) {
    Arena arena = {0};
    Mask mask = mask_of_rows(rows, size);
    Slices slices = slices_cut(&mask, costs, &arena);
    assert_int_equal(slices.count, count);
    assert_memory_equal(slices.items, expected, count * sizeof(Slice));
    mask_free(&mask);
    arena_free(&arena);
}

TEST(a_cut_carries_a_seam_and_a_tax_can_forbid_it) {
    Run hammer[20];
    for (int y = 0; y < 20; y++)
        hammer[y] = y < 4 ? (Run){0, 30} : (Run){14, 16};
    // Cutting one row under the head keeps the seam of the handle narrow.
    Slice cut[] = {{{0, 0, 30, 5}, {0, 0, 30, 6}}, {{14, 5, 2, 15}, {14, 4, 2, 16}}};
    expect_slices(hammer, (Size){30, 20}, USUAL, cut, 2);
    SliceCosts taxed = USUAL;
    taxed.vertex_tax = 100;
    expect_slices(hammer, (Size){30, 20}, taxed, &(Slice){{0, 0, 30, 20}, {0, 0, 30, 20}}, 1);
}

TEST(clear_rows_are_skipped_and_an_empty_sprite_is_its_box) {
    Run rows[20] = {0};
    expect_slices(rows, (Size){8, 20}, USUAL, &(Slice){{0, 0, 8, 20}, {0, 0, 8, 20}}, 1);
    rows[0] = rows[19] = (Run){0, 8};
    Slice bars[] = {{{0, 0, 8, 1}, {0, 0, 8, 1}}, {{0, 19, 8, 1}, {0, 19, 8, 1}}};
    expect_slices(rows, (Size){8, 20}, USUAL, bars, 2);
}

TEST(a_very_tall_sprite_is_cut_where_it_narrows) {
    enum { HEIGHT = 4000 };
    Run *rows = NEW(Run, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        rows[y] = (Run){0, y < 1000 ? 500 : 10};
    // The one-row band spares all the rows below it the seam's extra column.
    Slice cut[] = {{{0, 0, 500, 1000}, {0, 0, 500, 1001}},
                   {{0, 1000, 10, 1}, {0, 999, 11, 3}},
                   {{0, 1001, 10, 2999}, {0, 1000, 10, 3000}}};
    expect_slices(rows, (Size){500, HEIGHT}, USUAL, cut, 3);
    free(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_other_cuts_cost_less),
        cmocka_unit_test(the_cuts_never_cost_more_than_the_greedy_ones),
        cmocka_unit_test(a_cut_carries_a_seam_and_a_tax_can_forbid_it),
        cmocka_unit_test(clear_rows_are_skipped_and_an_empty_sprite_is_its_box),
        cmocka_unit_test(a_very_tall_sprite_is_cut_where_it_narrows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
