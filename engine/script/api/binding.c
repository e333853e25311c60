#include "script/api/binding.h"

#include "script/api/agent.h"
#include "script/api/field_library.h"
#include "script/api/route_library.h"
#include "script/api/vec_library.h"
#include "script/errors.h"

#include <assert.h>

static _Noreturn void not_finite(lua_State *lua, const char *what) { SCRIPT_FAIL(lua, "api/not-finite", what); }

static double read_number(lua_State *lua, int index, const Parameter *parameter) {
    if (parameter->optional && lua_isnoneornil(lua, index)) return parameter->otherwise;
    assert(parameter->what || !parameter->range.wanted);
    double x = parameter->what ? check_number(lua, index, parameter->what) : luaL_checknumber(lua, index);
    if (parameter->type == TAKES_INTEGER) {
        if (parameter->what && !(isfinite(x) && x == floor(x)))
            SCRIPT_FAIL(lua, "api/not-whole", parameter->what, isnan(x) ? NAN : x);
        x = (double)luaL_checkinteger(lua, index);
    }
    if (range_holds(parameter->range, x)) return x;
    if (x == INFINITY && parameter->range.most == DBL_MAX) not_finite(lua, parameter->what);
    SCRIPT_FAIL(lua, "api/wrong-value", parameter->what, parameter->range.wanted, isnan(x) ? NAN : x);
}

static Vec read_vector(lua_State *lua, int index, const Parameter *parameter) {
    Vec v = check_vec(lua, index, parameter->what);
    if (parameter->type == TAKES_FINITE_VECTOR && !isfinite(vec_dot(v, v))) not_finite(lua, parameter->what);
    if (parameter->type != TAKES_POSITION) return v;
    v = space_flatten(&scene_of(lua)->world->space, v);
    if (!vec_is_finite(v)) not_finite(lua, parameter->what);
    return v;
}

static Vec position_of_self(lua_State *lua, const char *method) {
    Agent agent = check_self(lua, method);
    Copy copy;
    size_t row = readable_row(lua, agent, &copy);
    return value_vec(species_get(world_species(scene_of(lua)->world, agent.species), VAR_POS, row, copy));
}

static void read_argument(lua_State *lua, const Builtin *builtin, int n, Call *call) {
    const Parameter *parameter = &builtin->parameters[n];
    const char *name = builtin->name;
    Scalar *argument = &call->in[n];
    switch (parameter->type) {
    case TAKES_NOTHING: break;
    case TAKES_NUMBER:
    case TAKES_INTEGER: argument->number = read_number(lua, n + 1, parameter); break;
    case TAKES_VECTOR:
    case TAKES_FINITE_VECTOR:
    case TAKES_POSITION: argument->vec = read_vector(lua, n + 1, parameter); break;
    case TAKES_CELL: argument->cell = check_cell(lua, call->in[0].field); break;
    case ON_VECTOR: argument->vec = check_own_vec(lua, name); break;
    case ON_AGENT: argument->vec = position_of_self(lua, name); break;
    case ON_ROUTE: argument->route = check_route(lua, name); break;
    case ON_FIELD: argument->field = check_field(lua, name); break;
    case ON_WORLD:
        if (!lua_istable(lua, 1)) SCRIPT_FAIL(lua, "api/world-colon", name, parameter->what ? parameter->what : "...");
    }
}

static void push_result(lua_State *lua, ResultType type, const Scalar *result) {
    switch (type) {
    case GIVES_NOTHING: break;
    case GIVES_NUMBER: lua_pushnumber(lua, result->number); break;
    case GIVES_INTEGER: lua_pushinteger(lua, (lua_Integer)result->number); break;
    case GIVES_BOOLEAN: lua_pushboolean(lua, result->number != 0); break;
    case GIVES_VECTOR: push_vec(lua, result->vec); break;
    case GIVES_DIRECTION: push_vec(lua, space_flatten(&scene_of(lua)->world->space, result->vec));
    }
}

static int call_scalar(lua_State *lua) {
    const Builtin *builtin = lua_touserdata(lua, lua_upvalueindex(1));
    Scene *scene = scene_of(lua);
    Call call; /* clearing it all would double the cost of a small function */
    call.world = scene->world;
    call.in[0].field = NULL;
    call.random = builtin->effects & DRAWS_RANDOM ? scene->random : NULL;
    call.missing = false;
    for (int n = 0; n < MAX_PARAMETERS && builtin->parameters[n].type; n++) read_argument(lua, builtin, n, &call);
    if (builtin->effects & READS_OBSTACLES) script_check(lua, obstacles_prepare(&scene->world->obstacles));
    if (builtin->parameters[0].type == ON_ROUTE) script_check(lua, route_prepare(scene->world, call.in[0].route, true));
    builtin->scalar(&call);
    assert(builtin->may_be_nil || !call.missing);
    int count = result_count(builtin);
    for (int n = 0; n < count; n++) {
        if (call.missing)
            lua_pushnil(lua);
        else
            push_result(lua, builtin->results[n], &call.out[n]);
    }
    return count;
}

static int call_number(lua_State *lua) {
    const Builtin *builtin = lua_touserdata(lua, lua_upvalueindex(1));
    const Parameter *parameters = builtin->parameters;
    double a = read_number(lua, 1, parameters), b = parameters[1].type ? read_number(lua, 2, parameters + 1) : a;
    lua_pushnumber(lua, builtin->number(a, b));
    return 1;
}

void name_builtin(lua_State *lua, const char *owner, const char *name, const Builtin *builtin) {
    push_table(lua, TABLE_BUILTIN_NAMES);
    lua_pushvalue(lua, -2);
    lua_pushfstring(lua, "%s%s%s", owner, *owner ? "." : "", name);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
    if (!builtin) return;
    push_table(lua, TABLE_DESCRIPTORS);
    lua_pushvalue(lua, -2);
    lua_pushlightuserdata(lua, (void *)builtin);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

static void push_function(lua_State *lua, const Builtin *builtin) {
    if (builtin->binding) {
        lua_pushvalue(lua, -1);
        lua_pushcclosure(lua, builtin->binding, 1);
    } else if (builtin->scalar || builtin->number) {
        lua_pushlightuserdata(lua, (void *)builtin);
        lua_pushcclosure(lua, builtin->scalar ? call_scalar : call_number, 1);
    } else {
        lua_getfield(lua, -1, builtin->name);
        assert(lua_iscfunction(lua, -1));
    }
}

void define_builtins(lua_State *lua, const char *owner, const Builtin *builtins) {
    for (; builtins->name; builtins++) {
        push_function(lua, builtins);
        name_builtin(lua, owner, builtins->name, builtins);
        lua_setfield(lua, -2, builtins->name);
    }
}

const Builtin *to_builtin(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    push_table(lua, TABLE_DESCRIPTORS);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    const Builtin *builtin = lua_touserdata(lua, -1);
    lua_pop(lua, 2);
    return builtin;
}

int engine_most_arguments(lua_State *lua) {
    lua_settop(lua, 1);
    const Builtin *builtin = to_builtin(lua, 1);
    int most = builtin ? MAX(builtin->arguments, parameter_count(builtin)) : 0;
    if (most) lua_pushinteger(lua, most);
    return most != 0;
}
