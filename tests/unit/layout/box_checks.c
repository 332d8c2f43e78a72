#include "box_checks.h"

#include "testing.h"

LayoutSettings boxes_random_settings(uint64_t *seed) {
    static const int blocks[] = {0, 1, 1, 4, 5, 6, 8};
    LayoutSettings settings = {0};
    settings.max_size.width = random_between(seed, 64, 200);
    settings.max_size.height = random_between(seed, 64, 200);
    settings.padding = random_between(seed, 0, 3);
    settings.block = blocks[random_between(seed, 0, COUNT_OF(blocks) - 1)];
    settings.power_of_two = !random_between(seed, 0, 3);
    settings.square = !random_between(seed, 0, 3);
    settings.algorithm = random_between(seed, 0, ALGORITHM_COUNT - 1);
    settings.effort = random_between(seed, 0, 30) ? random_between(seed, EFFORT_FAST, EFFORT_NORMAL) : EFFORT_BEST;
    return settings;
}

size_t boxes_random(uint64_t *seed, const LayoutSettings *settings, LayoutItem items[MOST_RANDOM_BOXES]) {
    static const TurnSet turns[] = {TURNS_UPRIGHT, TURNS_ALL, TURNS_FLIPS, 0x21, TURN_BIT(TURN_CLOCKWISE), 0xC2};
    int count = random_between(seed, 1, MOST_RANDOM_BOXES), kind = random_between(seed, 0, COUNT_OF(turns));
    int most = settings->power_of_two ? 64 : MIN(settings->max_size.width, settings->max_size.height);
    most = random_between(seed, 0, 1) ? most : random_between(seed, 1, 64);
    bool has_groups = random_between(seed, 0, 1);
    for (int i = 0; i < count; i++) {
        LayoutItem *item = &items[i];
        *item = (LayoutItem){0};
        item->turns = turns[kind < (int)COUNT_OF(turns) ? kind : random_between(seed, 0, COUNT_OF(turns) - 1)];
        item->group = has_groups && random_between(seed, 0, 1) ? 1 + i % 10 : 0;
        item->size.width = random_between(seed, 1, item->group ? 20 : most);
        item->size.height = random_between(seed, 1, item->group ? 20 : most);
        if (i && !item->group && !random_between(seed, 0, 2))
            item->size = items[i - 1].size;
    }
    return (size_t)count;
}

Rect boxes_placed(const LayoutItem *item, Placement placement) {
    Size size = turn_size(placement.turn, item->size);
    return (Rect){placement.x, placement.y, size.width, size.height};
}

static Rect blocks_under(Rect box, int block) {
    int x = box.x / block, y = box.y / block;
    return (Rect){x, y, (box.x + box.width - 1) / block - x + 1, (box.y + box.height - 1) / block - y + 1};
}

static void check_apart(Rect a, Rect b, const LayoutSettings *settings) {
    int block = MAX(settings->block, 1);
    assert_true(rect_is_empty(rect_intersection(rect_grown(a, settings->padding), b)));
    assert_true(rect_is_empty(rect_intersection(blocks_under(a, block), blocks_under(b, block))));
}

static void check_side(int side, int most, const LayoutSettings *settings) {
    assert_in_range(side, 1, most);
    if (settings->power_of_two)
        assert_int_equal(side & (side - 1), 0);
    else if (settings->block > 1 && side < most)
        assert_int_equal(side % settings->block, 0);
}

static void check_page(Size page, const LayoutSettings *settings) {
    Size most = settings->max_size;
    if (settings->square) {
        assert_int_equal(page.width, page.height);
        most.width = most.height = MIN(most.width, most.height);
    }
    check_side(page.width, most.width, settings);
    check_side(page.height, most.height, settings);
}

static void check_item(const LayoutItem *item, Placement placement, const Layout *layout) {
    assert_in_range(placement.page, 0, layout->page_count - 1);
    assert_true(item->turns & TURN_BIT(placement.turn));
    Size page = layout->pages[placement.page];
    assert_true(rect_contains((Rect){0, 0, page.width, page.height}, boxes_placed(item, placement)));
    for (Turn lower = 0; lower < placement.turn; lower++)
        if (item->turns & TURN_BIT(lower))
            assert_int_not_equal(turn_size(lower, item->size).width, turn_size(placement.turn, item->size).width);
}

void boxes_check(const EarlierLayout *earlier, const LayoutItem *items, size_t count, const LayoutSettings *settings,
                 const Layout *layout) {
    bool *used = NEW(bool, layout->page_count);
    for (size_t i = 0; i < count; i++) {
        Placement own = layout->placements[i];
        check_item(&items[i], own, layout);
        used[own.page] = true;
        for (size_t j = 0; j < i; j++)
            if (layout->placements[j].page == own.page)
                check_apart(boxes_placed(&items[i], own), boxes_placed(&items[j], layout->placements[j]), settings);
            else
                assert_false(items[i].group && items[i].group == items[j].group);
        for (size_t j = 0; earlier && j < earlier->obstacle_count; j++)
            if (earlier->obstacles[j].page == own.page)
                check_apart(boxes_placed(&items[i], own), earlier->obstacles[j].box, settings);
    }
    assert_true(!earlier || layout->page_count >= earlier->page_count);
    for (size_t i = 0; i < layout->page_count; i++) {
        Size page = layout->pages[i];
        check_page(page, settings);
        if (earlier && i < earlier->page_count)
            assert_true(page.width >= earlier->pages[i].width && page.height >= earlier->pages[i].height);
        else
            assert_true(used[i]);
    }
    free(used);
}

void boxes_check_equal(const Layout *a, const Layout *b, size_t count) {
    assert_int_equal(a->page_count, b->page_count);
    assert_memory_equal(a->pages, b->pages, a->page_count * sizeof(Size));
    assert_memory_equal(a->placements, b->placements, count * sizeof(Placement));
}
