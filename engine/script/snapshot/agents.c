/* The clock and the agents. They are saved in order of id, without their rows and slots, on which no run depends. */
#include "script/api/members.h"
#include "script/api/world_library.h"
#include "script/errors.h"
#include "script/notes.h"
#include "script/snapshot/parts.h"
#include "sim/properties.h"

#include <stdlib.h>
#include <string.h>

/* No slot has this number, so whoever is given it is dead. */
#define NO_SLOT UINT32_MAX

void save_clock(Saver *saver) {
    const World *world = saver->scene->world;
    put_word(&saver->out, (uint64_t)world->seed);
    put_count(&saver->out, (uint64_t)world->steps);
    put_count(&saver->out, (uint64_t)world->last_id);
    put_count(&saver->out, world->stopped);
    put_word(&saver->out, world->random.key);
    put_word(&saver->out, world->random.draws);
    put_count(&saver->out, (uint64_t)saver->scene->last_printed);
    put_count(&saver->out, notes_claimed(saver->lua));
}

void load_clock(Loader *loader) {
    World *world = loader->scene->world;
    insist(loader, !world->last_id, "a declaration made agents");
    world->seed = loader->scene->options.seed = (int64_t)take_word(&loader->in);
    world->steps = take_counter(loader);
    world->last_id = take_counter(loader);
    world->stopped = take_below(loader, 2);
    world->random.key = take_word(&loader->in);
    world->random.draws = take_word(&loader->in);
    loader->scene->last_printed = take_counter(loader);
    claim_notes(loader->lua, take_count(&loader->in));
    publish_clock(loader->scene);
}

static int by_id(const void *left, const void *right) {
    const Agent *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

Agent find_agent(Loader *loader, uint64_t species, uint64_t id) {
    const World *world = loader->scene->world;
    insist(loader, loader->has_agents && species < world->species.count && id - 1 < (uint64_t)world->last_id,
           "an agent never existed");
    const Species *home = world_species(world, (size_t)species);
    Agent dead = {(int64_t)id, NO_SLOT, home->index};
    const Agent *living = home->rows ? bsearch(&dead, home->by_id.items, home->rows, sizeof dead, by_id) : NULL;
    return living ? *living : dead;
}

static const char *saved_name(const Species *species, int variable) {
    return variable == VAR_FACING ? "heading" : species->variables.items[variable].name;
}

static bool same_bits(Value a, Value b) {
    for (int part = 0; part < PARTS; part++)
        if (kinds_using(part) & KINDS(value_kind(a)) && bits_of(a.part[part]) != bits_of(b.part[part])) return false;
    return true;
}

static void save_variable(Saver *saver, const Species *species, int index, const uint32_t *rows) {
    const Variable *variable = &species->variables.items[index];
    saver->root = lua_pushfstring(saver->lua, "%s %s's %s", article_for(species->name), species->name, variable->name);
    put_name(&saver->out, saved_name(species, index));
    put_value(saver, variable->first);
    put_count(&saver->out, variable->fresh_table);
    bool varies = false;
    for (size_t i = 0; i < species->living && !varies; i++)
        varies = !same_bits(variable->first, species_get(species, index, rows[i], COPY_NOW));
    put_count(&saver->out, varies);
    for (size_t i = 0; i < species->living && varies; i++)
        put_value(saver, species_get(species, index, rows[i], COPY_NOW));
}

static void save_ids(Saver *saver, const Species *species) {
    put_count(&saver->out, species->living);
    int64_t previous = 0;
    for (size_t i = 0; i < species->by_id.count; i++) {
        Agent agent = species->by_id.items[i];
        if (!world_alive(saver->scene->world, agent)) continue;
        put_count(&saver->out, (uint64_t)(agent.id - previous));
        previous = agent.id;
    }
}

static void save_variables(Saver *saver, const Species *species) {
    World *world = saver->scene->world;
    int top = lua_gettop(saver->lua);
    uint32_t *rows = lua_newuserdatauv(saver->lua, species->living * sizeof *rows, 0), *next = rows;
    for (size_t i = 0; i < species->by_id.count; i++)
        if (world_alive(world, species->by_id.items[i])) *next++ = (uint32_t)world_row(world, species->by_id.items[i]);
    put_number(&saver->out, species->cell);
    put_count(&saver->out, species->variables.count - VAR_FACING);
    for (int index = VAR_FACING; index < (int)species->variables.count; index++, lua_settop(saver->lua, top + 1))
        save_variable(saver, species, index, rows);
    lua_settop(saver->lua, top);
}

void save_agents(Saver *saver) {
    const World *world = saver->scene->world;
    put_count(&saver->out, world->species.count);
    for (size_t i = 0; i < world->species.count; i++) save_ids(saver, world_species(world, i));
    for (size_t i = 0; i < world->species.count; i++) save_variables(saver, world_species(world, i));
}

static void load_ids(Loader *loader, Species *species) {
    World *world = loader->scene->world;
    int64_t last_id = world->last_id, id = 0;
    for (size_t left = take_length(loader); left; left--) {
        uint64_t gap = take_count(&loader->in);
        insist(loader, gap - 1 < (uint64_t)(last_id - id), "the ids are out of order");
        id += (int64_t)gap;
        world->last_id = id - 1;
        script_check(loader->lua, world_spawn(world, species, vec(0, 0, 0), vec(1, 0, 0), &(Agent){0}));
    }
    world->last_id = last_id;
}

/* What the kernels take for granted. */
static bool is_fit(const World *world, const Variable *variable, int index, Value value) {
    Vec v = value_vec(value);
    Kinds accepted = variable->type == TYPE_NUMBER ? KINDS(KIND_FLOAT) : type_accepts(variable->type);
    if (!(accepted & KINDS(value_kind(value)))) return false;
    switch (index) {
    case VAR_POS: return space_holds(&world->space, v);
    case VAR_FACING: return vec_length(v) < 2 && vec_equal(v, space_flatten(&world->space, v));
    case VAR_VEL: return isfinite(vec_dot(v, v)) && vec_equal(v, space_flatten(&world->space, v));
    case VAR_COLOR: return value.kind == KIND_VECTOR || world->palette.items[(size_t)value.x];
    default: return index >= VAR_FIRST_DECLARED || range_holds(property_of(index)->range, value.x);
    }
}

static Value take_fit(Loader *loader, const Species *species, int index) {
    Value value = take_value(loader);
    insist(loader, is_fit(loader->scene->world, &species->variables.items[index], index, value),
           "a variable has a value that it cannot have");
    return value;
}

/* The declaration has made most of the variables. But after a reload their order is not that of their names. */
static int place_variable(Loader *loader, Species *species, const char *name, Value first, int *placed) {
    int index = strcmp(name, "heading") == 0 ? VAR_FACING : species_find(species, name);
    if (index >= 0 && index < VAR_FIRST_DECLARED) return index;
    if (index < 0) {
        index = (int)species->variables.count;
        script_check(loader->lua, species_declare(species, name, first));
    }
    insist(loader, index >= *placed, "a variable comes twice");
    Variable displaced = species->variables.items[*placed];
    species->variables.items[*placed] = species->variables.items[index];
    species->variables.items[index] = displaced;
    if (species->away_while == index || species->away_while == *placed)
        species->away_while = index + *placed - species->away_while;
    return (*placed)++;
}

static Status set_first(Species *species, int index, Value first) {
    Variable *variable = &species->variables.items[index];
    variable->first = first;
    for (int part = 0; part < PARTS; part++) variable->columns[part].fill = first.part[part];
    species_note_kinds(species, index, KINDS(value_kind(first)));
    return first.kind == KIND_OBJECT ? species_note_object(species, index, first.x) : STATUS_OK;
}

static void load_variable(Loader *loader, Species *species, int *placed) {
    lua_State *lua = loader->lua;
    const char *name = take_string(loader);
    Value first = take_value(loader);
    int index = place_variable(loader, species, name, first, placed);
    Variable *variable = &species->variables.items[index];
    variable->fresh_table = take_below(loader, 2);
    insist(loader,
           is_fit(loader->scene->world, variable, index, first) &&
               (!variable->fresh_table || variable->type == TYPE_ANY),
           "a variable has a first value that it cannot have");
    if (index >= VAR_RADIUS) script_check(lua, set_first(species, index, first));
    bool varies = take_below(loader, 2);
    for (size_t row = 0; row < species->rows; row++) {
        Value value = varies ? take_fit(loader, species, index) : first;
        script_check(lua, species_set(species, index, row, COPY_NOW, value));
    }
    lua_pop(lua, 1);
}

static void load_variables(Loader *loader, Species *species) {
    species->cell = take_number(&loader->in);
    insist(loader, species->cell >= 0, "a cell has no size");
    int placed = VAR_FIRST_DECLARED;
    for (size_t left = take_length(loader); left; left--) load_variable(loader, species, &placed);
    SpeciesScript *script = &loader->scene->species.items[species->index];
    luaL_unref(loader->lua, LUA_REGISTRYINDEX, script->members);
    script->members = new_members(loader->lua, species);
}

void load_agents(Loader *loader) {
    const World *world = loader->scene->world;
    insist(loader, take_count(&loader->in) == world->species.count, "the species are not those declared");
    for (size_t i = 0; i < world->species.count; i++) load_ids(loader, world_species(world, i));
    loader->has_agents = true;
    for (size_t i = 0; i < world->species.count; i++) load_variables(loader, world_species(world, i));
    finish_links(loader);
}
