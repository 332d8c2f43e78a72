#include "box_checks.h"
#include "testing.h"

static const Workers ALONE = {0};
static const LayoutSettings SETTINGS = {.max_size = {100, 100}, .padding = 2, .effort = EFFORT_NORMAL};

// Page 0 is full and cannot grow; page 1 cannot grow, and has a hole of 20 x 30; page 2 is full and can grow.
static const Size PAGES[] = {{100, 100}, {100, 100}, {50, 40}};
static const Obstacle OBSTACLES[] = {{.page = 0, .box = {0, 0, 100, 100}},
                                     {.page = 1, .box = {0, 0, 100, 68}},
                                     {.page = 1, .box = {0, 70, 78, 30}},
                                     {.page = 2, .box = {0, 0, 50, 40}}};
static const EarlierLayout THREE_PAGES = {PAGES, COUNT_OF(PAGES), OBSTACLES, COUNT_OF(OBSTACLES)};
static const EarlierLayout EMPTIED_PAGES = {PAGES, COUNT_OF(PAGES), NULL, 0};

static Layout patched(const EarlierLayout *earlier, const LayoutItem *items, size_t count,
                      const LayoutSettings *settings) {
    Layout layout;
    Error error;
    assert_true(layout_patch(earlier, items, count, settings, &ALONE, &layout, &error));
    boxes_check(earlier, items, count, settings, &layout);
    return layout;
}

static void expect_place(const EarlierLayout *earlier, LayoutItem item, Placement place, Size page) {
    Layout layout = patched(earlier, &item, 1, &SETTINGS);
    assert_memory_equal(layout.placements, &place, sizeof place);
    for (size_t i = 0; i < layout.page_count; i++)
        assert_memory_equal(&layout.pages[i], (int)i == place.page ? &page : &earlier->pages[i], sizeof page);
    layout_free(&layout);
}

static size_t misfit(const EarlierLayout *earlier, const LayoutItem *items, size_t count) {
    Layout layout;
    Error error;
    assert_false(layout_patch(earlier, items, count, &SETTINGS, &ALONE, &layout, &error));
    assert_int_equal(error.code, ERROR_DOES_NOT_FIT);
    size_t index = layout.misfit;
    layout_free(&layout);
    return index;
}

TEST(a_hole_comes_before_growth_and_growth_before_a_new_page) {
    expect_place(&THREE_PAGES, (LayoutItem){.size = {20, 30}, .turns = TURNS_ALL}, (Placement){1, 80, 70, TURN_NONE},
                 PAGES[1]);
    expect_place(&THREE_PAGES, (LayoutItem){.size = {30, 20}, .turns = TURNS_UNMIRRORED, .page_hint = 3},
                 (Placement){1, 80, 70, TURN_CLOCKWISE}, PAGES[1]);
    expect_place(&THREE_PAGES, (LayoutItem){.size = {30, 20}, .turns = TURNS_UPRIGHT}, (Placement){2, 0, 42, TURN_NONE},
                 (Size){50, 62});
    expect_place(&THREE_PAGES, (LayoutItem){.size = {60, 60}, .turns = TURNS_ALL}, (Placement){3, 0, 0, TURN_NONE},
                 (Size){60, 60});
}

TEST(a_hint_is_tried_first_and_a_stale_one_is_harmless) {
    LayoutItem item = {.size = {10, 10}, .turns = TURNS_ALL, .page_hint = 2};
    expect_place(&EMPTIED_PAGES, item, (Placement){1, 0, 0, TURN_NONE}, PAGES[1]);
    item.page_hint = 9;
    expect_place(&EMPTIED_PAGES, item, (Placement){0, 0, 0, TURN_NONE}, PAGES[0]);
}

TEST(pins_bind_and_have_the_first_choice) {
    LayoutItem items[] = {{.size = {20, 30}, .turns = TURNS_ALL}, {.size = {9, 9}, .turns = TURNS_ALL, .page_pin = 2}};
    Layout layout = patched(&THREE_PAGES, items, 2, &SETTINGS);
    assert_int_equal(layout.placements[0].page, 2);
    assert_int_equal(layout.placements[1].page, 1);
    layout_free(&layout);
    items[1].page_pin = 3;
    expect_place(&THREE_PAGES, items[1], (Placement){2, 52, 0, TURN_NONE}, (Size){61, 40});
    items[1].page_pin = 1;
    assert_int_equal(misfit(&THREE_PAGES, items, 2), 1);
    items[1].page_pin = 4;
    assert_int_equal(misfit(&THREE_PAGES, items, 2), 1);
}

TEST(a_large_page_gains_rows_rather_than_a_few_less_columns) {
    LayoutSettings settings = {.max_size = {2048, 2048}, .padding = 2};
    EarlierLayout full = {&(Size){1200, 1000}, 1, &(Obstacle){.box = {0, 0, 1200, 1000}}, 1};
    Layout layout = patched(&full, &(LayoutItem){.size = {30, 30}, .turns = TURNS_ALL}, 1, &settings);
    assert_memory_equal(layout.pages, (&(Size){1200, 1032}), sizeof(Size));
    layout_free(&layout);
}

TEST(a_group_follows_the_pin_of_one_member) {
    LayoutItem items[] = {{.size = {20, 30}, .turns = TURNS_ALL, .group = 1},
                          {.size = {9, 9}, .turns = TURNS_ALL, .group = 1, .page_pin = 2}};
    Layout layout = patched(&EMPTIED_PAGES, items, 2, &SETTINGS);
    assert_int_equal(layout.placements[0].page, 1);
    layout_free(&layout);
    items[0].page_pin = 1;
    assert_in_range(misfit(&EMPTIED_PAGES, items, 2), 0, 1);
}

TEST(a_group_that_does_not_fit_a_hole_leaves_it_free) {
    LayoutItem items[] = {{.size = {20, 20}, .turns = TURNS_ALL, .group = 1},
                          {.size = {20, 20}, .turns = TURNS_ALL, .group = 1},
                          {.size = {20, 30}, .turns = TURNS_ALL}};
    Layout layout = patched(&THREE_PAGES, items, 3, &SETTINGS);
    assert_int_equal(layout.placements[0].page, 2);
    assert_int_equal(layout.placements[2].page, 1);
    layout_free(&layout);
}

TEST(a_page_that_keeps_growing_does_not_become_a_sliver) {
    LayoutSettings settings = {.max_size = {2048, 2048}, .padding = 2};
    LayoutItem items[100];
    for (size_t i = 0; i < COUNT_OF(items); i++)
        items[i] = (LayoutItem){.size = {16, 16}, .turns = TURNS_ALL};
    Layout layout = patched(&(EarlierLayout){&(Size){16, 16}, 1, NULL, 0}, items, COUNT_OF(items), &settings);
    assert_true(MAX(layout.pages->width, layout.pages->height) < 3 * MIN(layout.pages->width, layout.pages->height));
    layout_free(&layout);
}

TEST(a_cancel_is_an_error) {
    atomic_bool cancelled = true;
    LayoutItem item = {.size = {10, 10}, .turns = TURNS_ALL};
    Layout layout;
    Error error;
    assert_false(layout_patch(&THREE_PAGES, &item, 1, &SETTINGS, &(Workers){.cancelled = &cancelled}, &layout, &error));
    assert_int_equal(error.code, ERROR_CANCELLED);
    layout_free(&layout);
}

// By trying every position.
static bool has_room(const EarlierLayout *earlier, size_t page, Size size, int padding) {
    for (int y = 0; y + size.height <= earlier->pages[page].height; y++)
        for (int x = 0; x + size.width <= earlier->pages[page].width; x++) {
            Rect wanted = rect_grown((Rect){x, y, size.width, size.height}, padding);
            const Obstacle *other = earlier->obstacles, *end = other + earlier->obstacle_count;
            while (other < end && rect_is_empty(rect_intersection(wanted, other->box)))
                other++;
            if (other == end)
                return true;
        }
    return false;
}

TEST(room_is_found_wherever_there_is_any) {
    int found = 0, rounds = 400;
    for (int round = 0; round < rounds; round++) {
        uint64_t seed = round;
        Obstacle obstacles[70] = {0};
        for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
            int x = random_between(&seed, 0, 59), y = random_between(&seed, 0, 59);
            obstacles[i].box = (Rect){x, y, 1 + (int)i % 5, 1 + (int)i % 3};
        }
        EarlierLayout earlier = {&(Size){64, 64}, 1, obstacles, COUNT_OF(obstacles)};
        LayoutSettings settings = {.max_size = {64, 64}, .padding = round % 3};
        LayoutItem item = {.size = {4 + round % 17, random_between(&seed, 4, 20)}, .turns = TURNS_UPRIGHT};
        Layout layout = patched(&earlier, &item, 1, &settings);
        assert_int_equal(layout.page_count == 1, has_room(&earlier, 0, item.size, settings.padding));
        found += layout.page_count == 1;
        layout_free(&layout);
    }
    assert_in_range(found, rounds / 5, rounds - rounds / 5);
}

TEST(random_patches_are_valid_for_any_thread_count) {
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t seed = round;
        LayoutItem items[MOST_RANDOM_BOXES];
        LayoutSettings settings = boxes_random_settings(&seed);
        size_t count = boxes_random(&seed, &settings, items);
        Layout first, threaded;
        Error error;
        assert_true(layout_pack(items, count, &settings, &ALONE, &first, &error));
        Obstacle kept[MOST_RANDOM_BOXES];
        EarlierLayout earlier = {first.pages, first.page_count, kept, 0};
        for (size_t i = 0; i < count; i++)
            if (random_between(&seed, 0, 3))
                kept[earlier.obstacle_count++] =
                    (Obstacle){.page = first.placements[i].page, .box = boxes_placed(&items[i], first.placements[i])};
        count = boxes_random(&seed, &settings, items);
        for (size_t i = 0; i < count; i++)
            items[i].page_hint = random_between(&seed, 0, (int)first.page_count);
        Layout layout = patched(&earlier, items, count, &settings);
        assert_true(layout_patch(&earlier, items, count, &settings, &(Workers){.count = 3}, &threaded, &error));
        boxes_check_equal(&layout, &threaded, count);
        layout_free(&threaded);
        layout_free(&layout);
        layout_free(&first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hole_comes_before_growth_and_growth_before_a_new_page),
        cmocka_unit_test(a_hint_is_tried_first_and_a_stale_one_is_harmless),
        cmocka_unit_test(pins_bind_and_have_the_first_choice),
        cmocka_unit_test(a_large_page_gains_rows_rather_than_a_few_less_columns),
        cmocka_unit_test(a_group_follows_the_pin_of_one_member),
        cmocka_unit_test(a_group_that_does_not_fit_a_hole_leaves_it_free),
        cmocka_unit_test(a_page_that_keeps_growing_does_not_become_a_sliver),
        cmocka_unit_test(a_cancel_is_an_error),
        cmocka_unit_test(room_is_found_wherever_there_is_any),
        cmocka_unit_test(random_patches_are_valid_for_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
