/* Reads Lua values. Every object is made empty, and then links fill them. A handle exists only once its declaration has
 * been repeated, and an agent only after all of those, so a link that names one waits until then. */
#include "script/api/agent.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/snapshot/parts.h"
#include "script/values.h"

#include <limits.h>

enum { AGENTS = 0, READY = -1, SPARSEST_LIST = 4 };

/* A value as the snapshot has it. */
typedef struct {
    Tag tag;
    uint64_t whole, species;
    Vec numbers;
} Saved;

static size_t take_object(Loader *loader) {
    size_t object = take_below(loader, loader->objects.count);
    insist(loader, object != 0, "an object is missing");
    return object;
}

static Saved take_saved(Loader *loader) {
    Span *in = &loader->in;
    Saved saved = {(Tag)take_below(loader, TAG_OBJECT + 1)};
    int numbers = saved.tag >= TAG_FLOAT && saved.tag <= TAG_VECTOR ? (int)saved.tag - TAG_INTEGER : 0;
    for (int a = 0; a < numbers; a++) saved.numbers.axis[a] = take_number(in);
    if (saved.tag == TAG_AGENT) saved.species = take_count(in);
    if (saved.tag == TAG_AGENT || saved.tag == TAG_INTEGER) saved.whole = take_count(in);
    if (saved.tag == TAG_OBJECT) saved.whole = take_object(loader);
    insist(loader, saved.tag != TAG_OBJECT || loader->objects.items[saved.whole].kind != OBJECT_CELL,
           "an upvalue stands for a value");
    return saved;
}

static void push_saved(Loader *loader, Saved saved) {
    lua_State *lua = loader->lua;
    switch (saved.tag) {
    case TAG_NIL: lua_pushnil(lua); break;
    case TAG_FALSE:
    case TAG_TRUE: lua_pushboolean(lua, saved.tag == TAG_TRUE); break;
    case TAG_INTEGER: lua_pushinteger(lua, (lua_Integer)(saved.whole >> 1 ^ -(saved.whole & 1))); break;
    case TAG_FLOAT: lua_pushnumber(lua, saved.numbers.x); break;
    case TAG_FLAT:
    case TAG_VECTOR: push_vec(lua, saved.numbers); break;
    case TAG_AGENT: push_agent(lua, find_agent(loader, saved.species, saved.whole)); break;
    case TAG_OBJECT:
        insist(loader, lua_rawgeti(lua, AT_OBJECTS, (lua_Integer)saved.whole) != LUA_TNIL, "a handle is not declared");
    }
}

void take_lua(Loader *loader) { push_saved(loader, take_saved(loader)); }

Value take_value(Loader *loader) {
    Saved saved = take_saved(loader);
    if (saved.tag == TAG_FLOAT) return value_of(KIND_FLOAT, saved.numbers.x);
    if (saved.tag == TAG_FLAT || saved.tag == TAG_VECTOR) return value_of_vec(saved.numbers);
    push_saved(loader, saved);
    Value value = read_value(loader->lua, -1);
    lua_pop(loader->lua, 1);
    return value;
}

/* A list with gaps has the same length again only if its items lie together in Lua's array. */
static void push_empty_table(Loader *loader, size_t *entries_left) {
    size_t entries = take_below(loader, MIN(*entries_left, INT_MAX / SPARSEST_LIST) + 1);
    uint64_t length = take_count(&loader->in);
    *entries_left -= entries;
    size_t listed = length <= entries * SPARSEST_LIST ? (size_t)length : 0;
    lua_createtable(loader->lua, (int)listed, (int)(entries - MIN(listed, entries)));
}

static void push_named(Loader *loader) {
    Span name = take_text(&loader->in);
    push_public_value(loader->lua, name);
    if (lua_isnil(loader->lua, -1))
        script_error(loader->lua, "this snapshot uses %.*s, which this release of Throng does not have.",
                     (int)MIN(name.size, MESSAGE_SIZE), name.data);
}

static void push_function(Loader *loader) {
    size_t chunk = take_below(loader, INT_MAX);
    push_closure(loader, chunk, take_below(loader, INT_MAX));
}

void load_objects(Loader *loader) {
    lua_State *lua = loader->lua;
    size_t entries_left = loader->sections.size;
    if (luaL_loadstring(lua, "local cell return function() return cell end") != LUA_OK) lua_error(lua);
    int new_cell = lua_gettop(lua);
    script_check(lua, ARRAY_PUSH(loader->objects, (Slated){0}));
    while (loader->in.size) {
        ObjectKind kind = (ObjectKind)take_below(loader, OBJECT_HANDLE + 1);
        switch (kind) {
        case OBJECT_STRING: take_string(loader); break;
        case OBJECT_VECTOR: push_vec(lua, take_vec(&loader->in)); break;
        case OBJECT_TABLE: push_empty_table(loader, &entries_left); break;
        case OBJECT_FUNCTION: push_function(loader); break;
        case OBJECT_NAMED: push_named(loader); break;
        case OBJECT_HANDLE: lua_pushnil(lua); break;
        case OBJECT_CELL: lua_pushvalue(lua, new_cell); lua_call(lua, 0, 1);
        }
        lua_rawseti(lua, AT_OBJECTS, (lua_Integer)loader->objects.count);
        script_check(lua, ARRAY_PUSH(loader->objects, (Slated){kind, 0}));
        script_poll(lua, NULL);
    }
    lua_pop(lua, 1);
}

typedef struct {
    LinkKind kind;
    Saved owner, key, value;
    size_t upvalue, cell;
} Link;

static Link take_link(Loader *loader) {
    Link link = {(LinkKind)take_below(loader, LINK_PRINTED + 1)};
    link.owner = (Saved){TAG_OBJECT, take_object(loader)};
    if (link.kind == LINK_UPVALUE) {
        link.upvalue = take_below(loader, UCHAR_MAX);
        link.cell = take_object(loader);
        return link;
    }
    if (link.kind == LINK_ENTRY) link.key = take_saved(loader);
    link.value = take_saved(loader);
    return link;
}

/* The object that a value waits for, AGENTS, or READY. */
static int64_t awaited_by(Loader *loader, Saved saved) {
    if (saved.tag == TAG_AGENT && !loader->has_agents) return AGENTS;
    if (saved.tag != TAG_OBJECT || loader->objects.items[saved.whole].kind != OBJECT_HANDLE) return READY;
    bool bound = lua_rawgeti(loader->lua, AT_OBJECTS, (lua_Integer)saved.whole) != LUA_TNIL;
    lua_pop(loader->lua, 1);
    return bound || loader->has_agents ? READY : (int64_t)saved.whole;
}

static int64_t awaited(Loader *loader, const Link *link) {
    /* The declarations are repeated with the libraries as they came. */
    if (loader->objects.items[link->owner.whole].kind == OBJECT_NAMED && !loader->has_agents) return AGENTS;
    int64_t owner = awaited_by(loader, link->owner), key = awaited_by(loader, link->key);
    return MAX(MAX(owner, key), awaited_by(loader, link->value));
}

static void set_finalizer(lua_State *lua, int metatable) {
    lua_pushliteral(lua, "__gc");
    lua_insert(lua, -2);
    lua_rawset(lua, metatable);
}

/* The metatable is on top. No time limit could stop a finalizer, so Lua must not see one at this moment. */
static void set_metatable(Loader *loader, ObjectKind kind, int table) {
    lua_State *lua = loader->lua;
    int metatable = lua_gettop(lua);
    insist(loader, lua_istable(lua, metatable) || lua_isnil(lua, metatable), "a metatable is not a table");
    insist(loader, kind != OBJECT_HANDLE && luaL_getmetafield(lua, table, "__metatable") == LUA_TNIL,
           "a protected metatable is replaced");
    lua_pushliteral(lua, "__gc");
    bool finalizes = lua_istable(lua, metatable) && lua_rawget(lua, metatable) != LUA_TNIL;
    if (finalizes) {
        lua_pushnil(lua);
        set_finalizer(lua, metatable);
    }
    lua_pushvalue(lua, metatable);
    lua_setmetatable(lua, table);
    if (finalizes) set_finalizer(lua, metatable);
}

static void join_upvalue(Loader *loader, const Link *link, int function) {
    lua_State *lua = loader->lua;
    insist(loader, loader->objects.items[link->cell].kind == OBJECT_CELL, "an upvalue is something else");
    insist(loader, lua_getupvalue(lua, function, (int)link->upvalue + 1), "a function has too many upvalues");
    lua_rawgeti(lua, AT_OBJECTS, (lua_Integer)link->cell);
    lua_upvaluejoin(lua, function, (int)link->upvalue + 1, -1, 1);
}

static void make_link(Loader *loader, const Link *link) {
    lua_State *lua = loader->lua;
    ObjectKind kind = loader->objects.items[link->owner.whole].kind;
    push_saved(loader, link->owner);
    int owner = lua_gettop(lua);
    insist(loader,
           link->kind == LINK_UPVALUE   ? kind == OBJECT_FUNCTION
           : link->kind == LINK_CONTENT ? kind == OBJECT_CELL
           : link->kind == LINK_PRINTED ? kind != OBJECT_CELL
                                        : lua_istable(lua, owner),
           "a link does not fit its object");
    if (link->kind == LINK_ENTRY) push_saved(loader, link->key);
    push_saved(loader, link->value);
    switch (link->kind) {
    case LINK_ENTRY: lua_rawset(lua, owner); break;
    case LINK_METATABLE: set_metatable(loader, kind, owner); break;
    case LINK_UPVALUE: join_upvalue(loader, link, owner); break;
    case LINK_PRINTED:
        push_table(lua, TABLE_PRINTED);
        lua_insert(lua, owner);
        lua_rawset(lua, owner);
        break;
    case LINK_CONTENT: lua_setupvalue(lua, owner, 1);
    }
    lua_settop(lua, owner - 1);
}

static void load_link(Loader *loader) {
    script_poll(loader->lua, NULL);
    Span rest = loader->in;
    Link link = take_link(loader);
    int64_t object = awaited(loader, &link);
    if (object == READY) {
        make_link(loader, &link);
        return;
    }
    uint32_t *first = &loader->objects.items[object].waiting;
    script_check(loader->lua, ARRAY_PUSH(loader->waiting, (Waiting){rest, *first}));
    *first = (uint32_t)loader->waiting.count;
}

void load_links(Loader *loader) {
    while (loader->in.size) load_link(loader);
}

static void resume_links(Loader *loader, size_t object) {
    Span interrupted = loader->in;
    for (uint32_t at = loader->objects.items[object].waiting; at; at = loader->waiting.items[at - 1].next) {
        loader->in = loader->waiting.items[at - 1].rest;
        load_link(loader);
    }
    loader->objects.items[object].waiting = 0;
    loader->in = interrupted;
}

void bind_handle(Loader *loader, size_t object) {
    lua_State *lua = loader->lua;
    insist(loader, object < loader->objects.count && lua_istable(lua, -1), "a declaration makes no handle");
    insist(loader, awaited_by(loader, (Saved){TAG_OBJECT, object}) != READY, "a handle is declared twice");
    lua_rawseti(lua, AT_OBJECTS, (lua_Integer)object);
    resume_links(loader, object);
}

void finish_links(Loader *loader) {
    for (size_t object = 0; object < loader->objects.count; object++) resume_links(loader, object);
}
