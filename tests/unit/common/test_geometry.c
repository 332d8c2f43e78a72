#include "testing.h"

#include "common/geometry.h"
#include "common/hash_index.h"

static void assert_points_equal(Point a, Point b) {
    assert_true(a.x == b.x && a.y == b.y);
}

TEST(turns_compose_and_invert) {
    Size size = {7, 4};
    Point point = {2, 1};
    assert_points_equal(turn_point(TURN_CLOCKWISE, size, (Point){0, 0}), (Point){4, 0});
    for (Turn first = TURN_NONE; first < TURN_COUNT; first++) {
        assert_int_equal(turn_then(first, turn_inverse(first)), TURN_NONE);
        Move move = {first, {30, 50}};
        assert_points_equal(move_point(move_inverse(move), move_point(move, point)), point);
        for (Turn second = TURN_NONE; second < TURN_COUNT; second++)
            assert_points_equal(turn_point(turn_then(first, second), size, point),
                                turn_point(second, turn_size(first, size), turn_point(first, size, point)));
    }
}

TEST(a_hash_index_keeps_its_values_as_it_grows) {
    Arena arena = {0};
    HashIndex index = hash_index_create(0, &arena);
    for (int32_t i = 0; i < 1000; i++)
        assert_int_equal(hash_index_put(&index, hash_bytes(&i, sizeof i), i), -1);
    for (int32_t i = 0; i < 1100; i++)
        assert_int_equal(hash_index_get(&index, hash_bytes(&i, sizeof i)), i < 1000 ? i : -1);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_compose_and_invert),
        cmocka_unit_test(a_hash_index_keeps_its_values_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
