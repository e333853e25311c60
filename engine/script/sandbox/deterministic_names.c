#include "script/sandbox/deterministic_names.h"
#include "base/limits.h"
#include "script/errors.h"
#include "script/libraries.h"

#include <string.h>

/* Short lines cost more to show than their bytes suggest. */
enum { MIN_LINE_COST = 64 };

static bool shows_address(lua_State *lua, int index) {
    if (lua_type(lua, index) <= LUA_TSTRING) return false;
    if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) return true;
    lua_pop(lua, 1);
    return false;
}

/* Measures and drawings run when someone looks, so they hand out no numbers, and get 0. */
static lua_Integer number_for(lua_State *lua, int index) {
    Scene *scene = scene_of(lua);
    push_table(lua, TABLE_PRINTED);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    lua_Integer number = lua_tointeger(lua, -1);
    if (!number && scene->mode != MODE_WATCHING) {
        lua_pushvalue(lua, index);
        lua_pushinteger(lua, number = ++scene->last_printed);
        lua_rawset(lua, -4);
    }
    lua_pop(lua, 2);
    return number;
}

const char *push_shown(lua_State *lua, int index, size_t *size) {
    index = lua_absindex(lua, index);
    if (!shows_address(lua, index)) return luaL_tolstring(lua, index, size);
    int named = luaL_getmetafield(lua, index, "__name");
    lua_pushfstring(lua, "%s: %I", named == LUA_TSTRING ? lua_tostring(lua, -1) : luaL_typename(lua, index),
                    number_for(lua, index));
    if (named != LUA_TNIL) lua_remove(lua, -2);
    return lua_tolstring(lua, -1, size);
}

static int deterministic_tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    push_shown(lua, 1, NULL);
    return 1;
}

static int deterministic_format(lua_State *lua) {
    size_t size;
    const char *at = luaL_checklstring(lua, 1, &size), *end = at + size;
    for (int argument = 2; at < end && (at = memchr(at, '%', (size_t)(end - at))); at++) {
        at += 1 + strspn(at + 1, "-+ #.0123456789");
        if (*at == 'p') script_error(lua, "%%p would show an address, which differs in each run. Use %%s.");
        if (*at == 's' && argument <= lua_gettop(lua) && shows_address(lua, argument)) {
            push_shown(lua, argument, NULL);
            lua_replace(lua, argument);
        }
        argument += *at != '%';
    }
    return call_stock(lua, STOCK_FORMAT);
}

static int print_line(lua_State *lua) {
    Scene *scene = scene_of(lua);
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        push_shown(lua, i, NULL);
        luaL_addvalue(&line);
    }
    scene->guard.printed += (double)MAX(luaL_bufflen(&line), MIN_LINE_COST);
    script_check(lua, limit_check(LIMIT_OUTPUT, scene->guard.printed));
    if (scene->options.print)
        scene->options.print(scene->options.print_context, luaL_buffaddr(&line), luaL_bufflen(&line));
    return 0;
}

void open_deterministic_names(lua_State *lua) {
    make_keys_weak(lua, TABLE_PRINTED);
    keep_stock(lua, STOCK_FORMAT, "string", "format");
    replace_builtin(lua, "", "print", print_line);
    replace_builtin(lua, "", "tostring", deterministic_tostring);
    replace_builtin(lua, "string", "format", deterministic_format);
}
