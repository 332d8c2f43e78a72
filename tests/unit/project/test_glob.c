#include "testing.h"

#include <fnmatch.h>

#include "base/text.h"
#include "project/glob.h"

static bool matches(const char *pattern, const char *path) {
    Arena arena = {0};
    Globs globs = {0};
    Error error;
    assert_true(glob_compile(pattern, &arena, &globs, &error));
    bool matched = false;
    for (size_t i = 0; i < globs.count; i++) {
        const Glob *glob = &globs.items[i];
        if (!glob_matches(glob, path))
            continue;
        matched = true;
        assert_memory_equal(glob->pattern, path, glob->literal_length);
    }
    free(globs.items);
    arena_free(&arena);
    return matched;
}

TEST(patterns_match_as_the_manual_says) {
    static const struct {
        const char *pattern, *path;
        bool matches;
    } CASES[] = {
        {"**", "a.png", true},
        {"ui/**", "ui/a/b.png", true},
        {"ui/**", "gui/a.png", false},
        {"ui/**", "x/ui/a.png", false},
        {"ui/*", "ui/a.png", true},
        {"ui/*", "ui/a/b.png", false},
        {"ui", "x/ui/a/b.png", true},
        {"ui/", "x/ui/a.png", true},
        {"ui", "ui.png", false},
        {"/ui", "x/ui/a.png", false},
        {"./ui/*.png", "ui/a.png", true},
        {"ui\\icons\\*", "ui/icons/a.png", true},
        {"*.png", "a/b/HERO.PNG", true},
        {"a/HERO.png", "a/HERO.PNG", true},
        {"hero.png", "HERO.png", false},
        {"a/**/b.png", "a/b.png", true},
        {"a/**/b.png", "a/x/y/b.png", true},
        {"ui/**.png", "ui/a/b.png", true},
        {"ui/**.png", "ui/a.png", true},
        {"*.{png, psd}", "a.psd", true},
        {"{a,b{1,2}}/*", "b2/x.png", true},
        {"{a,b{1,2}}/*", "b/x.png", false},
        {"walk_[0-4]?.png", "walk_39.png", true},
        {"walk_[!0-4]?.png", "walk_39.png", false},
        {"?.png", "\xE5\x9B\xB3.png", true},
        {"[[]UI]/*", "[UI]/a.png", true},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        if (matches(CASES[i].pattern, CASES[i].path) != CASES[i].matches)
            fail_msg("%s against %s", CASES[i].pattern, CASES[i].path);
}

TEST(stars_agree_with_fnmatch) {
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char pattern[12] = "/*", path[12] = "";
        for (int i = 2, length = random_between(&seed, 2, 8); i < length; i++)
            pattern[i] = "ab?*"[random_between(&seed, 0, pattern[i - 1] == '*' ? 2 : 3)];
        for (int i = 0, length = random_between(&seed, 1, 8); i < length; i++)
            path[i] = "ab"[random_between(&seed, 0, 1)];
        assert_int_equal(matches(pattern, path), fnmatch(pattern + 1, path, 0) == 0);
    }
}

TEST(many_stars_do_not_take_exponential_time) {
    char path[201] = {0};
    memset(path, 'a', sizeof path - 1);
    assert_false(matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", path));
    for (size_t i = 1; i < sizeof path - 2; i += 2)
        path[i] = '/';
    assert_false(matches("**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/a/**/b", path));
}

TEST(too_many_alternatives_are_refused) {
    Arena arena = {0};
    Globs globs = {0};
    Error error;
    assert_false(glob_compile("{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}", &arena, &globs, &error));
    assert_int_equal(error.code, ERROR_LIMIT);
    free(globs.items);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_as_the_manual_says),
        cmocka_unit_test(stars_agree_with_fnmatch),
        cmocka_unit_test(many_stars_do_not_take_exponential_time),
        cmocka_unit_test(too_many_alternatives_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
