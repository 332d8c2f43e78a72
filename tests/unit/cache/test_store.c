#include "testing.h"

#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "cache.h"

typedef struct {
    char folder[64], path[96];
    Cache *cache;
} Store;

static int create_store(void **state) {
    Store *store = *state = NEW(Store, 1);
    snprintf(store->folder, sizeof store->folder, "/tmp/atlasd-test-XXXXXX");
    assert_non_null(mkdtemp(store->folder));
    snprintf(store->path, sizeof store->path, "%s/cache-v%d.sqlite", store->folder, CACHE_SCHEMA_VERSION);
    store->cache = cache_create(store->folder);
    return 0;
}

static int destroy_store(void **state) {
    Store *store = *state;
    cache_destroy(store->cache);
    unlink(store->path);
    int status = rmdir(store->folder);
    free(store);
    return status;
}

static void put(Cache *cache, const char *name, const char *text) {
    Error error;
    cache_put(cache, "kind", name, (Bytes){(const uint8_t *)text, strlen(text)});
    assert_true(cache_commit(cache, &error));
}

// A value that is found must be the one that was put.
static bool has(Cache *cache, const char *name, const char *text) {
    Buffer value = {0};
    bool found = cache_get(cache, "kind", name, &value);
    if (found)
        assert_string_equal(buffer_text(&value), text);
    buffer_free(&value);
    return found;
}

static void restart(Store *store) {
    cache_destroy(store->cache);
    store->cache = cache_create(store->folder);
}

TEST(reading_creates_no_file_and_values_outlive_the_process) {
    Store *store = *state;
    Error error;
    assert_false(has(store->cache, "a", ""));
    assert_true(cache_commit(store->cache, &error));
    assert_int_not_equal(access(store->path, F_OK), 0);
    put(store->cache, "a'; DROP TABLE entries; --", "first");
    put(store->cache, "a'; DROP TABLE entries; --", "second");
    put(store->cache, "empty", "");
    restart(store);
    assert_true(has(store->cache, "a'; DROP TABLE entries; --", "second"));
    assert_true(has(store->cache, "empty", ""));
}

TEST(the_least_recently_used_goes_first) {
    Cache *cache = ((Store *)*state)->cache;
    cache_set_limit(cache, 30);
    put(cache, "a", "123456789");
    put(cache, "b", "123456789");
    put(cache, "c", "123456789");
    assert_true(has(cache, "a", "123456789"));
    put(cache, "d", "123456789");
    put(cache, "huge", "more than the whole cache may hold at once");
    assert_true(has(cache, "a", "123456789") && has(cache, "c", "123456789") && has(cache, "d", "123456789"));
    assert_false(has(cache, "b", "") || has(cache, "huge", ""));
}

static long find_in_file(FILE *file, const char *text) {
    char *contents = NEW(char, 1 << 20);
    const char *found = memmem(contents, fread(contents, 1, 1 << 20, file), text, strlen(text));
    assert_non_null(found);
    long offset = found - contents;
    free(contents);
    return offset;
}

static void flip_bit(FILE *file, long offset, int bit) {
    fseek(file, offset, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, offset, SEEK_SET);
    fputc(byte ^ 1 << bit, file);
}

TEST(a_changed_value_is_a_miss_that_verify_counts) {
    Store *store = *state;
    put(store->cache, "a", "precious");
    put(store->cache, "b", "other");
    restart(store);
    FILE *file = fopen(store->path, "r+b");
    flip_bit(file, find_in_file(file, "precious"), 0);
    fclose(file);
    size_t checked;
    assert_false(has(store->cache, "a", ""));
    assert_int_equal(cache_verify(store->cache, &checked), 1);
    assert_int_equal(cache_verify(store->cache, &checked), 0);
    assert_int_equal(checked, 1);
}

TEST(no_flipped_bit_gives_a_wrong_value_or_stops_writing) {
    Store *store = *state;
    uint64_t seed = 7;
    for (int round = 0; round < 600; round++) {
        Error error;
        assert_true(cache_clear(store->cache, &error));
        put(store->cache, "a", "first");
        put(store->cache, "b", "second");
        if (round % 2)
            restart(store);
        // What matters in a page of SQLite's lies at its two ends.
        long page = random_between(&seed, 0, 3) * 16384L, reach = page ? 48 : 700;
        long offset = page + (round % 4 < 2 ? random_between(&seed, 0, page ? 12 : 112)
                                            : 16383 - random_between(&seed, 0, (int)reach));
        FILE *file = fopen(store->path, "r+b");
        flip_bit(file, offset, random_between(&seed, 0, 7));
        fclose(file);
        has(store->cache, "a", "first");
        has(store->cache, "b", "second");
        put(store->cache, "c", "third");
        has(store->cache, "c", "third");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reading_creates_no_file_and_values_outlive_the_process, create_store,
                                        destroy_store),
        cmocka_unit_test_setup_teardown(the_least_recently_used_goes_first, create_store, destroy_store),
        cmocka_unit_test_setup_teardown(a_changed_value_is_a_miss_that_verify_counts, create_store, destroy_store),
        cmocka_unit_test_setup_teardown(no_flipped_bit_gives_a_wrong_value_or_stops_writing, create_store,
                                        destroy_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
