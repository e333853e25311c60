/* The functions of `math`, as script/api/math_library.c and Lua itself define them. */
#include "base/maths.h"
#include "rules/builtins/lower_agent.h"
#include "rules/builtins/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"

static Syms one_float(Compiler *c, Node *x) { return one(c, sym_float(c, x)); }

static Syms lower_wide(Compiler *c, Syms arguments, int op) {
    return one_float(c, unary(c, (Op)op, number_argument(c, arguments, 0)));
}

static Syms lower_tan(Compiler *c, Syms arguments, int unused) {
    Node *x = number_argument(c, arguments, 0);
    return one_float(c, binary(c, OP_DIVIDE, unary(c, OP_SIN, x), unary(c, OP_COS, x)));
}

static double arcsine(double x, double unused) { return maths_asin(x); }
static double arccosine(double x, double unused) { return maths_acos(x); }
static double logarithm(double x, double unused) { return maths_log(x); }

static Syms lower_inverse(Compiler *c, Syms arguments, int cosine) {
    Node *x = number_argument(c, arguments, 0);
    return one_float(c, apply(c, cosine ? NAMED(arccosine) : NAMED(arcsine), x, x));
}

static Syms lower_atan(Compiler *c, Syms arguments, int unused) {
    Node *y = number_argument(c, arguments, 0);
    return one_float(c, apply(c, NAMED(maths_atan), y, optional_number(c, arguments, 1, 1)));
}

static Syms lower_pow(Compiler *c, Syms arguments, int unused) {
    Node *x = number_argument(c, arguments, 0);
    return one_float(c, apply(c, NAMED(maths_pow), x, number_argument(c, arguments, 1)));
}

static Syms lower_log(Compiler *c, Syms arguments, int unused) {
    Node *x = number_argument(c, arguments, 0), *base = optional_number(c, arguments, 1, 2);
    Node *natural = is_kind(c, nth(c, arguments, 1), KINDS(KIND_NIL));
    return one_float(c,
                     ir_select(c, natural, apply(c, NAMED(logarithm), x, x), apply(c, NAMED(maths_log_base), x, base)));
}

static Syms lower_angle_unit(Compiler *c, Syms arguments, int to_degrees) {
    Node *x = number_argument(c, arguments, 0);
    return one_float(c, binary(c, OP_MULTIPLY, x, constant(c, to_degrees ? 180 / PI : PI / 180)));
}

static Syms lower_abs(Compiler *c, Syms arguments, int unused) {
    Sym a = expect(c, nth(c, arguments, 0), NUMBERS);
    a.part[PART_X] = unary(c, OP_ABS, a.part[PART_X]);
    return one(c, a);
}

static Node *ceiling(Compiler *c, Node *x) { return unary(c, OP_NEGATE, unary(c, OP_FLOOR, unary(c, OP_NEGATE, x))); }

static Syms lower_rounding(Compiler *c, Syms arguments, int up) {
    Sym a = expect(c, nth(c, arguments, 0), NUMBERS);
    if (a.type.kinds == KINDS(KIND_INTEGER)) return one(c, a);
    return one(c, whole_number(c, up ? ceiling(c, a.part[PART_X]) : unary(c, OP_FLOOR, a.part[PART_X])));
}

static Syms lower_modf(Compiler *c, Syms arguments, int unused) {
    Node *x = number_argument(c, arguments, 0), *zero = constant(c, 0);
    Node *whole = ir_select(c, compare(c, OP_LESS, x, zero), ceiling(c, x), unary(c, OP_FLOOR, x));
    return two(c, whole_number(c, whole), sym_float(c, binary(c, OP_SUBTRACT, x, whole)));
}

static double remainder_of(double a, double b) { return fmod(a, b); }

static Syms lower_fmod(Compiler *c, Syms arguments, int unused) {
    Sym a = expect(c, nth(c, arguments, 0), NUMBERS), b = expect(c, nth(c, arguments, 1), NUMBERS);
    Node *whole = mask_and(c, is_kind(c, a, KINDS(KIND_INTEGER)), is_kind(c, b, KINDS(KIND_INTEGER)));
    give_up_if(c, mask_and(c, whole, compare(c, OP_EQUAL, b.part[PART_X], constant(c, 0))));
    Node *rest = apply(c, NAMED(remainder_of), a.part[PART_X], b.part[PART_X]);
    return one(c,
               sym_select(c, whole, sym_integer(c, binary(c, OP_ADD, rest, constant(c, 0)), true), sym_float(c, rest)));
}

static Syms lower_extreme(Compiler *c, Syms arguments, int op) {
    Sym best = expect(c, nth(c, arguments, 0), NUMBERS);
    for (int i = 1; i < arguments.count; i++) {
        Sym other = expect(c, arguments.items[i], NUMBERS);
        Node *x = best.part[PART_X], *y = other.part[PART_X];
        best = sym_select(c, op == OP_MIN ? compare(c, OP_LESS, y, x) : compare(c, OP_LESS, x, y), other, best);
        if (best.part[PART_X]->op == OP_SELECT) best.part[PART_X] = binary(c, (Op)op, x, y);
    }
    return one(c, best);
}

static Syms lower_tointeger(Compiler *c, Syms arguments, int unused) {
    Node *x = number_argument(c, arguments, 0);
    return one(c, sym_select(c, compare(c, OP_EQUAL, x, unary(c, OP_FLOOR, x)), whole_number(c, x), sym_nil(c)));
}

static Syms lower_number_type(Compiler *c, Syms arguments, int unused) {
    if (!arguments.count) return one(c, abandon(c));
    Sym a = usable(c, arguments.items[0]), name = sym_nil(c);
    name = sym_select(c, is_kind(c, a, KINDS(KIND_FLOAT)), sym_constant(c, string_value(c, "float")), name);
    Node *whole = is_kind(c, a, KINDS(KIND_INTEGER) | KINDS(KIND_LARGE));
    return one(c, sym_select(c, whole, sym_constant(c, string_value(c, "integer")), name));
}

static Node *draw(Compiler *c) {
    Node *id = c->first_cells.items[VAR_ID].part[PART_X], *draws = c->cells.items[draws_cell(c)].part[PART_X];
    Node *mask = c->graph.mask;
    c->graph.mask = c->graph.block;
    Node *key = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_RANDOM_KEY, .in = {id}});
    c->graph.mask = mask;
    cell_set(c, draws_cell(c), sym_float(c, binary(c, OP_ADD, draws, constant(c, 1))));
    return emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_RANDOM, .in = {key, draws}});
}

static Syms lower_random(Compiler *c, Syms arguments, int unused) {
    if (!arguments.count) return one_float(c, draw(c));
    if (arguments.count > 2) return one(c, abandon(c));
    Sym low = arguments.count == 2 ? as_integer(c, arguments.items[0]) : sym_integer(c, constant(c, 1), false);
    Sym high = as_integer(c, arguments.items[arguments.count - 1]);
    Node *gap = binary(c, OP_SUBTRACT, high.part[PART_X], low.part[PART_X]);
    Node *choices = binary(c, OP_ADD, gap, constant(c, 1));
    give_up_if(c, compare(c, OP_LESS, gap, constant(c, 0)));
    check_below(c, c->graph.every, choices, EXACT_INTEGERS);
    Node *offset = unary(c, OP_FLOOR, binary(c, OP_MULTIPLY, draw(c), choices));
    return one(c, sym_integer(c, binary(c, OP_ADD, offset, low.part[PART_X]), low.type.big || high.type.big));
}

const Builtin MATH_BUILTINS[] = {
    {"math.abs", lower_abs},
    {"math.acos", lower_inverse, true},
    {"math.asin", lower_inverse, false},
    {"math.atan", lower_atan},
    {"math.ceil", lower_rounding, true},
    {"math.cos", lower_wide, OP_COS},
    {"math.deg", lower_angle_unit, true},
    {"math.exp", lower_wide, OP_EXP},
    {"math.floor", lower_rounding, false},
    {"math.fmod", lower_fmod},
    {"math.log", lower_log},
    {"math.max", lower_extreme, OP_MAX},
    {"math.min", lower_extreme, OP_MIN},
    {"math.modf", lower_modf},
    {"math.pow", lower_pow},
    {"math.rad", lower_angle_unit, false},
    {"math.random", lower_random},
    {"math.sin", lower_wide, OP_SIN},
    {"math.sqrt", lower_wide, OP_SQRT},
    {"math.tan", lower_tan},
    {"math.tointeger", lower_tointeger},
    {"math.type", lower_number_type},
    {NULL},
};
