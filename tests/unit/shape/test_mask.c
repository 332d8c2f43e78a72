#include "shape/bitmap.h"
#include "testing.h"

static Mask random_mask(uint64_t *seed) {
    Bitmap bitmap = bitmap_new((Size){random_between(seed, 1, 140), random_between(seed, 1, 70)});
    for (int i = random_between(seed, 0, 60); i > 0; i--) {
        int start = random_between(seed, 0, bitmap.size.width - 1);
        bits_set(bitmap_row(&bitmap, random_between(seed, 0, bitmap.size.height - 1)), start,
                 random_between(seed, start + 1, bitmap.size.width));
    }
    Mask mask = bitmap_to_mask(&bitmap);
    free(bitmap.words);
    return mask;
}

TEST(a_turned_mask_follows_turn_point) {
    for (uint64_t round = 0, seed = 1; round < 80; round++) {
        Turn turn = (Turn)(round % TURN_COUNT);
        Mask mask = random_mask(&seed), turned = mask_turned(&mask, turn);
        Bitmap before = bitmap_of_mask(&mask), after = bitmap_of_mask(&turned);
        for (int y = 0; y < mask.size.height; y++)
            for (int x = 0; x < mask.size.width; x++) {
                Point to = turn_point(turn, mask.size, (Point){(float)x + 0.5F, (float)y + 0.5F});
                assert_int_equal(bitmap_has(&before, x, y), bitmap_has(&after, (int)to.x, (int)to.y));
            }
        free(before.words);
        free(after.words);
        mask_free(&mask);
        mask_free(&turned);
    }
}

static bool has_any(const Bitmap *bitmap, Rect box) {
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            if (bitmap_has(bitmap, x, y))
                return true;
    return false;
}

TEST(a_grown_mask_holds_just_the_near_texels) {
    for (uint64_t round = 0, seed = 2; round < 15; round++) {
        int by = (int)(round % 5);
        Mask mask = random_mask(&seed), grown = mask_grown(&mask, by);
        Bitmap before = bitmap_of_mask(&mask), after = bitmap_of_mask(&grown);
        assert_int_equal(grown.size.width, mask.size.width + 2 * by);
        for (int y = 0; y < grown.size.height; y++)
            for (int x = 0; x < grown.size.width; x++)
                assert_int_equal(bitmap_has(&after, x, y),
                                 has_any(&before, rect_grown((Rect){x - by, y - by, 1, 1}, by)));
        free(before.words);
        free(after.words);
        mask_free(&mask);
        mask_free(&grown);
    }
}

static double side_of(Point a, Point b, double x, double y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

// By separating axes.
static bool triangle_covers(const Point *t, int x, int y) {
    double sign = side_of(t[0], t[1], t[2].x, t[2].y);
    int left = 0, right = 0, above = 0, below = 0;
    for (int i = 0; i < 3; i++) {
        int inside = 0;
        for (int corner = 0; corner < 4; corner++)
            inside += side_of(t[i], t[(i + 1) % 3], x + (corner & 1), y + (corner >> 1)) * sign > 0;
        if (!inside)
            return false;
        left += t[i].x <= (float)x;
        right += t[i].x >= (float)x + 1;
        above += t[i].y <= (float)y;
        below += t[i].y >= (float)y + 1;
    }
    return left < 3 && right < 3 && above < 3 && below < 3;
}

TEST(a_triangle_takes_exactly_the_texels_that_it_covers) {
    uint32_t indices[] = {0, 1, 2};
    for (uint64_t round = 0, seed = 3; round < 3000; round++) {
        int steps = round % 2 ? 1 : 16;
        Point t[3];
        for (int i = 0; i < 3; i++)
            t[i] = (Point){(float)random_between(&seed, 0, 16 * steps) / (float)steps,
                           (float)random_between(&seed, 0, 16 * steps) / (float)steps};
        if (side_of(t[0], t[1], t[2].x, t[2].y) == 0)
            continue;
        Rect box = {2, 3, 12, 11};
        Mask mask = mask_of_mesh(&(Mesh){t, indices, 3, 3}, box);
        Bitmap bitmap = bitmap_of_mask(&mask);
        for (int y = 0; y < box.height; y++)
            for (int x = 0; x < box.width; x++)
                assert_int_equal(bitmap_has(&bitmap, x, y), triangle_covers(t, x + box.x, y + box.y));
        free(bitmap.words);
        mask_free(&mask);
    }
}

TEST(a_triangle_without_area_still_takes_texels) {
    struct {
        Point corners[3];
        int area;
    } cases[] = {{{{4, 4}, {4, 4}, {4, 4}}, 1},
                 {{{0, 2}, {4, 2}, {1, 2}}, 4},
                 {{{4, 0}, {4, 3}, {4, 1}}, 3},
                 {{{0, 0}, {4, 4}, {2, 2}}, 4},
                 {{{9, 0}, {9, 3}, {9, 1}}, 0}};
    uint32_t indices[] = {0, 1, 2};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mask mask = mask_of_mesh(&(Mesh){cases[i].corners, indices, 3, 3}, (Rect){0, 0, 4, 4});
        assert_int_equal(mask_area(&mask), cases[i].area);
        mask_free(&mask);
    }
}

TEST(a_frame_has_an_outside_and_a_hole) {
    Point vertices[] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {3, 3}, {6, 3}, {6, 6}, {3, 6}};
    uint32_t indices[] = {0, 1, 4, 1, 4, 5, 1, 2, 5, 2, 6, 5, 2, 3, 6, 3, 7, 6, 3, 0, 7, 0, 4, 7};
    Mesh mesh = {vertices, indices, COUNT_OF(vertices), COUNT_OF(indices)};
    Arena arena = {0};
    Paths paths = mesh_outline(&mesh, &arena);
    assert_int_equal(paths.count, 2);
    assert_int_equal(paths.items[0].count, 4);
    assert_int_equal(paths.items[1].count, 4);
    assert_true(mesh_area(&mesh) == 72);
    assert_true(mesh_contains(&mesh, (Point){1, 5}));
    assert_false(mesh_contains(&mesh, (Point){4, 5}));
    assert_int_equal(mesh_bounds(&mesh).width, 9);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_mask_follows_turn_point),
        cmocka_unit_test(a_grown_mask_holds_just_the_near_texels),
        cmocka_unit_test(a_triangle_takes_exactly_the_texels_that_it_covers),
        cmocka_unit_test(a_triangle_without_area_still_takes_texels),
        cmocka_unit_test(a_frame_has_an_outside_and_a_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
