#include "script/turns.h"
#include "script/api/agent.h"
#include "script/api/field_library.h"
#include "script/api/species_library.h"
#include "script/cell_rules.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/sequence/calls.h"
#include "script/step.h"
#include "script/values.h"

/* Fills scene->turns with the numbers below `count`, in the order in which they act. */
static void deal_turns(Scene *scene, StepOrder order, size_t count) {
    script_check(scene->lua, ARRAY_RESERVE(scene->turns, count));
    scene->turns.count = count;
    for (size_t i = 0; i < count; i++) scene->turns.items[i] = (uint32_t)i;
    if (order == ORDER_RANDOM) random_shuffle(&scene->world->random, scene->turns.items, count);
}

/* They are copied because a turn may compact the species' own list. */
static void list_players(Scene *scene, const Species *species, int64_t last_id) {
    script_check(scene->lua, ARRAY_RESERVE(scene->players, species->living));
    scene->players.count = 0;
    for (size_t i = 0; i < species->by_id.count && species->by_id.items[i].id <= last_id; i++)
        if (world_alive(scene->world, species->by_id.items[i]))
            scene->players.items[scene->players.count++] = species->by_id.items[i];
}

/* For the step on top of the stack. */
static Calls calls_of(Scene *scene, CallKind kind, size_t owner) {
    Value step = scene->options.interpret ? (Value){0} : read_value(scene->lua, -1);
    return (Calls){
        kind, step, scene->turns.count, owner, scene->turns.items, scene->players.items, &scene->world->random};
}

static void run_agents(Scene *scene, const Species *species, int64_t last_id) {
    lua_State *lua = scene->lua;
    if (!push_step(scene, species)) return;
    list_players(scene, species, last_id);
    deal_turns(scene, scene->species.items[species->index].order, scene->players.count);
    /* An observer must see the calls that the step makes. */
    bool observed = scene->observer.watches && scene->observer.watches(scene->observer.context, species);
    Sequence *sequence = observed ? NULL : sequence_at(scene, &scene->species.items[species->index].turns);
    Calls calls = calls_of(scene, CALLS_AGENTS, species->index);
    Progress progress = {0};
    for (size_t i; next_interpreted_call(lua, sequence, &calls, &progress, &i);) {
        scene->self = scene->players.items[scene->turns.items[i]];
        if (!world_alive(scene->world, scene->self)) continue;
        lua_pushvalue(lua, -1);
        push_agent(lua, scene->self);
        lua_pushnumber(lua, scene->world->dt);
        lua_call(lua, 2, 0);
    }
    scene->self = (Agent){0};
    note_interpreted_turns(scene, sequence);
    lua_pop(lua, 1);
}

static void run_cells(Scene *scene, Field *field) {
    lua_State *lua = scene->lua;
    push_field(lua, field->index);
    if (!push_callback(lua, field->name, "step")) return;
    int step = lua_gettop(lua);
    deal_turns(scene, scene->fields.items[field->index].order, field->lattice->cells);
    Sequence *sequence = sequence_at(scene, &scene->fields.items[field->index].turns);
    Calls calls = calls_of(scene, CALLS_CELLS, field->index);
    Progress progress = {0};
    push_field(lua, field->index);
    for (size_t i; next_interpreted_call(lua, sequence, &calls, &progress, &i);) {
        double value;
        if (call_cell_rule(lua, step, field, scene->turns.items[i], &value))
            field_set(field, scene->turns.items[i], value);
    }
    note_interpreted_turns(scene, sequence);
    lua_pop(lua, 2);
}

void run_turns(Scene *scene, int64_t last_id) {
    scene->self = (Agent){0};
    for (size_t i = 0; i < scene->ordered.count; i++) {
        OrderedStep step = scene->ordered.items[i];
        if (step.is_field)
            run_cells(scene, world_field(scene->world, step.index));
        else
            run_agents(scene, world_species(scene->world, step.index), last_id);
    }
}

static void unlist(Scene *scene, OrderedStep step) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->ordered.count; i++)
        if (scene->ordered.items[i].is_field != step.is_field || scene->ordered.items[i].index != step.index)
            scene->ordered.items[kept++] = scene->ordered.items[i];
    scene->ordered.count = kept;
}

static void enlist(Scene *scene, OrderedStep step) {
    script_check(scene->lua, ARRAY_RESERVE(scene->ordered, scene->ordered.count + 1));
    size_t at = scene->ordered.count++;
    for (; at && scene->ordered.items[at - 1].rank > step.rank; at--)
        scene->ordered.items[at] = scene->ordered.items[at - 1];
    scene->ordered.items[at] = step;
}

/* (a species or a field, its order, its rank among the declarations) */
static int engine_set_order(lua_State *lua) {
    static const char *const NAMES[] = {"together", "random", "id", NULL};
    Scene *scene = scene_of(lua);
    const Field *field = to_field(lua, 1);
    OrderedStep step = {field != NULL, field ? field->index : to_species(lua, 1)->index, luaL_checkinteger(lua, 3)};
    StepOrder *order = field ? &scene->fields.items[step.index].order : &scene->species.items[step.index].order;
    if (*order != ORDER_TOGETHER) unlist(scene, step);
    *order = (StepOrder)luaL_checkoption(lua, 2, "together", NAMES);
    if (*order != ORDER_TOGETHER) enlist(scene, step);
    return 0;
}

void open_turns(lua_State *lua) {
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", (const luaL_Reg[]){{"set_order", engine_set_order}, {NULL, NULL}});
    lua_pop(lua, 1);
}
