#pragma once
// Policies written in Lua. docs/policies.md describes them for their authors.

#include "policy/policy.h"

// Steps end a runaway script at the same place on every machine; time ends what Lua does not count as steps.
typedef struct {
    int steps, milliseconds, megabytes;
} ScriptLimits;

#define SCRIPT_LIMITS ((ScriptLimits){.steps = 200000000, .milliseconds = 5000, .megabytes = 256})
enum { SCRIPT_MAX_ATLASES = 100000, SCRIPT_MAX_NAME_BYTES = 200 };

bool script_read_version(const Policy *policy, ScriptLimits limits, const Workers *workers, int64_t *version,
                         Error *error);
bool script_group(const Policy *policy, ScriptLimits limits, const char *target, const Project *project,
                  const Workers *workers, Arena *arena, Grouping *grouping, Error *error);
