#include <string.h>

#include "rpc/frame.h"
#include "rpc/message.h"
#include "testing.h"

#define LITERAL(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})

static void feed(Frames *frames, Bytes bytes) {
    memcpy(frames_reserve(frames, bytes.size), bytes.data, bytes.size);
    frames->input.size += bytes.size;
}

// The size of the first frame, 0 where it is incomplete, or an error code below 0.
static long first_frame(Bytes bytes, FrameLimits limits) {
    Frames frames = {.limits = limits};
    Bytes frame;
    Error error;
    feed(&frames, bytes);
    FrameState state = frames_next(&frames, &frame, &error);
    frames_free(&frames);
    return state == FRAME_READY ? (long)frame.size : state == FRAME_BAD ? -(long)error.code : 0;
}

static ErrorCode read_exactly(Bytes bytes) {
    uint8_t *copy = memory_copy(bytes.data, bytes.size, 1);
    Message message;
    Error error;
    bool read = message_read((Bytes){copy, bytes.size}, &message, &error);
    message_free(&message);
    free(copy);
    return read ? ERROR_NONE : error.code;
}

static json_t *random_value(uint64_t *seed, int depth) {
    static const char TEXT[] = "caf\xC3\xA9 \xFF and more text than a short string can hold";
    int kind = random_between(seed, 0, depth ? 6 : 4), count = random_between(seed, 0, 20);
    if (kind == 0)
        return count % 3 ? json_boolean(count % 2) : json_null();
    if (kind <= 2)
        return json_integer(random_between(seed, -100, 100) * ((json_int_t)1 << random_between(seed, 0, 55)));
    if (kind == 3)
        return json_real(count / 7.0);
    if (kind == 4)
        return json_stringn_nocheck(TEXT, (size_t)count * 2);
    json_t *value = kind == 5 ? json_array() : json_object();
    for (char key[2] = "a"; count--; key[0]++)
        assert_int_equal(kind == 5 ? json_array_append_new(value, random_value(seed, depth - 1))
                                   : json_object_set_new(value, key, random_value(seed, depth - 1)),
                         0);
    return value;
}

TEST(values_survive_a_stream_cut_anywhere) {
    uint64_t seed = 1;
    Frames frames = {.limits = REQUEST_LIMITS};
    for (uint32_t id = 0; id < 300; id++) {
        json_t *params = json_pack("{so}", "value", random_value(&seed, 3));
        Buffer stream = {0};
        message_add_request(&stream, id, "pack", params);
        Bytes frame = {0};
        Error error;
        for (size_t at = 0, size; at < stream.size; at += size) {
            size = (size_t)random_between(&seed, 1, 9);
            size = MIN(size, stream.size - at);
            feed(&frames, (Bytes){stream.data + at, size});
            assert_int_equal(frames_next(&frames, &frame, &error),
                             at + size == stream.size ? FRAME_READY : FRAME_INCOMPLETE);
        }
        Message message;
        assert_true(message_read(frame, &message, &error));
        assert_true(message.kind == MESSAGE_REQUEST && message.id == id && json_equal(message.value, params));
        message_free(&message);
        buffer_free(&stream);
        json_decref(params);
    }
    frames_free(&frames);
}

TEST(every_tag_is_as_long_as_msgpack_c_finds_it) {
    for (int tag = 0; tag < 256; tag++) {
        for (int place = 1; place <= 4; place++) { // of the last byte of a count
            uint8_t bytes[2000] = {(uint8_t)tag};
            bytes[place] = place == 3 ? 0 : 3;
            long size = first_frame((Bytes){bytes, sizeof bytes}, REQUEST_LIMITS);
            if (size == -ERROR_LIMIT)
                continue;
            msgpack_unpacked unpacked;
            msgpack_unpacked_init(&unpacked);
            size_t used = 0;
            int status = msgpack_unpack_next(&unpacked, (const char *)bytes, sizeof bytes, &used);
            assert_int_equal(size, status > 0 ? (long)used : status == 0 ? 0 : -ERROR_PROTOCOL);
            msgpack_unpacked_destroy(&unpacked);
        }
    }
}

TEST(a_prefix_is_no_message_and_trailing_bytes_are_the_next_one) {
    json_t *params = json_pack("{s[ifs] s{}}", "list", 70000, 0.5, "text", "map");
    Buffer stream = {0};
    message_add_event(&stream, "finished", params);
    size_t whole = stream.size;
    buffer_add_text(&stream, "\x94\xC1");
    for (size_t size = 0; size <= stream.size; size++) {
        assert_int_equal(first_frame((Bytes){stream.data, size}, REQUEST_LIMITS), size < whole ? 0 : whole);
        assert_int_equal(read_exactly((Bytes){stream.data, size}), size == whole ? ERROR_NONE : ERROR_PROTOCOL);
    }
    buffer_free(&stream);
    json_decref(params);
}

TEST(nesting_is_limited_to_what_can_be_read) {
    for (int depth = 3; depth < 40; depth++) {
        Buffer reply = {0};
        buffer_add_text(&reply, "\x94\x01\x01\xC0");
        for (int i = 2; i < depth; i++)
            buffer_add_text(&reply, "\x91");
        buffer_add_text(&reply, "\x90");
        bool allowed = depth <= FRAME_MAX_DEPTH;
        assert_int_equal(first_frame(buffer_bytes(&reply), REQUEST_LIMITS), allowed ? (long)reply.size : -ERROR_LIMIT);
        assert_int_equal(read_exactly(buffer_bytes(&reply)), allowed ? ERROR_NONE : ERROR_PROTOCOL);
        buffer_free(&reply);
    }
}

TEST(a_declared_size_is_refused_before_its_bytes_come) {
    assert_int_equal(first_frame(LITERAL("\xDD\xFF\xFF\xFF\xFF"), REQUEST_LIMITS), -ERROR_LIMIT);
    assert_int_equal(first_frame(LITERAL("\xDF\x80\0\0\0"), REQUEST_LIMITS), -ERROR_LIMIT);
    assert_int_equal(first_frame(LITERAL("\xDB\xFF\xFF\xFF\xFF"), REQUEST_LIMITS), -ERROR_LIMIT);
    Bytes pair = LITERAL("\x92\x91\x01\xA1x");
    assert_int_equal(first_frame(pair, (FrameLimits){5, 3}), 5);
    assert_int_equal(first_frame(pair, (FrameLimits){4, 3}), -ERROR_LIMIT);
    assert_int_equal(first_frame(pair, (FrameLimits){5, 2}), -ERROR_LIMIT);
}

TEST(text_must_be_utf8_but_binary_need_not) {
    assert_int_equal(read_exactly(LITERAL("\x93\x02\xA1m\x81\xA1k\xA1\xFF")), ERROR_BAD_REQUEST);
    assert_int_equal(read_exactly(LITERAL("\x93\x02\xA1m\x81\xA1k\xC4\x01\xFF")), ERROR_NONE);
    assert_int_equal(read_exactly(LITERAL("\x93\x02\xA1m\x81\xA1k\xC4\x01\0")), ERROR_BAD_REQUEST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_survive_a_stream_cut_anywhere),
        cmocka_unit_test(every_tag_is_as_long_as_msgpack_c_finds_it),
        cmocka_unit_test(a_prefix_is_no_message_and_trailing_bytes_are_the_next_one),
        cmocka_unit_test(nesting_is_limited_to_what_can_be_read),
        cmocka_unit_test(a_declared_size_is_refused_before_its_bytes_come),
        cmocka_unit_test(text_must_be_utf8_but_binary_need_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
