#include "importing.h"

#include "policy/policy.h"

static Grouping group_by(const char *name, Imported *it) {
    Policy policy;
    Grouping grouping;
    assert_true(policy_built_in(name, &policy));
    assert_true(policy_group(&policy, "Standalone", &it->project, &(Workers){0}, &it->arena, &grouping, &it->error));
    return grouping;
}

TEST(every_policy_against_every_prefix_and_mesh_type) {
    static const char *const POLICIES[][2] = {{"default", "DefaultPackerPolicy"},
                                              {"tight", "TightPackerPolicy"},
                                              {"tight-rotate", "TightRotateEnabledSpritePackerPolicy"}};
    // What a tight mesh gets under the default policy, and under the other two.
    static const struct {
        const char *tag, *names[2];
        PackMode modes[2];
    } CASES[] = {
        {"A", {"A", "A"}, {MODE_RECT, MODE_TIGHT}},
        {"[TIGHT]A", {"A", "[TIGHT]A"}, {MODE_TIGHT, MODE_TIGHT}},
        {"[RECT]A", {"[RECT]A", "A"}, {MODE_RECT, MODE_RECT}},
        {" [TIGHT] A b ", {"A b", "[TIGHT] A b"}, {MODE_TIGHT, MODE_TIGHT}},
        {"[TIGHT]", {"(unnamed)", "[TIGHT]"}, {MODE_TIGHT, MODE_TIGHT}},
        {"[RECT] ", {"[RECT]", "(unnamed)"}, {MODE_RECT, MODE_RECT}},
        {" ", {"(unnamed)", "(unnamed)"}, {MODE_RECT, MODE_TIGHT}},
        {"[tight]A", {"[tight]A", "[tight]A"}, {MODE_RECT, MODE_TIGHT}},
        {"A[RECT]", {"A[RECT]", "A[RECT]"}, {MODE_RECT, MODE_TIGHT}},
    };
    Imported it = {0};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        for (int mesh = MESH_FULL_RECT; mesh <= MESH_TIGHT; mesh++) {
            const char *meta =
                arena_format(&arena, META("spritePackingTag: '%s', spriteMeshType: %d"), CASES[i].tag, mesh);
            import(&it, "", FILES({"a.png", NULL}, {"a.png.meta", meta}));
            for (int policy = 0; policy < 3; policy++) {
                for (int spelling = 0; spelling < 2; spelling++) {
                    const Group *group = group_by(POLICIES[policy][spelling], &it).groups;
                    assert_string_equal(group->name, CASES[i].names[policy > 0]);
                    assert_int_equal(group->members[0].mode,
                                     mesh == MESH_TIGHT ? CASES[i].modes[policy > 0] : MODE_RECT);
                    assert_int_equal(group->settings.rotation, policy == 2);
                    assert_true(group->settings.max_width == 2048 && group->settings.max_height == 2048);
                }
            }
        }
    }
    arena_free(&arena);
    imported_free(&it);
}

static Grouping group_pair(Imported *it, const char *first, const char *second) {
    Arena arena = {0};
    import_for(it, "Android", "",
               FILES({"a.png", NULL}, {"a.png.meta", arena_format(&arena, META("spritePackingTag: T, %s"), first)},
                     {"b.png", NULL}, {"b.png.meta", arena_format(&arena, META("spritePackingTag: T, %s"), second)}));
    arena_free(&arena);
    assert_true(it->succeeded && !it->errors.count);
    return group_by("default", it);
}

#define ANDROID(keys) "platformSettings: [{buildTarget: Android, overridden: 1, " keys "}]"
#define MIPMAPS "mipmaps: {enableMipMap: 1}, "

TEST(each_setting_splits_a_tag_or_does_not) {
    static const struct {
        const char *first, *second;
        size_t groups;
    } CASES[] = {
        {"", "textureFormat: 4", 2},
        {"", "alphaUsage: 0", 2},
        {"", "mipmaps: {sRGBTexture: 0}", 2},
        {"", "compressionQuality: 100", 2},
        {"", "textureSettings: {filterMode: 0}", 2},
        {"", MIPMAPS, 2},
        {ANDROID("textureFormat: 34"), ANDROID("textureFormat: 34, allowsAlphaSplitting: 1"), 2},
        {ANDROID("textureFormat: 47"), ANDROID("textureFormat: 47, allowsAlphaSplitting: 1"), 1},
        {"textureFormat: 34", "textureFormat: 34, allowsAlphaSplitting: 1", 1},
        {"textureFormat: 4", "textureFormat: 4, compressionQuality: 100", 1},
        {"textureSettings: {filterMode: -1}", "textureSettings: {filterMode: 1}", 1},
        {MIPMAPS, MIPMAPS "textureSettings: {aniso: 9}", 1},
        {"", "textureSettings: {aniso: 9, wrapMode: 1}", 1},
        {"", "maxTextureSize: 32", 1},
        {"", "spriteMeshType: 0, spriteExtrude: 8", 1},
        {"", "spritePixelsToUnits: 16, alignment: 3, spriteBorder: {x: 1, y: 1, z: 1, w: 1}", 1},
        {"", "alphaIsTransparency: 0", 1},
    };
    Imported it = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Grouping grouping = group_pair(&it, CASES[i].first, CASES[i].second);
        if (grouping.count != CASES[i].groups)
            fail_msg("%s gave %zu groups", CASES[i].second, grouping.count);
        assert_string_equal(grouping.groups[grouping.count - 1].name, grouping.count == 1 ? "T" : "T (Group 1)");
    }
    imported_free(&it);
}

TEST(settings_that_follow_from_others) {
    Imported it = {0};
    AtlasSettings settings =
        group_pair(&it, MIPMAPS "textureSettings: {aniso: 9}", MIPMAPS "alphaIsTransparency: 0").groups->settings;
    assert_true(settings.padding == 8 && settings.aniso == 9 && settings.compression_quality == 50 && settings.bleed);
    const char *plain = "textureFormat: 4, alphaIsTransparency: 0, textureSettings: {aniso: 9}";
    settings = group_pair(&it, plain, plain).groups->settings;
    assert_true(settings.padding == 2 && settings.aniso == 1 && settings.compression_quality == 0 && !settings.bleed);
    imported_free(&it);
}

TEST(stated_settings_win_over_the_policy) {
    Imported it = {0};
    import(&it,
           "defaults: {mode: sliced, mipmaps: true, padding: 1, rotate: false, max_size: 512}\n"
           "rules: [{match: '**', tag: '[RECT]A'}, {match: a.png, tag: A}, {match: c.png, mode: tight}, {match: d.png, "
           "bleed: no}]",
           FILES({"a.png", NULL}, {"b.png", NULL}, {"c.png", NULL}, {"d.png", NULL}));
    Grouping grouping = group_by("tight-rotate", &it);
    const Group *group = grouping.groups;
    assert_true(grouping.count == 2 && group[0].settings.bleed && !group[1].settings.bleed);
    assert_true(group->settings.padding == 1 && !group->settings.rotation && group->settings.max_width == 512);
    assert_true(group->members[0].mode == MODE_SLICED && group->members[1].mode == MODE_RECT &&
                group->members[2].mode == MODE_TIGHT);
    imported_free(&it);
}

TEST(groups_are_numbered_by_first_appearance_and_never_share_a_name) {
    Imported it = {0};
    import(&it,
           "rules: [{match: '**', tag: A}, {match: b.png, filter: point}, {match: d.png, tag: A (Group 1)}, {match: "
           "e.png, tag: a}]",
           FILES({"a.png", NULL}, {"b.png", NULL}, {"c.png", NULL}, {"d.png", NULL}, {"e.png", NULL}));
    Grouping grouping = group_by("default", &it);
    static const char *const NAMES[] = {"A (Group 0)", "A (Group 2)", "A (Group 1)", "a"};
    assert_int_equal(grouping.count, COUNT_OF(NAMES));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        assert_string_equal(grouping.groups[i].name, NAMES[i]);
    assert_int_equal(grouping.groups[0].members[1].importer, 2);
    imported_free(&it);
}

TEST(a_broken_image_does_not_split_its_atlas) {
    Imported it = {0};
    const char *meta = META("spritePackingTag: T");
    import(&it, "", FILES({"a.png", BROKEN}, {"a.png.meta", meta}, {"b.png", NULL}, {"b.png.meta", meta}));
    Grouping grouping = group_by("default", &it);
    assert_true(grouping.count == 1 && grouping.groups->member_count == 2);
    imported_free(&it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_policy_against_every_prefix_and_mesh_type),
        cmocka_unit_test(each_setting_splits_a_tag_or_does_not),
        cmocka_unit_test(settings_that_follow_from_others),
        cmocka_unit_test(stated_settings_win_over_the_policy),
        cmocka_unit_test(groups_are_numbered_by_first_appearance_and_never_share_a_name),
        cmocka_unit_test(a_broken_image_does_not_split_its_atlas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
