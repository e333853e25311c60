/* The batch machine's main loop. Each case is a short run of vector instructions over the 64 lanes. */
#include "base/maths_lanes.h"
#include "rules/machine/machine.h"

#include <string.h>

/* A browser's compiler turns only constants into offsets, and runs short of registers in one large function. */
#ifdef __wasm__
#define UNROLLED _Pragma("GCC unroll 32")
#define HEAVY static __attribute__((noinline))
#elif defined(THRONG_SANITIZED)
#define UNROLLED
#define HEAVY static
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define HEAVY static
#endif

#define INPUT(n) (machine->registers[instruction->in[n]])
#define OUTPUT(n) (machine->registers[instruction->out[n]])
#define EACH_WIDE(i) UNROLLED for (int i = 0; i < LANES; i += DOUBLES)
#define A DOUBLES_AT(a + i)
#define B DOUBLES_AT(b + i)
#define MASKED longs_of_bits(when >> i)
#define PICK(yes, no) doubles_pick(when >> i, yes, no)

#define COMPUTE(expression)                                                                                            \
    EACH_WIDE (i) DOUBLES_AT(out + i) = (expression);                                                                  \
    break
/* For bodies so long that unrolling would only fill the instruction cache. */
#define COMPUTE_LONG(expression)                                                                                       \
    for (int i = 0; i < LANES; i += DOUBLES) DOUBLES_AT(out + i) = (expression);                                       \
    break
#define TEST(condition)                                                                                                \
    EACH_WIDE (i) bits |= (Mask)(condition) << i;                                                                      \
    masks[instruction->out[0]] = bits & when;                                                                          \
    break

INLINE Column *column_of(const Machine *machine, const Instruction *instruction) {
    const Species *species = world_species(machine->worker.batch->world, (size_t)instruction->a);
    return numbered_column(species, instruction->b);
}

/* Plain loads beat the gather instruction on most processors that have one. */
INLINE Doubles gather(const double *column, const double *rows) {
#define FETCH(lane) column[((const LaneRow *)rows)[lane]]
    return (Doubles){EVERY_DOUBLE(FETCH)};
}

/* Lanes that have run out read on into the next lane's rows or the padding, so every row is a real one. */
INLINE Mask next_candidate(List *list, double *out) {
    const Candidates *found = list->source;
    const uint32_t *rows = found->rows.items + list->cursor;
    Mask bits = 0;
    for (int i = 0; i < LANES; i += FLOATS)
        bits |= (Mask)ints_bits(INTS_AT(found->count + i) > (int32_t)list->cursor) << i;
    list->cursor++;
    if (!bits) return 0;
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) ((LaneRow *)out)[i] = rows[found->begin[i]];
    return bits;
}

INLINE Mask find_offsets(Machine *machine, const Instruction *instruction, int dims, bool wrapping) {
    const Space *space = &machine->worker.batch->world->space;
    const Column *pos =
        species_column(world_species(machine->worker.batch->world, (size_t)instruction->a), VAR_POS, PART_X);
    const double *rows = INPUT(0), *limit = INPUT(4), *columns[3], *center[3];
    double *gaps[3], *squares = OUTPUT(4), period[3];
    for (int a = 0; a < dims; a++) {
        columns[a] = pos[a].now;
        center[a] = INPUT(1 + a);
        gaps[a] = OUTPUT(1 + a);
        period[a] = space->wraps[a] ? space->size.axis[a] : INFINITY;
    }
    Mask bits = 0;
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i += DOUBLES) {
        Doubles gap[3], square = {0};
        UNROLLED_FOR (int a = 0; a < dims; a++) gap[a] = gather(columns[a], rows + i) - DOUBLES_AT(center[a] + i);
        UNROLLED_FOR (int a = 0; a < dims; a++) {
            if (wrapping) {
                Doubles turn = (Doubles)(((Longs)gap[a] & INT64_MIN) | (Longs)doubles_all(period[a]));
                gap[a] -= doubles_where(doubles_abs(gap[a]) > period[a] / 2, turn);
            }
            DOUBLES_AT(gaps[a] + i) = gap[a];
            square = a ? square + gap[a] * gap[a] : gap[a] * gap[a];
        }
        DOUBLES_AT(squares + i) = square;
        bits |= (Mask)doubles_at_most(square, DOUBLES_AT(limit + i)) << i;
    }
    return bits;
}

HEAVY Mask offsets(Machine *machine, const Instruction *instruction) {
    bool wrapping = instruction->b < 0 || machine->worker.lists[instruction->b].source->crosses_edge;
    if (machine->worker.batch->world->space.dims == 3)
        return wrapping ? find_offsets(machine, instruction, 3, true) : find_offsets(machine, instruction, 3, false);
    return wrapping ? find_offsets(machine, instruction, 2, true) : find_offsets(machine, instruction, 2, false);
}

/* One pass for a run of updates shares the work on its mask, and on the rows that it gathers. */
INLINE void update(Machine *machine, const Instruction *instruction, Mask when, int op, int run) {
    double *targets[LONGEST_RUN];
    const double *sources[LONGEST_RUN], *rows = INPUT(1);
    UNROLLED_FOR (int n = 0; n < run; n++, instruction++) {
        targets[n] = INPUT(0);
        sources[n] = op == MACHINE_ADD_GATHERED ? column_of(machine, instruction)->now : INPUT(1);
    }
    EACH_WIDE (i) {
        Doubles gathered[LONGEST_RUN];
        UNROLLED_FOR (int n = 0; n < run && op == MACHINE_ADD_GATHERED; n++) gathered[n] = gather(sources[n], rows + i);
        UNROLLED_FOR (int n = 0; n < run; n++) {
            Doubles a = DOUBLES_AT(targets[n] + i),
                    b = op == MACHINE_ADD_GATHERED ? gathered[n] : DOUBLES_AT(sources[n] + i);
            if (op == OP_SUBTRACT_FROM)
                DOUBLES_AT(targets[n] + i) = a - doubles_where(MASKED, b);
            else
                DOUBLES_AT(targets[n] + i) = PICK(a + b, a);
        }
    }
}

INLINE const Instruction *update_run(Machine *machine, const Instruction *instruction, Mask when, int op) {
    if (instruction->run == 1)
        update(machine, instruction, when, op, 1);
    else if (instruction->run == 2)
        update(machine, instruction, when, op, 2);
    else
        update(machine, instruction, when, op, 3);
    return instruction + instruction->run - 1;
}

INLINE Doubles wrapped(Doubles x, double size) {
    Doubles moved = x - size * doubles_floor(x / size);
    return doubles_select((x >= 0) & (x < size), x + 0.0, doubles_where((moved > 0) & (moved < size), moved));
}

INLINE Doubles dot(Machine *machine, const Instruction *instruction, int dims, int i) {
    Doubles sum =
        DOUBLES_AT(INPUT(0) + i) * DOUBLES_AT(INPUT(1) + i) + DOUBLES_AT(INPUT(2) + i) * DOUBLES_AT(INPUT(3) + i);
    return dims == 3 ? sum + DOUBLES_AT(INPUT(4) + i) * DOUBLES_AT(INPUT(5) + i) : sum + 0.0;
}

HEAVY bool call_routine(Machine *machine, const Instruction *instruction, Mask when) {
    Operands operands;
    UNROLLED_FOR (int n = 0; n < MAX_INPUTS; n++) operands.in[n] = INPUT(n);
    UNROLLED_FOR (int n = 0; n < MAX_OUTPUTS; n++) operands.out[n] = OUTPUT(n);
    operands.a = instruction->a;
    operands.b = instruction->b;
    operands.number = instruction->number;
    operands.context = instruction->routine->context;
    return instruction->routine->run(&machine->worker, &operands, when);
}

const Place *WIDE_NAME(machine_run)(Machine *machine, const Instruction *code) {
    double(*registers)[LANES] = machine->registers;
    Mask *masks = machine->masks;
    for (const Instruction *instruction = code;; instruction++) {
        const uint16_t *in = instruction->in;
        Mask when = masks[instruction->when], bits = 0;
        if (!when) {
            masks[instruction->clears] = 0;
            continue;
        }
        double *out = registers[instruction->out[0]], *a = registers[in[0]], *b = registers[in[1]];
        const double *c = registers[in[2]], *column, number = instruction->number;
        switch (instruction->op) {
        case MACHINE_STOP: return NULL;
        case OP_AND: masks[instruction->out[0]] = masks[in[0]] & masks[in[1]]; break;
        case OP_OR: masks[instruction->out[0]] = masks[in[0]] | masks[in[1]]; break;
        case OP_AND_NOT: masks[instruction->out[0]] = masks[in[0]] & ~masks[in[1]]; break;
        case OP_MASK_VARIABLE: masks[instruction->out[0]] = masks[in[0]]; break;
        case OP_MASK_ADD_TO: masks[in[0]] |= when; break;
        case OP_REPEAT:
            masks[in[0]] = when;
            if (worker_must_stop(&machine->worker)) return instruction->place;
            instruction = code + instruction->a - 1;
            break;

        case OP_LESS: TEST(doubles_less(A, B));
        case OP_LESS_EQUAL: TEST(doubles_at_most(A, B));
        case OP_EQUAL: TEST(doubles_equal(A, B));
        case OP_SAME_BITS: TEST(longs_bits((Longs)A == (Longs)B));
        case OP_NEXT:
            masks[instruction->out[0]] = next_candidate(&machine->worker.lists[instruction->a], OUTPUT(1)) & when;
            break;
        case OP_OFFSET: masks[instruction->out[0]] = offsets(machine, instruction) & when; break;

        case OP_CONSTANT: COMPUTE_LONG((Doubles)((Words){0} + bits_of(number)));
        case OP_INPUT: COMPUTE_LONG(doubles_all(machine->worker.batch->inputs[instruction->a].part[instruction->b]));
        case OP_ROW: COMPUTE((Doubles)((Longs){EVERY_DOUBLE(LANE_NUMBER)} + (int64_t)machine->worker.first_row + i));
        case OP_LOAD:
            column = column_of(machine, instruction)->now + machine->worker.first_row;
            COMPUTE(DOUBLES_AT(column + i));
        case OP_STORE: out = column_of(machine, instruction)->next + machine->worker.first_row; COMPUTE(A);
        case OP_GATHER: column = column_of(machine, instruction)->now; COMPUTE(gather(column, a + i));
        case OP_VARIABLE:
        case OP_COPY: COMPUTE(A);
        case OP_SAFE_ROW: when = masks[in[1]]; COMPUTE(doubles_where(MASKED, A));
        case OP_SELECT: when = masks[in[2]]; COMPUTE(PICK(A, B));

        case OP_ADD: COMPUTE(A + B);
        case OP_SUBTRACT: COMPUTE(A - B);
        case OP_MULTIPLY: COMPUTE(A * B);
        case OP_DIVIDE: COMPUTE(A / B);
        case OP_MULTIPLY_Z: COMPUTE(doubles_where(A != 0, A * B));
        case OP_DIVIDE_Z: COMPUTE(doubles_where(A != 0, A / B));
        case MACHINE_MULTIPLY_ADD: COMPUTE(A * B + DOUBLES_AT(c + i));
        case OP_DOT2: COMPUTE(dot(machine, instruction, 2, i));
        case OP_DOT3: COMPUTE(dot(machine, instruction, 3, i));
        case OP_MIN: COMPUTE(doubles_min(A, B));
        case OP_MAX: COMPUTE(doubles_max(A, B));
        case OP_NEGATE: COMPUTE(-A);
        case OP_ABS: COMPUTE(doubles_abs(A));
        case OP_SQRT: COMPUTE(doubles_sqrt(A));
        case OP_FLOOR: COMPUTE(doubles_floor(A));
        /* Rubbish in idle lanes would send sine down its slow path. */
        case OP_SIN: COMPUTE_LONG(doubles_sin(doubles_where(MASKED, A)));
        case OP_COS: COMPUTE_LONG(doubles_cos(doubles_where(MASKED, A)));
        case OP_EXP: COMPUTE_LONG(doubles_exp(A));
        case OP_WRAP: COMPUTE_LONG(wrapped(A, number));
        case OP_FUNCTION:
            EACH_LANE (lane, when) out[lane] = instruction->function(a[lane], b[lane]);
            break;

        case OP_ASSIGN: out = a; COMPUTE(PICK(B, A));
        case OP_ADD_TO: instruction = update_run(machine, instruction, when, OP_ADD_TO); break;
        case OP_SUBTRACT_FROM: instruction = update_run(machine, instruction, when, OP_SUBTRACT_FROM); break;
        case MACHINE_ADD_GATHERED: instruction = update_run(machine, instruction, when, MACHINE_ADD_GATHERED); break;

        case OP_CHECK:
            EACH_WIDE (i) bits |= (Mask)doubles_less(doubles_abs(A), doubles_all(number)) << i;
            if (when & ~bits) return instruction->place;
            break;
        case OP_ROUTINE:
            if (!call_routine(machine, instruction, when)) return instruction->place;
            break;
        default: assert(instruction->op == OP_GIVE_UP); return instruction->place;
        }
    }
}
