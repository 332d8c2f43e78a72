#include "policy/script_settings.h"

#include "base/text.h"
#include "policy/sandbox.h"

// `json` is a switch, a number, a word in quotes, or a list of numbers.
static void push_json(lua_State *lua, char *json) {
    if (json[0] == '[') {
        lua_newtable(lua);
        char *rest = NULL;
        for (char *item = strtok_r(json, "[], ", &rest); item; item = strtok_r(NULL, "[], ", &rest)) {
            push_json(lua, item);
            lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
        }
    } else if (json[0] == '"') {
        lua_pushlstring(lua, json + 1, strlen(json) - 2);
    } else if (!json[0]) {
        lua_pushnil(lua);
    } else if (!lua_stringtonumber(lua, json)) {
        lua_pushboolean(lua, text_equal(json, "true"));
    }
}

void script_push_setting(lua_State *lua, const Settings *settings, const char *key) {
    Buffer json = {0};
    settings_add_json(settings, key, &json);
    push_json(lua, buffer_text(&json));
    buffer_free(&json);
}

void script_push_atlas_settings(lua_State *lua, const AtlasSettings *settings) {
    lua_newtable(lua);
    const char *key;
    for (size_t i = 0; (key = settings_atlas_key(i)); i++) {
        script_push_setting(lua, &(Settings){.atlas = *settings}, key);
        lua_setfield(lua, -2, key);
    }
}

static uint64_t atlas_bits(void) {
    return ((uint64_t)1 << sizeof(AtlasSettings) / sizeof(int32_t)) - 1; // they are the table's first rows
}

static void read_setting(lua_State *lua, const char *key, Settings *settings) {
    if (!lua_isstring(lua, -1) && !lua_isboolean(lua, -1))
        luaL_error(lua, "%s is a number, a word, true or false, not a %s", key, luaL_typename(lua, -1));
    const char *word = luaL_tolstring(lua, -1, NULL);
    Settings layer = {0};
    Error error;
    if (!settings_parse(&layer, key, &word, 1, &error))
        luaL_error(lua, "%s", error.message);
    if (layer.stated & ~atlas_bits())
        luaL_error(lua, "%s is a setting of an image, not of an atlas; set it by a rule in atlasd.yaml", key);
    settings_overlay(settings, &layer);
}

// Short forms such as max_size go last, so that they win over the long ones in a copy of importer.settings.
void script_read_atlas_settings(lua_State *lua, int index, Settings *settings) {
    luaL_checktype(lua, index, LUA_TTABLE);
    lua_Integer count = sandbox_push_keys(lua, index);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 0; i < 2 * count; i++) {
        if (lua_rawgeti(lua, keys, i % count + 1) != LUA_TSTRING)
            luaL_error(lua, "settings go by name, as in {padding = 4}");
        const char *key = lua_tostring(lua, -1);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, index);
        if ((settings_bit(key) != 0) == (i < count))
            read_setting(lua, key, settings);
        lua_settop(lua, keys);
    }
    lua_pop(lua, 1);
}
