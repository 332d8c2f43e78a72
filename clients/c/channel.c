#include "c/channel.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"

// After QUIET_MS without a word the daemon is asked for a sign of life, which its loop gives even during a pack.
enum { READ_BYTES = 64 * 1024, QUIET_MS = 5000, PATIENCE_MS = 15000 };

typedef enum { WAIT_FAILED, WAIT_TIMED_OUT, WAIT_READY } Wait;

Channel channel_open(int socket, const AtlasdOptions *options) {
    return (Channel){.socket = socket, .options = *options, .frames.limits = REPLY_LIMITS};
}

void channel_close(Channel *channel) {
    if (channel->socket >= 0)
        close(channel->socket);
    frames_free(&channel->frames);
    message_free(&channel->message);
    *channel = (Channel){.socket = -1};
}

static bool lost(Channel *channel, Error *error) {
    channel->ended = true;
    return FAIL(error, ERROR_NO_DAEMON, NULL, "the daemon ended before it answered");
}

static bool silent(Error *error) {
    return FAIL(error, ERROR_NO_DAEMON, NULL, "the daemon does not answer; end its process, or use --no-daemon");
}

static void take_input(Channel *channel) {
    ssize_t size = recv(channel->socket, frames_reserve(&channel->frames, READ_BYTES), READ_BYTES, 0);
    if (size > 0)
        channel->frames.input.size += (size_t)size;
    else if (size == 0 || (errno != EAGAIN && errno != EINTR))
        channel->ended = true;
}

// Also reads while it waits to write, since the daemon stops reading from a client that does not.
static Wait wait_for(Channel *channel, short events, int timeout_ms, Error *error) {
    int interrupt = channel->options.interrupt;
    struct pollfd waits[] = {{channel->socket, events | POLLIN, 0}, {interrupt ? interrupt : -1, POLLIN, 0}};
    if (TEMP_FAILURE_RETRY(poll(waits, COUNT_OF(waits), timeout_ms)) == 0)
        return WAIT_TIMED_OUT;
    if (waits[1].revents) {
        error_set(error, ERROR_CANCELLED, NULL, 0, "interrupted");
        return WAIT_FAILED;
    }
    take_input(channel);
    return WAIT_READY;
}

static bool send_all(Channel *channel, Bytes rest, Error *error) {
    while (rest.size) {
        ssize_t sent = send(channel->socket, rest.data, rest.size, MSG_NOSIGNAL);
        if (sent >= 0) {
            rest = (Bytes){rest.data + sent, rest.size - (size_t)sent};
            continue;
        }
        if (errno != EAGAIN || channel->ended)
            return lost(channel, error);
        Wait wait = wait_for(channel, POLLOUT, PATIENCE_MS, error);
        if (wait != WAIT_READY)
            return wait == WAIT_TIMED_OUT && silent(error);
    }
    return true;
}

uint32_t channel_send(Channel *channel, const char *method, const json_t *params, Error *error) {
    channel->last_id = channel->last_id % UINT32_MAX + 1;
    Buffer request = {0};
    message_add_request(&request, channel->last_id, method, params);
    bool sent = request.size <= REQUEST_LIMITS.bytes
                    ? send_all(channel, buffer_bytes(&request), error)
                    : FAIL(error, ERROR_LIMIT, NULL, "a request is over the limit of %zu bytes", REQUEST_LIMITS.bytes);
    buffer_free(&request);
    return sent ? channel->last_id : 0;
}

static AtlasdReceived take_message(Channel *channel, Bytes frame, Error *error) {
    Message *message = &channel->message;
    if (!message_read(frame, message, error)) {
        error->code = ERROR_PROTOCOL;
        return ATLASD_FAILED;
    }
    if (message->kind == MESSAGE_REPLY)
        return ATLASD_REPLY;
    if (!text_equal(json_string_value(message->name), "error"))
        return ATLASD_EVENT;
    *error = value_to_error(message->value);
    return ATLASD_FAILED;
}

AtlasdReceived channel_receive(Channel *channel, int timeout_ms, Error *error) {
    message_free(&channel->message);
    for (;;) {
        Bytes frame;
        FrameState state = frames_next(&channel->frames, &frame, error);
        if (state == FRAME_READY)
            return take_message(channel, frame, error);
        if (state == FRAME_BAD || (channel->ended && !lost(channel, error)))
            return ATLASD_FAILED;
        Wait wait = wait_for(channel, 0, timeout_ms, error);
        if (wait != WAIT_READY)
            return wait == WAIT_TIMED_OUT ? ATLASD_NOTHING : ATLASD_FAILED;
    }
}

static AtlasdReceived receive_while_alive(Channel *channel, Error *error) {
    AtlasdReceived received = channel_receive(channel, QUIET_MS, error);
    if (received != ATLASD_NOTHING)
        return received;
    if (!channel_send(channel, "hello", NULL, error))
        return ATLASD_FAILED;
    received = channel_receive(channel, PATIENCE_MS, error);
    return received != ATLASD_NOTHING || silent(error) ? received : ATLASD_FAILED;
}

json_t *channel_call(Channel *channel, const char *method, const json_t *params, Error *error) {
    const Message *message = &channel->message;
    uint32_t id = channel_send(channel, method, params, error);
    if (!id && !channel->ended) // a daemon that hung up may have said why
        return NULL;
    for (AtlasdReceived received; (received = receive_while_alive(channel, error)) != ATLASD_FAILED;) {
        if (received == ATLASD_EVENT && channel->options.on_event)
            channel->options.on_event(channel->options.listener, json_string_value(message->name), message->value);
        if (received == ATLASD_REPLY && message->id == id) {
            if (message->error)
                *error = value_to_error(message->error);
            return json_incref(message->value);
        }
    }
    return NULL;
}
