/* Goes through the IR in order. A value becomes a register, which is computed in all lanes whatever its mask. */
#include "rules/builtins/routines/routines.h"
#include "rules/lir/translator.h"

/* What a region must cost before jumping past it is worth a branch that may be mispredicted. */
enum { VECTOR_BRANCH_COST = 24, SCALAR_BRANCH_COST = 4, MAX_KNOWN_TRIED = 6, MAX_LOGIC_DEPTH = 4 };

static const Place NOWHERE = {"", 0};

bool has_lanes(const Translator *t, Ref mask) {
    int tries = MAX_KNOWN_TRIED;
    for (const Known *known = t->known; known && tries-- > 0; known = known->outer)
        if (ir_within(t->ir, known->mask, mask)) return true;
    return t->values[mask].reg == t->builder.all;
}

Reg mask_of(Translator *t, Ref value) {
    return t->options.width == 1 && has_lanes(t, value) ? t->builder.all : t->values[value].reg;
}

static Reg in_class(Translator *t, Ref value, LirClass class) {
    Reg reg = t->values[value].reg;
    if (lir_class(&t->builder, reg) == class) return reg;
    return lir_op(&t->builder, class == LIR_LANES ? LIR_SPLAT : LIR_LANE_BITS, reg, NO_REG);
}

Reg lanes_of(Translator *t, Ref value) { return in_class(t, value, LIR_LANES); }

Reg row_of(Translator *t, Ref value) {
    return t->options.width == 1 ? in_class(t, value, LIR_INTEGER) : t->values[value].reg;
}

static LirClass class_of(const Translator *t, Ref value) {
    IrType type = t->ir->values[value].type;
    return type == IR_MASK ? LIR_MASK : type == IR_ROW ? row_class(t) : LIR_LANES;
}

void bind_value(Translator *t, Ref value, Reg reg) {
    t->values[value].reg = lir_snapshot(&t->builder, reg);
    if (t->values[value].outside) lir_move(&t->builder, t->values[value].outside, reg);
}

Reg load_pointer(Translator *t, Address address) {
    return lir_load_once(&t->builder, LIR_LOAD, address, sizeof(void *));
}

Reg load_storage(Translator *t, Address address) {
    return t->options.execution ? lir_load(&t->builder, LIR_LOAD, address, sizeof(void *)) : load_pointer(t, address);
}

Reg column_address(Translator *t, int species, int column, Copy copy) {
    const Species *owner = world_species(t->ir->world, (size_t)species);
    Reg variables = load_pointer(t, (Address){lir_integer(&t->builder, (uintptr_t)&owner->variables.items)});
    const Column *found = numbered_column(owner, column);
    const char *pointer = (const char *)(copy == COPY_NOW ? &found->now : &found->next);
    return load_storage(t, (Address){variables, .offset = pointer - (const char *)owner->variables.items});
}

Reg read_at(Translator *t, Reg numbers, Reg row, ptrdiff_t further) {
    Builder *b = &t->builder;
    Address address = {numbers, row == t->own_cell ? t->first_row : row, 3, further * (ptrdiff_t)sizeof(double)};
    LirOp op = row == t->own_cell ? LIR_LOAD_LANES : lir_class(b, row) == LIR_INTEGER ? LIR_LOAD_SPLAT : LIR_GATHER;
    return lir_load(b, op, address, 0);
}

Reg row_numbers(Translator *t) {
    Builder *b = &t->builder;
    if (t->options.width == 1) return t->first_row;
    Reg lanes = lir_load_once(b, LIR_LOAD_LANES, FIELD_AT(LIR_FRAME, LirFrame, lane_numbers), 0);
    return lir_op(b, LIR_INT_ADD, lir_op(b, LIR_SPLAT, t->first_row, NO_REG), lanes);
}

static Address operand_address(size_t first, int n) {
    return (Address){LIR_FRAME, .offset = (ptrdiff_t)(first + (size_t)n * LIR_MAX_WIDTH * sizeof(double))};
}

void call_routine(Translator *t, const IrInstruction *instruction, const Routine *routine, Reg lanes) {
    Builder *b = &t->builder;
    for (int n = 0; n < MAX_INPUTS && instruction->in[n]; n++) {
        Reg input = t->options.width == 1 ? t->values[instruction->in[n]].reg : lanes_of(t, instruction->in[n]);
        lir_store(b, operand_address(offsetof(LirFrame, in), n), input, sizeof(double));
    }
    Operands operands = {
        .a = instruction->a, .b = instruction->b, .number = instruction->number, .context = routine->context};
    lir_call(b, routine->run, operands, lanes, instruction->place);
}

Reg call_result(Translator *t, int n, LirClass class) {
    LirOp op = class == LIR_INTEGER ? LIR_LOAD : LIR_LOAD_LANES;
    return lir_load(&t->builder, op, operand_address(offsetof(LirFrame, out), n), sizeof(double));
}

static bool run_may_go_on(Worker *worker, const Operands *operands, Mask lanes) { return !worker_must_stop(worker); }

void give_up_if_stopped(Translator *t, const Place *place) {
    Builder *b = &t->builder;
    if (!SYSTEM_HAS_THREADS) {
        lir_call(b, run_may_go_on, (Operands){0}, b->all, place);
        return;
    }
    Address flag = {lir_integer(b, (uintptr_t)&t->ir->world->runtime.cancel.requested)};
    Reg cancelled = lir_load(b, LIR_LOAD, flag, sizeof(atomic_bool));
    Reg gave_up = lir_load(b, LIR_LOAD, FIELD_AT(t->batch, Batch, gave_up), sizeof(void *));
    lir_give_up(b, lir_nonzero(b, lir_op(b, LIR_OR, cancelled, gave_up)), place);
}

static void translate_routine(Translator *t, const IrInstruction *instruction, Reg when) {
    const Ref *in = instruction->in;
    if (instruction->routine == &ROUTINE_RANDOM_KEY) {
        bind_value(t, instruction->out[0], expand_random_key(t, lanes_of(t, in[0])));
    } else if (instruction->routine == &ROUTINE_RANDOM) {
        bind_value(t, instruction->out[0], expand_random(t, in_class(t, in[0], row_class(t)), lanes_of(t, in[1])));
    } else if (!translate_search(t, instruction, when) && !expand_field_routine(t, instruction, when) &&
               !(t->options.execution && expand_sequence_routine(t, instruction, when))) {
        call_routine(t, instruction, instruction->routine, when);
        for (int n = 0; n < MAX_OUTPUTS && instruction->out[n]; n++)
            bind_value(t, instruction->out[n], call_result(t, n, class_of(t, instruction->out[n])));
    }
}

static Reg select_value(Translator *t, LirClass class, Reg x, Reg y, Reg mask) {
    Builder *b = &t->builder;
    if (class == LIR_LANES) return lir_under(b, LIR_SELECT, x, y, mask);
    if (mask == b->all || mask == b->none) return mask == b->all ? x : y;
    Reg ones = lir_op(b, LIR_INT_SUBTRACT, lir_integer(b, 0), lir_op(b, LIR_MASK_BITS, mask, NO_REG));
    return lir_op(b, LIR_XOR, lir_op(b, LIR_AND, lir_op(b, LIR_XOR, x, y), ones), y);
}

/* With one lane, a choice that an earlier branch has made is a branch too. The processor predicts it from that one, and
 * so need not wait for the mask. */
static Reg select_by_branch(Translator *t, LirClass class, Reg x, Reg y, Reg mask) {
    Builder *b = &t->builder;
    if (mask == b->all || mask == b->none) return mask == b->all ? x : y;
    Reg result = lir_variable(b, class);
    lir_move(b, result, y);
    lir_if(b, lir_any(b, mask));
    lir_move(b, result, x);
    lir_end_if(b);
    return lir_freeze(b, result);
}

/* Notes that a branch has tested a mask, and so the masks that it is made of. */
static void note_branch(Translator *t, Ref mask) {
    if (t->values[mask].tested) return;
    t->values[mask].tested = true;
    const IrInstruction *maker = ir_maker(t->ir, mask);
    if (maker && ir_info(maker).flags & OP_IS_LOGIC) EACH_REF(input, maker->in) note_branch(t, *input);
}

static bool is_predictable(const Translator *t, Ref mask, int depth) {
    if (mask < FIXED_VALUES || t->values[mask].tested) return true;
    const IrInstruction *maker = ir_maker(t->ir, mask);
    return depth > 0 && ir_info(maker).flags & OP_IS_LOGIC && is_predictable(t, maker->in[0], depth - 1) &&
           is_predictable(t, maker->in[1], depth - 1);
}

#define X(n) lanes_of(t, instruction->in[n])

static Reg binary(Translator *t, const IrInstruction *instruction, LirOp op, int first) {
    Reg x = X(first);
    return lir_op(&t->builder, op, x, X(first + 1));
}

static Reg compute_mask(Translator *t, const IrInstruction *instruction, Reg when) {
    static const LirOp SAME[] = {[OP_AND] = LIR_AND,
                                 [OP_OR] = LIR_OR,
                                 [OP_AND_NOT] = LIR_AND_NOT,
                                 [OP_LESS] = LIR_LESS,
                                 [OP_LESS_EQUAL] = LIR_LESS_EQUAL,
                                 [OP_EQUAL] = LIR_EQUAL,
                                 [OP_SAME_BITS] = LIR_INT_EQUAL};
    assert(instruction->op < COUNT_OF(SAME));
    LirOp op = SAME[instruction->op];
    if (ir_info(instruction).flags & OP_IS_LOGIC)
        return lir_op(&t->builder, op, mask_of(t, instruction->in[0]), mask_of(t, instruction->in[1]));
    return lir_op(&t->builder, LIR_AND, binary(t, instruction, op, 0), when);
}

static Reg compute_value(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    const Ref *in = instruction->in;
    LirClass class = class_of(t, instruction->out[0]);
    Reg x, y;
    switch (instruction->op) {
    case OP_CONSTANT: return lir_number(b, instruction->number);
    case OP_INPUT:
        x = load_pointer(t, FIELD_AT(t->batch, Batch, inputs));
        ptrdiff_t part = (ptrdiff_t)instruction->a * PARTS + instruction->b;
        return lir_load_once(b, LIR_LOAD_SPLAT, (Address){x, .offset = part * (ptrdiff_t)sizeof(double)}, 0);
    case OP_ROW: return row_numbers(t);
    case OP_LOAD:
        x = column_address(t, instruction->a, instruction->b, COPY_NOW);
        return lir_load(b, LIR_LOAD_LANES, (Address){x, t->first_row, 3}, 0);
    case OP_GATHER:
        x = column_address(t, instruction->a, instruction->b, COPY_NOW);
        return read_at(t, x, row_of(t, in[0]), 0);
    case OP_SAFE_ROW:
        x = in_class(t, in[0], row_class(t));
        return select_value(t, row_class(t), x, lir_constant(b, row_class(t), 0), mask_of(t, in[1]));
    case OP_SELECT:
        x = in_class(t, in[0], class);
        y = in_class(t, in[1], class);
        bool branches = t->options.width == 1 && is_predictable(t, in[2], MAX_LOGIC_DEPTH);
        return (branches ? select_by_branch : select_value)(t, class, x, y, mask_of(t, in[2]));
    case OP_COPY: return t->values[in[0]].reg;
    case OP_ADD: return binary(t, instruction, LIR_ADD, 0);
    case OP_SUBTRACT: return binary(t, instruction, LIR_SUBTRACT, 0);
    case OP_MULTIPLY: return binary(t, instruction, LIR_MULTIPLY, 0);
    case OP_DIVIDE: return binary(t, instruction, LIR_DIVIDE, 0);
    case OP_MIN: return binary(t, instruction, LIR_MIN, 0);
    case OP_MAX: return binary(t, instruction, LIR_MAX, 0);
    case OP_MULTIPLY_Z:
    case OP_DIVIDE_Z:
        x = binary(t, instruction, instruction->op == OP_DIVIDE_Z ? LIR_DIVIDE : LIR_MULTIPLY, 0);
        y = lir_with(b, LIR_EQUAL, X(0), 0);
        return lir_under(b, LIR_SELECT, lir_number(b, 0), x, y);
    case OP_DOT2:
    case OP_DOT3:
        x = binary(t, instruction, LIR_MULTIPLY, 0);
        x = lir_op(b, LIR_ADD, x, binary(t, instruction, LIR_MULTIPLY, 2));
        if (instruction->op == OP_DOT3) return lir_op(b, LIR_ADD, x, binary(t, instruction, LIR_MULTIPLY, 4));
        return in[0] == in[1] || in[2] == in[3] ? x : lir_with(b, LIR_ADD, x, 0); /* a square is never -0 */
    case OP_NEGATE: return lir_with(b, LIR_XOR, X(0), -0.0);
    case OP_ABS: return expand_abs(b, X(0));
    case OP_SQRT: return lir_op(b, LIR_SQRT, X(0), NO_REG);
    case OP_FLOOR: return lir_op(b, LIR_FLOOR, X(0), NO_REG);
    case OP_SIN:
    case OP_COS: return expand_sine(t, instruction, when);
    case OP_EXP: return expand_exp(b, X(0));
    case OP_WRAP: return expand_wrap(b, X(0), instruction->number);
    default:
        assert(instruction->op == OP_FUNCTION);
        call_function(t, instruction, &instruction->function, when);
        return call_result(t, 0, LIR_LANES);
    }
}

static void declare_variable(Translator *t, const IrInstruction *instruction) {
    Builder *b = &t->builder;
    Binding *variable = &t->values[instruction->out[0]];
    LirClass class = class_of(t, instruction->out[0]);
    Ref first = instruction->in[0];
    Reg value = !first ? lir_constant(b, class, 0) : class == LIR_MASK ? mask_of(t, first) : in_class(t, first, class);
    variable->reg = variable->outside ? variable->outside : lir_variable(b, class);
    lir_move(b, variable->reg, value);
}

/* A sum is -0 only if it began so. */
static bool is_never_negative_zero(const Translator *t, Ref variable) {
    const IrInstruction *first = ir_maker(t->ir, ir_maker(t->ir, variable)->in[0]);
    return !t->values[variable].assigned && first && first->op == OP_CONSTANT &&
           bits_of(first->number) != bits_of(-0.0);
}

static void update_variable(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    Reg variable = t->values[instruction->in[0]].reg;
    if (!lir_changes(b, variable)) return; /* it was declared for no lanes */
    if (instruction->op == OP_MASK_ADD_TO)
        when == b->all ? lir_move(b, variable, when) : lir_set(b, variable, LIR_OR, variable, when, NO_REG);
    else if (lir_class(b, variable) == LIR_INTEGER)
        lir_move(b, variable, select_value(t, LIR_INTEGER, row_of(t, instruction->in[1]), variable, when));
    else if (instruction->op == OP_ASSIGN)
        lir_set(b, variable, LIR_SELECT, X(1), variable, when);
    else if (instruction->op == OP_SUBTRACT_FROM)
        lir_set(b, variable, LIR_SUBTRACT_WHERE, variable, X(1), when);
    else if (when == b->all || is_never_negative_zero(t, instruction->in[0]))
        lir_set(b, variable, LIR_ADD_WHERE, variable, X(1), when);
    else
        lir_set(b, variable, LIR_SELECT, lir_op(b, LIR_ADD, variable, X(1)), variable, when);
}

static void translate_instruction(Translator *t, const IrInstruction *instruction) {
    Builder *b = &t->builder;
    Reg when = mask_of(t, instruction->when), x;
    OpInfo info = ir_info(instruction);
    int at = (int)(instruction - t->ir->code);
    switch (instruction->op) {
    case OP_IF: translate_range(t, at + 1, instruction->match); break;
    case OP_LOOP: translate_loop(t, instruction); break;
    case OP_NEXT: translate_next(t, instruction, when); break;
    case OP_OFFSET: translate_offset(t, instruction, when); break;
    case OP_ROUTINE: translate_routine(t, instruction, when); break;
    case OP_GIVE_UP: lir_give_up(b, lir_any(b, when), instruction->place); break;
    case OP_CHECK:
        x = lir_with(b, LIR_LESS, expand_abs(b, X(0)), instruction->number);
        lir_give_up(b, lir_any(b, lir_op(b, LIR_AND_NOT, when, x)), instruction->place);
        break;
    case OP_STORE:
        x = column_address(t, instruction->a, instruction->b, COPY_NEXT);
        lir_store(b, (Address){x, t->first_row, 3}, X(0), 0);
        break;
    default:
        if (info.flags & OP_IS_VARIABLE)
            declare_variable(t, instruction);
        else if (info.purity == UPDATE)
            update_variable(t, instruction, when);
        else
            bind_value(t, instruction->out[0],
                       (info.out[0] == IR_MASK ? compute_mask : compute_value)(t, instruction, when));
    }
}

#define EACH_RESULT(result, first, last)                                                                               \
    for (const IrInstruction *maker = (first); maker <= (last); maker++) EACH_REF(result, maker->out)

static void branch_round(Translator *t, const IrInstruction *first, const IrInstruction *last) {
    Builder *b = &t->builder;
    Known known = {first->when, t->known};
    int end = (int)(last - t->ir->code);
    EACH_RESULT(result, first, last) {
        Binding *value = &t->values[*result];
        if (class_of(t, *result) != LIR_MASK || value->last_use <= end || value->outside) continue;
        value->outside = lir_variable(b, LIR_MASK);
        value->outermost = &known;
        lir_move(b, value->outside, b->none);
    }
    lir_if(b, lir_any(b, mask_of(t, first->when)));
    note_branch(t, first->when);
    t->known = &known;
    translate_instruction(t, first);
    t->known = known.outer;
    lir_end_if(b);
    EACH_RESULT(result, first, last) {
        Binding *value = &t->values[*result];
        if (!value->outside) continue;
        value->reg = maker->op == OP_MASK_VARIABLE ? value->outside : lir_freeze(b, value->outside);
        if (value->outermost == &known) value->outside = NO_REG;
    }
}

static bool wants_branch(const Translator *t, const IrInstruction *first, const IrInstruction *last) {
    if (first->op == OP_NEXT || has_lanes(t, first->when)) return false;
    int worth = t->options.width > 1 ? VECTOR_BRANCH_COST : first == last ? 3 * SCALAR_BRANCH_COST : SCALAR_BRANCH_COST;
    return needs_lanes(t, first) || cost_of(t, first, last) >= worth;
}

void translate_range(Translator *t, int begin, int end) {
    for (const IrInstruction *first = t->ir->code + begin, *last; first < t->ir->code + end; first = last + 1) {
        last = ir_opens_region(first->op) ? &t->ir->code[first->match] : first;
        if (t->values[first->when].reg == t->builder.none) {
            EACH_RESULT(result, first, last)
            t->values[*result].reg = lir_constant(&t->builder, class_of(t, *result), 0);
        } else if (wants_branch(t, first, last)) {
            branch_round(t, first, last);
        } else {
            translate_instruction(t, first);
        }
    }
}

static void find_uses(Translator *t) {
    for (int at = 0; at < t->ir->length; at++) {
        const IrInstruction *instruction = &t->ir->code[at];
        t->values[instruction->when].last_use = at;
        EACH_REF(input, instruction->in) t->values[*input].last_use = at;
        if (instruction->op == OP_ASSIGN) t->values[instruction->in[0]].assigned = true;
    }
}

static bool run_begin_block(Worker *worker, const Operands *operands, Mask lanes) {
    worker_begin_block(worker, worker->first_row, worker->first_row + 1);
    return true;
}

static bool calls_routines(const Ir *ir) {
    for (int at = 0; at < ir->length; at++)
        if (ir->code[at].routine) return true;
    return false;
}

static void forget_last_blocks_tables(Translator *t) {
    Builder *b = &t->builder;
    Reg entries = lir_load(b, LIR_LOAD, FIELD_AT(t->worker, Worker, heap.count), sizeof(size_t));
    Reg tables = lir_load(b, LIR_LOAD, FIELD_AT(t->worker, Worker, lengths.count), sizeof(size_t));
    lir_if_seldom(b, lir_nonzero(b, lir_op(b, LIR_OR, entries, tables)));
    lir_call(b, run_begin_block, (Operands){0}, b->all, &NOWHERE);
    lir_end_if(b);
}

static void translate_blocks(Translator *t) {
    Builder *b = &t->builder;
    const Ir *ir = t->ir;
    Reg end = lir_load(b, LIR_LOAD, FIELD_AT(LIR_FRAME, LirFrame, end), sizeof(uint64_t));
    Reg ends = lir_op(b, LIR_SPLAT, end, NO_REG), row = lir_variable(b, LIR_INTEGER);
    lir_move(b, row, lir_load(b, LIR_LOAD, FIELD_AT(LIR_FRAME, LirFrame, begin), sizeof(uint64_t)));
    lir_loop(b);
    t->first_row = lir_snapshot(b, row);
    if (calls_routines(ir) && !t->options.execution) {
        lir_store(b, FIELD_AT(t->worker, Worker, first_row), t->first_row, sizeof(size_t));
        forget_last_blocks_tables(t);
    }
    if (t->ir->lists && !t->options.execution)
        give_up_if_stopped(t, ir->length > ir->uniform_length ? ir->code[ir->uniform_length].place : &NOWHERE);
    t->values[MASK_BLOCK].reg = t->options.width == 1 ? b->all : lir_op(b, LIR_INT_LESS, row_numbers(t), ends);
    Known block = {MASK_BLOCK};
    t->known = &block;
    translate_range(t, ir->uniform_length, ir->length);
    t->known = NULL;
    lir_set(b, row, LIR_INT_ADD, t->first_row, lir_integer(b, (uint64_t)t->options.width), NO_REG);
    lir_repeat(b, (Test){LIR_INT_LESS, row, end});
}

static Status translate(Translator *t, Lir *lir) {
    Builder *b = &t->builder;
    switch (setjmp(b->escape)) {
    case 0: break;
    case BUILD_TOO_LARGE: lir_free(lir); return STATUS_OK;
    default: return FAIL_NO_MEMORY();
    }
    builder_begin(b, lir);
    t->values[MASK_NONE].reg = b->none;
    t->values[MASK_EVERY].reg = b->all;
    t->worker = load_pointer(t, FIELD_AT(LIR_FRAME, LirFrame, worker));
    t->batch = load_pointer(t, FIELD_AT(t->worker, Worker, batch));
    find_uses(t);
    plan_walks(t);
    b->in_setup = true;
    translate_range(t, 0, t->ir->uniform_length);
    b->in_setup = false;
    translate_blocks(t);
    builder_finish(b);
    return STATUS_OK;
}

Status lir_translate(Lir *lir, const Ir *ir, LirOptions options) {
    assert(options.width >= 1 && LIR_MAX_WIDTH % options.width == 0);
    *lir = (Lir){options.width};
    Translator *t = memory_new(1, sizeof *t);
    if (!t) return FAIL_NO_MEMORY();
    t->ir = ir;
    t->options = options;
    t->values = memory_new((size_t)ir->value_count, sizeof *t->values);
    t->walks = memory_new((size_t)ir->lists + 1, sizeof *t->walks);
    Status status = t->values && t->walks ? translate(t, lir) : FAIL_NO_MEMORY();
    builder_free(&t->builder);
    memory_free(t->values);
    memory_free(t->walks);
    memory_free(t);
    return status;
}
