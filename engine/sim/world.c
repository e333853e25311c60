#include "sim/world.h"

#include "base/limits.h"
#include "base/maths.h"

#include <assert.h>

enum { STREAM_SEQUENCE = 1, STREAM_RULES };

Status world_create(World **created, int64_t seed, int threads) {
    World *world = memory_new(1, sizeof *world);
    if (!world) return FAIL_NO_MEMORY();
    world->space = (Space){.size = vec(100, 100, 0), .dims = 2};
    world->dt = 1. / 60;
    world->seed = seed;
    world->index = (IndexChoice){INDEX_GRID, INDEX_LEAF_CAPACITY};
    world->random.key = hash_combine((uint64_t)seed, STREAM_SEQUENCE);
    Status status = runtime_start(&world->runtime, threads);
    if (status != STATUS_OK) world_destroy(world);
    *created = status == STATUS_OK ? world : NULL;
    return status;
}

void world_destroy(World *world) {
    if (!world) return;
    for (size_t i = 0; i < world->species.count; i++) species_destroy(world_species(world, i));
    fields_free(&world->fields);
    routes_free(&world->routes);
    obstacles_free(&world->obstacles);
    ARRAY_FREE(world->species);
    ARRAY_FREE(world->slots);
    ARRAY_FREE(world->free_slots);
    ARRAY_FREE(world->dead);
    ARRAY_FREE(world->palette);
    runtime_free(&world->runtime);
    memory_free(world);
}

Status world_add_species(World *world, const char *name, Value color, Species **species) {
    size_t count = world->species.count + 1;
    TRY(ARRAY_RESERVE(world->species, count));
    TRY(runtime_reserve_species(&world->runtime, count));
    TRY(species_create(species, name, color));
    (*species)->index = (uint32_t)world->species.count;
    (*species)->layout = &world->runtime.layout;
    world->runtime.layout++;
    return ARRAY_PUSH(world->species, *species);
}

size_t world_population(const World *world) {
    size_t living = 0;
    for (size_t i = 0; i < world->species.count; i++) living += world_species(world, i)->living;
    return living;
}

uint64_t world_step_key(const World *world) {
    if (world->runtime.applying) return world->runtime.phase_key;
    return hash_combine(hash_combine((uint64_t)world->seed, STREAM_RULES), (uint64_t)world->steps);
}

uint64_t world_field_key(const World *world, const Field *field) {
    return hash_combine(world_step_key(world), ~(uint64_t)field->index); /* no agent has such an id */
}

Vec world_random_position(const World *world, Random *random) {
    Vec pos = world->origin, span = vec_sub(world->space.size, pos);
    for (int a = 0; a < world->space.dims; a++) pos.axis[a] += random_next(random) * span.axis[a];
    return pos;
}

Vec world_random_heading(const World *world, Random *random) {
    double angle = random_next(random) * 2 * PI;
    double rise = world->space.dims == 3 ? random_next(random) * 2 - 1 : 0, level = sqrt(1 - rise * rise);
    return vec(maths_cos(angle) * level, maths_sin(angle) * level, rise);
}

bool world_is_blocked(const World *world, Vec pos) {
    Vec placed = space_place(&world->space, pos);
    for (int a = 0; a < world->space.dims; a++)
        if (!world->space.wraps[a] && placed.axis[a] != pos.axis[a]) return true;
    return obstacles_at(&world->obstacles, placed) != 0;
}

/* Kernels count on these columns having memory. */
Status world_open_columns(const World *world, Species *species) {
    TRY(species_open_column(species, species_column(species, VAR_ID, PART_X)));
    TRY(species_open_column(species, species_column(species, VAR_SLOT, PART_X)));
    for (int variable = VAR_FACING; variable <= VAR_VEL; variable++)
        for (int a = 0; a < world->space.dims; a++)
            TRY(species_open_column(species, species_column(species, variable, PART_X + a)));
    return STATUS_OK;
}

static inline void place(World *world, Species *species, size_t row, Vec to, bool is_new) {
    assert(space_holds(&world->space, to));
    if (world->runtime.occupancy.ready && world_row_is_present(world, species, row)) {
        if (!is_new) occupancy_count(&world->runtime.occupancy, species_vec(species, VAR_POS, row), -1);
        occupancy_count(&world->runtime.occupancy, to, 1);
    }
    Column *x = species_column(species, VAR_POS, PART_X);
    for (int a = 0; a < world->space.dims; a++) x[a].now[row] = to.axis[a];
    species_note_move(species, (uint32_t)row, to);
    world->obstacles.may_trap = true;
}

void world_move(World *world, Species *species, size_t row, Vec to) { place(world, species, row, to, false); }

Status world_spawn(World *world, Species *species, Vec pos, Vec heading, Agent *agent) {
    size_t held = world->slots.count - world->free_slots.count;
    TRY(limit_check(LIMIT_AGENTS, (double)(held - world->dead.count + 1)));
    if (!species->rows) TRY(world_open_columns(world, species));
    TRY(ARRAY_RESERVE(world->slots, world->slots.count + 1));
    TRY(ARRAY_RESERVE(world->free_slots, world->slots.count + 1));
    TRY(ARRAY_RESERVE(species->by_id, species->by_id.count + 1));
    TRY(species_add_row(species));
    size_t row = species->rows - 1;
    uint32_t slot =
        world->free_slots.count ? world->free_slots.items[--world->free_slots.count] : (uint32_t)world->slots.count++;
    *agent = (Agent){++world->last_id, slot, species->index};
    world->slots.items[slot] = (Slot){agent->id, (uint32_t)row, true};
    assert(!species->by_id.count || species->by_id.items[species->by_id.count - 1].id < agent->id);
    species->by_id.items[species->by_id.count++] = *agent;
    species->living++;
    species_column(species, VAR_ID, PART_X)->now[row] = (double)agent->id;
    species_column(species, VAR_SLOT, PART_X)->now[row] = slot;
    for (int a = 0; a < world->space.dims; a++)
        species_column(species, VAR_FACING, PART_X + a)->now[row] = heading.axis[a];
    place(world, species, row, space_place(&world->space, pos), true);
    return STATUS_OK;
}

Status world_teleport(World *world, Species *species, size_t row, Copy copy, Vec pos) {
    Vec to = space_place(&world->space, pos);
    world->obstacles.may_trap = true;
    if (copy == COPY_NEXT) return species_set(species, VAR_POS, row, copy, value_of_vec(to));
    world_move(world, species, row, to);
    return STATUS_OK;
}

Status world_set_variable(World *world, Species *species, int variable, size_t row, Copy copy, Value value) {
    if (variable != species->away_while || copy == COPY_NEXT) return species_set(species, variable, row, copy, value);
    bool was_present = world_row_is_present(world, species, row);
    TRY(species_set(species, variable, row, copy, value));
    if (world_row_is_present(world, species, row) == was_present) return STATUS_OK;
    Vec pos = species_vec(species, VAR_POS, row);
    occupancy_count(&world->runtime.occupancy, pos, was_present ? -1 : 1);
    /* The indexes may have dropped it meanwhile, and learn of it as they do of a move. */
    return was_present ? STATUS_OK : species_set(species, VAR_POS, row, copy, value_of_vec(pos));
}

void world_set_away_while(World *world, Species *species, int variable) {
    if (species->away_while == variable) return;
    species->away_while = variable;
    world->runtime.layout++;
    species_forget_places(species);
    world->runtime.occupancy.ready = false;
}

Status world_kill(World *world, Agent agent) {
    if (!world_alive(world, agent)) return STATUS_OK;
    TRY(ARRAY_PUSH(world->dead, agent));
    world->slots.items[agent.slot].alive = false;
    Species *species = world_species(world, agent.species);
    species->living--;
    if (world->runtime.occupancy.ready && !species_is_away(species, world_row(world, agent)))
        occupancy_count(&world->runtime.occupancy, species_vec(species, VAR_POS, world_row(world, agent)), -1);
    return STATUS_OK;
}

/* Call when the dead have been buried. */
static void compact_by_id(const World *world, Species *species) {
    if (species->by_id.count <= species->living + species->living / 4) return;
    size_t kept = 0;
    for (size_t i = 0; i < species->by_id.count; i++) {
        Agent agent = species->by_id.items[kept] = species->by_id.items[i];
        kept += world->slots.items[agent.slot].id == agent.id;
    }
    species->by_id.count = kept;
}

void world_bury(World *world) {
    for (size_t i = 0; i < world->species.count && world->dead.count; i++)
        if (world_species(world, i)->living < world_species(world, i)->rows)
            species_forget_places(world_species(world, i));
    for (size_t i = 0; i < world->dead.count; i++) {
        Agent agent = world->dead.items[i];
        Species *species = world_species(world, agent.species);
        size_t row = world_row(world, agent);
        assert(species_agent(species, row).id == agent.id && !world_alive(world, agent));
        world->slots.items[species_agent(species, species->rows - 1).slot].row = (uint32_t)row;
        species_remove_row(species, row);
        world->slots.items[agent.slot] = (Slot){0};
        world->free_slots.items[world->free_slots.count++] = agent.slot;
    }
    for (size_t i = 0; i < world->species.count && world->dead.count; i++)
        compact_by_id(world, world_species(world, i));
    for (size_t i = 0; i < world->species.count && world->dead.count; i++) world_species(world, i)->ranks.ready = false;
    world->dead.count = 0;
}

void world_locate(World *world, Species *species) {
    if (!species->rows_moved) return;
    const double *slots = species_column(species, VAR_SLOT, PART_X)->now;
    for (size_t row = 0; row < species->rows; row++) world->slots.items[(uint32_t)slots[row]].row = (uint32_t)row;
    species->rows_moved = false;
}

Color world_color(const World *world, Value color) {
    if (value_kind(color) == KIND_VECTOR) return color_from_rgb(color.x, color.y, color.z);
    assert(value_kind(color) == KIND_STRING && color.x < (double)world->palette.count);
    return world->palette.items[(size_t)color.x];
}
