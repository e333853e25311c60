#include "rules/sequence/scalar.h"

#include "base/maths.h"

#include <string.h>

/* Besides the operations of op.h. An OP_IF jumps unless its mask holds. */
enum { SCALAR_CLEAR = OP_COUNT, SCALAR_END };

typedef struct ScalarInstruction {
    int op;
    int when, out, in[3]; /* places among the values. For a jump, `out` is how far it goes. */
    union {
        const Column *column;
        const Operands *operands;
    };
    const IrInstruction *source;
} ScalarInstruction;

typedef struct {
    const Ir *ir;
    Arena *arena;
    ScalarProgram *program;
    int length;
    int *places, *last_uses; /* by value */
} Translator;

static ScalarInstruction *add(Translator *t, int op, const IrInstruction *source) {
    ScalarInstruction *added = &t->program->code[t->length++];
    *added = (ScalarInstruction){op, t->places[source->when], t->places[source->out[0]], .source = source};
    for (size_t n = 0; n < COUNT_OF(added->in); n++) added->in[n] = t->places[source->in[n]];
    return added;
}

/* The results of an operation lie side by side, and a routine's have their padding. */
static size_t place_values(Translator *t) {
    int count = FIXED_VALUES;
    for (Ref fixed = 0; fixed < FIXED_VALUES; fixed++) t->places[fixed] = fixed;
    for (int at = 0; at < t->ir->length; at++) {
        const IrInstruction *instruction = &t->ir->code[at];
        t->last_uses[instruction->when] = at;
        EACH_REF(input, instruction->in) t->last_uses[*input] = at;
        EACH_REF(result, instruction->out) {
            t->places[*result] = count;
            count += instruction->op == OP_ROUTINE ? OPERAND_PADDING : 1;
        }
    }
    return (size_t)count + OPERAND_PADDING;
}

static const Operands *operands_for(Translator *t, const IrInstruction *instruction) {
    Operands *operands = arena_new(t->arena, 1, sizeof *operands);
    if (!operands) return NULL;
    *operands = (Operands){.a = instruction->a, .b = instruction->b, .number = instruction->number};
    operands->context = instruction->routine ? instruction->routine->context : NULL;
    ScalarValue *values = t->program->values;
    for (int n = 0; n < MAX_INPUTS && instruction->in[n]; n++)
        operands->in[n] = &values[t->places[instruction->in[n]]].number;
    for (int n = 0; n < MAX_OUTPUTS && instruction->out[n]; n++)
        operands->out[n] = &values[t->places[instruction->out[n]]].number;
    return operands;
}

static void clear_if_used_after(Translator *t, const IrInstruction *maker, int end) {
    Ref mask = maker->out[0];
    if (mask && t->ir->values[mask].type == IR_MASK && t->last_uses[mask] > end) add(t, SCALAR_CLEAR, maker);
}

/* Whether it does no harm where its mask is false, and sees to its own mask result. */
static bool needs_no_test(const IrInstruction *instruction) {
    if (instruction->op == OP_ROUTINE || instruction->op == OP_FUNCTION) return false;
    if (instruction->op >= OP_SIN && instruction->op <= OP_EXP) return false;
    return instruction->op != OP_GATHER && instruction->op != OP_OFFSET && instruction->op != OP_NEXT;
}

static Status add_operation(Translator *t, int at, Ref lanes) {
    const IrInstruction *instruction = &t->ir->code[at];
    Op op = instruction->op;
    assert(op != OP_ROW && op != OP_LOAD && op != OP_STORE);
    Ref when = instruction->when;
    if (!needs_no_test(instruction) && when != lanes && when != MASK_EVERY && when != MASK_BLOCK) {
        clear_if_used_after(t, instruction, at);
        add(t, OP_IF, instruction)->out = 1;
    }
    ScalarInstruction *added = add(t, op, instruction);
    if (op == OP_GATHER)
        added->column = numbered_column(world_species(t->ir->world, (size_t)instruction->a), instruction->b);
    if (op != OP_ROUTINE && op != OP_OFFSET && op != OP_DOT2 && op != OP_DOT3) return STATUS_OK;
    added->operands = operands_for(t, instruction);
    return added->operands ? STATUS_OK : FAIL_NO_MEMORY();
}

static Status add_range(Translator *t, int begin, int end, Ref lanes) {
    for (int at = begin; at < end; at++) {
        const IrInstruction *instruction = &t->ir->code[at];
        if (!ir_opens_region(instruction->op)) {
            TRY(add_operation(t, at, lanes));
            continue;
        }
        int last = instruction->match;
        for (int inner = at + 1; inner < last && instruction->op == OP_IF; inner++)
            clear_if_used_after(t, &t->ir->code[inner], last);
        ScalarInstruction *jump = add(t, OP_IF, instruction);
        int first = t->length;
        TRY(add_range(t, at + 1, last, instruction->when));
        if (instruction->op == OP_LOOP) {
            ScalarInstruction *repeat = add(t, OP_REPEAT, &t->ir->code[last]);
            repeat->out = first - t->length;
        }
        jump->out = t->length - first;
        at = last;
    }
    return STATUS_OK;
}

/* Each mask may be cleared once for every region round it, and each operation may need a test. */
static size_t most_instructions(const Ir *ir) {
    size_t count = 2, depth = 0;
    for (int at = 0; at < ir->length; at++) {
        depth += ir_opens_region(ir->code[at].op);
        depth -= ir_closes_region(ir->code[at].op);
        count += 3 + (ir_info(&ir->code[at]).out[0] == IR_MASK ? depth : 0);
    }
    return count;
}

Status scalar_translate(ScalarProgram *program, const Ir *ir, Arena *arena) {
    *program = (ScalarProgram){arena_new(arena, most_instructions(ir), sizeof *program->code)};
    Translator t = {ir, arena, program};
    t.places = arena_new(arena, (size_t)ir->value_count, sizeof *t.places);
    t.last_uses = arena_new(arena, (size_t)ir->value_count, sizeof *t.last_uses);
    if (!program->code || !t.places || !t.last_uses) return FAIL_NO_MEMORY();
    program->values = arena_new(arena, place_values(&t), sizeof *program->values);
    if (!program->values) return FAIL_NO_MEMORY();
    program->values[MASK_EVERY].bits = program->values[MASK_BLOCK].bits = 1;
    TRY(add_range(&t, 0, ir->uniform_length, MASK_EVERY));
    program->code[t.length++].op = SCALAR_END;
    program->block_begins = t.length;
    TRY(add_range(&t, ir->uniform_length, ir->length, MASK_BLOCK));
    program->code[t.length].op = SCALAR_END;
    return STATUS_OK;
}

static bool find_offset(const World *world, const ScalarInstruction *instruction) {
    const Operands *operands = instruction->operands;
    const Species *species = world_species(world, (size_t)operands->a);
    Vec pos = species_vec(species, VAR_POS, bits_of(*IN(0)));
    Vec gap = space_gap(&world->space, space_flatten(&world->space, IN_VEC(1, 0)), pos);
    for (int a = 0; a < 3; a++) *OUT(1 + a) = gap.axis[a];
    *OUT(4) = vec_dot(gap, gap);
    return *OUT(4) <= *IN(4);
}

static double dot(const Operands *operands, bool has_z) {
    return *IN(0) * *IN(1) + *IN(2) * *IN(3) + (has_z ? *IN(4) * *IN(5) : 0.0);
}

static void next_row(List *list, ScalarValue *results) {
    const Candidates *source = list->source;
    results[0].bits = list->cursor < source->count[0];
    results[1].bits = results[0].bits ? source->rows.items[source->begin[0] + list->cursor] : 0;
    list->cursor++;
}

#define X values[at->in[0]]
#define Y values[at->in[1]]
#define RESULT values[at->out]
#define WHEN values[at->when].bits

const Place *scalar_run(ScalarProgram *program, Worker *worker, bool uniform) {
    ScalarValue *values = program->values;
    for (const ScalarInstruction *at = program->code + (uniform ? 0 : program->block_begins);; at++) switch (at->op) {
        case OP_AND: RESULT.bits = X.bits & Y.bits; break;
        case OP_OR: RESULT.bits = X.bits | Y.bits; break;
        case OP_AND_NOT: RESULT.bits = X.bits & ~Y.bits; break;
        case OP_LESS: RESULT.bits = WHEN & (X.number < Y.number); break;
        case OP_LESS_EQUAL: RESULT.bits = WHEN & (X.number <= Y.number); break;
        case OP_EQUAL: RESULT.bits = WHEN & (X.number == Y.number); break;
        case OP_SAME_BITS: RESULT.bits = WHEN & (X.bits == Y.bits); break;
        case OP_CONSTANT: RESULT.number = at->source->number; break;
        case OP_INPUT: RESULT.number = worker->batch->inputs[at->source->a].part[at->source->b]; break;
        case OP_SAFE_ROW: RESULT.bits = X.bits & (0 - Y.bits); break;
        case OP_GATHER: RESULT.number = at->column->now[X.bits]; break;
        case OP_NEXT: next_row(&worker->lists[at->source->a], &RESULT); break;
        case OP_OFFSET: RESULT.bits = find_offset(worker->batch->world, at); break;
        case OP_SELECT: RESULT = values[at->in[!values[at->in[2]].bits]]; break;
        case OP_ADD: RESULT.number = X.number + Y.number; break;
        case OP_SUBTRACT: RESULT.number = X.number - Y.number; break;
        case OP_MULTIPLY: RESULT.number = X.number * Y.number; break;
        case OP_DIVIDE: RESULT.number = X.number / Y.number; break;
        case OP_DOT2: RESULT.number = dot(at->operands, false); break;
        case OP_DOT3: RESULT.number = dot(at->operands, true); break;
        case OP_MIN: RESULT.number = Y.number < X.number ? Y.number : X.number; break;
        case OP_MAX: RESULT.number = X.number < Y.number ? Y.number : X.number; break;
        case OP_NEGATE: RESULT.number = -X.number; break;
        case OP_ABS: RESULT.number = fabs(X.number); break;
        case OP_SQRT: RESULT.number = sqrt(X.number); break;
        case OP_FLOOR: RESULT.number = floor(X.number); break;
        case OP_WRAP: RESULT.number = wrap_coordinate(X.number, at->source->number); break;
        case OP_FUNCTION: RESULT.number = at->source->function.run(X.number, Y.number); break;
        case OP_VARIABLE:
        case OP_MASK_VARIABLE:
        case OP_COPY: RESULT = X; break;
        case OP_UNSET_VARIABLE: break;
        case OP_ASSIGN: X = values[at->in[WHEN]]; break;
        case OP_ADD_TO: X.number = WHEN ? X.number + Y.number : X.number; break;
        case OP_SUBTRACT_FROM: X.number = WHEN ? X.number - Y.number : X.number; break;
        case OP_MASK_ADD_TO: X.bits |= WHEN; break;
        case OP_GIVE_UP:
            if (WHEN) return at->source->place;
            break;
        case OP_CHECK:
            if (WHEN && !(fabs(X.number) < at->source->number)) return at->source->place;
            break;
        case OP_ROUTINE:
            if (!at->source->routine->run(worker, at->operands, 1)) return at->source->place;
            break;
        case OP_IF:
            if (!WHEN) at += at->out;
            break;
        case OP_REPEAT:
            X.bits = WHEN;
            if (!X.bits) break;
            if (worker_must_stop(worker)) return at->source->place;
            program->work++;
            at += at->out;
            break;
        case SCALAR_CLEAR: RESULT.bits = 0; break;
        case SCALAR_END: return NULL;
        default: RESULT.number = ir_info(at->source).evaluate(X.number, Y.number);
        }
}
