// Stock Lua lets addresses and the clock show: in the order of pairs, in tostring, and in the pivots of table.sort.

#include <lualib.h>

#include "base/text.h"
#include "policy/sandbox.h"

// Whether the value at `a` of the stack goes before the one at `b`.
typedef bool Precedes(lua_State *lua, int a, int b);

static void merge(lua_State *lua, int from, int to, const lua_Integer bounds[3], Precedes *precedes) {
    lua_Integer left = bounds[0], right = bounds[1];
    for (lua_Integer at = bounds[0]; at < bounds[2]; at++) {
        lua_geti(lua, from, left);
        lua_geti(lua, from, right);
        int top = lua_gettop(lua);
        bool takes_right = left == bounds[1] || (right < bounds[2] && precedes(lua, top, top - 1));
        lua_remove(lua, takes_right ? -2 : -1);
        lua_seti(lua, to, at);
        left += !takes_right;
        right += takes_right;
    }
}

// A stable merge sort of the array at `array`.
static void sort_array(lua_State *lua, int array, lua_Integer count, Precedes *precedes) {
    lua_newtable(lua);
    int spare = lua_gettop(lua);
    for (lua_Integer run = 1; run < count; run *= 2) {
        for (lua_Integer start = 1; start <= count; start += 2 * run) {
            lua_Integer bounds[] = {start, MIN(start + run, count + 1), MIN(start + 2 * run, count + 1)};
            merge(lua, array, spare, bounds, precedes);
        }
        for (lua_Integer i = 1; i <= count; i++) {
            lua_geti(lua, spare, i);
            lua_seti(lua, array, i);
        }
    }
    lua_pop(lua, 1);
}

static bool precedes_by_argument(lua_State *lua, int a, int b) {
    if (lua_isnil(lua, 2))
        return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool precedes = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return precedes;
}

static int steady_sort(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    lua_Integer count = luaL_len(lua, 1);
    luaL_argcheck(lua, count < INT32_MAX, 1, "array too big");
    sort_array(lua, 1, count, precedes_by_argument);
    return 0;
}

static bool key_precedes(lua_State *lua, int a, int b) {
    if (lua_type(lua, a) != lua_type(lua, b))
        return lua_type(lua, a) < lua_type(lua, b);
    return lua_isboolean(lua, a) ? lua_toboolean(lua, a) < lua_toboolean(lua, b) : lua_compare(lua, a, b, LUA_OPLT);
}

static void check_key(lua_State *lua, int index) {
    if (!lua_isstring(lua, index) && !lua_isboolean(lua, index))
        luaL_error(lua, "keys that are tables or functions have no order to walk in; use names or paths as keys");
}

lua_Integer sandbox_push_keys(lua_State *lua, int index) {
    lua_newtable(lua);
    int keys = lua_gettop(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, index);) {
        check_key(lua, -2);
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, keys, ++count);
    }
    sort_array(lua, keys, count, key_precedes);
    return count;
}

// Its upvalues are the table, its keys, and how many of them have been given.
static int next_pair(lua_State *lua) {
    lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++given) != LUA_TNIL) {
        lua_pushinteger(lua, given);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) // else the loop has removed it
            return 2;
        lua_pop(lua, 2);
    }
    return 1;
}

static int steady_pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    sandbox_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}

// The least key after the given one. It looks at every key, which suits its common use: next(t) == nil.
static int steady_next(lua_State *lua) {
    enum { TABLE = 1, AFTER, LEAST, KEY };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, AFTER);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_pop(lua, 1)) {
        check_key(lua, KEY);
        if (key_precedes(lua, AFTER, KEY) && (lua_isnil(lua, LEAST) || key_precedes(lua, KEY, LEAST)))
            lua_copy(lua, KEY, LEAST);
    }
    lua_pushvalue(lua, LEAST);
    return lua_rawget(lua, TABLE) == LUA_TNIL ? 1 : 2;
}

// Replaces a table or function by its __tostring, or else by the name of its type.
static void hide_address(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index))
        return;
    if (!luaL_callmeta(lua, index, "__tostring"))
        lua_pushstring(lua, luaL_typename(lua, index));
    if (!lua_isstring(lua, -1))
        luaL_error(lua, "'__tostring' must return a string");
    lua_replace(lua, index);
}

static int steady_tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    hide_address(lua, 1);
    luaL_tolstring(lua, 1, NULL);
    return 1;
}

// The stock function is the upvalue. It runs in this call, so that its errors name the script's line and call.
static int call_stock(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int steady_format(lua_State *lua) {
    size_t size;
    const char *format = luaL_checklstring(lua, 1, &size);
    for (size_t at = 0; at < size; at++) {
        if (format[at] != '%')
            continue;
        at += 1 + strspn(format + at + 1, "-+ #.0123456789");
        luaL_argcheck(lua, format[at] != 'p', 1, "%p would differ from run to run");
    }
    for (int i = 2; i <= lua_gettop(lua); i++)
        hide_address(lua, i);
    return call_stock(lua);
}

static int steady_setmetatable(lua_State *lua) {
    static const char *const REFUSED[] = {"__gc", "__mode"};
    for (size_t i = 0; lua_istable(lua, 2) && i < COUNT_OF(REFUSED); i++) {
        lua_pushstring(lua, REFUSED[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL)
            luaL_error(lua, "%s is not available: it would make the result depend on the collector", REFUSED[i]);
        lua_pop(lua, 1);
    }
    return call_stock(lua);
}

static int print_to_report(lua_State *lua) {
    Buffer *printed = &sandbox_of(lua)->printed;
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        hide_address(lua, i);
        const char *gap = i > 1 ? " " : printed->size ? " | " : "";
        const char *text = lua_pushfstring(lua, "%s%s", gap, luaL_tolstring(lua, i, NULL));
        buffer_add(printed, text, MIN(strlen(text), SANDBOX_MAX_PRINTED_BYTES - printed->size));
        lua_pop(lua, 2);
    }
    return 0;
}

// A NULL replacement removes the function.
static void replace(lua_State *lua, const char *library, const char *name, lua_CFunction replacement) {
    lua_getglobal(lua, library);
    if (replacement) {
        lua_getfield(lua, -1, name);
        lua_pushcclosure(lua, replacement, 1);
    } else {
        lua_pushnil(lua);
    }
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

void sandbox_open_libraries(lua_State *lua) {
    static const luaL_Reg LIBRARIES[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    static const struct {
        const char *library, *name;
        lua_CFunction replacement;
    } CHANGES[] = {
        {LUA_GNAME, "collectgarbage", NULL},
        {LUA_GNAME, "dofile", NULL},
        {LUA_GNAME, "load", NULL},
        {LUA_GNAME, "loadfile", NULL},
        {LUA_GNAME, "warn", NULL},
        {LUA_MATHLIBNAME, "random", NULL},
        {LUA_MATHLIBNAME, "randomseed", NULL},
        {LUA_STRLIBNAME, "dump", NULL},
        {LUA_GNAME, "next", steady_next},
        {LUA_GNAME, "pairs", steady_pairs},
        {LUA_GNAME, "print", print_to_report},
        {LUA_GNAME, "setmetatable", steady_setmetatable},
        {LUA_GNAME, "tostring", steady_tostring},
        {LUA_STRLIBNAME, "format", steady_format},
        {LUA_TABLIBNAME, "sort", steady_sort},
    };
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        luaL_requiref(lua, LIBRARIES[i].name, LIBRARIES[i].func, true);
        lua_pop(lua, 1);
    }
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++)
        replace(lua, CHANGES[i].library, CHANGES[i].name, CHANGES[i].replacement);
}
