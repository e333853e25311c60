/* The routines of fields, for cells away from edges and obstacles. The others still call the routine. */
#include "base/maths_lanes.h"
#include "rules/builtins/routines/routines.h"
#include "rules/lir/translator.h"

enum { MAX_CELLS_PROVED = 1 << 13 };
#define MAX_OFF_CENTER 0.25 /* of a cell, which leaves far more room than rounding needs */

static Address member_address(Translator *t, const void *member) {
    return (Address){lir_integer(&t->builder, (uintptr_t)member)};
}

static void call_instead(Translator *t, const IrInstruction *instruction, Reg when, const Reg *results) {
    call_routine(t, instruction, instruction->routine, when);
    for (int n = 0; n < MAX_OUTPUTS && instruction->out[n]; n++)
        lir_move(&t->builder, results[n], call_result(t, n, lir_class(&t->builder, results[n])));
}

/* Whether the cell of any lane has the flag. */
static Test any_flagged(Translator *t, const Lattice *lattice, Reg cell, unsigned flag, Reg when) {
    Builder *b = &t->builder;
    Reg flags = load_pointer(t, member_address(t, &lattice->flags));
    if (cell == t->own_cell || lir_class(b, cell) == LIR_INTEGER) {
        uint64_t in_each_byte = UINT64_MAX / UINT8_MAX * flag >> (64 - 8 * t->options.width);
        Address first = {flags, cell == t->own_cell ? t->first_row : cell};
        return lir_nonzero(b, lir_with_bits(b, LIR_AND, lir_load(b, LIR_LOAD, first, sizeof(uint64_t)), in_each_byte));
    }
    Reg set = lir_with_bits(b, LIR_AND, lir_load(b, LIR_GATHER, (Address){flags, cell}, 0), flag);
    return lir_any(b, lir_op(b, LIR_AND_NOT, when, lir_with_bits(b, LIR_INT_EQUAL, set, 0)));
}

/* Whether x * (count / size) has the same floor as x * count / size, which is slower. Both rise with x, so it is enough
 * that they step up at the same places. */
static bool scales_exactly(double count, double size) {
    int exponent;
    if (frexp(count / size, &exponent) != 0.5 || count > MAX_CELLS_PROVED) return false;
    for (int cell = 1; cell <= (int)count; cell++) {
        double edge = cell / (count / size);
        if (edge * count / size < cell || double_of(bits_of(edge) - 1) * count / size >= cell) return false;
    }
    return true;
}

/* The greatest coordinate that is in the last cell without being wrapped or clamped. */
static double last_coordinate(const Lattice *lattice, int a) {
    double size = lattice->space.size.axis[a], count = lattice->count[a], last = nextafter(size, 0);
    while (last * count / size >= count) last = nextafter(last, 0);
    return last;
}

static Reg in_cells(Builder *b, const Lattice *lattice, int a, Reg x) {
    double size = lattice->space.size.axis[a], count = lattice->count[a];
    if (scales_exactly(count, size)) return lir_with(b, LIR_MULTIPLY, x, count / size);
    return lir_with(b, LIR_DIVIDE, lir_with(b, LIR_MULTIPLY, x, count), size);
}

static Reg lies_up_to(Builder *b, Reg x, Reg last) {
    Reg from_zero = lir_op(b, LIR_LESS_EQUAL, lir_number(b, 0), x);
    return lir_op(b, LIR_AND, from_zero, lir_op(b, LIR_LESS_EQUAL, x, last));
}

/* These two set the cell, and give the test for a position that is not inside the world. */
static Test find_in_lanes(Translator *t, const Ref *pos, const Lattice *lattice, Reg when, Reg cell) {
    Builder *b = &t->builder;
    Reg sum = NO_REG, inside = b->all;
    for (int a = 0; a < lattice->space.dims; a++) {
        Reg x = lanes_of(t, pos[a]);
        inside = lir_op(b, LIR_AND, inside, lies_up_to(b, x, lir_number(b, last_coordinate(lattice, a))));
        Reg index = lir_op(b, LIR_FLOOR, in_cells(b, lattice, a, x), NO_REG);
        sum = a ? lir_op(b, LIR_ADD, sum, lir_with(b, LIR_MULTIPLY, index, lattice->stride[a])) : index;
    }
    lir_set(b, cell, LIR_KEEP, whole_to_row(t, sum), NO_REG, inside);
    return lir_any(b, lir_op(b, LIR_AND_NOT, when, inside));
}

/* Doubles from +0 up are in the order of their bits, and NaN comes after them. */
static Test find_in_one_lane(Translator *t, const Ref *pos, const Lattice *lattice, Reg cell) {
    Builder *b = &t->builder;
    Reg signs = NO_REG;
    for (int a = 0; a < lattice->space.dims; a++) {
        Reg x = lanes_of(t, pos[a]), bits = lir_op(b, LIR_LANE_BITS, x, NO_REG);
        Reg beyond = lir_with_bits(b, LIR_INT_ADD, bits, INT64_MAX - bits_of(last_coordinate(lattice, a)));
        Reg sign = lir_op(b, LIR_OR, beyond, bits),
            index = lir_op(b, LIR_TO_INTEGER, in_cells(b, lattice, a, x), NO_REG);
        signs = a ? lir_op(b, LIR_OR, signs, sign) : sign;
        if (a)
            lir_set(b, cell, LIR_INT_ADD, cell, lir_with_bits(b, LIR_INT_MULTIPLY, index, lattice->stride[a]), NO_REG);
        else
            lir_move(b, cell, index);
    }
    return (Test){LIR_INT_LESS, signs, lir_integer(b, 0)};
}

/* How far a coordinate lies from the centre of the lane's own cell, if that is the same for all cells. Else NO_REG. */
static Reg distance_from_center(Translator *t, Reg x, int a) {
    Builder *b = &t->builder;
    if (x == t->own_center[a]) return lir_number(b, 0);
    LirInstruction sum = b->facts.items[x].maker;
    bool swapped = sum.op == LIR_ADD && sum.in[1] == t->own_center[a];
    Reg distance = sum.in[!swapped];
    if ((sum.op != LIR_ADD && sum.op != LIR_SUBTRACT) || sum.in[swapped] != t->own_center[a] ||
        !lir_is_invariant(b, distance))
        return NO_REG;
    return sum.op == LIR_ADD ? distance : lir_with(b, LIR_XOR, distance, -0.0);
}

static Reg invariant_integer(Builder *b, Reg lanes) {
    Address room = FIELD_AT(LIR_FRAME, LirFrame, in);
    b->in_setup = true;
    lir_store(b, room, lanes, 0);
    Reg integer = lir_load(b, LIR_LOAD, room, sizeof(uint64_t));
    b->in_setup = false;
    return integer;
}

/* The same for positions that lie about a whole number of cells from the lanes' own. Their cells are then side by side,
 * from `first` on, if the test fails for the whole block. */
static Test find_shifted(Translator *t, const Ref *pos, const Lattice *lattice, const Reg distances[3], Reg cell,
                         Reg first) {
    Builder *b = &t->builder;
    Reg shift = lir_number(b, ROUNDER), inside = b->all;
    for (int a = 0; a < lattice->space.dims; a++) {
        Reg cells = in_cells(b, lattice, a, distances[a]),
            whole = lir_op(b, LIR_FLOOR, lir_with(b, LIR_ADD, cells, 0.5), NO_REG);
        Reg clear_of_faces =
            lir_with(b, LIR_LESS, expand_abs(b, lir_op(b, LIR_SUBTRACT, cells, whole)), MAX_OFF_CENTER);
        Reg last =
            lir_under(b, LIR_SELECT, lir_number(b, last_coordinate(lattice, a)), lir_number(b, -1), clear_of_faces);
        inside = lir_op(b, LIR_AND, inside, lies_up_to(b, lanes_of(t, pos[a]), last));
        shift = lir_op(b, LIR_ADD, shift, lir_with(b, LIR_MULTIPLY, whole, lattice->stride[a]));
    }
    shift = lir_with(b, LIR_INT_SUBTRACT, shift, ROUNDER);
    lir_set(b, cell, LIR_KEEP, lir_op(b, LIR_INT_ADD, row_numbers(t), shift), NO_REG, inside);
    lir_set(b, first, LIR_INT_ADD, t->first_row, invariant_integer(b, shift), NO_REG);
    return lir_any(b, lir_op(b, LIR_AND_NOT, b->all, inside));
}

static void find_by_routine(Translator *t, const IrInstruction *instruction, Reg when, Reg cell, Reg first) {
    Builder *b = &t->builder;
    call_instead(t, instruction, when, &cell);
    if (first) lir_move(b, first, lir_integer(b, UINT64_MAX));
}

static Reg find_cell(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    const Lattice *lattice = t->ir->world->fields.lattices.items[instruction->a];
    const Ref *pos = instruction->in;
    bool own = t->options.field && t->options.field->lattice == lattice, shifted = own && t->options.width > 1;
    Reg distances[3] = {0};
    for (int a = 0; a < lattice->space.dims; a++) {
        own &= t->values[pos[a]].reg == t->own_center[a];
        if (shifted) distances[a] = distance_from_center(t, t->values[pos[a]].reg, a);
        shifted &= distances[a] != NO_REG;
    }
    if (own) return t->own_cell;

    Reg cell = lir_variable(b, row_class(t)), first = shifted ? lir_variable(b, LIR_INTEGER) : NO_REG;
    lir_if_seldom(b, t->options.width == 1 ? find_in_one_lane(t, pos, lattice, cell)
                     : shifted             ? find_shifted(t, pos, lattice, distances, cell, first)
                                           : find_in_lanes(t, pos, lattice, when, cell));
    find_by_routine(t, instruction, when, cell, first);
    lir_end_if(b);
    Reg obstacles = lir_load_once(b, LIR_LOAD, member_address(t, &lattice->version), sizeof lattice->version);
    lir_if_seldom(b, lir_nonzero(b, obstacles));
    lir_if_seldom(b, any_flagged(t, lattice, cell, CELL_CUT, when));
    find_by_routine(t, instruction, when, cell, first);
    lir_end_if(b);
    lir_end_if(b);
    t->values[instruction->out[0]].first_cell = shifted ? lir_freeze(b, first) : NO_REG;
    return lir_freeze(b, cell);
}

static Reg read_cell(Translator *t, const Field *field, Ref cell) {
    Builder *b = &t->builder;
    Reg values = load_storage(t, member_address(t, &field->values)), first = t->values[cell].first_cell;
    if (!first) return read_at(t, values, row_of(t, cell), 0);
    Reg result = lir_variable(b, LIR_LANES);
    Test scattered = {LIR_INT_LESS, first, lir_integer(b, 0)};
    lir_if(b, lir_not(scattered));
    lir_move(b, result, lir_load(b, LIR_LOAD_LANES, (Address){values, first, 3}, 0));
    lir_end_if(b);
    lir_if_seldom(b, scattered);
    lir_move(b, result, read_at(t, values, row_of(t, cell), 0));
    lir_end_if(b);
    return lir_freeze(b, result);
}

static void own_cell(Translator *t, const IrInstruction *instruction) {
    Builder *b = &t->builder;
    const Lattice *lattice = t->options.field->lattice;
    Reg rows = row_numbers(t), rest = row_to_number(t, rows);
    bind_value(t, instruction->out[3], rest);
    for (int a = 0; a < 3; a++) {
        Reg middle = lir_with(b, LIR_ADD, rest, 0.5);
        if (a < lattice->space.dims - 1) {
            rest = lir_op(b, LIR_FLOOR, lir_with(b, LIR_MULTIPLY, middle, 1.0 / lattice->count[a]), NO_REG);
            middle = lir_op(b, LIR_SUBTRACT, middle, lir_with(b, LIR_MULTIPLY, rest, lattice->count[a]));
        } else {
            rest = lir_number(b, 0);
        }
        t->own_center[a] = lir_with(b, LIR_MULTIPLY, middle, lattice->side.axis[a]);
        bind_value(t, instruction->out[a], t->own_center[a]);
    }
    t->own_cell = t->options.width == 1 ? rows : lir_under(b, LIR_KEEP, rows, NO_REG, mask_of(t, MASK_BLOCK));
    bind_value(t, instruction->out[4], t->own_cell);
}

static Reg add_two(Translator *t, Reg values, Reg cell, ptrdiff_t first, ptrdiff_t second) {
    Reg x = read_at(t, values, cell, first);
    return lir_op(&t->builder, LIR_ADD, x, read_at(t, values, cell, second));
}

static Reg add_three(Translator *t, Reg values, Reg cell, ptrdiff_t middle) {
    Reg two = add_two(t, values, cell, middle - 1, middle);
    return lir_op(&t->builder, LIR_ADD, two, read_at(t, values, cell, middle + 1));
}

/* In the order of field_around. */
static Reg add_around(Translator *t, const Lattice *lattice, Reg values, Reg cell) {
    Reg sum = NO_REG;
    ptrdiff_t line = lattice->stride[1], layers[] = {0, -(ptrdiff_t)lattice->stride[2], lattice->stride[2]};
    for (int i = 0; i < (lattice->space.dims == 3 ? 3 : 1); i++) {
        Reg layer = add_three(t, values, cell, layers[i] - line);
        layer = lir_op(&t->builder, LIR_ADD, layer,
                       i ? add_three(t, values, cell, layers[i]) : add_two(t, values, cell, -1, 1));
        layer = lir_op(&t->builder, LIR_ADD, layer, add_three(t, values, cell, layers[i] + line));
        sum = i ? lir_op(&t->builder, LIR_ADD, sum, layer) : layer;
    }
    return sum;
}

static Reg slope_along(Translator *t, const Lattice *lattice, Reg values, Reg cell, int a) {
    if (a >= lattice->space.dims) return lir_number(&t->builder, 0);
    Reg high = read_at(t, values, cell, lattice->stride[a]),
        low = read_at(t, values, cell, -(ptrdiff_t)lattice->stride[a]);
    return lir_with(&t->builder, LIR_DIVIDE, lir_op(&t->builder, LIR_SUBTRACT, high, low), lattice->side.axis[a] * 2);
}

/* A cell that is not on a border has all its neighbours, so their places need no check. */
static void read_neighborhood(Translator *t, const IrInstruction *instruction, const Field *field, Reg when) {
    Builder *b = &t->builder;
    const Lattice *lattice = field->lattice;
    int count = instruction->routine == &ROUTINE_FIELD_AROUND ? 1 : 3;
    Reg cell = row_of(t, instruction->in[1]), results[3];
    for (int n = 0; n < count; n++) results[n] = lir_variable(b, LIR_LANES);
    Test border = any_flagged(t, lattice, cell, CELL_BORDER, when);
    lir_if(b, lir_not(border));
    if (cell != t->own_cell && t->options.width > 1) {
        uint64_t first_inner = 1 + lattice->stride[1] + (lattice->space.dims == 3 ? lattice->stride[2] : 0);
        cell = lir_under(b, LIR_SELECT, cell, lir_constant(b, LIR_LANES, first_inner), when);
    }
    Reg values = load_storage(t, member_address(t, &field->values));
    for (int n = 0; n < count; n++)
        lir_move(b, results[n],
                 count == 1 ? add_around(t, lattice, values, cell) : slope_along(t, lattice, values, cell, n));
    lir_end_if(b);
    lir_if_seldom(b, border);
    call_instead(t, instruction, when, results);
    lir_end_if(b);
    for (int n = 0; n < count; n++) bind_value(t, instruction->out[n], lir_freeze(b, results[n]));
}

bool expand_field_routine(Translator *t, const IrInstruction *instruction, Reg when) {
    const Routine *routine = instruction->routine;
    bool reads =
        routine == &ROUTINE_FIELD_GET || routine == &ROUTINE_FIELD_AROUND || routine == &ROUTINE_FIELD_GRADIENT;
    if (routine == &ROUTINE_FIND_CELL) {
        bind_value(t, instruction->out[0], find_cell(t, instruction, when));
    } else if (routine == &ROUTINE_OWN_CELL) {
        own_cell(t, instruction);
    } else if (routine == &ROUTINE_STORE_CELL) {
        Reg spare = load_storage(t, member_address(t, &t->options.field->spare));
        lir_store(&t->builder, (Address){spare, t->first_row, 3}, lanes_of(t, instruction->in[0]), 0);
    } else if (reads && ir_maker(t->ir, instruction->in[0])->op == OP_CONSTANT) {
        const Field *field = world_field(t->ir->world, (size_t)ir_maker(t->ir, instruction->in[0])->number);
        if (routine == &ROUTINE_FIELD_GET) {
            bind_value(t, instruction->out[0], read_cell(t, field, instruction->in[1]));
        } else if (field->lattice->cells < INT32_MAX / (2 * sizeof(double))) {
            read_neighborhood(t, instruction, field, when);
        } else {
            return false; /* the distance between layers might not fit in an address */
        }
    } else {
        return false;
    }
    return true;
}
