#include "testing.h"
#include "texture/format.h"

TEST(names_read_back_and_unity_spellings_are_taken) {
    for (TextureFormat format = -10; format < 200; format++)
        if (format_name(format))
            assert_int_equal(format_from_name(format_name(format)), format);
    assert_int_equal(format_from_name("DXT5"), FORMAT_BC3);
    assert_int_equal(format_from_name("ETC2_RGBA8"), FORMAT_ETC2_RGBA);
    assert_int_equal(format_from_name("ASTC_6x6"), FORMAT_ASTC_6X6);
    assert_int_equal(format_from_name("RGBAHalf"), 17);
    assert_int_equal(format_from_name("bc"), 0);
    assert_int_equal(format_from_name(""), 0);
    assert_null(format_name(0));
}

TEST(every_format_is_written_as_one_that_stands_for_itself) {
    for (TextureFormat format = 1; format < 200; format++) {
        for (Container container = CONTAINER_KTX2; format_name(format) && container <= CONTAINER_DDS; container++) {
            TextureFormat written = format_written_as(format, container);
            assert_int_equal(format_written_as(written, container), written);
            assert_int_equal(format_is_compressed(written), format_is_compressed(format));
        }
    }
    assert_int_equal(format_written_as(FORMAT_BC7, CONTAINER_KTX2), FORMAT_BC3);
    assert_int_equal(format_written_as(FORMAT_ETC2_RGB, CONTAINER_DDS), FORMAT_BC1);
    assert_int_equal(format_written_as(FORMAT_BC7, CONTAINER_NONE), FORMAT_BC7);
}

TEST(sizes_count_whole_blocks) {
    assert_int_equal(format_bytes(FORMAT_RGB24, 5, 3), 45);
    assert_int_equal(format_bytes(FORMAT_BC1, 5, 3), 16);
    assert_int_equal(format_bytes(FORMAT_ASTC_6X6, 13, 12), 96);
    assert_int_equal(format_layout_block(FORMAT_RGBA32, false), 1);
    assert_int_equal(format_layout_block(FORMAT_RGBA32, true), 4);
    assert_int_equal(format_layout_block(FORMAT_ASTC_6X6, true), 24);
    assert_int_equal(format_layout_padding(FORMAT_RGBA32, false), 0);
    assert_int_equal(format_layout_padding(FORMAT_BC3, false), 4);
    assert_int_equal(format_layout_padding(FORMAT_RGBA32, true), 8);
    assert_int_equal(format_layout_padding(FORMAT_BC3, true), 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_read_back_and_unity_spellings_are_taken),
        cmocka_unit_test(every_format_is_written_as_one_that_stands_for_itself),
        cmocka_unit_test(sizes_count_whole_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
