/* The engine's half of the registry in scripts/scene/declarations.lua: the kinds of object that a world holds. */
#pragma once
#include "script/snapshot/parts.h"

typedef struct {
    const char *owner;            /* of its methods in snapshots, as in "Field.get"; NULL if it has none in C */
    void (*open)(lua_State *lua); /* adds its bindings */
    SnapshotSection section;      /* what its declarations do not say; without a name if there is nothing */
    uint64_t (*hash)(Scene *scene, uint64_t hash); /* or NULL; must change nothing if the world has none of the kind */
} WorldKind;

/* In the order of their sections, and of hashing. Both are for good, so a new kind goes last. */
extern const WorldKind WORLD_KINDS[];
extern const size_t WORLD_KIND_COUNT;
