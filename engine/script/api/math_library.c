#include "script/api/math_library.h"
#include "base/maths.h"
#include "rules/builtins/lowerings.h"
#include "script/errors.h"

#include <limits.h>

static double sine(double x, double unused) { return maths_sin(x); }
static double cosine(double x, double unused) { return maths_cos(x); }
static double tangent(double x, double unused) { return maths_tan(x); }
static double arcsine(double x, double unused) { return maths_asin(x); }
static double arccosine(double x, double unused) { return maths_acos(x); }
static double hyperbolic_sine(double x, double unused) { return maths_sinh(x); }
static double hyperbolic_cosine(double x, double unused) { return maths_cosh(x); }
static double hyperbolic_tangent(double x, double unused) { return maths_tanh(x); }
static double exponential(double x, double unused) { return maths_exp(x); }
static double common_logarithm(double x, double unused) { return maths_log_base(x, 10); }

/* These two only move the binary point, so the C library's are the same everywhere. */
static void split_exponent(Call *call) {
    int twos = 0;
    double x = call->in[0].number;
    call->out[0].number = isfinite(x) ? frexp(x, &twos) : x;
    call->out[1].number = twos;
}

static void join_exponent(Call *call) {
    call->out[0].number = ldexp(call->in[0].number, (int)fmax(INT_MIN, fmin(call->in[1].number, INT_MAX)));
}

/* The inverse of the distribution, at an even draw. */
static void random_exponential(Call *call) {
    call->out[0].number = call->in[0].number * fabs(maths_log(1 - random_next(call->random)));
}

static void draw_poisson(Call *call) { call->out[0].number = random_poisson(call->random, call->in[0].number); }

static void draw_binomial(Call *call) {
    call->out[0].number = random_binomial(call->random, call->in[0].number, call->in[1].number);
}

static void draw_gamma(Call *call) {
    call->out[0].number = random_gamma(call->random, call->in[0].number) * call->in[1].number;
}

static int push_result(lua_State *lua, double result) {
    lua_pushnumber(lua, result);
    return 1;
}

static int math_log(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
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

#define ONE_NUMBER                                                                                                     \
    {{TAKES_NUMBER}}, { GIVES_NUMBER }
#define RISE_AND_RUN                                                                                                   \
    {{TAKES_NUMBER}, {TAKES_NUMBER, .optional = true, .otherwise = 1}}, { GIVES_NUMBER }

#define RANGE_COUNT                                                                                                    \
    { 0, 1e15, "from 0 to 1e15" }

const Builtin MATH_LIBRARY[] = {
    /* Lua's own, which are exact. */
    {"abs", .arguments = 1, .lower = lower_abs},
    {"ceil", .arguments = 1, .lower = lower_ceil},
    {"deg", .arguments = 1, .lower = lower_deg},
    {"floor", .arguments = 1, .lower = lower_floor},
    {"fmod", .arguments = 2, .lower = lower_fmod},
    {"max", .lower = lower_max},
    {"min", .lower = lower_min},
    {"modf", .arguments = 1, .lower = lower_modf},
    {"rad", .arguments = 1, .lower = lower_rad},
    {"sqrt", .arguments = 1, .lower = lower_sqrt},
    {"tointeger", .arguments = 1, .lower = lower_tointeger},
    {"type", .arguments = 1, .lower = lower_number_type},
    {"ult", .arguments = 2},

    {"acos", ONE_NUMBER, .number = arccosine},
    {"asin", ONE_NUMBER, .number = arcsine},
    {"atan", RISE_AND_RUN, .number = maths_atan},
    {"atan2", RISE_AND_RUN, .number = maths_atan},
    {"cos", ONE_NUMBER, .number = cosine, .lower = lower_cos},
    {"cosh", ONE_NUMBER, .number = hyperbolic_cosine},
    {"exp", ONE_NUMBER, .number = exponential, .lower = lower_exp},
    {"frexp", {{TAKES_NUMBER}}, {GIVES_NUMBER, GIVES_INTEGER}, .scalar = split_exponent},
    {"ldexp", {{TAKES_NUMBER}, {TAKES_INTEGER}}, {GIVES_NUMBER}, .scalar = join_exponent},
    {"log", .binding = math_log, .arguments = 2, .lower = lower_log},
    {"log10", ONE_NUMBER, .number = common_logarithm},
    {"pow", {{TAKES_NUMBER}, {TAKES_NUMBER}}, {GIVES_NUMBER}, .number = maths_pow},
    {"sin", ONE_NUMBER, .number = sine, .lower = lower_sin},
    {"sinh", ONE_NUMBER, .number = hyperbolic_sine},
    {"tan", ONE_NUMBER, .number = tangent, .lower = lower_tan},
    {"tanh", ONE_NUMBER, .number = hyperbolic_tangent},

    {"random", .binding = math_random, .arguments = 2, .lower = lower_random},
    {"random_binomial",
     {{TAKES_INTEGER, "the number of tries", RANGE_COUNT}, {TAKES_NUMBER, "the chance", {0, 1, "from 0 to 1"}}},
     {GIVES_INTEGER},
     .effects = DRAWS_RANDOM,
     .scalar = draw_binomial},
    {"random_exponential",
     {{TAKES_NUMBER, "the mean", RANGE_NOT_NEGATIVE}},
     {GIVES_NUMBER},
     .effects = DRAWS_RANDOM,
     .scalar = random_exponential},
    {"random_gamma",
     {{TAKES_NUMBER, "the shape", RANGE_POSITIVE}, {TAKES_NUMBER, "the scale", RANGE_POSITIVE}},
     {GIVES_NUMBER},
     .effects = DRAWS_RANDOM,
     .scalar = draw_gamma},
    {"random_poisson",
     {{TAKES_NUMBER, "the mean", RANGE_COUNT}},
     {GIVES_INTEGER},
     .effects = DRAWS_RANDOM,
     .scalar = draw_poisson},
    {"randomseed", .binding = math_randomseed},
    {NULL},
};
