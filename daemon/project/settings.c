#include "project/settings.h"

#include <math.h>

#include "base/text.h"
#include "image/image.h"
#include "layout/layout.h"
#include "texture/format.h"

typedef enum { KIND_WHOLE, KIND_NUMBER, KIND_SWITCH, KIND_CHOICE, KIND_FORMAT } Kind;

typedef struct {
    const char *key;
    size_t offset, count;
    Kind kind;
    double low, high;
    const char *const *choices;
} Field;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define WHOLE(low, high) KIND_WHOLE, low, high, NULL
#define NUMBER(low, high) KIND_NUMBER, low, high, NULL
#define CHOICE(...) KIND_CHOICE, 0, 0, WORDS(__VA_ARGS__)
#define SWITCH KIND_SWITCH, 0, 0, NULL
#define FORMAT KIND_FORMAT, 0, 0, NULL

// Choices are in the order of their enum.
#define EACH_FIELD(ROW)                                                                                                \
    ROW(atlas, padding, WHOLE(0, 256))                                                                                 \
    ROW(atlas, extrude, WHOLE(0, 256))                                                                                 \
    ROW(atlas, alpha_threshold, WHOLE(0, 254))                                                                         \
    ROW(atlas, premultiplied, SWITCH)                                                                                  \
    ROW(atlas, max_width, WHOLE(1, LAYOUT_MAX_SIDE))                                                                   \
    ROW(atlas, max_height, WHOLE(1, LAYOUT_MAX_SIDE))                                                                  \
    ROW(atlas, pot, SWITCH)                                                                                            \
    ROW(atlas, square, SWITCH)                                                                                         \
    ROW(atlas, rotation, SWITCH)                                                                                       \
    ROW(atlas, format, FORMAT)                                                                                         \
    ROW(atlas, color_space, CHOICE("srgb", "linear"))                                                                  \
    ROW(atlas, compression_quality, WHOLE(0, 100))                                                                     \
    ROW(atlas, filter, CHOICE("point", "bilinear", "trilinear"))                                                       \
    ROW(atlas, mipmaps, SWITCH)                                                                                        \
    ROW(atlas, aniso, WHOLE(0, 16))                                                                                    \
    ROW(atlas, alpha_split, SWITCH)                                                                                    \
    ROW(atlas, bleed, SWITCH)                                                                                          \
    ROW(atlas, keep_channels, SWITCH)                                                                                  \
    ROW(atlas, algorithm, CHOICE("auto", "maxrects", "guillotine", "shelf", "quad"))                                   \
    ROW(atlas, effort, CHOICE("fast", "normal", "best"))                                                               \
    ROW(atlas, png, CHOICE("fast", "smallest"))                                                                        \
    ROW(atlas, container, CHOICE("none", "ktx2", "dds"))                                                               \
    ROW(atlas, vertex_cost, NUMBER(0, 1e6))                                                                            \
    ROW(atlas, slice_seam_rows, WHOLE(1, 64))                                                                          \
    ROW(atlas, slice_vertex_memory, NUMBER(0, 1e6))                                                                    \
    ROW(atlas, slice_vertex_tax, NUMBER(0, 1e6))                                                                       \
    ROW(image, mode, CHOICE("rect", "tight", "sliced"))                                                                \
    ROW(image, trim, SWITCH)                                                                                           \
    ROW(image, mesh_type, CHOICE("full_rect", "tight"))                                                                \
    ROW(image, mesh_extrude, WHOLE(0, 32))                                                                             \
    ROW(image, alpha_source, CHOICE("none", "file", "grey"))                                                           \
    ROW(image, max_texture_size, WHOLE(0, IMAGE_MAX_SIDE))                                                             \
    ROW(image, resize_filter, CHOICE("mitchell", "bilinear"))                                                          \
    ROW(image, pixels_per_unit, NUMBER(0.001, 1e6))                                                                    \
    ROW(image, pivot, NUMBER(-1e3, 1e3))                                                                               \
    ROW(image, border, WHOLE(0, IMAGE_MAX_SIDE))                                                                       \
    ROW(image, grid, WHOLE(0, IMAGE_MAX_SIDE))

enum { VALUE_BYTES = sizeof(int32_t), MOST_VALUES = 4 };

// NOLINTBEGIN(bugprone-macro-parentheses): member names cannot be parenthesised
#define FIELD_ROW(part, name, kind)                                                                                    \
    {#name, offsetof(Settings, part.name), sizeof(((Settings *)0)->part.name) / VALUE_BYTES, kind},
// NOLINTEND(bugprone-macro-parentheses)
#define KEY_ROW(part, name, kind) #name,

static const Field FIELDS[] = {EACH_FIELD(FIELD_ROW)};
static const char *const KEYS[] = {EACH_FIELD(KEY_ROW) "max_size", "rotate", "texture_format", NULL};
_Static_assert(COUNT_OF(FIELDS) <= 64, "Settings.stated has one bit for each field");

typedef union {
    int32_t whole;
    float number;
} Value;

Settings settings_defaults(void) {
    return (Settings){
        .atlas =
            {
                .padding = 2,
                .max_width = 2048,
                .max_height = 2048,
                .format = FORMAT_RGBA32,
                .compression_quality = 50,
                .filter = FILTER_BILINEAR,
                .aniso = 1,
                .bleed = true,
                .effort = EFFORT_NORMAL,
                .vertex_cost = 10,
                .slice_seam_rows = 1,
                .slice_vertex_memory = 4,
            },
        .image = {.trim = true,
                  .mesh_type = MESH_TIGHT,
                  .alpha_source = ALPHA_FROM_FILE,
                  .pixels_per_unit = 100,
                  .pivot = {0.5F, 0.5F}},
    };
}

static const Field *find_field(const char *key) {
    int index = text_index(key, KEYS);
    return index >= 0 && (size_t)index < COUNT_OF(FIELDS) ? &FIELDS[index] : NULL;
}

static uint64_t field_bit(const Field *field) {
    return (uint64_t)1 << (field - FIELDS);
}

static void state_field(Settings *settings, const Field *field, const void *values) {
    memcpy((char *)settings + field->offset, values, field->count * VALUE_BYTES);
    settings->stated |= field_bit(field);
}

void settings_overlay(Settings *settings, const Settings *layer) {
    for (uint64_t rest = layer->stated; rest; rest &= rest - 1) {
        const Field *field = &FIELDS[__builtin_ctzll(rest)];
        state_field(settings, field, (const char *)layer + field->offset);
    }
}

uint64_t settings_bit(const char *key) {
    const Field *field = find_field(key);
    return field ? field_bit(field) : 0;
}

bool settings_states(const Settings *settings, const char *key) {
    return settings->stated && settings->stated & settings_bit(key);
}

const char *const *settings_keys(void) {
    return KEYS;
}

static int index_ignoring_case(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

bool settings_parse_switch(const char *word, int32_t *on) {
    int index = index_ignoring_case(word, WORDS("false", "true", "no", "yes", "off", "on", "0", "1"));
    *on = index & 1;
    return index >= 0;
}

static bool parse_choice(const Field *field, const char *key, const char *word, Value *value, Error *error) {
    value->whole = index_ignoring_case(word, field->choices);
    if (value->whole >= 0)
        return true;
    Buffer list = {0};
    for (size_t i = 0; field->choices[i]; i++)
        buffer_format(&list, "%s%s", !i ? "" : field->choices[i + 1] ? ", " : " or ", field->choices[i]);
    error_set(error, ERROR_BAD_SETTINGS, NULL, 0, "%s is %s, not \"%s\"; did you mean \"%s\"?", key, buffer_text(&list),
              word, text_nearest(word, field->choices));
    buffer_free(&list);
    return false;
}

static bool parse_number(const Field *field, const char *key, const char *word, Value *value, Error *error) {
    char *end;
    double number = strtod(word, &end);
    bool whole = field->kind == KIND_WHOLE;
    if (end == word || *end || !(number >= field->low && number <= field->high) || (whole && number != floor(number)))
        return FAIL(error, ERROR_BAD_SETTINGS, NULL, "%s is a %snumber from %.10g to %.10g%s, not \"%s\"", key,
                    whole ? "whole " : "", field->low, field->high, field->count > 1 ? " or a [list] of them" : "",
                    word);
    *value = whole ? (Value){.whole = (int32_t)number} : (Value){.number = (float)number};
    return true;
}

static bool parse_value(const Field *field, const char *key, const char *word, Value *value, Error *error) {
    switch (field->kind) {
    case KIND_SWITCH:
        return settings_parse_switch(word, &value->whole) ||
               FAIL(error, ERROR_BAD_SETTINGS, NULL, "%s is true or false, not \"%s\"", key, word);
    case KIND_FORMAT:
        value->whole = format_from_name(word);
        return value->whole ||
               FAIL(error, ERROR_BAD_SETTINGS, NULL,
                    "%s is a texture format such as rgba32, rgba4444, bc3, etc2_rgba or astc_4x4, not \"%s\"", key,
                    word);
    case KIND_CHOICE:
        return parse_choice(field, key, word, value, error);
    default:
        return parse_number(field, key, word, value, error);
    }
}

// `key` is the name that the user wrote. One word stands for every value of a list.
static bool parse_field(Settings *settings, const char *name, const char *key, const char *const *words,
                        size_t word_count, Error *error) {
    const Field *field = find_field(name);
    if (!field)
        return FAIL(error, ERROR_BAD_SETTINGS, NULL, "unknown key \"%s\"; did you mean \"%s\"?", key,
                    text_nearest(key, KEYS));
    if (word_count != field->count && word_count != 1)
        return FAIL(error, ERROR_BAD_SETTINGS, NULL, "%s takes %zu value%s, not %zu", key, field->count,
                    field->count == 1 ? "" : "s", word_count);
    Value values[MOST_VALUES];
    for (size_t i = 0; i < field->count; i++)
        if (!parse_value(field, key, words[word_count == 1 ? 0 : i], &values[i], error))
            return false;
    state_field(settings, field, values);
    return true;
}

bool settings_parse(Settings *settings, const char *key, const char *const *words, size_t word_count, Error *error) {
    if (text_equal(key, "max_size"))
        return parse_field(settings, "max_width", key, words, word_count, error) &&
               parse_field(settings, "max_height", key, words, word_count, error);
    const char *name = text_equal(key, "rotate") ? "rotation" : text_equal(key, "texture_format") ? "format" : key;
    return parse_field(settings, name, key, words, word_count, error);
}

const char *settings_atlas_key(size_t index) {
    return index < sizeof(AtlasSettings) / VALUE_BYTES ? FIELDS[index].key : NULL;
}

static void add_value(const Field *field, Value value, Buffer *json) {
    switch (field->kind) {
    case KIND_WHOLE:
        buffer_format(json, "%d", value.whole);
        break;
    case KIND_NUMBER:
        buffer_add_number(json, value.number);
        break;
    case KIND_SWITCH:
        buffer_add_text(json, value.whole ? "true" : "false");
        break;
    case KIND_CHOICE:
    case KIND_FORMAT:
        buffer_format(json, "\"%s\"", field->choices ? field->choices[value.whole] : format_name(value.whole));
        break;
    }
}

void settings_add_json(const Settings *settings, const char *key, Buffer *json) {
    const Field *field = find_field(key);
    for (size_t i = 0; field && i < field->count; i++) {
        Value value;
        memcpy(&value, (const char *)settings + field->offset + i * VALUE_BYTES, sizeof value);
        buffer_add_text(json, i ? ", " : field->count > 1 ? "[" : "");
        add_value(field, value, json);
        buffer_add_text(json, i && i + 1 == field->count ? "]" : "");
    }
}
