#pragma once
// atlasd.yaml.

#include "project/settings.h"

#define CONFIG_FILE_NAME "atlasd.yaml"
enum { CONFIG_MAX_BYTES = 4 << 20 };

typedef enum { PACKING_UNSET, PACKING_DISABLED, PACKING_FOR_BUILDS, PACKING_ALWAYS } PackingMode;

// All zero is a project without the file. Text is NULL where the file says nothing.
typedef struct {
    const char *output; // as written: relative to the project, or absolute
    const char *policy; // likewise, or a built-in policy's name
    const char *target;
    const char **formats;
    size_t format_count;
    int formats_line;
    float *scales; // variants to make of each atlas
    size_t scale_count;
    int cache_megabytes; // 0 where the file says nothing
    PackingMode packing;
    Settings defaults;
    struct Rule *rules;
    size_t rule_count;
} Config;

// Errors carry the file's name and the line.
bool config_parse(Bytes text, Arena *arena, Config *config, Error *error);
