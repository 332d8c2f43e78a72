#pragma once
// Paths, as both sides must agree on them.

#include "base/memory.h"

// The one spelling of a path that need not exist: absolute, without links, dots or spare slashes. The caller frees it.
NEVER_NULL char *path_canonical(const char *path);
// What follows `folder` in `path`: "" for the folder itself, NULL for a path outside it.
const char *path_relative(const char *path, const char *folder);
bool path_is_folder(const char *path);
