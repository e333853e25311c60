/* The world: its space, its species and their agents, and its clock. It owns all of their memory.
 * What it only runs with, and is neither saved nor hashed, is in its `runtime`.
 *
 * An agent is named by its id, which is never used again, and found through its slot, which is. So a name kept past the
 * agent's death finds a slot with another id, and never another agent. */
#pragma once
#include "base/color.h"
#include "base/random.h"
#include "sim/maps/route.h"
#include "sim/obstacles/obstacles.h"
#include "sim/runtime.h"
#include "sim/species.h"

#include <assert.h>

typedef struct {
    int64_t id; /* 0 when free */
    uint32_t row;
    bool alive;
} Slot;

typedef struct World {
    Space space;
    Vec origin;      /* the least corner of its map: nothing lies below it */
    double map_cell; /* the side of that map's cells, if it is a grid */
    double dt;
    int64_t seed, steps, last_id;
    bool stopped;
    Random random; /* for code that runs in sequence */
    ARRAY(Species *) species;
    Fields fields;
    ARRAY(Slot) slots;
    Rows free_slots;
    ARRAY(Agent) dead;    /* they can be read until they are buried */
    ARRAY(Color) palette; /* the colour that each numbered string names, or 0 */
    Obstacles obstacles;
    Routes routes;
    IndexChoice index;
    Runtime runtime;
} World;

Status world_create(World **world, int64_t seed, int threads);
void world_destroy(World *world);
Status world_add_species(World *world, const char *name, Value color, Species **species);

static inline double world_time(const World *world) { return (double)world->steps * world->dt; }
static inline Species *world_species(const World *world, size_t index) { return world->species.items[index]; }
static inline Field *world_field(const World *world, size_t index) { return world->fields.list.items[index]; }
/* Whether its space and clock may still be changed. */
static inline bool world_is_blank(const World *world) {
    return !world->last_id && !world->obstacles.last_id && !world->steps && !world->fields.list.count &&
           !world->routes.list.count;
}
size_t world_population(const World *world);

/* The key of this step's random numbers for rules; each agent combines its id with it. */
uint64_t world_step_key(const World *world);
uint64_t world_field_key(const World *world, const Field *field); /* likewise, for its cells' numbers */
Vec world_random_position(const World *world, Random *random);
Vec world_random_heading(const World *world, Random *random);

/* Whether a position is inside an obstacle, or beyond a wall of the world. */
bool world_is_blocked(const World *world, Vec pos);

/* Gives memory to the columns that every agent needs, as the first spawn does. */
Status world_open_columns(const World *world, Species *species);

/* The new agent is in the species' last row. */
Status world_spawn(World *world, Species *species, Vec pos, Vec heading, Agent *agent);
Status world_teleport(World *world, Species *species, size_t row, Copy copy, Vec pos);

/* The same at once, for a position that lies in the world. */
void world_move(World *world, Species *species, size_t row, Vec to);

/* As species_set, for a variable that may take the agent away or bring it back. */
Status world_set_variable(World *world, Species *species, int variable, size_t row, Copy copy, Value value);
void world_set_away_while(World *world, Species *species, int variable);

Status world_kill(World *world, Agent agent);

/* Removes the rows of the dead. */
void world_bury(World *world);

static inline bool world_holds(const World *world, Agent agent) {
    return agent.slot < world->slots.count && world->slots.items[agent.slot].id == agent.id;
}

static inline bool world_alive(const World *world, Agent agent) {
    return world_holds(world, agent) && world->slots.items[agent.slot].alive;
}

static inline bool world_row_lives(const World *world, const Species *species, size_t row) {
    return species->living == species->rows || world_alive(world, species_agent(species, row));
}

/* Whether searches, contacts and drawing know of it. */
static inline bool world_row_is_present(const World *world, const Species *species, size_t row) {
    return world_row_lives(world, species, row) && !species_is_away(species, row);
}

/* Brings the rows in the species' slots up to date. */
void world_locate(World *world, Species *species);

/* For an agent that the world holds. */
static inline size_t world_row(World *world, Agent agent) {
    assert(world_holds(world, agent));
    Species *species = world_species(world, agent.species);
    if (species->rows_moved) world_locate(world, species);
    return world->slots.items[agent.slot].row;
}

static inline Value value_of_agent(Agent agent) {
    return (Value){{KIND_AGENT, (double)agent.id, agent.slot, agent.species}};
}
static inline Agent value_agent(Value value) { return (Agent){(int64_t)value.x, (uint32_t)value.y, (uint32_t)value.z}; }

Color world_color(const World *world, Value color);
