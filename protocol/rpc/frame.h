#pragma once
// Cuts a stream of bytes into whole MessagePack values. It allocates nothing from the sizes that a peer declares,
// and looks at each byte once, however the stream arrives.

#include "base/buffer.h"
#include "base/error.h"

enum { FRAME_MAX_DEPTH = 32 }; // lists and maps within one another; msgpack-c takes no more

typedef struct {
    size_t bytes, values; // in one frame
} FrameLimits;

#define REQUEST_LIMITS ((FrameLimits){.bytes = 32 << 20, .values = 2000000})
#define REPLY_LIMITS ((FrameLimits){.bytes = 1 << 30, .values = 1 << 30})

// Set `limits` and leave the rest zero. The owner calls frames_free.
typedef struct {
    FrameLimits limits;
    Buffer input;
    size_t start; // of the frame being read, in `input`
    size_t scanned, values;
    int depth;
    uint64_t missing[FRAME_MAX_DEPTH]; // the values that each open list or map still lacks
} Frames;

typedef enum { FRAME_INCOMPLETE, FRAME_READY, FRAME_BAD } FrameState;

// Room for `size` more bytes; the caller adds what it wrote to frames->input.size. Earlier frames become invalid.
uint8_t *frames_reserve(Frames *frames, size_t size);
// `frame` is valid until the next call. After FRAME_BAD the stream is of no more use.
FrameState frames_next(Frames *frames, Bytes *frame, Error *error);
void frames_free(Frames *frames);
