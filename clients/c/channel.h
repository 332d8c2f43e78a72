#pragma once
// One connection to a daemon. No wait is endless unless it is asked to be, and each fails with ERROR_CANCELLED on an
// interrupt, or with ERROR_NO_DAEMON where the daemon is lost.

#include "c/atlasd.h"
#include "rpc/frame.h"
#include "rpc/message.h"

typedef struct {
    int socket;
    AtlasdOptions options; // only its interrupt and its listener are used
    Frames frames;
    Message message; // the last one received
    uint32_t last_id;
    bool ended; // the daemon has closed its side
} Channel;

Channel channel_open(int socket, const AtlasdOptions *options); // takes the socket
void channel_close(Channel *channel);

uint32_t channel_send(Channel *channel, const char *method, const json_t *params, Error *error); // 0 on failure
AtlasdReceived channel_receive(Channel *channel, int timeout_ms, Error *error);                  // into `message`
json_t *channel_call(Channel *channel, const char *method, const json_t *params, Error *error);
