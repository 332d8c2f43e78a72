#include "policy/built_in.h"
#include "policy/script.h"

bool policy_from_script(const char *name, Bytes script, const Workers *workers, Policy *policy, Error *error) {
    if (script.size > POLICY_MAX_SCRIPT_BYTES)
        return FAIL(error, ERROR_LIMIT, name, "the script is over the limit of %d bytes", POLICY_MAX_SCRIPT_BYTES);
    if (!script.size)
        return FAIL(error, ERROR_BAD_POLICY, name, "the script is empty; it must return a version and group_atlases");
    *policy = (Policy){.name = name, .script = script};
    return script_read_version(policy, SCRIPT_LIMITS, workers, &policy->version, error);
}

bool policy_group(const Policy *policy, const char *target, const Project *project, const Workers *workers,
                  Arena *arena, Grouping *grouping, Error *error) {
    if (policy->script.size)
        return script_group(policy, SCRIPT_LIMITS, target, project, workers, arena, grouping, error);
    built_in_group(policy, project, arena, grouping);
    return true;
}

AtlasSettings policy_settings_under(const Project *project, const Group *group, const Settings *flags) {
    return flags->stated ? group_settled(project, group, flags, group->settings.mipmaps) : group->settings;
}
