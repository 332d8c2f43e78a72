// The bytes that a client sends, arriving in pieces.

#include <string.h>

#include "fuzz.h"
#include "rpc/frame.h"
#include "rpc/message.h"

static void require_round_trip(const json_t *value) {
    Buffer reply = {0};
    Message again;
    Error error;
    message_add_reply(&reply, 1, value, NULL);
    // A reply nests no deeper than the message that the value came in.
    REQUIRE(message_read(buffer_bytes(&reply), &again, &error) && json_equal(again.value, value));
    message_free(&again);
    buffer_free(&reply);
}

static void read_frame(Bytes frame) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    size_t used = 0;
    REQUIRE(msgpack_unpack_next(&unpacked, (const char *)frame.data, frame.size, &used) > 0 && used == frame.size);
    msgpack_unpacked_destroy(&unpacked);

    Message message;
    Error error;
    if (!message_read(frame, &message, &error))
        REQUIRE(error.code == ERROR_BAD_REQUEST || error.code == ERROR_PROTOCOL);
    else if (message.value)
        require_round_trip(message.value);
    else
        value_to_error(message.error);
    message_free(&message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Frames frames = {.limits = REQUEST_LIMITS};
    FrameState state = FRAME_INCOMPLETE;
    for (size_t at = 0, piece; at < size && state != FRAME_BAD; at += piece) {
        piece = MIN(size - at, data[at] % 32U + 1);
        memcpy(frames_reserve(&frames, piece), data + at, piece);
        frames.input.size += piece;
        Bytes frame;
        Error error;
        while ((state = frames_next(&frames, &frame, &error)) == FRAME_READY)
            read_frame(frame);
    }
    frames_free(&frames);
    return 0;
}
