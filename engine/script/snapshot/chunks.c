#include "script/snapshot/chunks.h"
#include "script/sandbox/sandbox.h"
#include "script/snapshot/parts.h"

#include <string.h>

enum { PLACE_CHUNK = 1, PLACE_PROTOTYPE };
enum { CHUNK_NAME = 1, CHUNK_TEXT, CHUNK_NUMBER };
enum { COST_OF_ENTRY = 128 };

void remember_chunk(lua_State *lua, const char *name, int index) {
    int top = lua_gettop(lua), text = lua_absindex(lua, index);
    push_table(lua, TABLE_CHUNKS);
    luaL_getsubtable(lua, -1, name);
    lua_pushvalue(lua, text);
    if (lua_rawget(lua, -2) == LUA_TNIL)
        scene_of(lua)->chunk_bytes += strlen(name) + lua_rawlen(lua, text) + COST_OF_ENTRY;
    lua_pushvalue(lua, text);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -4);
    lua_settop(lua, top);
}

static void push_fingerprints(lua_State *lua, int name, int text) {
    size_t size;
    const char *bytes = lua_tolstring(lua, text, &size);
    if (luaL_loadbufferx(lua, bytes, size, lua_tostring(lua, name), "t") != LUA_OK) lua_error(lua);
    list_fingerprints(lua);
}

static void push_pair(lua_State *lua, int first, int second) {
    lua_createtable(lua, 3, 0);
    lua_pushvalue(lua, first);
    lua_rawseti(lua, -2, 1);
    lua_pushvalue(lua, second);
    lua_rawseti(lua, -2, 2);
}

static void index_chunk(lua_State *lua, int name, int text) {
    int chunk = lua_gettop(lua) + 1, list = chunk + 1;
    push_pair(lua, name, text);
    push_fingerprints(lua, name, text);
    for (lua_Integer i = 1; lua_rawgeti(lua, list, i) != LUA_TNIL; i++) {
        lua_pushinteger(lua, i - 1);
        push_pair(lua, chunk, lua_gettop(lua));
        lua_remove(lua, -2);
        lua_rawset(lua, AT_PROTOTYPES);
    }
    lua_settop(lua, chunk - 1);
}

static void index_chunks_named_like(lua_State *lua, int function) {
    lua_Debug about;
    lua_pushvalue(lua, function);
    lua_getinfo(lua, ">S", &about);
    int name = lua_gettop(lua) + 1;
    lua_pushstring(lua, about.source);
    push_table(lua, TABLE_CHUNKS);
    if (lua_getfield(lua, AT_PROTOTYPES, about.source) == LUA_TNIL && lua_getfield(lua, -2, about.source) != LUA_TNIL)
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) index_chunk(lua, name, lua_gettop(lua) - 1);
    lua_pushboolean(lua, true);
    lua_setfield(lua, AT_PROTOTYPES, about.source);
    lua_settop(lua, name - 1);
}

/* Of the chunk on top. Numbers start at 0. */
static lua_Integer chunk_number(lua_State *lua) {
    bool known = lua_rawgeti(lua, -1, CHUNK_NUMBER) != LUA_TNIL;
    lua_Integer number = known ? lua_tointeger(lua, -1) : (lua_Integer)lua_rawlen(lua, AT_CHUNKS);
    lua_pushinteger(lua, number);
    lua_rawseti(lua, -3, CHUNK_NUMBER);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, AT_CHUNKS, number + 1);
    lua_pop(lua, 1);
    return number;
}

bool find_prototype(lua_State *lua, int index, lua_Integer *chunk, lua_Integer *prototype) {
    int top = lua_gettop(lua);
    index_chunks_named_like(lua, index);
    push_fingerprint(lua, index);
    bool found = lua_rawget(lua, AT_PROTOTYPES) == LUA_TTABLE;
    if (found) {
        lua_rawgeti(lua, -1, PLACE_PROTOTYPE);
        *prototype = lua_tointeger(lua, -1);
        lua_rawgeti(lua, -2, PLACE_CHUNK);
        *chunk = chunk_number(lua);
    }
    lua_settop(lua, top);
    return found;
}

/* Pushes its name and its text. */
static void push_found_chunk(lua_State *lua, size_t number) {
    lua_rawgeti(lua, AT_CHUNKS, (lua_Integer)number + 1);
    lua_rawgeti(lua, -1, CHUNK_NAME);
    lua_rawgeti(lua, -2, CHUNK_TEXT);
    lua_remove(lua, -3);
}

void save_chunks(Saver *saver) {
    lua_State *lua = saver->lua;
    put_count(&saver->out, lua_rawlen(lua, AT_CHUNKS));
    for (size_t i = 0; i < lua_rawlen(lua, AT_CHUNKS); i++, lua_pop(lua, 2)) {
        push_found_chunk(lua, i);
        put_name(&saver->out, lua_tostring(lua, -2));
        put_text(&saver->out, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    }
}

void keep_found_chunks(lua_State *lua) {
    Scene *scene = scene_of(lua);
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, scene->tables[TABLE_CHUNKS]);
    scene->chunk_bytes = 0;
    for (size_t i = 0; i < lua_rawlen(lua, AT_CHUNKS); i++, lua_pop(lua, 2)) {
        push_found_chunk(lua, i);
        remember_chunk(lua, lua_tostring(lua, -2), -1);
    }
}

void load_chunks(Loader *loader) {
    lua_State *lua = loader->lua;
    for (size_t i = 0, count = take_length(loader); i < count; i++, lua_pop(lua, 1)) {
        const char *name = take_string(loader);
        insist(loader, strlen(name) == lua_rawlen(lua, -1), "a chunk has no proper name");
        take_string(loader);
        if (!load_chunk(lua, name)) insist(loader, false, "a chunk is not Lua");
        list_fingerprints(lua);
        lua_rawseti(lua, AT_PROTOTYPES, (lua_Integer)i);
    }
}

void push_closure(Loader *loader, size_t chunk, size_t prototype) {
    lua_State *lua = loader->lua;
    insist(loader, lua_rawgeti(lua, AT_PROTOTYPES, (lua_Integer)chunk) == LUA_TTABLE, "a function has no chunk");
    int type = lua_rawgeti(lua, -1, (lua_Integer)prototype + 1);
    insist(loader, type != LUA_TNIL, "a function is not in its chunk");
    if (type == LUA_TSTRING) {
        make_factory(lua);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, (lua_Integer)prototype + 1);
    }
    lua_call(lua, 0, 1);
    lua_remove(lua, -2);
}
