#include "rpc/message.h"

static bool is_number_up_to(const msgpack_object *object, uint64_t most) {
    return object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= most;
}

// Libraries differ in how they send one argument or none, so a bare map and nil count too.
static json_t *read_params(const msgpack_object *params, Error *error) {
    bool listed = params->type == MSGPACK_OBJECT_ARRAY;
    if (listed && params->via.array.size == 1)
        params = params->via.array.ptr;
    if (params->type == MSGPACK_OBJECT_MAP)
        return value_from_msgpack(params, error);
    if (params->type == MSGPACK_OBJECT_NIL || (params->type == MSGPACK_OBJECT_ARRAY && !params->via.array.size))
        return json_object();
    error_set(error, ERROR_BAD_REQUEST, NULL, 0, "the parameters must be a list that holds one map");
    return NULL;
}

static bool read_call(const msgpack_object *name, const msgpack_object *params, Message *message, Error *error) {
    if (name->type != MSGPACK_OBJECT_STR && name->type != MSGPACK_OBJECT_BIN)
        return FAIL(error, ERROR_BAD_REQUEST, NULL, "the method's name must be text");
    message->name = value_from_msgpack(name, error);
    message->value = message->name ? read_params(params, error) : NULL;
    return message->value;
}

static bool read_outcome(const msgpack_object *failure, const msgpack_object *result, Message *message, Error *error) {
    if (failure->type == MSGPACK_OBJECT_NIL)
        message->value = value_from_msgpack(result, error);
    else
        message->error = value_from_msgpack(failure, error);
    return message->value || message->error;
}

static bool read_fields(const msgpack_object *object, Message *message, Error *error) {
    size_t count = object->type == MSGPACK_OBJECT_ARRAY ? object->via.array.size : 0;
    const msgpack_object *fields = object->via.array.ptr;
    if (count == 3 && is_number_up_to(&fields[0], MESSAGE_EVENT) && fields[0].via.u64 == MESSAGE_EVENT) {
        message->kind = MESSAGE_EVENT;
        return read_call(&fields[1], &fields[2], message, error);
    }
    if (count != 4 || !is_number_up_to(&fields[0], MESSAGE_REPLY) || !is_number_up_to(&fields[1], UINT32_MAX))
        return FAIL(error, ERROR_PROTOCOL, NULL, "not MessagePack-RPC: a request is [0, id, method, [params]]");
    message->kind = (MessageKind)fields[0].via.u64;
    message->id = (uint32_t)fields[1].via.u64;
    return message->kind == MESSAGE_REQUEST ? read_call(&fields[2], &fields[3], message, error)
                                            : read_outcome(&fields[2], &fields[3], message, error);
}

bool message_read(Bytes frame, Message *message, Error *error) {
    *message = (Message){0};
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    size_t used = 0;
    bool whole = msgpack_unpack_next(&unpacked, (const char *)frame.data, frame.size, &used) == MSGPACK_UNPACK_SUCCESS;
    bool read = whole && used == frame.size ? read_fields(&unpacked.data, message, error)
                                            : FAIL(error, ERROR_PROTOCOL, NULL, "not one MessagePack value");
    msgpack_unpacked_destroy(&unpacked);
    if (!read)
        message_free(message);
    return read;
}

void message_free(Message *message) {
    json_decref(message->name);
    json_decref(message->value);
    json_decref(message->error);
    message->name = message->value = message->error = NULL;
}

static msgpack_packer begin(Buffer *output, MessageKind kind, uint32_t id) {
    msgpack_packer packer = value_packer(output);
    msgpack_pack_array(&packer, kind == MESSAGE_EVENT ? 3 : 4);
    msgpack_pack_int(&packer, (int)kind);
    if (kind != MESSAGE_EVENT)
        msgpack_pack_uint32(&packer, id);
    return packer;
}

static void pack_call(msgpack_packer packer, const char *name, const json_t *params) {
    msgpack_pack_str_with_body(&packer, name, strlen(name));
    msgpack_pack_array(&packer, 1);
    if (params)
        value_pack(&packer, params);
    else
        msgpack_pack_map(&packer, 0);
}

void message_add_request(Buffer *output, uint32_t id, const char *method, const json_t *params) {
    pack_call(begin(output, MESSAGE_REQUEST, id), method, params);
}

void message_add_event(Buffer *output, const char *name, const json_t *params) {
    pack_call(begin(output, MESSAGE_EVENT, 0), name, params);
}

void message_add_reply(Buffer *output, uint32_t id, const json_t *result, const Error *error) {
    msgpack_packer packer = begin(output, MESSAGE_REPLY, id);
    json_t *failure = result ? NULL : value_from_error(error);
    value_pack(&packer, failure);
    value_pack(&packer, result);
    json_decref(failure);
}
