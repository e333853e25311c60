/* The functions of `math`, as script/api/math_library.c and Lua itself define them. */
#include "base/maths.h"
#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lowerings.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"

static Syms one_float(Compiler *c, Node *x) { return one(c, sym_float(c, x)); }

static Syms lower_wide(Compiler *c, Syms arguments, Op op) {
    return one_float(c, unary(c, op, number_argument(c, arguments, 0)));
}

Syms lower_tan(Compiler *c, Syms arguments) {
    Node *x = number_argument(c, arguments, 0);
    return one_float(c, binary(c, OP_DIVIDE, unary(c, OP_SIN, x), unary(c, OP_COS, x)));
}

static double logarithm(double x, double unused) { return maths_log(x); }

Syms lower_log(Compiler *c, Syms arguments) {
    Node *x = number_argument(c, arguments, 0), *base = optional_number(c, arguments, 1, 2);
    Node *natural = is_kind(c, nth(c, arguments, 1), KINDS(KIND_NIL));
    return one_float(c,
                     ir_select(c, natural, apply(c, NAMED(logarithm), x, x), apply(c, NAMED(maths_log_base), x, base)));
}

static Syms lower_angle_unit(Compiler *c, Syms arguments, bool to_degrees) {
    Node *x = number_argument(c, arguments, 0);
    return one_float(c, binary(c, OP_MULTIPLY, x, constant(c, to_degrees ? 180 / PI : PI / 180)));
}

Syms lower_abs(Compiler *c, Syms arguments) {
    Sym a = expect(c, nth(c, arguments, 0), NUMBERS);
    a.part[PART_X] = unary(c, OP_ABS, a.part[PART_X]);
    return one(c, a);
}

static Node *ceiling(Compiler *c, Node *x) { return unary(c, OP_NEGATE, unary(c, OP_FLOOR, unary(c, OP_NEGATE, x))); }

static Syms lower_rounding(Compiler *c, Syms arguments, bool up) {
    Sym a = expect(c, nth(c, arguments, 0), NUMBERS);
    if (a.type.kinds == KINDS(KIND_INTEGER)) return one(c, a);
    return one(c, whole_number(c, up ? ceiling(c, a.part[PART_X]) : unary(c, OP_FLOOR, a.part[PART_X])));
}

Syms lower_modf(Compiler *c, Syms arguments) {
    Node *x = number_argument(c, arguments, 0), *zero = constant(c, 0);
    Node *whole = ir_select(c, compare(c, OP_LESS, x, zero), ceiling(c, x), unary(c, OP_FLOOR, x));
    return two(c, whole_number(c, whole), sym_float(c, binary(c, OP_SUBTRACT, x, whole)));
}

static double remainder_of(double a, double b) { return fmod(a, b); }

Syms lower_fmod(Compiler *c, Syms arguments) {
    Sym a = expect(c, nth(c, arguments, 0), NUMBERS), b = expect(c, nth(c, arguments, 1), NUMBERS);
    Node *whole = mask_and(c, is_kind(c, a, KINDS(KIND_INTEGER)), is_kind(c, b, KINDS(KIND_INTEGER)));
    give_up_if(c, mask_and(c, whole, compare(c, OP_EQUAL, b.part[PART_X], constant(c, 0))));
    Node *rest = apply(c, NAMED(remainder_of), a.part[PART_X], b.part[PART_X]);
    return one(c,
               sym_select(c, whole, sym_integer(c, binary(c, OP_ADD, rest, constant(c, 0)), true), sym_float(c, rest)));
}

static Syms lower_extreme(Compiler *c, Syms arguments, Op op) {
    Sym best = expect(c, nth(c, arguments, 0), NUMBERS);
    for (int i = 1; i < arguments.count; i++) {
        Sym other = expect(c, arguments.items[i], NUMBERS);
        Node *x = best.part[PART_X], *y = other.part[PART_X];
        best = sym_select(c, op == OP_MIN ? compare(c, OP_LESS, y, x) : compare(c, OP_LESS, x, y), other, best);
        if (best.part[PART_X]->op == OP_SELECT) best.part[PART_X] = binary(c, op, x, y);
    }
    return one(c, best);
}

Syms lower_tointeger(Compiler *c, Syms arguments) {
    Node *x = number_argument(c, arguments, 0);
    return one(c, sym_select(c, compare(c, OP_EQUAL, x, unary(c, OP_FLOOR, x)), whole_number(c, x), sym_nil(c)));
}

Syms lower_number_type(Compiler *c, Syms arguments) {
    if (!arguments.count) return one(c, abandon(c));
    Sym a = usable(c, arguments.items[0]), name = sym_nil(c);
    name = sym_select(c, is_kind(c, a, KINDS(KIND_FLOAT)), sym_constant(c, string_value(c, "float")), name);
    Node *whole = is_kind(c, a, KINDS(KIND_INTEGER) | KINDS(KIND_LARGE));
    return one(c, sym_select(c, whole, sym_constant(c, string_value(c, "integer")), name));
}

static Node *draw(Compiler *c) {
    Node *key = own_random_key(c), *draws = c->cells.items[draws_cell(c)].part[PART_X];
    cell_set(c, draws_cell(c), sym_float(c, binary(c, OP_ADD, draws, constant(c, 1))));
    return emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_RANDOM, .in = {key, draws}});
}

Syms lower_random(Compiler *c, Syms arguments) {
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

Syms lower_sqrt(Compiler *c, Syms arguments) { return lower_wide(c, arguments, OP_SQRT); }
Syms lower_sin(Compiler *c, Syms arguments) { return lower_wide(c, arguments, OP_SIN); }
Syms lower_cos(Compiler *c, Syms arguments) { return lower_wide(c, arguments, OP_COS); }
Syms lower_exp(Compiler *c, Syms arguments) { return lower_wide(c, arguments, OP_EXP); }
Syms lower_deg(Compiler *c, Syms arguments) { return lower_angle_unit(c, arguments, true); }
Syms lower_rad(Compiler *c, Syms arguments) { return lower_angle_unit(c, arguments, false); }
Syms lower_ceil(Compiler *c, Syms arguments) { return lower_rounding(c, arguments, true); }
Syms lower_floor(Compiler *c, Syms arguments) { return lower_rounding(c, arguments, false); }
Syms lower_min(Compiler *c, Syms arguments) { return lower_extreme(c, arguments, OP_MIN); }
Syms lower_max(Compiler *c, Syms arguments) { return lower_extreme(c, arguments, OP_MAX); }
