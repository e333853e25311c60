#include "script/api/math_library.h"
#include "base/maths.h"
#include "script/errors.h"
#include "script/libraries.h"

static int push_result(lua_State *lua, double result) {
    lua_pushnumber(lua, result);
    return 1;
}

static double first(lua_State *lua) { return luaL_checknumber(lua, 1); }

static int math_sin(lua_State *lua) { return push_result(lua, maths_sin(first(lua))); }
static int math_cos(lua_State *lua) { return push_result(lua, maths_cos(first(lua))); }
static int math_tan(lua_State *lua) { return push_result(lua, maths_tan(first(lua))); }
static int math_asin(lua_State *lua) { return push_result(lua, maths_asin(first(lua))); }
static int math_acos(lua_State *lua) { return push_result(lua, maths_acos(first(lua))); }
static int math_exp(lua_State *lua) { return push_result(lua, maths_exp(first(lua))); }

static int math_atan(lua_State *lua) {
    double y = first(lua);
    return push_result(lua, maths_atan(y, luaL_optnumber(lua, 2, 1)));
}

static int math_pow(lua_State *lua) {
    double x = first(lua);
    return push_result(lua, maths_pow(x, luaL_checknumber(lua, 2)));
}

static int math_log(lua_State *lua) {
    double x = first(lua);
    return push_result(lua, lua_isnoneornil(lua, 2) ? maths_log(x) : maths_log_base(x, luaL_checknumber(lua, 2)));
}

static int math_random(lua_State *lua) {
    Random *random = scene_of(lua)->random;
    int count = lua_gettop(lua);
    if (count == 0) return push_result(lua, random_next(random));
    if (count > 2) script_error(lua, "math.random takes at most two numbers.");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1, high = luaL_checkinteger(lua, count);
    luaL_argcheck(lua, low <= high || (count == 1 && high == 0), count, "interval is empty");
    uint64_t choices = (uint64_t)high - (uint64_t)low + 1, offset;
    if (choices && (double)choices < EXACT_INTEGERS) {
        offset = (uint64_t)(random_next(random) * (double)choices);
    } else {
        offset = random_bits(random->key, random->draws++);
        if (choices) offset %= choices;
    }
    uint64_t drawn = (uint64_t)low + offset;
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

/* Code from elsewhere often calls it, but only the run's seed may decide the run. */
static int math_randomseed(lua_State *lua) { return 0; }

void open_math(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"acos", math_acos},
        {"asin", math_asin},
        {"atan", math_atan},
        {"cos", math_cos},
        {"exp", math_exp},
        {"log", math_log},
        {"pow", math_pow},
        {"random", math_random},
        {"sin", math_sin},
        {"tan", math_tan},
        {"randomseed", math_randomseed},
        {NULL, NULL},
    };
    lua_getglobal(lua, "math");
    add_builtins(lua, "math", FUNCTIONS);
    lua_pop(lua, 1);
}
