/* Lua 5.4's tables as they lie in memory. The layouts are those of Lua's lobject.h, and the hashes those of ltable.c.
 *
 * Lua's own functions serve one thread, and write even when they look a key up. These only read, so any number of
 * threads may use them while Lua is not running. Use none unless lua_layout_matches. */
#pragma once
#include <lua.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SLOT_COLLECTABLE = 1 << 6,
    SLOT_NIL = LUA_TNIL,
    SLOT_FALSE = LUA_TBOOLEAN,
    SLOT_TRUE = LUA_TBOOLEAN | 1 << 4,
    SLOT_INTEGER = LUA_TNUMBER,
    SLOT_FLOAT = LUA_TNUMBER | 1 << 4,
    SLOT_SHORT_STRING = LUA_TSTRING | SLOT_COLLECTABLE,
    SLOT_LONG_STRING = LUA_TSTRING | 1 << 4 | SLOT_COLLECTABLE,
    SLOT_TABLE = LUA_TTABLE | SLOT_COLLECTABLE,
    SLOT_USERDATA = LUA_TUSERDATA | SLOT_COLLECTABLE,
};

typedef union {
    void *object;
    lua_Integer integer;
    lua_Number number;
} Payload;

/* A Lua value. In a table's hash part its padding holds the key, so change one only through slot_set. */
typedef struct {
    Payload as;
    uint8_t tag;
} LuaSlot;

typedef union {
    LuaSlot value;
    struct {
        Payload value_payload;
        uint8_t value_tag, key_tag;
        int next;
        Payload key;
    };
} HashNode;

typedef struct LuaTable {
    void *next;
    uint8_t tag, marked, flags, log_nodes;
    unsigned limit; /* the array's size, or a hint at its length from which the size follows */
    LuaSlot *array;
    HashNode *nodes, *last_free;
    struct LuaTable *metatable;
} LuaTable;

/* Tries all of this out on a table of each kind of key. */
bool lua_layout_matches(lua_State *lua);

static inline bool slot_is_nil(const LuaSlot *slot) { return !slot || !(slot->tag & 0xf); }

static inline void slot_set(LuaSlot *slot, LuaSlot value) {
    slot->as = value.as;
    slot->tag = value.tag;
}

static inline size_t table_array_size(const LuaTable *table) {
    enum { LIMIT_IS_HINT = 1 << 7 };
    unsigned limit = table->limit;
    return table->flags & LIMIT_IS_HINT && limit & (limit - 1) ? (size_t)2 << (31 - __builtin_clz(limit)) : limit;
}

static inline size_t table_capacity(const LuaTable *table) {
    return table_array_size(table) + ((size_t)1 << table->log_nodes);
}

/* These give NULL or a nil slot for a key that is not there. A float key must not be whole. */
LuaSlot *table_find_hashed(const LuaTable *table, LuaSlot key);

static inline LuaSlot *table_find_integer(const LuaTable *table, lua_Integer key) {
    if ((lua_Unsigned)key - 1 < table_array_size(table)) return &table->array[key - 1];
    return table_find_hashed(table, (LuaSlot){{.integer = key}, SLOT_INTEGER});
}

/* What # gives. False for a small table with gaps, whose length depends on its history; a large one is not searched. */
bool table_length(const LuaTable *table, lua_Integer *length);

/* The memory of a userdata, or NULL if it has user values. */
const void *userdata_block(const LuaSlot *slot, size_t *size);

/* Between the stack and slots, through a table at `bridge` that lua_createtable(lua, 1, 0) made. */
LuaSlot slot_from_top(lua_State *lua, int bridge); /* pops it, so something else must keep it alive */
void push_slot(lua_State *lua, int bridge, LuaSlot slot);
