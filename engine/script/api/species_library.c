#include "script/api/species_library.h"
#include "rules/builtins/lowerings.h"
#include "script/api/agent.h"
#include "script/api/binding.h"
#include "script/api/members.h"
#include "script/api/searches.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/notes.h"
#include "script/values.h"
#include "sim/query/placement.h"

Species *to_species(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return NULL;
    index = lua_absindex(lua, index);
    push_table(lua, TABLE_SPECIES_NUMBERS);
    lua_pushvalue(lua, index);
    bool found = lua_rawget(lua, -2) != LUA_TNIL;
    Species *species = found ? world_species(scene_of(lua)->world, (size_t)lua_tointeger(lua, -1)) : NULL;
    lua_pop(lua, 2);
    return species;
}

static Species *check_species(lua_State *lua, const char *method) {
    Species *species = to_species(lua, 1);
    if (!species) SCRIPT_FAIL(lua, "api/species-colon", method);
    return species;
}

typedef struct {
    bool given;
    Value value;
} Given;

/* Everything is checked before the agent exists. The result is indexed by member. */
static Given *read_given(lua_State *lua, const Species *species) {
    size_t count = species->variables.count + (size_t)-MEMBER_NONE;
    Given *given = lua_newuserdatauv(lua, count * sizeof *given, 0);
    for (size_t i = 0; i < count; i++) given[i].given = false;
    given -= MEMBER_NONE;
    if (lua_isnil(lua, 2)) return given;
    if (!lua_istable(lua, 2)) SCRIPT_FAIL(lua, "api/spawn-without-table", described(lua, 2));
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1)) {
        int member = find_member(lua, species->index, -2);
        if (member == MEMBER_NONE) no_such_member(lua, species->index, lua_absindex(lua, -2), false);
        given[member] = (Given){true, check_member(lua, species, member, lua_gettop(lua))};
    }
    return given;
}

static Vec free_place(lua_State *lua, const Species *species, const Given *radius) {
    Vec pos;
    bool crowded;
    double size = (radius->given ? radius->value : species->variables.items[VAR_RADIUS].first).x;
    script_check(lua, placement_find(scene_of(lua)->world, species, size, &pos, &crowded));
    if (crowded) SCRIPT_NOTE(lua, "note/no-room");
    return pos;
}

static int species_spawn(lua_State *lua) {
    World *world = scene_of(lua)->world;
    Species *species = check_species(lua, "spawn");
    require_sequence(lua, "spawn");
    if (lua_type(lua, 3) == LUA_TNUMBER) SCRIPT_FAIL(lua, "api/spawn-many");
    lua_settop(lua, 2);
    Given *given = read_given(lua, species);
    for (size_t i = VAR_FIRST_DECLARED; i < species->variables.count; i++) {
        if (given[i].given || !species->variables.items[i].fresh_table) continue;
        lua_newtable(lua);
        given[i] = (Given){true, read_value(lua, -1)};
        lua_pop(lua, 1);
    }
    Vec pos = given[VAR_POS].given ? value_vec(given[VAR_POS].value) : free_place(lua, species, &given[VAR_RADIUS]);
    Agent agent;
    script_check(lua, world_spawn(world, species, pos, world_random_heading(world, &world->random), &agent));
    /* The heading and then the speed come last, because they refine the velocity. */
    for (int member = VAR_VEL; member < (int)species->variables.count; member++)
        if (given[member].given) member_set(lua, species, species->rows - 1, COPY_NOW, member, given[member].value);
    for (int member = MEMBER_HEADING; member <= MEMBER_SPEED; member++)
        if (given[member].given) member_set(lua, species, species->rows - 1, COPY_NOW, member, given[member].value);
    push_agent(lua, agent);
    return 1;
}

/* The loop covers those who live when it begins, so spawning in it cannot make it endless. */
static Listed *push_living(lua_State *lua, const Species *species) {
    Listed *items = push_agent_iterator(lua, species->living, false), *next = items;
    for (size_t i = 0; i < species->by_id.count; i++)
        if (world_alive(scene_of(lua)->world, species->by_id.items[i])) next++->agent = species->by_id.items[i];
    return items;
}

static int species_all(lua_State *lua) {
    push_living(lua, check_species(lua, "all"));
    return 1;
}

static int species_shuffled(lua_State *lua) {
    const Species *species = check_species(lua, "shuffled");
    Listed *items = push_living(lua, species);
    for (size_t left = species->living; left > 1; left--) {
        size_t pick = (size_t)(random_next(scene_of(lua)->random) * (double)left);
        Agent picked = items[pick].agent;
        items[pick].agent = items[left - 1].agent;
        items[left - 1].agent = picked;
    }
    return 1;
}

static bool is_vector_member(const Species *species, int member) {
    return member == MEMBER_HEADING || (member >= 0 && species->variables.items[member].type == TYPE_VECTOR);
}

static _Noreturn void not_summable(lua_State *lua) { SCRIPT_FAIL(lua, "api/cannot-sum", lua_tostring(lua, 2)); }

static _Noreturn void not_comparable(lua_State *lua) { SCRIPT_FAIL(lua, "api/cannot-order", lua_tostring(lua, 2)); }

/* As Lua's == has it. */
static bool values_equal(Value a, Value b) {
    if (a.kind == KIND_VECTOR && b.kind == KIND_VECTOR) return vec_alike(value_vec(a), value_vec(b));
    bool numbers = !((KINDS(value_kind(a)) | KINDS(value_kind(b))) & ~(KINDS(KIND_INTEGER) | KINDS(KIND_FLOAT)));
    bool same = numbers || a.kind == b.kind;
    for (int part = PART_X; part < PARTS; part++)
        if (kinds_using(part) & KINDS(value_kind(a))) same &= a.part[part] == b.part[part];
    return same;
}

/* In order of id, so that the rounding does not depend on where the index has put the rows.
 * One NaN makes the result NaN, whoever holds it. */
static Vec add_up(lua_State *lua, Species *species, const CachedAggregate *wanted) {
    World *world = scene_of(lua)->world;
    Kinds allowed = is_vector_member(species, wanted->member) ? KINDS(KIND_VECTOR) : type_accepts(TYPE_NUMBER);
    Vec total = {0};
    double seen = 0;
    for (size_t i = 0; i < species->by_id.count; i++) {
        Agent agent = species->by_id.items[i];
        if (!world_alive(world, agent)) continue;
        Value value = member_get(species, world_row(world, agent), COPY_NOW, wanted->member);
        if (wanted->kind == AGGREGATE_COUNT) {
            total.x += values_equal(value, wanted->counted);
        } else if (wanted->kind == AGGREGATE_CENTER) {
            total = vec_add_scaled(total, space_offset(&world->space, total, value_vec(value)), 1 / ++seen);
        } else if (wanted->kind != AGGREGATE_SUM) {
            if (!(type_accepts(TYPE_NUMBER) & KINDS(value_kind(value)))) not_comparable(lua);
            if (++seen == 1 || isnan(value.x) ||
                (wanted->kind == AGGREGATE_MIN ? value.x < total.x : value.x > total.x))
                total.x = value.x;
        } else {
            if (!(allowed & KINDS(value_kind(value)))) not_summable(lua);
            total = vec_add(total, value.kind == KIND_VECTOR ? value_vec(value) : vec(value.x, 0, 0));
        }
    }
    return total;
}

static Vec total_of(lua_State *lua, Species *species, CachedAggregate wanted) {
    Scene *scene = scene_of(lua);
    if (scene->mode != MODE_RULE) return add_up(lua, species, &wanted);
    CachedAggregate *cached = scene->species.items[species->index].aggregates;
    const CachedAggregate *last = cached + COUNT_OF(scene->species.items->aggregates) - 1;
    for (; cached->stamp == scene->rule_phases; cached++) {
        if (cached->kind == wanted.kind && cached->member == wanted.member &&
            values_equal(cached->counted, wanted.counted))
            return cached->total;
        if (cached == last) break;
    }
    wanted.total = add_up(lua, species, &wanted);
    wanted.stamp = scene->rule_phases;
    *cached = wanted;
    return wanted.total;
}

static int named_member(lua_State *lua, const Species *species, const char *method) {
    if (lua_isfunction(lua, 2)) SCRIPT_FAIL(lua, "api/function-for-name", method);
    if (lua_type(lua, 2) != LUA_TSTRING) SCRIPT_FAIL(lua, "api/name-without-quotes", method);
    int member = find_member(lua, species->index, 2);
    if (member == MEMBER_NONE) no_such_member(lua, species->index, 2, false);
    return member;
}

static int species_count(lua_State *lua) {
    Species *species = check_species(lua, "count");
    double count = (double)species->living;
    if (!lua_isnoneornil(lua, 2)) {
        Value counted = lua_isnoneornil(lua, 3) ? value_of(KIND_TRUE, 0) : read_value(lua, 3);
        int member = named_member(lua, species, "count");
        if (member != MEMBER_ALIVE)
            count = total_of(lua, species, (CachedAggregate){AGGREGATE_COUNT, member, counted}).x;
        else if (counted.kind != KIND_TRUE)
            count = 0;
    }
    lua_pushinteger(lua, (lua_Integer)count);
    return 1;
}

static int species_center(lua_State *lua) {
    Vec center = total_of(lua, check_species(lua, "center"), (CachedAggregate){AGGREGATE_CENTER, VAR_POS});
    push_vec(lua, space_place(&scene_of(lua)->world->space, center));
    return 1;
}

static int summarise(lua_State *lua, const char *method, bool mean) {
    Species *species = check_species(lua, method);
    int member = named_member(lua, species, method);
    if (member == MEMBER_ALIVE) not_summable(lua);
    Vec total = total_of(lua, species, (CachedAggregate){AGGREGATE_SUM, member});
    if (mean && species->living) total = vec_divide(total, (double)species->living);
    push_value(lua, is_vector_member(species, member) ? value_of_vec(total) : value_of(KIND_FLOAT, total.x));
    return 1;
}

static int species_sum(lua_State *lua) { return summarise(lua, "sum", false); }
static int species_mean(lua_State *lua) { return summarise(lua, "mean", true); }

static int find_extreme(lua_State *lua, const char *method, AggregateKind kind) {
    Species *species = check_species(lua, method);
    int member = named_member(lua, species, method);
    if (member == MEMBER_ALIVE) not_comparable(lua);
    push_value(lua, value_of(KIND_FLOAT, total_of(lua, species, (CachedAggregate){kind, member}).x));
    return 1;
}

static int species_min(lua_State *lua) { return find_extreme(lua, "min", AGGREGATE_MIN); }
static int species_max(lua_State *lua) { return find_extreme(lua, "max", AGGREGATE_MAX); }

static int meta_tostring(lua_State *lua) {
    lua_pushstring(lua, check_species(lua, "tostring")->name);
    return 1;
}

void open_species(lua_State *lua) {
    static const Builtin METHODS[] = {
        {"all", .binding = species_all, .arguments = 1, .lower = lower_all},
        {"center", .effects = SAME_FOR_ALL, .binding = species_center, .arguments = 1},
        {"count", .effects = SAME_FOR_ALL, .binding = species_count, .arguments = 3},
        {"max", .effects = SAME_FOR_ALL, .binding = species_max, .arguments = 2},
        {"mean", .effects = SAME_FOR_ALL, .binding = species_mean, .arguments = 2},
        {"min", .effects = SAME_FOR_ALL, .binding = species_min, .arguments = 2},
        {"shuffled", .binding = species_shuffled, .arguments = 1},
        {"spawn", .binding = species_spawn, .arguments = 2},
        {"sum", .effects = SAME_FOR_ALL, .binding = species_sum, .arguments = 2},
        {NULL},
    };
    push_table(lua, TABLE_SPECIES_META);
    fill_metatable(lua, "species", (const luaL_Reg[]){{"__tostring", meta_tostring}, {NULL, NULL}});
    lua_newtable(lua);
    define_builtins(lua, "Species", METHODS);
    lua_setfield(lua, -2, "__index");
    push_table(lua, TABLE_ENGINE);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "species_meta");
    lua_pop(lua, 1);
}
