#pragma once
// Settings as Lua values.

#include <lauxlib.h>

#include "project/settings.h"

void script_push_setting(lua_State *lua, const Settings *settings, const char *key); // nil for an unknown key
void script_push_atlas_settings(lua_State *lua, const AtlasSettings *settings);      // a table of them all
// States each entry of the table at `index`. Raises a Lua error for a bad one, and for one that is not an atlas's.
void script_read_atlas_settings(lua_State *lua, int index, Settings *settings);
