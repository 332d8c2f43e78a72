#pragma once
// Paths, as both sides must agree on them.

#include "base/memory.h"

// The one spelling of a path that need not exist: absolute, without links, dots or spare slashes. The caller frees it.
NEVER_NULL char *path_canonical(const char *path);
// The same for `path` as seen from `base`, unless it is absolute.
NEVER_NULL const char *path_resolve(const char *base, const char *path, Arena *arena);
// What follows `folder` in `path`: "" for the folder itself, NULL for a path outside it.
const char *path_relative(const char *path, const char *folder);
bool path_is_folder(const char *path);
