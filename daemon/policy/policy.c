#include "policy/built_in.h"

bool policy_from_script(const char *name, Bytes script, const Workers *workers, Policy *policy, Error *error) {
    (void)script, (void)workers, (void)policy;
    return FAIL(error, ERROR_UNSUPPORTED, name, "this build cannot run policy scripts yet");
}

bool policy_group(const Policy *policy, const char *target, const Project *project, const Workers *workers,
                  Arena *arena, Grouping *grouping, Error *error) {
    (void)target;
    built_in_group(policy, project, arena, grouping);
    return workers_may_continue(workers, error);
}
