#include "script/sandbox/deterministic_order.h"
#include "script/api/agent.h"
#include "script/api/species_library.h"
#include "script/libraries.h"
#include "script/notes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    RANK_NONE,
    RANK_INDEX,
    RANK_NUMBER,
    RANK_STRING,
    RANK_BOOLEAN,
    RANK_AGENT,
    RANK_SPECIES,
    RANK_OTHER
} Rank;

typedef struct {
    Rank rank;
    int held_at;
    double number;
    int64_t whole; /* of a string, its length */
    const char *text;
} Key;

/* The keys that follow `after`, sorted. It lasts for one loop, and never past one call into the scene, so that it
 * is nothing that a snapshot must hold. Its user value keeps the keys alive, with `after` at 0. */
typedef struct {
    int64_t call;
    size_t count, next;
    Key after, keys[];
} Order;

static Key key_at(lua_State *lua, int index) {
    size_t size;
    switch (lua_type(lua, index)) {
    case LUA_TNIL: return (Key){RANK_NONE};
    case LUA_TBOOLEAN: return (Key){RANK_BOOLEAN, .whole = lua_toboolean(lua, index)};
    case LUA_TNUMBER: {
        int64_t whole = lua_tointeger(lua, index);
        return (Key){whole > 0 ? RANK_INDEX : RANK_NUMBER, .number = lua_tonumber(lua, index), .whole = whole};
    }
    case LUA_TSTRING: {
        const char *text = lua_tolstring(lua, index, &size);
        return (Key){RANK_STRING, .whole = (int64_t)size, .text = text};
    }
    default: break;
    }
    const Agent *agent = to_agent(lua, index);
    if (agent) return (Key){RANK_AGENT, .whole = agent->id};
    const Species *species = to_species(lua, index);
    if (species) return (Key){RANK_SPECIES, .whole = species->index};
    return (Key){RANK_OTHER, .whole = (int64_t)(uintptr_t)lua_topointer(lua, index)};
}

static int compare_keys(const void *left, const void *right) {
    const Key *a = left, *b = right;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    int by_text = a->text && b->text ? memcmp(a->text, b->text, (size_t)MIN(a->whole, b->whole)) : 0;
    return by_text ? by_text : (a->whole > b->whole) - (a->whole < b->whole);
}

enum { TABLE = 1, KEY, ORDERS };

/* Counts the keys that follow `after`, and pushes the first of them, or nil. */
static size_t survey(lua_State *lua, const Key *after) {
    size_t count = 0, unsteady = 0;
    Key least = {0};
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_pop(lua, 1)) {
        Key key = key_at(lua, -2);
        unsteady += key.rank == RANK_OTHER;
        if (compare_keys(&key, after) <= 0 || (count++ && compare_keys(&key, &least) > 0)) continue;
        least = key;
        lua_copy(lua, -2, -3);
    }
    if (unsteady > 1) SCRIPT_NOTE(lua, "note/unordered-keys");
    return count;
}

/* Stores the value on top as the table's order, and pops it. */
static void set_order(lua_State *lua) {
    lua_pushvalue(lua, TABLE);
    lua_insert(lua, -2);
    lua_rawset(lua, ORDERS);
}

static Order *push_new_order(lua_State *lua, const Key *after, size_t room) {
    Order *order = lua_newuserdatauv(lua, sizeof(Order) + room * sizeof(Key), 1);
    *order = (Order){.call = scene_of(lua)->guard.calls, .after = *after};
    lua_createtable(lua, (int)room, 1);
    lua_pushvalue(lua, KEY);
    lua_rawseti(lua, -2, 0);
    for (lua_pushnil(lua); lua_next(lua, TABLE);) {
        lua_pop(lua, 1);
        Key key = key_at(lua, -1);
        if (compare_keys(&key, after) <= 0 || order->count == room) continue;
        key.held_at = (int)order->count + 1;
        order->keys[order->count++] = key;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, key.held_at);
    }
    lua_setiuservalue(lua, -2, 1);
    qsort(order->keys, order->count, sizeof(Key), compare_keys);
    lua_pushvalue(lua, -1);
    set_order(lua);
    return order;
}

static size_t position_after(const Order *order, const Key *key) {
    if (order->next && compare_keys(&order->keys[order->next - 1], key) == 0) return order->next;
    size_t low = 0, high = order->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(&order->keys[middle], key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Pushes the value of the key on top. If it has none, pops the key. */
static bool push_value_of_key(lua_State *lua) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, TABLE) != LUA_TNIL) return true;
    lua_pop(lua, 2);
    return false;
}

static bool push_from_order(lua_State *lua, Order *order, const Key *key) {
    lua_getiuservalue(lua, -1, 1);
    for (order->next = position_after(order, key); order->next < order->count;) {
        lua_rawgeti(lua, -1, order->keys[order->next++].held_at);
        if (push_value_of_key(lua)) return true;
    }
    lua_pushnil(lua);
    set_order(lua);
    return false;
}

static bool push_next(lua_State *lua) {
    Key key = key_at(lua, KEY);
    push_table(lua, TABLE_ORDERS);
    if (key.rank == RANK_NONE) {
        lua_pushnil(lua);
        set_order(lua);
    }
    if (key.rank <= RANK_INDEX && key.whole < INT64_MAX) {
        lua_pushinteger(lua, key.whole + 1);
        if (push_value_of_key(lua)) return true;
    }
    lua_pushvalue(lua, TABLE);
    lua_rawget(lua, ORDERS);
    Order *order = lua_touserdata(lua, -1);
    if (order && order->call == scene_of(lua)->guard.calls && compare_keys(&order->after, &key) <= 0)
        return push_from_order(lua, order, &key);
    size_t count = survey(lua, &key);
    /* Many callers want only the first key, or to know whether there is one. */
    if (count <= 1 || key.rank == RANK_NONE) return push_value_of_key(lua);
    return push_from_order(lua, push_new_order(lua, &key, count), &key);
}

static int deterministic_next(lua_State *lua) {
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, KEY);
    if (push_next(lua)) return 2;
    lua_pushnil(lua);
    return 1;
}

static int deterministic_pairs(lua_State *lua) {
    if (lua_isnone(lua, 1) || luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) return call_stock(lua, STOCK_PAIRS);
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_pushcfunction(lua, deterministic_next);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

enum { LIST = 1, COMPARISON, ITEMS };

static bool goes_before(lua_State *lua, int a, int b) {
    bool given = !lua_isnil(lua, COMPARISON);
    if (given) lua_pushvalue(lua, COMPARISON);
    lua_rawgeti(lua, ITEMS, a);
    lua_rawgeti(lua, ITEMS, b);
    if (given) lua_call(lua, 2, 1);
    bool before = given ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
    lua_pop(lua, given ? 1 : 2);
    return before;
}

static void merge_sort(lua_State *lua, int *items, int *spare, int count) {
    int half = count / 2;
    if (!half) return;
    merge_sort(lua, items, spare, half);
    merge_sort(lua, items + half, spare, count - half);
    script_poll(lua, NULL);
    memcpy(spare, items, (size_t)half * sizeof *items);
    for (int left = 0, right = half, to = 0; left < half; to++)
        items[to] = right < count && goes_before(lua, items[right], spare[left]) ? items[right++] : spare[left++];
}

static int deterministic_sort(lua_State *lua) {
    luaL_checktype(lua, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(lua, COMPARISON)) luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
    lua_settop(lua, COMPARISON);
    lua_Integer length = luaL_len(lua, LIST);
    luaL_argcheck(lua, length < INT_MAX / 8, LIST, "array too big");
    int count = (int)MAX(length, 0);
    lua_createtable(lua, count, 0);
    int *items = lua_newuserdatauv(lua, (size_t)(count + count / 2) * sizeof *items, 0);
    for (int i = 0; i < count; i++) {
        lua_geti(lua, LIST, items[i] = i + 1);
        lua_rawseti(lua, ITEMS, i + 1);
    }
    merge_sort(lua, items, items + count, count);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, ITEMS, items[i]);
        lua_seti(lua, LIST, i + 1);
    }
    return 0;
}

void open_deterministic_order(lua_State *lua) {
    make_keys_weak(lua, TABLE_ORDERS);
    keep_stock(lua, STOCK_PAIRS, "", "pairs");
    replace_builtin(lua, "", "next", deterministic_next);
    replace_builtin(lua, "", "pairs", deterministic_pairs);
    replace_builtin(lua, "table", "sort", deterministic_sort);
}
