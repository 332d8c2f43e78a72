#include "importing.h"

#include "texture/format.h"

TEST(sources_are_told_by_their_paths) {
    assert_int_equal(source_kind("a/HERO.PNG", false), SOURCE_IMAGE);
    assert_int_equal(source_kind("a/._hero.png", false), SOURCE_IGNORED);
    assert_int_equal(source_kind("shot.png", true), SOURCE_IGNORED);
    assert_int_equal(source_kind("Assets/v1.2.meta", true), SOURCE_UNITY);
    assert_int_equal(source_kind("Assets/Hero.cs.meta", true), SOURCE_IGNORED);
    assert_int_equal(source_kind("ProjectSettings/EditorSettings.asset", true), SOURCE_UNITY);
    assert_true(source_folder_is_scanned("Library", false));
    assert_true(source_folder_is_scanned("Assets/Library", true));
    assert_false(source_folder_is_scanned("Library", true));
    assert_false(source_folder_is_scanned("Assets/Samples~", true));
}

TEST(a_folder_without_tags_is_one_atlas_in_rgba32) {
    Imported it = {0};
    const Importer *all =
        import(&it, "rules: [{match: b, trim: false}]", FILES({"a.b.png", NULL}, {"b/1.jpg", OPAQUE}));
    for (int i = 0; i < 2; i++) {
        assert_string_equal(all[i].tag, "art");
        assert_int_equal(all[i].settings.atlas.format, FORMAT_RGBA32);
        assert_int_equal(all[i].settings.image.trim, i == 0);
    }
    assert_string_equal(all[0].sprites[0].name, "a.b");
    assert_int_equal(it.warnings.count, 0);
    imported_free(&it);
}

TEST(later_layers_win) {
    Imported it = {0};
    const Importer *all =
        import(&it,
               "defaults: {filter: trilinear, extrude: 1, mipmaps: true}\n"
               "rules: [{match: '**', tag: A, padding: 3, mipmaps: true}, {match: a.png, tag: B, padding: 5}]",
               FILES({"a.png", NULL}, {"a.png.meta", META("textureSettings: {filterMode: 0}, spritePackingTag: M")}));
    assert_string_equal(all->tag, "B");
    const AtlasSettings *settings = &all->settings.atlas;
    assert_true(settings->extrude == 1 && settings->filter == FILTER_POINT && settings->mipmaps &&
                settings->padding == 5);
    imported_free(&it);
}

TEST(untagged_images_are_counted_and_excluded_ones_are_not) {
    Imported it = {0};
    import(&it, "rules: [{match: ui, tag: UI}, {match: '*_old*', exclude: true}, {match: b_old.png, exclude: false}]",
           FILES({"broken.png", BROKEN}, {"ui/a_old.png", BROKEN}, {"ui/b_old.png", NULL}));
    assert_true(it.project.importer_count == 2 && it.project.untagged_count == 1 && it.errors.count == 0);
    assert_string_equal(it.project.importers[1].sprites[0].name, "ui/b_old");
    imported_free(&it);
}

TEST(a_rule_that_matches_nothing_is_warned_of_once) {
    Imported it = {0};
    import(&it, "rules:\n- {match: '**', tag: A}\n- {match: UI/**, tag: B, trim: no}", FILES({"ui/a.png", NULL}));
    assert_one_note(it.warnings, "\"UI/**\" matches no image");
    assert_int_equal(it.warnings.items[0].line, 3);
    imported_free(&it);
}

TEST(namesakes_are_an_error_that_names_both) {
    Imported it = {0};
    const TestFile *files = FILES({"hero.png", NULL}, {"hero.pq.png", NULL}, {"hero.psd", NULL});
    const Importer *all = import(&it, "", files);
    assert_one_note(it.errors, "hero.png and hero.psd");
    assert_true(all[0].fault && !all[1].fault && all[2].fault);
    import(&it, "rules: [{match: '*.psd', exclude: true}]", files);
    assert_int_equal(it.errors.count, 0);
    import(&it, "rules: [{match: a.png, grid: 16}]", FILES({"a.png", NULL}, {"a/1.png", NULL}));
    assert_one_note(it.errors, "\"a/1\"");
    imported_free(&it);
}

TEST(a_grid_cuts_row_by_row_and_keeps_the_remainder) {
    Imported it = {0};
    const Importer *sheet = import(&it, "defaults: {grid: [12, 8], pivot: [0, 1]}", FILES({"run.png", NULL}));
    assert_int_equal(sheet->sprite_count, 6);
    assert_string_equal(sheet->sprites[5].name, "run/5");
    assert_memory_equal(&sheet->sprites[5].rect, (&(Rect){24, 8, 8, 8}), sizeof(Rect));
    assert_true(sheet->sprites[5].pivot[1] == 1);
    assert_one_note(it.warnings, "no whole number");
    imported_free(&it);
}

TEST(secondaries_are_found_by_suffix_and_are_no_sprites) {
    Imported it = {0};
    const char *yaml = "rules: [{match: '**', secondary: {_NormalMap: _n, _MaskTex: _m}}]";
    const Importer *all =
        import(&it, yaml,
               FILES({"a.png", NULL}, {"a_m.tga", NULL}, {"a_n.png", NULL}, {"a_n.x.png", NULL}, {"b_n.png", NULL}));
    assert_int_equal(it.project.importer_count, 3);
    assert_int_equal(all->secondary_count, 2);
    assert_string_equal(all->secondaries[0].name, "_MaskTex");
    assert_string_equal(all->secondaries[1].file->path, "a_n.png");
    assert_non_null(import(&it, yaml, FILES({"a.png", NULL}, {"a_n.png", BROKEN}))->fault);
    assert_string_equal(it.errors.items[0].path, "a_n.png");
    import(&it, yaml, FILES({"a.png", NULL}, {"a_n.png", NULL}, {"a_n.psd", NULL}));
    assert_one_note(it.errors, "a_n.png and a_n.psd");
    imported_free(&it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sources_are_told_by_their_paths),
        cmocka_unit_test(a_folder_without_tags_is_one_atlas_in_rgba32),
        cmocka_unit_test(later_layers_win),
        cmocka_unit_test(untagged_images_are_counted_and_excluded_ones_are_not),
        cmocka_unit_test(a_rule_that_matches_nothing_is_warned_of_once),
        cmocka_unit_test(namesakes_are_an_error_that_names_both),
        cmocka_unit_test(a_grid_cuts_row_by_row_and_keeps_the_remainder),
        cmocka_unit_test(secondaries_are_found_by_suffix_and_are_no_sprites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
