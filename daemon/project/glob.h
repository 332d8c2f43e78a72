#pragma once
// The patterns that rules match paths with. docs/settings.md has their syntax.

#include "base/error.h"

enum { GLOB_MAX_BYTES = 1024, GLOB_MAX_ALTERNATIVES = 256 };

// A pattern from the project's root, with no {a,b} left in it.
typedef struct {
    const char *written; // for messages
    const char *pattern;
    size_t literal_length; // every path that matches starts with this many bytes of the pattern
    bool takes_folders;    // it also matches all that lies in a folder of that name
} Glob;

typedef ARRAY(Glob) Globs;

// Adds one glob for each alternative of `pattern`. Errors have no path or line.
bool glob_compile(const char *pattern, Arena *arena, Globs *globs, Error *error);

// Takes at most the product of the two lengths in steps.
bool glob_matches(const Glob *glob, const char *path);
