#include "rules/builtins/lower_vec.h"

#include "base/maths.h"
#include "rules/builtins/lowerings.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/outside.h"

#include <string.h>

#define X part[PART_X]
#define Y part[PART_Y]
#define Z part[PART_Z]

static Sym each_part(Compiler *c, Op op, Op op_z, Sym a, Sym b) {
    Node *x = binary(c, op, a.X, b.X), *y = binary(c, op, a.Y, b.Y);
    return sym_vector(c, x, y, binary(c, op_z, a.Z, b.Z));
}

Sym vector_scale(Compiler *c, Sym a, Node *factor) {
    return each_part(c, OP_MULTIPLY, OP_MULTIPLY_Z, a, sym_vector(c, factor, factor, factor));
}

Sym vector_divide(Compiler *c, Sym a, Node *divisor) {
    return each_part(c, OP_DIVIDE, OP_DIVIDE_Z, a, sym_vector(c, divisor, divisor, divisor));
}

Sym vector_arithmetic(Compiler *c, Opcode opcode, Sym a, Sym b) {
    bool left = a.type.kinds == KINDS(KIND_VECTOR), right = b.type.kinds == KINDS(KIND_VECTOR);
    if (opcode == BC_ADD && left && right) return each_part(c, OP_ADD, OP_ADD, a, b);
    if (opcode == BC_SUB && left && right) return each_part(c, OP_SUBTRACT, OP_SUBTRACT, a, b);
    if (opcode == BC_MUL && left && right) return each_part(c, OP_MULTIPLY, OP_MULTIPLY_Z, a, b);
    if (opcode == BC_MUL) return left ? vector_scale(c, a, b.X) : vector_scale(c, b, a.X);
    if (opcode == BC_DIV && left) return right ? each_part(c, OP_DIVIDE, OP_DIVIDE_Z, a, b) : vector_divide(c, a, b.X);
    return abandon(c);
}

Node *vector_dot(Compiler *c, Sym a, Sym b) {
    /* A search has worked out the square of its offsets already. */
    const Node *search = a.X->op == OP_RESULT ? a.X->in[0] : NULL;
    if (search && search->op == OP_OFFSET && a.X == b.X && a.Y == b.Y && a.Z == b.Z && a.X == search->out[1] &&
        a.Y == search->out[2] && (c->world->space.dims == 3 ? a.Z == search->out[3] : is_zero(a.Z)))
        return search->out[4];
    if (is_zero(a.Z) && is_zero(b.Z)) return emit(c, (Node){.op = OP_DOT2, .in = {a.X, b.X, a.Y, b.Y}});
    return emit(c, (Node){.op = OP_DOT3, .in = {a.X, b.X, a.Y, b.Y, a.Z, b.Z}});
}

Node *vector_length(Compiler *c, Sym a) { return unary(c, OP_SQRT, vector_dot(c, a, a)); }

static Sym vector_unit(Compiler *c, Sym a) {
    Node *length = vector_length(c, a), *zero = constant(c, 0);
    return sym_select(c, compare(c, OP_EQUAL, length, zero), sym_vector(c, zero, zero, zero),
                      vector_divide(c, a, length));
}

static Node *products(Compiler *c, Node *a, Node *b, Op op, Node *d, Node *e) {
    Node *first = binary(c, OP_MULTIPLY, a, b);
    return binary(c, op, first, binary(c, OP_MULTIPLY, d, e));
}

Sym vector_rotate(Compiler *c, Sym a, Node *cosine, Node *sine) {
    Node *x = products(c, a.X, cosine, OP_SUBTRACT, a.Y, sine);
    return sym_vector(c, x, products(c, a.X, sine, OP_ADD, a.Y, cosine), a.Z);
}

Sym vector_index(Compiler *c, Sym a, Value key) {
    const char *name = string_text(c, key);
    if (name[0] >= 'x' && name[0] <= 'z' && !name[1]) return sym_float(c, a.part[PART_X + name[0] - 'x']);
    c->host->push_vec_methods(c->host->lua);
    Value methods = c->host->read(c->host->lua, -1);
    lua_pop(c->host->lua, 1);
    return expect(c, fetch(c, FETCH_FIELD, methods, key, (Value){0}), ~KINDS(KIND_NIL));
}

Syms lower_vec(Compiler *c, Syms arguments) {
    Node *x = optional_number(c, arguments, 0, 0), *y = optional_number(c, arguments, 1, 0);
    return one(c, sym_vector(c, x, y, optional_number(c, arguments, 2, 0)));
}

Syms lower_polar(Compiler *c, Syms arguments) {
    Node *angle = number_argument(c, arguments, 0), *length = optional_number(c, arguments, 1, 1);
    Node *cosine = unary(c, OP_COS, angle);
    return one(c, vector_scale(c, sym_vector(c, cosine, unary(c, OP_SIN, angle), NULL), length));
}

Syms lower_length(Compiler *c, Syms arguments) {
    return one(c, sym_float(c, vector_length(c, vector_argument(c, arguments, 0))));
}

Syms lower_dot(Compiler *c, Syms arguments) {
    Sym a = vector_argument(c, arguments, 0);
    return one(c, sym_float(c, vector_dot(c, a, vector_argument(c, arguments, 1))));
}

Syms lower_cross(Compiler *c, Syms arguments) {
    Sym a = vector_argument(c, arguments, 0), b = vector_argument(c, arguments, 1);
    Node *x = products(c, a.Y, b.Z, OP_SUBTRACT, a.Z, b.Y), *y = products(c, a.Z, b.X, OP_SUBTRACT, a.X, b.Z);
    return one(c, sym_vector(c, x, y, products(c, a.X, b.Y, OP_SUBTRACT, a.Y, b.X)));
}

Syms lower_unit(Compiler *c, Syms arguments) { return one(c, vector_unit(c, vector_argument(c, arguments, 0))); }

static Syms lower_resize(Compiler *c, Syms arguments, bool only_if_longer) {
    Sym a = vector_argument(c, arguments, 0);
    Node *length = number_argument(c, arguments, 1);
    Sym resized = vector_scale(c, vector_unit(c, a), length);
    return one(c,
               only_if_longer ? sym_select(c, compare(c, OP_LESS, length, vector_length(c, a)), resized, a) : resized);
}

Syms lower_rotate(Compiler *c, Syms arguments) {
    Sym a = vector_argument(c, arguments, 0);
    Node *angle = number_argument(c, arguments, 1), *cosine = unary(c, OP_COS, angle);
    return one(c, vector_rotate(c, a, cosine, unary(c, OP_SIN, angle)));
}

Syms lower_angle(Compiler *c, Syms arguments) {
    Sym a = vector_argument(c, arguments, 0);
    return one(c, sym_float(c, apply(c, NAMED(maths_atan), a.Y, a.X)));
}

static Node *wrapped_difference(Compiler *c, Node *difference, double period) {
    Node *size = constant(c, period);
    Node *turns = unary(c, OP_FLOOR, binary(c, OP_ADD, binary(c, OP_DIVIDE, difference, size), constant(c, 0.5)));
    Node *shorter = binary(c, OP_SUBTRACT, difference, binary(c, OP_MULTIPLY, size, turns));
    return ir_select(c, compare(c, OP_LESS, constant(c, period / 2), unary(c, OP_ABS, difference)), shorter,
                     difference);
}

Syms lower_world_offset(Compiler *c, Syms arguments) {
    const Space *space = &c->world->space;
    expect_table(c, nth(c, arguments, 0));
    Sym from = vector_argument(c, arguments, 1);
    Sym offset = vector_arithmetic(c, BC_SUB, vector_argument(c, arguments, 2), from);
    for (int a = 0; a < space->dims; a++)
        if (space->wraps[a])
            offset.part[PART_X + a] = wrapped_difference(c, offset.part[PART_X + a], space->size.axis[a]);
    return one(c, offset);
}

Syms lower_limit(Compiler *c, Syms arguments) { return lower_resize(c, arguments, true); }
Syms lower_with_length(Compiler *c, Syms arguments) { return lower_resize(c, arguments, false); }
