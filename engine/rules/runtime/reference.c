#include "rules/runtime/reference.h"

#include <stdlib.h>
#include <string.h>

#define UNSPECIFIED double_of(0xfff7dead0000beef)

Status reference_width(int *width) {
    const char *text = getenv("THRONG_REFERENCE");
    char *end = NULL;
    long wanted = text ? strtol(text, &end, 10) : 0;
    if (text && (*end || wanted < 1 || wanted > LANES || LANES % wanted))
        return FAIL(STATUS_USAGE, "THRONG_REFERENCE must be 1, 2, 4, 8, 16, 32 or 64, not '%s'.", text);
    *width = (int)wanted;
    return STATUS_OK;
}

Status reference_fit(Reference *reference, const Ir *ir, int width) {
    reference_free(reference);
    reference->values = memory_new_aligned((size_t)ir->value_count, sizeof *reference->values);
    reference->masks = memory_new((size_t)ir->value_count, sizeof *reference->masks);
    return reference->values && reference->masks ? worker_fit(&reference->worker, width, ir->lists) : FAIL_NO_MEMORY();
}

void reference_free(Reference *reference) {
    worker_free(&reference->worker);
    memory_free(reference->values);
    memory_free(reference->masks);
    *reference = (Reference){0};
}

#define X(n) (r->values[instruction->in[n]][lane])
#define RESULT(n) (r->values[instruction->out[n]][lane])

static const Column *column_of(const Worker *worker, const IrInstruction *instruction) {
    return numbered_column(world_species(worker->batch->world, (size_t)instruction->a), instruction->b);
}

static bool find_offset(const Reference *r, const Worker *worker, const IrInstruction *instruction, Mask lane) {
    const Space *space = &worker->batch->world->space;
    const Species *species = world_species(worker->batch->world, (size_t)instruction->a);
    bool may_wrap = instruction->b < 0 || worker->lists[instruction->b].source->crosses_edge;
    for (int a = 0; a < space->dims; a++) {
        double gap = species_column(species, VAR_POS, PART_X + a)->now[bits_of(X(0))] - X(1 + a);
        if (may_wrap && space->wraps[a]) gap = wrap_gap(gap, space->size.axis[a]);
        RESULT(1 + a) = gap;
        RESULT(4) = a ? RESULT(4) + gap * gap : gap * gap;
    }
    return RESULT(4) <= X(4);
}

/* The first result in one lane, as 1 or 0 for a mask; or the new value of the variable that it updates. */
static double compute(const Reference *r, const Worker *worker, const IrInstruction *instruction, Mask lane) {
    switch (instruction->op) {
    case OP_CONSTANT: return instruction->number;
    case OP_INPUT: return worker->batch->inputs[instruction->a].part[instruction->b];
    case OP_ROW: return double_of(worker->first_row + lane);
    case OP_LOAD: return column_of(worker, instruction)->now[worker->first_row + lane];
    case OP_GATHER: return column_of(worker, instruction)->now[bits_of(X(0))];
    case OP_OFFSET: return find_offset(r, worker, instruction, lane);
    case OP_SELECT: return r->masks[instruction->in[2]] >> lane & 1 ? X(0) : X(1);
    case OP_DOT2: return X(0) * X(1) + X(2) * X(3) + 0.0;
    case OP_DOT3: return X(0) * X(1) + X(2) * X(3) + X(4) * X(5);
    case OP_WRAP: return wrap_coordinate(X(0), instruction->number);
    case OP_FUNCTION: return instruction->function.run(X(0), X(1));
    case OP_VARIABLE:
    case OP_COPY: return X(0);
    case OP_UNSET_VARIABLE: return UNSPECIFIED;
    default: return ir_info(instruction).evaluate(X(0), X(1));
    }
}

static void compute_lanes(Reference *r, const Worker *worker, const IrInstruction *instruction, Mask when) {
    OpInfo info = ir_info(instruction);
    Ref target = info.purity == UPDATE ? instruction->in[0] : instruction->out[0];
    EACH_LANE (lane, when) {
        double result = compute(r, worker, instruction, lane);
        if (info.out[0] == IR_MASK)
            r->masks[target] |= (Mask)(result != 0) << lane;
        else
            r->values[target][lane] = result;
    }
}

static Mask next_candidate(Reference *r, const Worker *worker, const IrInstruction *instruction) {
    List *list = &worker->lists[instruction->a];
    Mask more = 0;
    for (int lane = 0; lane < worker->width; lane++) {
        bool has = list->cursor < list->source->count[lane];
        RESULT(1) = double_of(has ? list->source->rows.items[list->source->begin[lane] + list->cursor] : 0);
        more |= (Mask)has << lane;
    }
    list->cursor++;
    return more;
}

static bool call_routine(const Reference *r, Worker *worker, const IrInstruction *instruction, Mask when) {
    Operands operands = {.a = instruction->a,
                         .b = instruction->b,
                         .number = instruction->number,
                         .context = instruction->routine->context};
    for (int n = 0; n < MAX_INPUTS; n++) operands.in[n] = instruction->in[n] ? r->values[instruction->in[n]] : NULL;
    for (int n = 0; n < MAX_OUTPUTS; n++) operands.out[n] = instruction->out[n] ? r->values[instruction->out[n]] : NULL;
    return instruction->routine->run(worker, &operands, when);
}

/* Returns false to give up. */
static bool execute(Reference *r, Worker *worker, const IrInstruction *instruction, Mask when) {
    Mask *x = &r->masks[instruction->in[0]], y = r->masks[instruction->in[1]], *result = &r->masks[instruction->out[0]];
    switch (instruction->op) {
    case OP_AND: *result = *x & y; break;
    case OP_OR: *result = *x | y; break;
    case OP_AND_NOT: *result = *x & ~y; break;
    case OP_MASK_VARIABLE: *result = *x; break;
    case OP_MASK_ADD_TO: *x |= when; break;
    case OP_NEXT: *result = next_candidate(r, worker, instruction) & when; break;
    case OP_SAFE_ROW:
        for (int lane = 0; lane < worker->width; lane++) RESULT(0) = y >> lane & 1 ? X(0) : 0;
        break;
    case OP_STORE:
        EACH_LANE (lane, when) column_of(worker, instruction)->next[worker->first_row + lane] = X(0);
        break;
    case OP_CHECK:
        EACH_LANE (lane, when)
            if (!(fabs(X(0)) < instruction->number)) return false;
        break;
    case OP_GIVE_UP: return false;
    case OP_ROUTINE: return call_routine(r, worker, instruction, when);
    case OP_REPEAT: return !worker_must_stop(worker);
    case OP_IF:
    case OP_END_IF:
    case OP_LOOP: break;
    default: compute_lanes(r, worker, instruction, when);
    }
    return true;
}

static void forget_results(Reference *r, const IrInstruction *instruction, int width) {
    EACH_REF(result, instruction->out) {
        r->masks[*result] = 0;
        for (int lane = 0; lane < width; lane++) r->values[*result][lane] = UNSPECIFIED;
    }
}

const Place *reference_run(Reference *r, const Ir *ir, Mask block) {
    Worker *worker = &r->worker;
    r->masks[MASK_EVERY] = ~(Mask)0 >> (LANES - worker->width);
    r->masks[MASK_BLOCK] = block;
    for (int at = 0; at < ir->length; at++) {
        const IrInstruction *instruction = &ir->code[at];
        Mask when = r->masks[instruction->when];
        forget_results(r, instruction, worker->width);
        if (when && !execute(r, worker, instruction, when)) return instruction->place;
        if (instruction->op == OP_REPEAT) r->masks[instruction->in[0]] = when;
        if (instruction->op == OP_REPEAT && when) at = instruction->match;
        if (ir_opens_region(instruction->op) && !when)
            while (at < instruction->match) forget_results(r, &ir->code[++at], worker->width);
    }
    return NULL;
}
