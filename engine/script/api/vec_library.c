#include "script/api/vec_library.h"
#include "base/maths.h"
#include "rules/builtins/lowerings.h"
#include "script/api/binding.h"
#include "script/errors.h"
#include "script/libraries.h"

#include <stdio.h>

enum { VEC_TAG = 0x76656321 };

typedef struct {
    uint64_t tag;
    Vec value;
} Boxed;

void push_vec(lua_State *lua, Vec v) {
    *(Boxed *)lua_newuserdatauv(lua, sizeof(Boxed), 0) = (Boxed){VEC_TAG, v};
    push_table(lua, TABLE_VEC_META);
    lua_setmetatable(lua, -2);
}

const Vec *unbox_vec(const void *block, size_t size) {
    const Boxed *boxed = block;
    return size == sizeof *boxed && boxed->tag == VEC_TAG ? &boxed->value : NULL;
}

const Vec *to_vec(lua_State *lua, int index) {
    const void *block = lua_touserdata(lua, index);
    return block ? unbox_vec(block, lua_rawlen(lua, index)) : NULL;
}

Vec check_vec(lua_State *lua, int index, const char *what) {
    const Vec *v = to_vec(lua, index);
    if (!v) SCRIPT_FAIL(lua, "api/not-a-vector", what, described(lua, index));
    return *v;
}

static int give_vec(lua_State *lua, Vec v) {
    push_vec(lua, v);
    return 1;
}

static int give_number(lua_State *lua, double x) {
    lua_pushnumber(lua, x);
    return 1;
}

Vec check_own_vec(lua_State *lua, const char *method) {
    const Vec *v = to_vec(lua, 1);
    if (!v) SCRIPT_FAIL(lua, "api/vector-colon", method);
    return *v;
}

static int vec_new(lua_State *lua) {
    Vec v;
    for (int a = 0; a < 3; a++) v.axis[a] = check_optional_number(lua, a + 2, "each part of a vector", 0);
    return give_vec(lua, v);
}

static void polar(Call *call) {
    double angle = call->in[0].number;
    call->out[0].vec = vec_scale(vec(maths_cos(angle), maths_sin(angle), 0), call->in[1].number);
}

static void method_length(Call *call) { call->out[0].number = vec_length(call->in[0].vec); }
static void method_unit(Call *call) { call->out[0].vec = vec_unit(call->in[0].vec); }
static void method_angle(Call *call) { call->out[0].number = maths_atan(call->in[0].vec.y, call->in[0].vec.x); }
static void method_dot(Call *call) { call->out[0].number = vec_dot(call->in[0].vec, call->in[1].vec); }
static void method_cross(Call *call) { call->out[0].vec = vec_cross(call->in[0].vec, call->in[1].vec); }
static void method_with_length(Call *call) { call->out[0].vec = vec_with_length(call->in[0].vec, call->in[1].number); }
static void method_limit(Call *call) { call->out[0].vec = vec_limit(call->in[0].vec, call->in[1].number); }

static void method_rotate(Call *call) {
    double angle = call->in[1].number;
    call->out[0].vec = vec_rotate(call->in[0].vec, maths_cos(angle), maths_sin(angle));
}

static int cannot(lua_State *lua, const char *verb, const char *advice) {
    const char *left = describe(lua, 1);
    script_error(lua, "cannot %s %s and %s. %s", verb, left, describe(lua, 2), advice);
}

static int meta_add(lua_State *lua) {
    const Vec *a = to_vec(lua, 1), *b = to_vec(lua, 2);
    return a && b ? give_vec(lua, vec_add(*a, *b)) : cannot(lua, "add", "Both must be vectors, as in v + vec(1, 0).");
}

static int meta_sub(lua_State *lua) {
    const Vec *a = to_vec(lua, 1), *b = to_vec(lua, 2);
    return a && b ? give_vec(lua, vec_sub(*a, *b))
                  : cannot(lua, "subtract", "Both must be vectors, as in v - vec(1, 0).");
}

static int meta_mul(lua_State *lua) {
    const Vec *a = to_vec(lua, 1), *b = to_vec(lua, 2);
    if (a && b) return give_vec(lua, vec(a->x * b->x, a->y * b->y, vec_scale(*a, b->z).z));
    int other = a ? 2 : 1;
    if ((!a && !b) || lua_type(lua, other) != LUA_TNUMBER)
        return cannot(lua, "multiply", "Multiply a vector by a number.");
    return give_vec(lua, vec_scale(a ? *a : *b, lua_tonumber(lua, other)));
}

static int meta_div(lua_State *lua) {
    const Vec *a = to_vec(lua, 1), *b = to_vec(lua, 2);
    if (a && b) return give_vec(lua, vec(a->x / b->x, a->y / b->y, vec_divide(*a, b->z).z));
    if (!a || lua_type(lua, 2) != LUA_TNUMBER) return cannot(lua, "divide", "Divide a vector by a number.");
    return give_vec(lua, vec_divide(*a, lua_tonumber(lua, 2)));
}

static int meta_unm(lua_State *lua) { return give_vec(lua, vec_scale(check_own_vec(lua, "minus"), -1)); }

static int meta_order(lua_State *lua) { return cannot(lua, "compare", "Compare a vector's :length() instead."); }

static int meta_eq(lua_State *lua) {
    const Vec *a = to_vec(lua, 1), *b = to_vec(lua, 2);
    lua_pushboolean(lua, a && b && vec_alike(*a, *b));
    return 1;
}

static int meta_index(lua_State *lua) {
    size_t length = 0;
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tolstring(lua, 2, &length) : NULL;
    if (!name) SCRIPT_FAIL(lua, "api/vector-parts");
    if (length == 1 && name[0] >= 'x' && name[0] <= 'z')
        return give_number(lua, check_own_vec(lua, name).axis[name[0] - 'x']);
    push_table(lua, TABLE_VEC);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, -2) != LUA_TNIL) return 1;
    Suggestion suggestion = suggest_begin(name);
    suggest_offer_all(&suggestion, (const char *const[]){"x", "y", "z", NULL});
    offer_keys(lua, -2, &suggestion);
    SCRIPT_FAIL(lua, "api/no-vector-member", name, suggest_hint(&suggestion));
}

static int meta_newindex(lua_State *lua) { SCRIPT_FAIL(lua, "api/vector-changed"); }

static int meta_tostring(lua_State *lua) {
    Vec v = check_own_vec(lua, "tostring");
    char text[128];
    snprintf(text, sizeof text, v.z == 0 ? "vec(%.14g, %.14g)" : "vec(%.14g, %.14g, %.14g)", v.x, v.y, v.z);
    lua_pushstring(lua, text);
    return 1;
}

static int meta_concat(lua_State *lua) {
    for (int i = 1; i <= 2; i++) {
        if (!lua_isstring(lua, i) && !to_vec(lua, i)) return cannot(lua, "join", "Use tostring first.");
        luaL_tolstring(lua, i, NULL);
    }
    lua_concat(lua, 2);
    return 1;
}

static const Builtin CONSTRUCTOR = {"vec", .arguments = 3, .lower = lower_vec};

static const Builtin METHODS[] = {
    {"angle", {{ON_VECTOR}}, {GIVES_NUMBER}, .scalar = method_angle, .lower = lower_angle},
    {"cross",
     {{ON_VECTOR}, {TAKES_VECTOR, "the other side of v:cross(w)"}},
     {GIVES_VECTOR},
     .scalar = method_cross,
     .lower = lower_cross},
    {"dot",
     {{ON_VECTOR}, {TAKES_VECTOR, "the other side of v:dot(w)"}},
     {GIVES_NUMBER},
     .scalar = method_dot,
     .lower = lower_dot},
    {"length", {{ON_VECTOR}}, {GIVES_NUMBER}, .scalar = method_length, .lower = lower_length},
    {"limit", {{ON_VECTOR}, {TAKES_NUMBER, "the limit"}}, {GIVES_VECTOR}, .scalar = method_limit, .lower = lower_limit},
    {"polar",
     {{TAKES_NUMBER, "the angle"}, {TAKES_NUMBER, "the length", .optional = true, .otherwise = 1}},
     {GIVES_VECTOR},
     .scalar = polar,
     .lower = lower_polar},
    {"rotate",
     {{ON_VECTOR}, {TAKES_NUMBER, "the angle"}},
     {GIVES_VECTOR},
     .scalar = method_rotate,
     .lower = lower_rotate},
    {"unit", {{ON_VECTOR}}, {GIVES_VECTOR}, .scalar = method_unit, .lower = lower_unit},
    {"with_length",
     {{ON_VECTOR}, {TAKES_NUMBER, "the length"}},
     {GIVES_VECTOR},
     .scalar = method_with_length,
     .lower = lower_with_length},
    {NULL},
};

void open_vec(lua_State *lua) {
    static const luaL_Reg META[] = {
        {"__add", meta_add},
        {"__sub", meta_sub},
        {"__mul", meta_mul},
        {"__div", meta_div},
        {"__unm", meta_unm},
        {"__eq", meta_eq},
        {"__lt", meta_order},
        {"__le", meta_order},
        {"__index", meta_index},
        {"__newindex", meta_newindex},
        {"__tostring", meta_tostring},
        {"__concat", meta_concat},
        {NULL, NULL},
    };
    push_table(lua, TABLE_VEC_META);
    fill_metatable(lua, "vector", META);
    push_table(lua, TABLE_VEC);
    define_builtins(lua, "vec", METHODS);
    name_builtin(lua, "", CONSTRUCTOR.name, &CONSTRUCTOR);
    lua_newtable(lua);
    fill_metatable(lua, "vec", (const luaL_Reg[]){{"__call", vec_new}, {NULL, NULL}});
    lua_setmetatable(lua, -2);
    lua_pop(lua, 2);
}
