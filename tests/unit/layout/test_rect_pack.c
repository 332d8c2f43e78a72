#include "box_checks.h"
#include "layout/page_size.h"
#include "testing.h"

static const Workers ALONE = {0};

static LayoutSettings up_to(int width, int height, Algorithm algorithm) {
    return (LayoutSettings){.max_size = {width, height}, .padding = 2, .algorithm = algorithm, .effort = EFFORT_NORMAL};
}

static Layout packed(const LayoutItem *items, size_t count, const LayoutSettings *settings) {
    Layout layout;
    Error error;
    assert_true(layout_pack(items, count, settings, &ALONE, &layout, &error));
    boxes_check(NULL, items, count, settings, &layout);
    return layout;
}

static LayoutItem *copies(size_t count, Size size, TurnSet turns) {
    LayoutItem *items = NEW(LayoutItem, count);
    for (size_t i = 0; i < count; i++)
        items[i] = (LayoutItem){.size = size, .turns = turns};
    return items;
}

// With every algorithm.
static void expect_one_page(size_t count, Size size, TurnSet turns, LayoutSettings settings, Size page) {
    LayoutItem *items = copies(count, size, turns);
    for (int algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        settings.algorithm = algorithm;
        Layout layout = packed(items, count, &settings);
        assert_int_equal(layout.page_count, 1);
        assert_int_equal(layout.pages->width, page.width);
        assert_int_equal(layout.pages->height, page.height);
        layout_free(&layout);
    }
    free(items);
}

static size_t misfit(const LayoutItem *items, size_t count, LayoutSettings settings) {
    Layout layout;
    Error error;
    assert_false(layout_pack(items, count, &settings, &ALONE, &layout, &error));
    assert_int_equal(error.code, ERROR_DOES_NOT_FIT);
    size_t index = layout.misfit;
    layout_free(&layout);
    return index;
}

// Sides from 4 to about `most`, small ones the more common.
static LayoutItem *mixed(size_t count, int most, size_t group_size) {
    uint64_t seed = count;
    LayoutItem *items = copies(count, (Size){0}, TURNS_ALL);
    for (size_t i = 0; i < count; i++) {
        int scale = random_between(&seed, 8, most);
        items[i].size.width = random_between(&seed, 4, scale);
        items[i].size.height = random_between(&seed, 4, scale);
        items[i].group = group_size ? 1 + i / group_size : 0;
    }
    return items;
}

static double area_over_bound(const LayoutItem *items, size_t count, const Layout *layout) {
    int64_t bound = 0;
    for (size_t i = 0; i < count; i++)
        bound += (items[i].size.width + 2) * (items[i].size.height + 2);
    return (double)layout_area(layout) / (double)bound;
}

TEST(nothing_needs_no_page) {
    LayoutSettings settings = up_to(64, 64, ALGORITHM_AUTO);
    Layout layout = packed(NULL, 0, &settings);
    assert_int_equal(layout.page_count, 0);
    layout_free(&layout);
}

TEST(padding_is_not_kept_from_the_edge) {
    LayoutSettings settings = up_to(2048, 2048, ALGORITHM_AUTO);
    expect_one_page(1, (Size){1, 1}, TURNS_ALL, settings, (Size){1, 1});
    expect_one_page(1, (Size){2048, 2048}, TURNS_ALL, settings, (Size){2048, 2048});
    expect_one_page(4, (Size){1023, 1023}, TURNS_ALL, settings, (Size){2048, 2048});
    settings.block = 6;
    expect_one_page(1, (Size){2048, 2048}, TURNS_ALL, settings, (Size){2048, 2048});
    settings.max_size = (Size){LAYOUT_MAX_SIDE, LAYOUT_MAX_SIDE};
    settings.padding = 256;
    expect_one_page(1, settings.max_size, TURNS_ALL, settings, settings.max_size);
}

TEST(sides_are_whole_blocks_under_a_maximum_that_is_not) {
    LayoutSettings settings = up_to(103, 103, ALGORITHM_AUTO);
    settings.block = 4;
    LayoutItem *items = mixed(200, 30, 0);
    Layout layout = packed(items, 200, &settings);
    for (size_t i = 0; i < layout.page_count; i++)
        assert_true(layout.pages[i].width % 4 == 0 && layout.pages[i].height % 4 == 0);
    layout_free(&layout);
    free(items);
}

TEST(what_fits_only_turned_is_turned) {
    LayoutItem *items = copies(4, (Size){260, 80}, TURN_BIT(TURN_NONE) | TURN_BIT(TURN_CLOCKWISE));
    for (int algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        LayoutSettings settings = up_to(256, 1024, algorithm);
        Layout layout = packed(items, 4, &settings);
        assert_int_equal(layout.page_count, 1);
        layout_free(&layout);
    }
    items[2].turns = TURNS_FLIPS;
    assert_int_equal(misfit(items, 4, up_to(256, 1024, ALGORITHM_AUTO)), 2);
    free(items);
}

TEST(an_item_or_a_group_that_is_too_large_is_named) {
    LayoutItem *items = copies(5, (Size){40, 40}, TURNS_ALL);
    items[3].size.height = 65;
    assert_int_equal(misfit(items, 5, up_to(64, 64, ALGORITHM_AUTO)), 3);
    LayoutSettings settings = up_to(100, 100, ALGORITHM_AUTO);
    settings.power_of_two = true;
    assert_int_equal(misfit(items, 5, settings), 3);
    items[3].size.height = 40;
    items[1].group = items[2].group = 1; // too large by shape
    assert_in_range(misfit(items, 5, up_to(64, 64, ALGORITHM_AUTO)), 1, 2);
    items[3].group = 1; // and by area
    assert_in_range(misfit(items, 5, up_to(64, 64, ALGORITHM_AUTO)), 1, 3);
    free(items);
}

TEST(tiles_make_a_grid_and_no_sliver) {
    LayoutSettings settings = up_to(2048, 2048, ALGORITHM_AUTO);
    expect_one_page(49, (Size){16, 16}, TURNS_ALL, settings, (Size){124, 124});
    LayoutItem *items = copies(59, (Size){32, 32}, TURNS_ALL);
    Layout layout = packed(items, 59, &settings);
    assert_int_equal(page_capacity(*layout.pages, &settings), 60 * 34 * 34);
    assert_true(MIN(layout.pages->width, layout.pages->height) >= 5 * 34 - 2);
    layout_free(&layout);
    free(items);
}

TEST(powers_of_two_and_squares_are_the_least_such) {
    LayoutSettings settings = up_to(1500, 1500, ALGORITHM_AUTO);
    settings.power_of_two = true;
    expect_one_page(16, (Size){30, 30}, TURNS_ALL, settings, (Size){128, 128});
    expect_one_page(17, (Size){30, 30}, TURNS_ALL, settings, (Size){256, 128});
    expect_one_page(1, (Size){1000, 3}, TURNS_ALL, settings, (Size){1024, 4});
    settings.square = true;
    expect_one_page(17, (Size){30, 30}, TURNS_ALL, settings, (Size){256, 256});
    settings.power_of_two = false;
    expect_one_page(17, (Size){30, 30}, TURNS_ALL, settings, (Size){158, 158});
    expect_one_page(3, (Size){40, 12}, TURNS_UPRIGHT, settings, (Size){40, 40});
}

TEST(pages_are_full_before_they_spill) {
    LayoutItem *items = copies(33, (Size){30, 30}, TURNS_ALL);
    for (int algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        LayoutSettings settings = up_to(128, 128, algorithm);
        Layout layout = packed(items, 33, &settings);
        assert_int_equal(layout.page_count, 3);
        assert_int_equal(layout_area(&layout), 2 * 126 * 126 + 30 * 30);
        layout_free(&layout);
    }
    free(items);
}

TEST(mixed_sizes_leave_little_waste) {
    static const struct {
        size_t count, group_size;
        int max_side;
    } cases[] = {{300, 0, 2048}, {1200, 0, 512}, {1200, 12, 512}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LayoutItem *items = mixed(cases[i].count, 80, cases[i].group_size);
        LayoutSettings settings = up_to(cases[i].max_side, cases[i].max_side, ALGORITHM_AUTO);
        Layout layout = packed(items, cases[i].count, &settings);
        assert_true(area_over_bound(items, cases[i].count, &layout) <= 1.025);
        layout_free(&layout);
        free(items);
    }
}

TEST(random_sets_are_valid_for_any_thread_count_and_no_larger_when_turned) {
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t seed = round;
        LayoutItem items[MOST_RANDOM_BOXES];
        LayoutSettings settings = boxes_random_settings(&seed);
        size_t count = boxes_random(&seed, &settings, items);
        Layout layout = packed(items, count, &settings), threaded;
        Error error;
        assert_true(layout_pack(items, count, &settings, &(Workers){.count = 2 + round % 7}, &threaded, &error));
        boxes_check_equal(&layout, &threaded, count);
        for (size_t i = 0; i < count; i++)
            items[i].turns &= -items[i].turns;
        Layout unturned = packed(items, count, &settings);
        assert_true(layout_area(&layout) <= layout_area(&unturned));
        assert_true(layout.page_count <= unturned.page_count);
        layout_free(&unturned);
        layout_free(&threaded);
        layout_free(&layout);
    }
}

typedef struct {
    atomic_bool cancelled;
    int reports;
} Canceller;

static void cancel_at_once(void *listener, const char *stage, size_t done, size_t total) {
    Canceller *canceller = listener;
    assert_string_equal(stage, "laying out");
    assert_in_range(done, 1, total);
    canceller->cancelled = true;
    canceller->reports++;
}

TEST(a_cancel_ends_the_work_within_a_page) {
    LayoutItem *items = mixed(300, 60, 0);
    LayoutSettings settings = up_to(128, 128, ALGORITHM_AUTO);
    Canceller canceller = {0};
    Workers workers = {.cancelled = &canceller.cancelled, .progress = cancel_at_once, .listener = &canceller};
    Layout layout;
    Error error;
    assert_false(layout_pack(items, 300, &settings, &workers, &layout, &error));
    assert_int_equal(error.code, ERROR_CANCELLED);
    assert_in_range(canceller.reports, 1, 2);
    layout_free(&layout);
    free(items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_needs_no_page),
        cmocka_unit_test(padding_is_not_kept_from_the_edge),
        cmocka_unit_test(sides_are_whole_blocks_under_a_maximum_that_is_not),
        cmocka_unit_test(what_fits_only_turned_is_turned),
        cmocka_unit_test(an_item_or_a_group_that_is_too_large_is_named),
        cmocka_unit_test(tiles_make_a_grid_and_no_sliver),
        cmocka_unit_test(powers_of_two_and_squares_are_the_least_such),
        cmocka_unit_test(pages_are_full_before_they_spill),
        cmocka_unit_test(mixed_sizes_leave_little_waste),
        cmocka_unit_test(random_sets_are_valid_for_any_thread_count_and_no_larger_when_turned),
        cmocka_unit_test(a_cancel_ends_the_work_within_a_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
