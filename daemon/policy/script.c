#include "policy/script.h"

#include "policy/script_job.h"

typedef struct {
    Bytes script;
    ScriptLimits limits;
    const char *target;
    const Project *project;
} Request;

// Runs the script's file, pushes its group_atlases, and gives its version.
static int64_t load_policy(Sandbox *sandbox, Bytes script) {
    lua_State *lua = sandbox->lua;
    sandbox_start_limits(sandbox);
    sandbox_load(sandbox, script);
    sandbox_call(sandbox, 0, 1);
    if (!lua_istable(lua, -1))
        sandbox_fail(
            sandbox, ERROR_BAD_POLICY,
            "a policy ends with: return {version = 1, group_atlases = function(target, job, importers) ... end}");
    int is_whole;
    lua_getfield(lua, -1, "version");
    int64_t version = lua_tointegerx(lua, -1, &is_whole);
    if (!is_whole)
        sandbox_fail(sandbox, ERROR_BAD_POLICY, "the policy's table needs a whole number as its version: version = 1");
    if (lua_getfield(lua, -2, "group_atlases") != LUA_TFUNCTION)
        sandbox_fail(sandbox, ERROR_BAD_POLICY,
                     "the policy's table needs group_atlases = function(target, job, importers) ... end");
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    return version;
}

static void answer_version(const Isolate *isolate, const void *context) {
    const Request *request = context;
    Sandbox sandbox;
    sandbox_open(&sandbox, isolate, request->limits);
    int64_t version = load_policy(&sandbox, request->script);
    isolate_finish(isolate, (Bytes){(const uint8_t *)&version, sizeof version});
}

static void answer_grouping(const Isolate *isolate, const void *context) {
    const Request *request = context;
    Sandbox sandbox;
    sandbox_open(&sandbox, isolate, request->limits);
    lua_pushstring(sandbox.lua, request->target);
    Job job;
    job_push(sandbox.lua, &job, request->project); // and the importers
    load_policy(&sandbox, request->script);
    lua_insert(sandbox.lua, -4);
    sandbox_call(&sandbox, 3, 0);

    Grouping grouping = job_grouping(&job);
    Buffer answer = {0};
    if (sandbox.printed.size)
        buffer_format(&answer, "the script printed: %s", buffer_text(&sandbox.printed));
    else if (!grouping.count && job.sprite_count)
        buffer_add_text(&answer, "nothing is packed, because the script assigns no sprite to an atlas");
    buffer_add_string(&answer, "");
    BUFFER_ADD_VALUE(&answer, grouping.count);
    for (const Group *group = grouping.groups; group < grouping.groups + grouping.count; group++) {
        buffer_add_string(&answer, group->name);
        BUFFER_ADD_VALUE(&answer, group->settings);
        buffer_add_sized(&answer, (Bytes){(const uint8_t *)group->members, group->member_count * sizeof(Member)});
    }
    isolate_finish(isolate, buffer_bytes(&answer));
}

static bool run(const Policy *policy, IsolatedTask *task, const Request *request, const Workers *workers,
                Buffer *answer, Error *error) {
    if (isolate_run(task, request, workers, answer, error))
        return true;
    if (error->code != ERROR_CANCELLED)
        error_set_path(error, policy->name);
    return false;
}

bool script_read_version(const Policy *policy, ScriptLimits limits, const Workers *workers, int64_t *version,
                         Error *error) {
    Buffer answer = {0};
    bool ran =
        run(policy, answer_version, &(Request){.script = policy->script, .limits = limits}, workers, &answer, error);
    READER_TAKE_VALUE(&(Reader){.rest = buffer_bytes(&answer)}, *version);
    buffer_free(&answer);
    return ran;
}

static void take_grouping(Reader *reader, Arena *arena, Grouping *grouping) {
    const char *remark = reader_string(reader);
    grouping->remark = remark[0] ? arena_text(arena, remark) : NULL;
    READER_TAKE_VALUE(reader, grouping->count);
    grouping->groups = ARENA_NEW(arena, Group, grouping->count);
    for (Group *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
        group->name = arena_text(arena, reader_string(reader));
        READER_TAKE_VALUE(reader, group->settings);
        Bytes members = reader_sized(reader);
        group->member_count = members.size / sizeof(Member);
        group->members = arena_copy(arena, members.data, group->member_count, sizeof(Member));
    }
}

bool script_group(const Policy *policy, ScriptLimits limits, const char *target, const Project *project,
                  const Workers *workers, Arena *arena, Grouping *grouping, Error *error) {
    Buffer answer = {0};
    bool ran =
        run(policy, answer_grouping, &(Request){policy->script, limits, target, project}, workers, &answer, error);
    if (ran)
        take_grouping(&(Reader){.rest = buffer_bytes(&answer)}, arena, grouping);
    buffer_free(&answer);
    return ran;
}
