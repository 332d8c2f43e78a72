#include "build/wire.h"

#include "base/text.h"

json_t *wire_text(const char *text) {
    char *mended = memory_copy(text, strlen(text) + 1, 1);
    text_mend_utf8(mended);
    json_t *value = json_string_nocheck(mended);
    free(mended);
    return value;
}

json_t *wire_rect(Rect rect) {
    return json_pack("[iiii]", rect.x, rect.y, rect.width, rect.height);
}

static json_t *coordinate(float value) {
    return value == (float)(int32_t)value ? json_integer((int32_t)value) : json_real(value);
}

json_t *wire_points(const Point *points, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, coordinate(points[i].x));
        json_array_append_new(list, coordinate(points[i].y));
    }
    return list;
}

json_t *wire_notes(const Notes *notes) {
    json_t *list = json_array();
    for (size_t i = 0; i < notes->count; i++) {
        const Error *note = &notes->items[i];
        json_array_append_new(list, json_pack("{ss ss* so* ss}", "code", error_code_name(note->code), "path",
                                              *note->path ? note->path : NULL, "line",
                                              note->line ? json_integer(note->line) : NULL, "message", note->message));
    }
    return list;
}

bool wire_get_text(const json_t *params, const char *key, const char **text, Error *error) {
    const json_t *value = json_object_get(params, key);
    *text = json_string_value(value);
    return (*text && strlen(*text) == json_string_length(value)) ||
           FAIL(error, ERROR_BAD_REQUEST, NULL, "\"%s\" must be a string", key);
}

bool wire_get_number(const json_t *params, const char *key, double low, double high, double *number, Error *error) {
    const json_t *value = json_object_get(params, key);
    *number = json_number_value(value);
    return (json_is_number(value) && *number >= low && *number <= high) ||
           FAIL(error, ERROR_BAD_REQUEST, NULL, "\"%s\" must be a number from %.10g to %.10g", key, low, high);
}

bool wire_get_choice(const json_t *params, const char *key, const char *const *choices, int *choice, Error *error) {
    const char *word;
    if (!wire_get_text(params, key, &word, error))
        return false;
    *choice = text_index(word, choices);
    return *choice >= 0 || FAIL(error, ERROR_BAD_REQUEST, NULL, "\"%s\" cannot be \"%s\"; did you mean \"%s\"?", key,
                                word, text_nearest(word, choices));
}

bool wire_get_path(const json_t *params, const char *key, const char **path, Error *error) {
    return wire_get_text(params, key, path, error) &&
           (**path == '/' || FAIL(error, ERROR_BAD_REQUEST, NULL, "\"%s\" must be an absolute path", key));
}

bool wire_get_switch(const json_t *params, const char *key, bool *on, Error *error) {
    const json_t *value = json_object_get(params, key);
    *on = json_is_true(value);
    return json_is_boolean(value) || FAIL(error, ERROR_BAD_REQUEST, NULL, "\"%s\" must be true or false", key);
}
