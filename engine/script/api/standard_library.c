#include "script/api/standard_library.h"

#include "rules/builtins/lowerings.h"
#include "script/api/binding.h"
#include "script/api/math_library.h"

#include <lualib.h>

/* Some of these are then replaced by those of sandbox/. */
/* clang-format off */
static const Builtin BASIC[] = {
    {"assert", .lower = lower_assert},
    {"error", .lower = lower_error},
    {"getmetatable", .lower = lower_getmetatable},
    {"ipairs", .lower = lower_ipairs},
    {"select", .lower = lower_select},
    {"type", .lower = lower_type},
    {"collectgarbage"}, {"next"}, {"pairs"}, {"pcall"}, {"print"}, {"rawequal"}, {"rawget"}, {"rawlen"}, {"rawset"},
    {"setmetatable"}, {"tonumber"}, {"tostring"}, {"warn"}, {"xpcall"}, {NULL},
};

static const Builtin TABLE[] = {
    {"insert", .lower = lower_insert},
    {"remove", .lower = lower_remove},
    {"unpack", .lower = lower_unpack},
    {"concat"}, {"move"}, {"pack"}, {"sort"}, {NULL},
};

static const Builtin COROUTINE[] = {
    {"close"}, {"create"}, {"isyieldable"}, {"resume"}, {"running"}, {"status"}, {"wrap"}, {"yield"}, {NULL},
};

static const Builtin STRING[] = {
    {"byte"}, {"char"}, {"find"}, {"format"}, {"gmatch"}, {"gsub"}, {"len"}, {"lower"}, {"match"}, {"pack"},
    {"packsize"}, {"rep"}, {"reverse"}, {"sub"}, {"unpack"}, {"upper"}, {NULL},
};

static const Builtin UTF8[] = {{"char"}, {"codepoint"}, {"codes"}, {"len"}, {"offset"}, {NULL}};
/* clang-format on */

static void open_library(lua_State *lua, const char *name, lua_CFunction open, const Builtin *listed) {
    luaL_requiref(lua, name, open, true);
    define_builtins(lua, open == luaopen_base ? "" : name, listed);
    /* The order of this walk differs from run to run, so it only removes. */
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!lua_isfunction(lua, -1) || to_builtin(lua, -1)) continue;
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, -5);
    }
    lua_pop(lua, 1);
}

void open_standard(lua_State *lua) {
    open_library(lua, LUA_GNAME, luaopen_base, BASIC);
    open_library(lua, LUA_COLIBNAME, luaopen_coroutine, COROUTINE);
    open_library(lua, LUA_MATHLIBNAME, luaopen_math, MATH_LIBRARY);
    open_library(lua, LUA_STRLIBNAME, luaopen_string, STRING);
    open_library(lua, LUA_TABLIBNAME, luaopen_table, TABLE);
    open_library(lua, LUA_UTF8LIBNAME, luaopen_utf8, UTF8);
}
