// What the blocks decode to is tested with other people's decoders, in tests/engines.

#include "art.h"
#include "texture/mips.h"

static const Workers ALONE = {0}, SEVERAL = {.count = 3};

// Gives the number of blocks that it encoded.
static size_t encode(const Image *page, TextureSettings settings, const EarlierTexture *earlier, const Workers *workers,
                     Buffer *file) {
    size_t blocks = 0;
    Error error;
    assert_true(texture_encode(page, &settings, earlier, workers, file, &blocks, &error));
    return blocks;
}

static Texel mean_of(Texel left, Texel right, TextureSettings settings) {
    Mips mips;
    Error error;
    settings.mipmaps = true;
    assert_true(mips_create(&(Image){{2, 1}, (Texel[]){left, right}}, &settings, &mips, &error));
    assert_int_equal(mips.count, 2);
    Texel mean = mips.levels[1].texels[0];
    mips_free(&mips);
    return mean;
}

TEST(mips_are_means_of_light_weighted_by_alpha) {
    const Texel black = {0, 0, 0, 255}, white = {255, 255, 255, 255}, red = {255, 0, 0, 254}, hidden = {0, 200, 0, 0};
    const struct {
        Texel left, right, mean;
        TextureSettings settings;
    } cases[] = {
        {black, white, {188, 188, 188, 255}, {.srgb = true}},
        {black, {200, 200, 200, 255}, {100, 100, 100, 255}, {0}},
        {red, hidden, {255, 0, 0, 127}, {.srgb = true}},
        {{100, 0, 0, 254}, hidden, {50, 100, 0, 127}, {.alpha_is_data = true}},
        {{254, 0, 0, 254}, {0}, {127, 0, 0, 127}, {.srgb = true, .premultiplied = true}},
        {red, hidden, {127, 127, 127, 255}, {.alpha_as_grey = true}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Texel mean = mean_of(cases[i].left, cases[i].right, cases[i].settings);
        assert_memory_equal(&mean, &cases[i].mean, sizeof mean);
    }
}

TEST(an_odd_level_loses_no_texel) {
    Image page = blank_image(5, 3);
    page.texels[14] = (Texel){9, 9, 9, 240};
    Mips mips;
    Error error;
    assert_true(mips_create(&page, &(TextureSettings){.mipmaps = true}, &mips, &error));
    assert_int_equal(mips.count, 3);
    assert_texel(mips.levels[2].texels[0], 9, 9, 9, 240 / 15);
    mips_free(&mips);
    image_free(&page);
}

static void assert_patch_is_exact(TextureSettings settings, uint64_t *seed) {
    Image before = random_art(70, 61, 20, seed);
    for (int i = 0; settings.mipmaps && i < 70 * 61; i++)
        before.texels[i].a |= 0x10; // colour that is bled would carry the change further
    Image after = copy_of(&before);
    image_row(&after, 33)[69].r ^= 0x80;
    image_row(&after, 33)[69].a ^= 0x80;
    Buffer earlier = {0}, patched = {0}, afresh = {0};
    size_t all = encode(&before, settings, NULL, &ALONE, &earlier);
    size_t few = encode(&after, settings, &(EarlierTexture){&before, buffer_bytes(&earlier)}, &ALONE, &patched);
    assert_int_equal(encode(&after, settings, NULL, &SEVERAL, &afresh), all);
    assert_same_bytes(&patched, &afresh);
    if (format_is_compressed(settings.format))
        assert_in_range(few, 1, settings.mipmaps ? 4 * 7 : 1); // at most four blocks in each level
    image_free(&before);
    image_free(&after);
    buffer_free(&earlier);
    buffer_free(&patched);
    buffer_free(&afresh);
}

TEST(a_patch_encodes_only_its_blocks_and_gives_the_bytes_of_a_fresh_texture) {
    uint64_t seed = 1;
    for (Container container = CONTAINER_KTX2; container <= CONTAINER_DDS; container++)
        for (TextureFormat format = 1; format <= FORMAT_ASTC_12X12; format++)
            if (format_written_as(format, container) == format)
                assert_patch_is_exact((TextureSettings){container, format, 50,
                                                        .mipmaps = random_between(&seed, 0, 3) > 0, .srgb = true,
                                                        .alpha_as_grey = format == FORMAT_ETC1},
                                      &seed);
}

TEST(random_edits_patch_exactly) {
    uint64_t seed = 3;
    for (int round = 0; round < 60; round++) {
        TextureSettings settings = {CONTAINER_KTX2, FORMAT_BC3, .mipmaps = round % 3 == 0,
                                    .premultiplied = round % 5 == 0};
        Image before = random_art(45, 38, 12, &seed), after = copy_of(&before);
        paint_random_box(&after, 9, &seed);
        Buffer earlier = {0}, patched = {0};
        encode(&before, settings, NULL, &ALONE, &earlier);
        encode(&after, settings, &(EarlierTexture){&before, buffer_bytes(&earlier)}, &ALONE, &patched);
        encode(&after, settings, NULL, &ALONE, &earlier);
        assert_same_bytes(&patched, &earlier);
        image_free(&before);
        image_free(&after);
        buffer_free(&earlier);
        buffer_free(&patched);
    }
}

TEST(an_earlier_file_of_another_layout_is_not_used) {
    uint64_t seed = 2;
    Image page = random_art(600, 500, 9, &seed); // more than one batch
    TextureSettings bc1 = {.container = CONTAINER_KTX2, .format = FORMAT_BC1}, srgb = bc1;
    srgb.srgb = true;
    Buffer earlier = {0}, file = {0};
    assert_int_equal(encode(&page, bc1, NULL, &ALONE, &earlier), 150 * 125);
    assert_int_equal(encode(&page, bc1, &(EarlierTexture){&page, buffer_bytes(&earlier)}, &ALONE, &file), 0);
    assert_int_equal(encode(&page, srgb, &(EarlierTexture){&page, buffer_bytes(&earlier)}, &ALONE, &file), 150 * 125);
    assert_int_equal(encode(&page, bc1, &(EarlierTexture){&page, {earlier.data, 99}}, &SEVERAL, &file), 150 * 125);
    assert_same_bytes(&file, &earlier);
    image_free(&page);
    buffer_free(&earlier);
    buffer_free(&file);
}

TEST(a_cancel_or_a_format_that_the_container_lacks_is_an_error) {
    Image page = blank_image(8, 8);
    TextureSettings settings = {.container = CONTAINER_DDS, .format = FORMAT_ETC1};
    atomic_bool cancelled = true;
    Buffer file = {0};
    size_t blocks = 0;
    Error error;
    assert_false(texture_encode(&page, &settings, NULL, &ALONE, &file, &blocks, &error));
    assert_int_equal(error.code, ERROR_UNSUPPORTED);
    settings.format = FORMAT_BC3;
    assert_false(texture_encode(&page, &settings, NULL, &(Workers){.cancelled = &cancelled}, &file, &blocks, &error));
    assert_int_equal(error.code, ERROR_CANCELLED);
    image_free(&page);
    buffer_free(&file);
}

typedef struct {
    size_t reports, done, total;
} Heard;

static void hear(void *listener, const char *stage, size_t done, size_t total) {
    Heard *heard = listener;
    assert_string_equal(stage, "encoding");
    assert_true(done >= heard->done);
    *heard = (Heard){heard->reports + 1, done, total};
}

TEST(progress_is_reported_in_blocks) {
    Image page = blank_image(1024, 260);
    Buffer file = {0};
    Heard heard = {0};
    TextureSettings settings = {.container = CONTAINER_DDS, .format = FORMAT_BC1, .alpha_is_data = true};
    size_t blocks = encode(&page, settings, NULL, &(Workers){.progress = hear, .listener = &heard}, &file);
    assert_true(heard.reports > 1);
    assert_int_equal(heard.done, blocks);
    assert_int_equal(heard.total, blocks);
    image_free(&page);
    buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mips_are_means_of_light_weighted_by_alpha),
        cmocka_unit_test(an_odd_level_loses_no_texel),
        cmocka_unit_test(a_patch_encodes_only_its_blocks_and_gives_the_bytes_of_a_fresh_texture),
        cmocka_unit_test(random_edits_patch_exactly),
        cmocka_unit_test(an_earlier_file_of_another_layout_is_not_used),
        cmocka_unit_test(a_cancel_or_a_format_that_the_container_lacks_is_an_error),
        cmocka_unit_test(progress_is_reported_in_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
