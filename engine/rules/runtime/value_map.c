#include "rules/runtime/value_map.h"

#include "base/memory.h"

static void put(ValueMap *map, MapKey key, Value value) {
    MapEntry *entry = map_probe(map, key);
    map->count += entry->age != map->age;
    *entry = (MapEntry){key, map->age, value};
}

static Status grow(ValueMap *map) {
    ValueMap grown = {.capacity = MAX(map->capacity * 2, 128), .age = 1};
    grown.entries = memory_new(grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].age == map->age) put(&grown, map->entries[i].key, map->entries[i].value);
    memory_free(map->entries);
    *map = grown;
    return STATUS_OK;
}

Status value_map_set(ValueMap *map, MapKey key, Value value) {
    if (map->count * 3 >= map->capacity) TRY(grow(map));
    put(map, key, value);
    return STATUS_OK;
}

void value_map_clear(ValueMap *map) {
    map->age++;
    map->count = 0;
}

void value_map_free(ValueMap *map) {
    memory_free(map->entries);
    *map = (ValueMap){0};
}
