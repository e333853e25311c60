#include "rules/front/lower_number.h"

#include "base/maths.h"
#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/lower_vec.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"

static bool is_whole(double x) { return fabs(x) < EXACT_INTEGERS && x == (double)(int64_t)x; }

static double modulo(double a, double b) {
    double rest = fabs(a) < fabs(b)                      ? a
                  : is_whole(a) && is_whole(b) && b != 0 ? copysign((double)((int64_t)a % (int64_t)b), a)
                                                         : fmod(a, b);
    return (rest > 0 && b < 0) || (rest < 0 && b > 0) ? rest + b : rest;
}

static double whole_quotient(double a, double b) {
    if (!is_whole(a) || !is_whole(b) || b == 0) return NAN;
    int64_t x = (int64_t)a, y = (int64_t)b, quotient = x / y - (x % y != 0 && (x ^ y) < 0);
    return (double)quotient;
}

/* As the interpreter has it: see cmake/Lua.cmake. */
static double power(double a, double b) {
#ifdef THRONG_SHARED_LUA
    return b == 2 ? a * a : pow(a, b);
#else
    return b == 2 ? a * a : maths_pow(a, b);
#endif
}

static double bit_and(double a, double b) {
    return is_whole(a) && is_whole(b) ? (double)((int64_t)a & (int64_t)b) : NAN;
}
static double bit_or(double a, double b) {
    return is_whole(a) && is_whole(b) ? (double)((int64_t)a | (int64_t)b) : NAN;
}
static double bit_xor(double a, double b) {
    return is_whole(a) && is_whole(b) ? (double)((int64_t)a ^ (int64_t)b) : NAN;
}

static double shift_left(double a, double b) {
    if (!is_whole(a) || !is_whole(b)) return NAN;
    uint64_t bits = (uint64_t)(int64_t)a;
    return (double)(int64_t)(fabs(b) >= 64 ? 0 : b < 0 ? bits >> (int)-b : bits << (int)b);
}

static double shift_right(double a, double b) { return shift_left(a, -b); }

static Node *is_integer(Compiler *c, Sym a) { return is_kind(c, a, KINDS(KIND_INTEGER)); }

/* Integers have no -0. */
static Node *unsigned_zero(Compiler *c, Node *x) { return binary(c, OP_ADD, x, constant(c, 0)); }

Sym whole_number(Compiler *c, Node *x) {
    check_below(c, c->graph.every, x, EXACT_INTEGERS);
    return sym_integer(c, unsigned_zero(c, x), true);
}

Sym as_integer(Compiler *c, Sym a) {
    a = expect(c, a, NUMBERS);
    if (a.type.kinds == KINDS(KIND_INTEGER)) return a;
    give_up_unless(c, compare(c, OP_EQUAL, a.part[PART_X], unary(c, OP_FLOOR, a.part[PART_X])));
    return whole_number(c, a.part[PART_X]);
}

static bool is_small_step(Sym a, Sym step) {
    return !a.type.big && is_constant(step.part[PART_X]) && fabs(step.part[PART_X]->number) <= SMALL_STEPS;
}

static bool is_positive(const Node *x) { return is_constant(x) && x->number > 0; }

/* An integer where both operands are, otherwise a float. */
static Sym mixed(Compiler *c, Opcode opcode, Sym a, Sym b) {
    Node *x = a.part[PART_X], *y = b.part[PART_X], *whole = mask_and(c, is_integer(c, a), is_integer(c, b));
    Node *as_float, *as_whole;
    bool may_overflow = false, big = true;
    if (opcode == BC_ADD || opcode == BC_SUB) {
        as_whole = as_float = binary(c, opcode == BC_ADD ? OP_ADD : OP_SUBTRACT, x, y);
        may_overflow = big = !is_small_step(a, b) && !is_small_step(b, a);
    } else if (opcode == BC_MUL) {
        as_float = binary(c, OP_MULTIPLY, x, y);
        as_whole = is_positive(x) || is_positive(y) ? as_float : unsigned_zero(c, as_float);
        may_overflow = true;
    } else {
        give_up_if(c, mask_and(c, whole, compare(c, OP_EQUAL, y, constant(c, 0))));
        as_float = opcode == BC_MOD ? apply(c, NAMED(modulo), x, y) : unary(c, OP_FLOOR, binary(c, OP_DIVIDE, x, y));
        as_whole = opcode == BC_MOD ? unsigned_zero(c, as_float) : apply(c, NAMED(whole_quotient), x, y);
        big = opcode == BC_MOD ? b.type.big : a.type.big;
    }
    if (may_overflow) check_below(c, whole, as_whole, EXACT_INTEGERS);
    return sym_select(c, whole, sym_integer(c, as_whole, big), sym_float(c, as_float));
}

static Sym number_arithmetic(Compiler *c, Opcode opcode, Sym a, Sym b) {
    const NamedFunction bitwise[] = {NAMED(bit_and), NAMED(bit_or), NAMED(bit_xor), NAMED(shift_left),
                                     NAMED(shift_right)};
    Node *x = a.part[PART_X], *y = b.part[PART_X];
    if (opcode >= BC_BAND) return whole_number(c, apply(c, bitwise[opcode - BC_BAND], x, y));
    if (opcode == BC_DIV) return sym_float(c, binary(c, OP_DIVIDE, x, y));
    if (opcode != BC_POW) return mixed(c, opcode, a, b);
    if (is_constant(y) && y->number == 2) return sym_float(c, binary(c, OP_MULTIPLY, x, x));
    return sym_float(c, apply(c, NAMED(power), x, y));
}

static Sym operand(Compiler *c, Sym a, Kinds accepted) {
    if (!(usable(c, a).type.kinds & accepted) && a.type.kinds & (KINDS(KIND_STRING) | KINDS(KIND_OBJECT)))
        refuse(c, "it calculates with, or orders, a string or a table");
    if (a.type.kinds == KINDS(KIND_LARGE)) refuse(c, "it calculates with an integer past 2^53");
    return expect(c, a, accepted);
}

static bool is_ambiguous(Sym a) { return a.type.kinds & NUMBERS && a.type.kinds & KINDS(KIND_VECTOR); }

Sym arithmetic(Compiler *c, Opcode opcode, Sym a, Sym b) {
    if ((a.type.kinds | b.type.kinds) & KINDS(KIND_COUNTER)) return add_to_counter(c, opcode, a, b);
    a = operand(c, a, NUMBERS | KINDS(KIND_VECTOR));
    b = operand(c, b, NUMBERS | KINDS(KIND_VECTOR));
    if (is_ambiguous(a) || is_ambiguous(b)) {
        const Kinds sorts[] = {KINDS(KIND_VECTOR), NUMBERS};
        Cases cases = cases_begin(c);
        for (int i = 0; i < 4; i++) {
            Kinds left = sorts[i / 2], right = sorts[i % 2];
            if (case_enter(c, &cases, mask_and(c, is_kind(c, a, left), is_kind(c, b, right))))
                case_leave(c, &cases, one(c, arithmetic(c, opcode, narrowed(a, left), narrowed(b, right))));
        }
        return nth(c, cases_end(c, &cases), 0);
    }
    bool vectors = (a.type.kinds | b.type.kinds) & KINDS(KIND_VECTOR);
    return vectors ? vector_arithmetic(c, opcode, a, b) : number_arithmetic(c, opcode, a, b);
}

Sym negate(Compiler *c, Sym a) {
    a = operand(c, a, NUMBERS | KINDS(KIND_VECTOR));
    Sym whole = sym_integer(c, binary(c, OP_SUBTRACT, constant(c, 0), a.part[PART_X]), a.type.big);
    Sym number = sym_select(c, is_integer(c, a), whole, sym_float(c, unary(c, OP_NEGATE, a.part[PART_X])));
    return sym_select(c, is_kind(c, a, NUMBERS), number, vector_scale(c, a, constant(c, -1)));
}

/* The one that all lanes have, or nil. */
static Value metamethod(Compiler *c, Sym a, const char *name) {
    Value found = value_of(KIND_NIL, 0);
    Objects objects = a.type.kinds == KINDS(KIND_OBJECT) ? candidates(c, a) : (Objects){0};
    c->host->push_metamethod_getter(c->host->lua);
    Value getter = c->host->read(c->host->lua, -1);
    lua_pop(c->host->lua, 1);
    for (size_t i = 0; i < objects.count; i++) {
        Value own;
        Sym fetched = fetch(c, FETCH_CALL, getter, value_of(KIND_OBJECT, objects.items[i]), string_value(c, name));
        if (!sym_known(fetched, &own) ||
            (i > 0 && (own.kind != found.kind || (own.kind != KIND_NIL && own.x != found.x))))
            refuse(c, "it orders tables that have different %s functions", name);
        found = own;
    }
    return found;
}

/* NULL if neither has the metamethod. */
static Node *order_by(Compiler *c, const char *name, Sym a, Sym b) {
    Value function = metamethod(c, a, name);
    if (function.kind == KIND_NIL) function = metamethod(c, b, name);
    if (function.kind == KIND_NIL) return NULL;
    return is_kind(c, usable(c, nth(c, call(c, sym_constant(c, function), two(c, a, b)), 0)), ~FALSY);
}

/* Without __le, `a <= b` is `not (b < a)`, as in Lua 5.3. */
static Node *order_objects(Compiler *c, Op op, Sym a, Sym b) {
    Node *holds = order_by(c, op == OP_LESS ? "__lt" : "__le", a, b);
    if (holds || op == OP_LESS) return holds;
    Node *greater = order_by(c, "__lt", b, a);
    return greater ? negation(c, greater) : NULL;
}

static bool is_unmixed(Kinds kinds) { return !(kinds & KINDS(KIND_OBJECT)) || !(kinds & NUMBERS); }

Node *order(Compiler *c, Op op, Sym a, Sym b) {
    const Kinds object = KINDS(KIND_OBJECT);
    Kinds left = usable(c, a).type.kinds & (object | NUMBERS), right = usable(c, b).type.kinds & (object | NUMBERS);
    if (left && right && (left | right) & object && is_unmixed(left) && is_unmixed(right)) {
        Sym first = expect(c, a, left);
        Node *holds = order_objects(c, op, first, expect(c, b, right));
        if (holds) return holds;
    }
    Node *x = operand(c, a, NUMBERS).part[PART_X];
    return compare(c, op, x, operand(c, b, NUMBERS).part[PART_X]);
}

static void refuse_own_equality(Compiler *c, Sym a) {
    for (size_t i = 0; i < a.type.objects.count; i++)
        if (identify(c, a.type.objects.items[i]).has_own_equality)
            refuse(c, "it compares tables that have an __eq function");
}

/* A vector's parts compare as in vec_alike. */
static Node *equal_parts(Compiler *c, Kinds kinds, Node *a, Node *b) {
    Node *same = compare(c, kinds == KINDS(KIND_AGENT) ? OP_SAME_BITS : OP_EQUAL, a, b);
    if (kinds != KINDS(KIND_VECTOR)) return same;
    Node *a_is_number = compare(c, OP_EQUAL, a, a);
    return mask_or(c, same, negation(c, mask_or(c, a_is_number, compare(c, OP_EQUAL, b, b))));
}

Node *equal(Compiler *c, Sym a, Sym b) {
    static const Kinds ALIKE[] = {KINDS(KIND_NIL),    KINDS(KIND_FALSE),     KINDS(KIND_TRUE),   NUMBERS,
                                  KINDS(KIND_VECTOR), KINDS(KIND_AGENT),     KINDS(KIND_STRING), KINDS(KIND_OBJECT),
                                  KINDS(KIND_LARGE),  KINDS(KIND_HEAP_TABLE)};
    Kinds shared = usable(c, a).type.kinds & usable(c, b).type.kinds;
    if (shared & KINDS(KIND_ITERATOR)) refuse(c, "it compares iterators");
    if (shared & (KINDS(KIND_SPLIT_TABLE) | KINDS(KIND_CLOSURE)))
        return a.number == b.number ? c->graph.every : c->graph.none;
    if (shared & KINDS(KIND_OBJECT) && (a.type.objects.unknown || b.type.objects.unknown)) {
        a = with_identity(c, a, true);
        b = with_identity(c, b, true);
    } else if (shared & KINDS(KIND_OBJECT)) {
        refuse_own_equality(c, a);
        refuse_own_equality(c, b);
    }
    if (b.type.kinds & KINDS(KIND_FLOAT)) give_up_if(c, is_kind(c, a, KINDS(KIND_LARGE)));
    if (a.type.kinds & KINDS(KIND_FLOAT)) give_up_if(c, is_kind(c, b, KINDS(KIND_LARGE)));

    Node *result = c->graph.none;
    for (size_t i = 0; i < COUNT_OF(ALIKE); i++) {
        if (!(a.type.kinds & ALIKE[i]) || !(b.type.kinds & ALIKE[i])) continue;
        Node *same = mask_and(c, is_kind(c, a, ALIKE[i]), is_kind(c, b, ALIKE[i]));
        for (int part = PART_X; part < PARTS; part++)
            if (kinds_using(part) & ALIKE[i])
                same = mask_and(c, same, equal_parts(c, ALIKE[i], a.part[part], b.part[part]));
        result = mask_or(c, result, same);
    }
    return result;
}
