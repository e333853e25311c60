#include "script/hash.h"
#include "script/api/agent.h"
#include "script/api/members.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/kinds.h"
#include "script/values.h"

enum { TABLE_DEPTH = 3 };

static uint64_t hash_number(uint64_t hash, double x) { return hash_combine(hash, isnan(x) ? 1 : bits_of(x)); }
static uint64_t hash_value(lua_State *lua, Value value, int depth);

/* A table's entries are added up, because their order varies. */
static uint64_t hash_lua(lua_State *lua, int index, int depth) {
    size_t size;
    uint64_t hash = (uint64_t)lua_type(lua, index);
    index = lua_absindex(lua, index);
    if (hash == LUA_TSTRING) {
        const char *bytes = lua_tolstring(lua, index, &size);
        return hash_bytes(hash, bytes, size);
    }
    if (hash == LUA_TTABLE && depth > 0)
        for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
            hash += hash_combine(hash_lua(lua, -2, 0), hash_lua(lua, -1, depth - 1));
    bool plain = lua_isboolean(lua, index) || lua_isnumber(lua, index) || to_vec(lua, index) || to_agent(lua, index);
    return plain ? hash_value(lua, read_value(lua, index), 0) : hash;
}

static uint64_t hash_value(lua_State *lua, Value value, int depth) {
    Kind kind = value_kind(value);
    uint64_t hash = kind;
    if (kind == KIND_STRING || kind == KIND_OBJECT) {
        push_value(lua, value);
        hash = hash_lua(lua, -1, depth);
        lua_pop(lua, 1);
        return hash;
    }
    for (int part = PART_X; part < (kind == KIND_AGENT ? PART_Y : PARTS); part++)
        if (kinds_using(part) & KINDS(kind)) hash = hash_number(hash, value.part[part]);
    return hash;
}

uint64_t hash_agents(Scene *scene, uint64_t hash) {
    World *world = scene->world;
    for (size_t s = 0; s < world->species.count; s++) {
        const Species *species = world_species(world, s);
        for (size_t i = 0; i < species->by_id.count; i++) {
            Agent agent = species->by_id.items[i];
            if (!world_alive(world, agent)) continue;
            size_t row = world_row(world, agent);
            hash = hash_combine(hash_combine(hash, s), (uint64_t)agent.id);
            hash = hash_combine(hash, hash_value(scene->lua, member_get(species, row, COPY_NOW, MEMBER_HEADING), 0));
            for (int variable = VAR_POS; variable < (int)species->variables.count; variable++)
                hash = hash_combine(hash,
                                    hash_value(scene->lua, species_get(species, variable, row, COPY_NOW), TABLE_DEPTH));
        }
    }
    return hash;
}

uint64_t hash_fields(Scene *scene, uint64_t hash) {
    const World *world = scene->world;
    for (size_t f = 0; f < world->fields.list.count; f++) {
        const Field *field = world_field(world, f);
        for (uint32_t cell = 0; cell < field->lattice->cells; cell++) hash = hash_number(hash, field->values[cell]);
    }
    return hash;
}

static void hash_world(Scene *scene, void *result) {
    uint64_t hash = 0;
    for (size_t i = 0; i < WORLD_KIND_COUNT; i++)
        if (WORLD_KINDS[i].hash) hash = WORLD_KINDS[i].hash(scene, hash);
    *(uint64_t *)result = hash;
}

Status scene_hash(Scene *scene, uint64_t *hash) { return script_protect(scene, MODE_WATCHING, hash_world, hash); }
