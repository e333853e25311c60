/* Writes Lua values. Whatever has an identity gets a number when first met, and is written once, later, so that neither
 * cycles nor long chains cost any stack. */
#include "script/api/agent.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/snapshot/parts.h"
#include "script/values.h"

#include <string.h>

enum { LONGEST_PATH = 6, NO_LABEL = 0 };

/* Where a value was met: in which object, and under the key or name at which index of the stack. */
typedef struct {
    uint32_t owner;
    int label;
} Origin;

static uint32_t add_object(Saver *saver, int index, ObjectKind kind, Origin origin) {
    lua_State *lua = saver->lua;
    script_check(lua, ARRAY_PUSH(saver->met, (Met){kind, origin.owner}));
    uint32_t number = (uint32_t)saver->met.count;
    lua_pushinteger(lua, number);
    lua_rawset(lua, AT_NUMBERS);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, AT_OBJECTS, number);
    if (kind == OBJECT_STRING || kind == OBJECT_VECTOR || (origin.owner && origin.label == NO_LABEL)) return number;
    if (origin.owner)
        lua_pushvalue(lua, origin.label);
    else
        lua_pushstring(lua, saver->root);
    lua_rawseti(lua, AT_LABELS, number);
    return number;
}

/* The number of the identity on top, which is popped; or 0, and it stays for add_object. */
static uint32_t known_number(lua_State *lua) {
    lua_pushvalue(lua, -1);
    lua_rawget(lua, AT_NUMBERS);
    uint32_t number = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, number ? 2 : 1);
    return number;
}

static ObjectKind kind_of(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING) return OBJECT_STRING;
    if (to_vec(lua, index)) return OBJECT_VECTOR; /* as a key, it is equal only to itself */
    push_public_name(lua, index);
    bool named = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    return named ? OBJECT_NAMED : lua_istable(lua, index) ? OBJECT_TABLE : OBJECT_FUNCTION;
}

static uint32_t object_number(Saver *saver, int index, Origin origin) {
    lua_pushvalue(saver->lua, index);
    uint32_t number = known_number(saver->lua);
    return number ? number : add_object(saver, index, kind_of(saver->lua, index), origin);
}

uint32_t add_handle(Saver *saver, int index) {
    index = lua_absindex(saver->lua, index);
    lua_pushvalue(saver->lua, index);
    return add_object(saver, index, OBJECT_HANDLE, (Origin){0});
}

/* False if it is of another kind. */
static bool put_plain(Bytes *out, Value value) {
    if (value.kind == KIND_FLOAT) {
        put_count(out, TAG_FLOAT);
        put_number(out, value.x);
    } else if (value.kind == KIND_VECTOR) {
        bool flat = bits_of(value.z) == 0;
        put_count(out, flat ? TAG_FLAT : TAG_VECTOR);
        for (int part = PART_X; part < PARTS - flat; part++) put_number(out, value.part[part]);
    } else if (value.kind == KIND_AGENT) {
        put_count(out, TAG_AGENT);
        put_count(out, value_agent(value).species);
        put_count(out, (uint64_t)value_agent(value).id);
    } else if (value.kind <= KIND_TRUE) {
        put_count(out, value.kind == KIND_NIL ? TAG_NIL : value.kind == KIND_TRUE ? TAG_TRUE : TAG_FALSE);
    } else {
        return false;
    }
    return true;
}

static void put_from(Saver *saver, Bytes *out, int index, Origin origin) {
    lua_State *lua = saver->lua;
    int type = lua_type(lua, index);
    if (lua_isinteger(lua, index)) {
        uint64_t bits = (uint64_t)lua_tointeger(lua, index);
        put_count(out, TAG_INTEGER);
        put_count(out, bits << 1 ^ -(bits >> 63));
    } else if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || to_agent(lua, index)) {
        put_plain(out, read_value(lua, index));
    } else {
        put_count(out, TAG_OBJECT);
        put_count(out, object_number(saver, index, origin));
    }
}

void put_lua(Saver *saver, int index) { put_from(saver, &saver->out, lua_absindex(saver->lua, index), (Origin){0}); }

void put_value(Saver *saver, Value value) {
    if (put_plain(&saver->out, value)) return;
    push_value(saver->lua, value);
    put_lua(saver, -1);
    lua_pop(saver->lua, 1);
}

/* Pushes the way to an object as its author would know it: from the nearest variable, such as "queue[2].job". */
static const char *push_path(Saver *saver, uint32_t object) {
    lua_State *lua = saver->lua;
    lua_pushliteral(lua, "");
    for (int steps = 0;; steps++) {
        Met met = saver->met.items[object - 1];
        int label = lua_gettop(lua) + 1, type = lua_rawgeti(lua, AT_LABELS, object);
        const char *rest = lua_tostring(lua, label - 1);
        if (met.kind == OBJECT_CELL) return lua_pushfstring(lua, "the local %s%s", lua_tostring(lua, label), rest);
        if (met.kind == OBJECT_NAMED && steps) {
            lua_rawgeti(lua, AT_OBJECTS, object);
            push_public_name(lua, -1);
            bool global = strcmp(lua_tostring(lua, -1), "_G") == 0 && *rest == '.';
            return lua_pushfstring(lua, "%s%s", global ? "the global " : lua_tostring(lua, -1), rest + global);
        }
        if (!met.owner) return lua_pushfstring(lua, "%s%s", lua_tostring(lua, label), rest);
        if (steps > LONGEST_PATH || saver->met.items[met.owner - 1].kind == OBJECT_CELL)
            lua_pushstring(lua, rest);
        else if (steps < LONGEST_PATH && type == LUA_TSTRING)
            lua_pushfstring(lua, ".%s%s", lua_tostring(lua, label), rest);
        else
            lua_pushfstring(lua, "[%s]%s",
                            steps < LONGEST_PATH && type == LUA_TNUMBER ? lua_tostring(lua, label) : "...", rest);
        lua_replace(lua, label - 1);
        lua_settop(lua, label - 1);
        object = met.owner;
    }
}

static void refuse(Saver *saver, uint32_t object, int index) {
    lua_State *lua = saver->lua;
    if (saver->surveying) return;
    const char *what = lua_isthread(lua, index) ? "a coroutine"
                       : lua_isfunction(lua, index)
                           ? "a function that Throng made, such as an iterator or a wrapped coroutine"
                           : "a part of Throng itself";
    script_error(lua, "cannot save, because %s is %s. Keep what it knows in a table or in variables instead.",
                 push_path(saver, object), what);
}

static void begin_link(Saver *saver, LinkKind kind, uint32_t owner) {
    put_count(&saver->links, kind);
    put_count(&saver->links, owner);
}

/* The key and the value are on top. */
static void link_entry(Saver *saver, uint32_t table) {
    int key = lua_gettop(saver->lua) - 1;
    begin_link(saver, LINK_ENTRY, table);
    put_from(saver, &saver->links, key, (Origin){table, NO_LABEL});
    put_from(saver, &saver->links, key + 1, (Origin){table, key});
}

static void link_metatable(Saver *saver, uint32_t table, int index) {
    lua_State *lua = saver->lua;
    push_metatable(lua, index);
    lua_pushliteral(lua, "(metatable)");
    begin_link(saver, LINK_METATABLE, table);
    put_from(saver, &saver->links, lua_gettop(lua) - 1, (Origin){table, lua_gettop(lua)});
}

static size_t link_entries(Saver *saver, uint32_t table, int index) {
    size_t count = 0;
    for (lua_pushnil(saver->lua); lua_next(saver->lua, index); lua_pop(saver->lua, 1), count++)
        link_entry(saver, table);
    return count;
}

static void save_table(Saver *saver, uint32_t table, int index) {
    size_t entries = link_entries(saver, table, index);
    put_count(&saver->out, entries);
    put_count(&saver->out, lua_rawlen(saver->lua, index));
    if (lua_getmetatable(saver->lua, index)) link_metatable(saver, table, index);
}

/* Pushes the table's entry for the key below the top, and compares it with the top. */
static bool holds_the_same(lua_State *lua, int table) {
    lua_pushvalue(lua, -2);
    lua_rawget(lua, table);
    return lua_rawequal(lua, -1, -2);
}

/* Only what the scene has changed, so that a later release's additions survive. */
static void link_changes(Saver *saver, uint32_t table, int index) {
    lua_State *lua = saver->lua;
    push_pristine(lua, index);
    int pristine = lua_gettop(lua), key = pristine + 1;
    for (lua_pushnil(lua); lua_next(lua, index); lua_settop(lua, key)) {
        bool same = holds_the_same(lua, pristine);
        lua_pop(lua, 1);
        if (!same) link_entry(saver, table);
    }
    for (lua_pushnil(lua); lua_next(lua, pristine); lua_settop(lua, key)) {
        if (lua_isboolean(lua, key)) {
            if (!lua_getmetatable(lua, index)) lua_pushboolean(lua, false);
            if (!lua_rawequal(lua, -1, -2)) link_metatable(saver, table, index);
        } else if (!holds_the_same(lua, index) && lua_isnil(lua, -1)) {
            lua_remove(lua, -2);
            link_entry(saver, table);
        }
    }
}

static void save_function(Saver *saver, uint32_t function, int index) {
    lua_State *lua = saver->lua;
    lua_Integer chunk, prototype;
    if (!lua_isfunction(lua, index) || lua_iscfunction(lua, index) || !find_prototype(lua, index, &chunk, &prototype)) {
        refuse(saver, function, index);
        return;
    }
    put_count(&saver->out, (uint64_t)chunk);
    put_count(&saver->out, (uint64_t)prototype);
    const char *name;
    for (int n = 1; (name = lua_getupvalue(lua, index, n)); n++, lua_settop(lua, index)) {
        lua_pushstring(lua, name);
        lua_pushlightuserdata(lua, lua_upvalueid(lua, index, n));
        uint32_t cell = known_number(lua);
        if (!cell) cell = add_object(saver, index + 1, OBJECT_CELL, (Origin){function, index + 2});
        begin_link(saver, LINK_UPVALUE, function);
        put_count(&saver->links, (uint64_t)n - 1);
        put_count(&saver->links, cell);
    }
}

static void save_object(Saver *saver, uint32_t object, int index) {
    lua_State *lua = saver->lua;
    ObjectKind kind = saver->met.items[object - 1].kind;
    put_count(&saver->out, kind);
    switch (kind) {
    case OBJECT_STRING: put_text(&saver->out, lua_tostring(lua, index), lua_rawlen(lua, index)); break;
    case OBJECT_VECTOR: put_vec(&saver->out, *to_vec(lua, index)); break;
    case OBJECT_TABLE: save_table(saver, object, index); break;
    case OBJECT_FUNCTION: save_function(saver, object, index); break;
    case OBJECT_HANDLE: link_entries(saver, object, index); break;
    case OBJECT_CELL:
        begin_link(saver, LINK_CONTENT, object);
        put_from(saver, &saver->links, index, (Origin){object, NO_LABEL});
        break;
    case OBJECT_NAMED:
        push_public_name(lua, index);
        put_name(&saver->out, lua_tostring(lua, -1));
        if (lua_istable(lua, index)) link_changes(saver, object, index);
    }
}

/* A scene may have changed a library, or printed a built-in function, without holding on to it. */
static void meet_public_keys(Saver *saver, RegistryTable table) {
    lua_State *lua = saver->lua;
    push_table(lua, table);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (kind_of(lua, -2) == OBJECT_NAMED) object_number(saver, lua_gettop(lua) - 1, (Origin){0});
    lua_pop(lua, 1);
}

/* Tables and functions are printed with numbers in place of their addresses. */
static void link_printed(Saver *saver) {
    lua_State *lua = saver->lua;
    push_table(lua, TABLE_PRINTED);
    int object = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, object - 1); lua_settop(lua, object)) {
        lua_pushvalue(lua, object);
        uint32_t number = known_number(lua);
        if (!number) continue;
        begin_link(saver, LINK_PRINTED, number);
        put_from(saver, &saver->links, object + 1, (Origin){0});
    }
}

void save_objects(Saver *saver) {
    lua_State *lua = saver->lua;
    meet_public_keys(saver, TABLE_PRISTINE);
    meet_public_keys(saver, TABLE_PRINTED);
    int top = lua_gettop(lua);
    for (uint32_t object = 1; object <= saver->met.count; object++, lua_settop(lua, top)) {
        lua_rawgeti(lua, AT_OBJECTS, object);
        save_object(saver, object, top + 1);
        script_poll(lua, NULL);
    }
    link_printed(saver);
}
