#pragma once
// The three messages of MessagePack-RPC.

#include "rpc/value.h"

enum { PROTOCOL_VERSION = 1 };

typedef enum { MESSAGE_REQUEST, MESSAGE_REPLY, MESSAGE_EVENT } MessageKind;

// The owner calls message_free.
typedef struct {
    MessageKind kind;
    uint32_t id;   // of a request or a reply
    json_t *name;  // a string: a request's method, or an event's name
    json_t *value; // the map of parameters, or a reply's result
    json_t *error; // a reply's, or NULL
} Message;

// Takes one frame from frames_next. ERROR_BAD_REQUEST is a message whose `kind` and `id` are known, so that it can
// be answered; ERROR_PROTOCOL is none at all. After a failure there is nothing to free.
bool message_read(Bytes frame, Message *message, Error *error);
void message_free(Message *message);

// Each adds to `output`. `params` may be NULL for an empty map.
void message_add_request(Buffer *output, uint32_t id, const char *method, const json_t *params);
void message_add_event(Buffer *output, const char *name, const json_t *params);
void message_add_reply(Buffer *output, uint32_t id, const json_t *result, const Error *error); // the error if no result
