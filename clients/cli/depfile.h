#pragma once
// A pack's inputs as a rule that Make and Ninja both read.

#include <jansson.h>

#include "base/error.h"

// Takes a report with `inputs`. `target` is NULL for the report's manifests.
bool depfile_write(const char *path, const char *target, const json_t *report, Error *error);
