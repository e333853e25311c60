/* The contents of many Lua tables in one hash map, which worker threads can read without Lua. */
#pragma once
#include "base/random.h"
#include "base/status.h"
#include "sim/value.h"

#include <stddef.h>

typedef struct {
    uint64_t table, kind, bits;
} MapKey;

typedef struct {
    MapKey key;
    uint64_t age; /* the entry is empty unless this is the map's */
    Value value;
} MapEntry;

/* All zeros is an empty one. */
typedef struct {
    MapEntry *entries;
    size_t count, capacity;
    uint64_t age;
} ValueMap;

/* As in Lua, 2 and 2.0 are one key. An agent's x must tell it from all others. */
static inline MapKey map_key(double table, Kind kind, double x) {
    if (kind == KIND_INTEGER || kind == KIND_FLOAT) return (MapKey){bits_of(table), KIND_FLOAT, bits_of(x + 0.0)};
    return (MapKey){bits_of(table), kind, kind <= KIND_TRUE ? 0 : bits_of(x)};
}

static inline bool map_keys_equal(MapKey a, MapKey b) {
    return ((a.table ^ b.table) | (a.kind ^ b.kind) | (a.bits ^ b.bits)) == 0;
}

static inline MapEntry *map_probe(const ValueMap *map, MapKey key) {
    /* Small whole numbers differ only in their high bits, and addresses in their low ones. */
    uint64_t table = (key.table >> 32 ^ key.table) * 0x9e3779b1U;
    uint64_t hash = (table + (key.bits >> 32 ^ key.bits) + key.kind) * 0x9e3779b97f4a7c15U;
    for (size_t at = (size_t)(hash >> (1 + __builtin_clzll(map->capacity)));; at = (at + 1) & (map->capacity - 1))
        if (map->entries[at].age != map->age || map_keys_equal(map->entries[at].key, key)) return &map->entries[at];
}

/* nil if it is not there. */
static inline Value value_map_get(const ValueMap *map, MapKey key) {
    const MapEntry *entry = map->count ? map_probe(map, key) : NULL;
    return entry && entry->age == map->age ? entry->value : value_of(KIND_NIL, 0);
}

/* Marks a table whose whole-number keys are not simply 1 to n. Lua's own # for it depends on its history. */
#define HAS_HOLES UINT32_MAX
#define LIST_HAS_GAPS "it takes the length of a list with gaps"

static inline uint32_t length_after(uint32_t length, double key, bool erased) {
    if (length == HAS_HOLES || key < 1 || key != floor(key)) return length;
    if (erased) return key > length ? length : key == length ? length - 1 : HAS_HOLES;
    return key <= length ? length : key == length + 1.0 ? length + 1 : HAS_HOLES;
}

Status value_map_set(ValueMap *map, MapKey key, Value value);
void value_map_clear(ValueMap *map);
void value_map_free(ValueMap *map);
