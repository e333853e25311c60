#include "script/api/aggregates.h"
#include "rules/builtins/lower_choosing.h"
#include "script/api/agent.h"
#include "script/api/choosing.h"
#include "script/api/members.h"
#include "script/api/species_library.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/values.h"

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
 * One NaN makes the result NaN, whoever holds it. An extreme comes with its first holder's place in `by_id`. */
static Vec add_up(lua_State *lua, Species *species, const CachedAggregate *wanted) {
    World *world = scene_of(lua)->world;
    Kinds allowed = member_is_vector(species, wanted->member) ? KINDS(KIND_VECTOR) : type_accepts(TYPE_NUMBER);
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
            if (++seen == 1 || (isnan(value.x) && !isnan(total.x)) ||
                (wanted->kind == AGGREGATE_MIN ? value.x < total.x : value.x > total.x))
                total = vec(value.x, (double)i, 0);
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
    if (lua_type(lua, 2) != LUA_TSTRING) SCRIPT_FAIL(lua, "api/name-without-quotes", method);
    int member = find_member(lua, species->index, 2);
    if (member == MEMBER_NONE) no_such_member(lua, species->index, 2, false);
    return member;
}

/* Checks (species, value, where), and adds whether the value is the name of a vector. */
static bool takes_function(lua_State *lua, const Species *species, const char *method) {
    lua_settop(lua, 3);
    bool named = !lua_isfunction(lua, 2);
    lua_pushboolean(lua, named && member_is_vector(species, named_member(lua, species, method)));
    check_where(lua, 3, method);
    return !named || !lua_isnil(lua, 3);
}

static int species_count(lua_State *lua) {
    Species *species = check_species(lua, "count");
    if (lua_isfunction(lua, 2)) {
        lua_settop(lua, 2);
        return survey_species(lua, "count");
    }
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
    if (takes_function(lua, species, method)) return survey_species(lua, method);
    int member = named_member(lua, species, method);
    if (member == MEMBER_ALIVE) not_summable(lua);
    Vec total = total_of(lua, species, (CachedAggregate){AGGREGATE_SUM, member});
    if (mean && species->living) total = vec_divide(total, (double)species->living);
    push_value(lua, member_is_vector(species, member) ? value_of_vec(total) : value_of(KIND_FLOAT, total.x));
    return 1;
}

static int species_sum(lua_State *lua) { return summarise(lua, "sum", false); }
static int species_mean(lua_State *lua) { return summarise(lua, "mean", true); }

static int find_extreme(lua_State *lua, const char *method, AggregateKind kind) {
    Species *species = check_species(lua, method);
    if (takes_function(lua, species, method)) return survey_species(lua, method);
    int member = named_member(lua, species, method);
    if (member == MEMBER_ALIVE) not_comparable(lua);
    push_value(lua, value_of(KIND_FLOAT, total_of(lua, species, (CachedAggregate){kind, member}).x));
    return 1;
}

static int species_min(lua_State *lua) { return find_extreme(lua, "min", AGGREGATE_MIN); }
static int species_max(lua_State *lua) { return find_extreme(lua, "max", AGGREGATE_MAX); }

static int species_best(lua_State *lua) {
    Species *species = check_species(lua, "best");
    if (takes_function(lua, species, "best")) return survey_species(lua, "best");
    int member = named_member(lua, species, "best");
    if (member == MEMBER_ALIVE) not_comparable(lua);
    Vec greatest = total_of(lua, species, (CachedAggregate){AGGREGATE_MAX, member});
    if (species->living)
        push_agent(lua, species->by_id.items[(size_t)greatest.y]);
    else
        lua_pushnil(lua);
    return 1;
}

static int species_values(lua_State *lua) {
    takes_function(lua, check_species(lua, "values"), "values");
    return survey_species(lua, "values");
}

const Builtin AGGREGATES[] = {
    {"best", .effects = SAME_FOR_ALL, .binding = species_best, .arguments = 3, .lower = lower_best},
    {"center", .effects = SAME_FOR_ALL, .binding = species_center, .arguments = 1},
    {"count", .effects = SAME_FOR_ALL, .binding = species_count, .arguments = 3, .lower = lower_count},
    {"max", .effects = SAME_FOR_ALL, .binding = species_max, .arguments = 3, .lower = lower_greatest},
    {"mean", .effects = SAME_FOR_ALL, .binding = species_mean, .arguments = 3, .lower = lower_mean},
    {"min", .effects = SAME_FOR_ALL, .binding = species_min, .arguments = 3, .lower = lower_least},
    {"sum", .effects = SAME_FOR_ALL, .binding = species_sum, .arguments = 3, .lower = lower_sum},
    {"values", .binding = species_values, .arguments = 3, .lower = lower_values},
    {NULL},
};
