#include "testing.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

TEST(only_well_formed_utf8_passes) {
    const char *good[] = {"", "plain", "caf\xC3\xA9", "\xE5\x8B\x87", "\xF0\x9F\x98\x80", "\xF4\x8F\xBF\xBF"};
    const char *bad[] = {"\x80", "caf\xE9", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE5\x8B"};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        assert_true(text_is_utf8(good[i], strlen(good[i])));
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(text_is_utf8(bad[i], strlen(bad[i])));
}

TEST(a_message_cut_within_a_character_stays_utf8) {
    Buffer text = {0};
    for (int i = 0; i < 1000; i++)
        buffer_add_text(&text, "\xC3\xA9");
    Error error;
    error_set(&error, ERROR_LIMIT, buffer_text(&text), 0, "%s", buffer_text(&text));
    assert_true(text_is_utf8(error.message, strlen(error.message)));
    assert_true(text_is_utf8(error.path, strlen(error.path)));
    buffer_free(&text);
}

TEST(the_nearest_word_is_suggested) {
    const char *const words[] = {"padding", "pivot", "premultiplied", NULL};
    assert_string_equal(text_nearest("pading", words), "padding");
    assert_string_equal(text_nearest("Premultiply", words), "premultiplied");
}

TEST(numbers_read_back_the_same) {
    Buffer text = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++, text.size = 0) {
        float number =
            (float)random_between(&seed, -1000, 1 << (i % 30)) / (i % 3 ? 1.0F : (float)random_between(&seed, 1, 999));
        buffer_add_number(&text, number);
        assert_true(strtof(buffer_text(&text), NULL) == number);
    }
    buffer_add_number(&text, 0.1F);
    assert_string_equal(buffer_text(&text), "0.1");
    buffer_free(&text);
}

TEST(a_reader_fails_on_every_shorter_value) {
    Buffer value = {0};
    buffer_add_string(&value, "name");
    buffer_add_sized(&value, (Bytes){(const uint8_t *)"abc", 3});
    for (size_t size = 0; size <= value.size; size++) {
        uint8_t *exact = memory_copy(value.data, size, 1);
        Reader reader = {.rest = {exact, size}};
        reader_string(&reader);
        reader_sized(&reader);
        assert_int_equal(reader.failed, size < value.size);
        free(exact);
    }
    buffer_free(&value);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_well_formed_utf8_passes),
        cmocka_unit_test(a_message_cut_within_a_character_stays_utf8),
        cmocka_unit_test(the_nearest_word_is_suggested),
        cmocka_unit_test(numbers_read_back_the_same),
        cmocka_unit_test(a_reader_fails_on_every_shorter_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
