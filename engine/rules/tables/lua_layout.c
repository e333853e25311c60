#include "rules/tables/lua_layout.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MAX_SEARCHED_FOR_GAPS = 40 };

typedef struct {
    void *next;
    uint8_t tag, marked, has_hash, short_length;
    unsigned hash;
    size_t long_length;
    char text[];
} LuaString;

typedef struct {
    void *next;
    uint8_t tag, marked;
    unsigned short user_values;
    size_t size;
    LuaTable *metatable;
    union {
        LUAI_MAXALIGN;
    } block;
} LuaUserdata;

static unsigned hash_float(double number) {
    int exponent;
    double scaled = frexp(number, &exponent) * -(double)INT_MIN;
    if (!isfinite(scaled)) return 0;
    unsigned sum = (unsigned)exponent + (unsigned)(lua_Integer)scaled;
    return sum <= INT_MAX ? sum : ~sum;
}

static size_t main_position(const LuaTable *table, LuaSlot key) {
    unsigned mask = (1U << table->log_nodes) - 1;
    switch (key.tag) {
    case SLOT_SHORT_STRING:
    case SLOT_LONG_STRING: return ((const LuaString *)key.as.object)->hash & mask;
    case SLOT_FALSE: return 0;
    case SLOT_TRUE: return 1 & mask;
    case SLOT_INTEGER: return (size_t)((lua_Unsigned)key.as.integer % (mask | 1));
    case SLOT_FLOAT: return hash_float(key.as.number) % (mask | 1);
    default: return (unsigned)(uintptr_t)key.as.object % (mask | 1);
    }
}

static bool is_same_key(Payload a, LuaSlot key) {
    switch (key.tag) {
    case SLOT_FALSE:
    case SLOT_TRUE: return true;
    case SLOT_INTEGER:
    case SLOT_FLOAT: return a.integer == key.as.integer;
    case SLOT_LONG_STRING: {
        const LuaString *x = a.object, *y = key.as.object;
        return x->long_length == y->long_length && memcmp(x->text, y->text, x->long_length) == 0;
    }
    default: return a.object == key.as.object;
    }
}

/* A long string has no hash until Lua first uses it as a key, and until then it is not found. */
LuaSlot *table_find_hashed(const LuaTable *table, LuaSlot key) {
    for (HashNode *node = &table->nodes[main_position(table, key)];; node += node->next) {
        if (node->key_tag == key.tag && is_same_key(node->key, key)) return &node->value;
        if (!node->next) return NULL;
    }
}

static bool has(const LuaTable *table, lua_Integer key) { return !slot_is_nil(table_find_integer(table, key)); }

static lua_Integer border_between(const LuaTable *table, lua_Integer present, lua_Integer absent) {
    while (absent - present > 1) {
        lua_Integer middle = (present + absent) / 2;
        *(has(table, middle) ? &present : &absent) = middle;
    }
    return present;
}

/* It looks where Lua's luaH_getn does, so it finds the same one of several. */
static bool find_border(const LuaTable *table, lua_Integer *border) {
    lua_Integer hint = table->limit, size = (lua_Integer)table_array_size(table);
    if (hint && !has(table, hint)) {
        *border = hint > 1 && has(table, hint - 1) ? hint - 1 : border_between(table, 0, hint);
    } else if (!has(table, hint + 1)) {
        *border = hint;
    } else if (hint < size && !has(table, size)) {
        *border = border_between(table, hint, size);
    } else if (!has(table, size + 1)) {
        *border = size;
    } else {
        lua_Integer present = size ? size : 1;
        while (present < INT_MAX && has(table, present * 2)) present *= 2;
        if (present >= INT_MAX) return false;
        *border = border_between(table, present, present * 2);
    }
    return true;
}

bool table_length(const LuaTable *table, lua_Integer *length) {
    if (table_capacity(table) > MAX_SEARCHED_FOR_GAPS) return find_border(table, length);
    lua_Integer count = 0, highest = 0;
    for (size_t i = 0, size = table_array_size(table); i < size; i++) {
        if (slot_is_nil(&table->array[i])) continue;
        count++;
        highest = (lua_Integer)i + 1;
    }
    for (const HashNode *node = table->nodes; node < table->nodes + ((size_t)1 << table->log_nodes); node++) {
        if (slot_is_nil(&node->value) || node->key_tag != SLOT_INTEGER || node->key.integer < 1) continue;
        count++;
        if (node->key.integer > highest) highest = node->key.integer;
    }
    *length = count;
    return count == highest;
}

const void *userdata_block(const LuaSlot *slot, size_t *size) {
    const LuaUserdata *userdata = slot->as.object;
    *size = userdata->size;
    return userdata->user_values ? NULL : &userdata->block;
}

static LuaSlot *only_slot(lua_State *lua, int bridge) { return ((const LuaTable *)lua_topointer(lua, bridge))->array; }

LuaSlot slot_from_top(lua_State *lua, int bridge) {
    lua_rawseti(lua, bridge, 1);
    LuaSlot slot = *only_slot(lua, bridge);
    only_slot(lua, bridge)->tag = SLOT_NIL;
    return slot;
}

/* The collector never sees it in the bridge, so that needs no barrier. */
void push_slot(lua_State *lua, int bridge, LuaSlot slot) {
    LuaSlot *passage = only_slot(lua, bridge);
    slot_set(passage, slot);
    lua_rawgeti(lua, bridge, 1);
    passage->tag = SLOT_NIL;
}

static void push_sample_key(lua_State *lua, int number) {
    switch (number % 7) {
    case 0: lua_pushinteger(lua, (number - 20) * 1000003LL * number * number); break;
    case 1: lua_pushnumber(lua, 20.25 - number); break;
    case 2: lua_pushfstring(lua, "%d", number); break;
    case 3: lua_pushfstring(lua, "a text of more than forty letters is a long string: %d", number); break;
    case 4: lua_pushboolean(lua, number % 2); break;
    case 5: lua_newtable(lua); break;
    default: lua_newuserdatauv(lua, 1, 0);
    }
}

static bool finds_sample(lua_State *lua, int bridge, int samples, int number) {
    push_sample_key(lua, number);
    const void *block = lua_touserdata(lua, -1);
    lua_pushvalue(lua, -1);
    lua_pushinteger(lua, number);
    lua_rawset(lua, samples);
    LuaSlot key = slot_from_top(lua, bridge);
    const LuaSlot *found = table_find_hashed(lua_topointer(lua, samples), key);
    size_t size;
    return found && found->tag == SLOT_INTEGER && found->as.integer == number &&
           (!block || (userdata_block(&key, &size) == block && size == 1));
}

bool lua_layout_matches(lua_State *lua) {
    enum { SAMPLES = 42, LOG_NODES = 6 };
    lua_createtable(lua, 1, 0);
    lua_createtable(lua, 3, 1 << LOG_NODES);
    int samples = lua_gettop(lua), bridge = samples - 1;
    lua_pushvalue(lua, bridge);
    lua_setmetatable(lua, samples);
    const LuaTable *table = lua_topointer(lua, samples);
    bool matches = table->limit == 3 && table->log_nodes == LOG_NODES && table->metatable == lua_topointer(lua, bridge);
    for (int number = 0; number < SAMPLES && matches; number++) matches = finds_sample(lua, bridge, samples, number);
    lua_pop(lua, 2);
    return matches;
}
