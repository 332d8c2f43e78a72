#pragma once
// Small steps between our types and the maps that methods take and give.

#include <jansson.h>

#include "base/error.h"
#include "common/geometry.h"

json_t *wire_text(const char *text); // also of a file name that is not UTF-8
json_t *wire_rect(Rect rect);
json_t *wire_points(const Point *points, size_t count); // x, y pairs
json_t *wire_notes(const Notes *notes);

// Each fails with ERROR_BAD_REQUEST where the parameter is missing or of another type.
bool wire_get_text(const json_t *params, const char *key, const char **text, Error *error);
bool wire_get_number(const json_t *params, const char *key, double low, double high, double *number, Error *error);
bool wire_get_switch(const json_t *params, const char *key, bool *on, Error *error);
bool wire_get_path(const json_t *params, const char *key, const char **path, Error *error); // an absolute one
bool wire_get_choice(const json_t *params, const char *key, const char *const *choices, int *choice, Error *error);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Nil counts as absent, as clients in many languages send it for an option that is not set.
static inline bool wire_has(const json_t *params, const char *key) {
    const json_t *value = json_object_get(params, key);
    return value && !json_is_null(value);
}
