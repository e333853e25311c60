/* One pass, in order, so each check may trust the instructions before its own.
 *
 * That one mask lies within another is checked by example. The masks are worked out for SAMPLES words of imaginary
 * lanes, in which tests come out at random. A lane that breaks the rule is a proof, so sound IR always passes. */
#include "rules/ir/verify.h"

#include "base/random.h"

#include <string.h>

enum { SAMPLES = 8 };

typedef struct {
    Mask lanes[SAMPLES];
    int uses;
    int loop_end; /* of the loop that it is made in */
    bool made;
} Seen;

typedef struct {
    const Ir *ir;
    const IrInstruction *instruction;
    OpInfo info;
    int at, depth;
    int *open; /* the regions round it, as the indexes of their first instructions */
    Seen *seen;
} Verifier;

#define REQUIRE(condition, problem)                                                                                    \
    do {                                                                                                               \
        if (!(condition)) return FAIL(STATUS_ERROR, "instruction %d of the IR %s.", v->at, problem);                   \
    } while (0)

static IrType type_of(const Verifier *v, Ref value) { return v->ir->values[value].type; }

static unsigned maker_flags(const Verifier *v, Ref value) {
    return value < FIXED_VALUES ? 0 : ir_info(ir_maker(v->ir, value)).flags;
}

static bool serves_as(const Verifier *v, Ref value, IrType wanted) {
    IrType type = type_of(v, value);
    if (type == IR_MASK || wanted == IR_MASK) return type == wanted;
    return type == wanted || type == IR_WORD || wanted == IR_WORD || ir_is_constant_row(v->ir, value);
}

static Status check_use(Verifier *v, Ref value, IrType wanted) {
    REQUIRE(value > NO_VALUE && value < v->ir->value_count && v->seen[value].made, "uses a value that is not yet made");
    REQUIRE(v->at <= v->seen[value].loop_end, "uses a value from a loop that has ended");
    REQUIRE(value != MASK_BLOCK || v->at >= v->ir->uniform_length, "is uniform, and uses the block's mask");
    REQUIRE(serves_as(v, value, wanted), "has an operand of the wrong type");
    v->seen[value].uses += v->instruction->op != OP_IF && v->instruction->op != OP_END_IF;
    return STATUS_OK;
}

static Status check_inputs(Verifier *v) {
    const IrInstruction *instruction = v->instruction;
    size_t count = strlen(v->info.in);
    REQUIRE(count <= MAX_INPUTS, "has too many inputs");
    TRY(check_use(v, instruction->when, IR_MASK));
    for (size_t n = 0; n < MAX_INPUTS; n++) {
        REQUIRE((instruction->in[n] != NO_VALUE) == (n < count), "has the wrong number of inputs");
        if (n < count) TRY(check_use(v, instruction->in[n], (IrType)v->info.in[n]));
    }
    if (v->info.purity == UPDATE || instruction->op == OP_REPEAT)
        REQUIRE(maker_flags(v, instruction->in[0]) & OP_IS_VARIABLE, "changes a value that is not a variable");
    if (v->info.flags & OP_READS_ROW)
        REQUIRE(maker_flags(v, instruction->in[0]) & OP_GIVES_ROW, "reads at a row that is not safe");
    return STATUS_OK;
}

static int enclosing_loop_end(const Verifier *v) {
    for (int depth = v->depth; depth-- > 0;)
        if (v->ir->code[v->open[depth]].op == OP_LOOP) return v->ir->code[v->open[depth]].match;
    return v->ir->length;
}

static Status check_results(Verifier *v) {
    const IrInstruction *instruction = v->instruction;
    size_t count = strlen(v->info.out);
    REQUIRE(count <= MAX_OUTPUTS, "has too many results");
    for (size_t n = 0; n < MAX_OUTPUTS; n++) {
        Ref value = instruction->out[n];
        REQUIRE((value != NO_VALUE) == (n < count), "has the wrong number of results");
        if (n >= count) continue;
        REQUIRE(value > NO_VALUE && value < v->ir->value_count && !v->seen[value].made, "makes a value twice");
        REQUIRE(v->ir->values[value].maker == v->at, "is not its result's maker");
        IrType type = type_of(v, value), given = (IrType)v->info.out[n];
        bool narrows = v->info.flags & OP_PASSES_ON && (type == IR_NUMBER || type == IR_ROW);
        REQUIRE(type == given || (type == IR_WORD && given != IR_MASK) || narrows, "has a result of the wrong type");
        v->seen[value] = (Seen){.made = true, .loop_end = enclosing_loop_end(v)};
    }
    if (!(v->info.flags & OP_PASSES_ON)) return STATUS_OK;
    IrType target = type_of(v, count ? instruction->out[0] : instruction->in[0]);
    for (size_t n = 0; v->info.in[n] == IR_WORD; n++)
        REQUIRE(serves_as(v, instruction->in[n], target), "passes on a value of the wrong type");
    return STATUS_OK;
}

static bool is_in_range(const Verifier *v, Fixed meaning, int value) {
    const World *world = v->ir->world;
    switch (meaning) {
    case FIXED_NOTHING: return true;
    case FIXED_SPECIES: return value >= 0 && (size_t)value < world->species.count;
    case FIXED_LIST: return value >= 0 && value < v->ir->lists;
    case FIXED_INPUT: return value >= 0 && value < v->ir->inputs;
    case FIXED_PART: return value >= 0 && value < PARTS;
    case FIXED_COLUMN: break;
    }
    const Species *species = world_species(world, (size_t)v->instruction->a);
    return value >= 0 && (size_t)value < species->variables.count * PARTS && numbered_column(species, value)->now;
}

static Status check_fixed(const Verifier *v) {
    const IrInstruction *instruction = v->instruction;
    bool omitted = v->info.flags & OP_MAY_OMIT_B && instruction->b == -1;
    REQUIRE(is_in_range(v, v->info.a, instruction->a) && (omitted || is_in_range(v, v->info.b, instruction->b)),
            "names a species, column, list or input that does not exist");
    REQUIRE((instruction->op == OP_FUNCTION) == (instruction->function.run != NULL), "has the wrong function");
    REQUIRE(instruction->place, "has no place");
    bool logic = v->info.flags & OP_IS_LOGIC;
    REQUIRE(instruction->when == MASK_EVERY || !logic, "is logic under a mask");
    if (v->at < v->ir->uniform_length)
        REQUIRE(v->info.purity == FREE && !(v->info.flags & OP_PER_BLOCK) && instruction->when == MASK_EVERY,
                "cannot be uniform");
    return STATUS_OK;
}

/* A test holds in few lanes of some words and in most of others, so that some lanes reach deep into any nest. */
static Mask random_lanes(int at, int sample) {
    uint64_t key = hash_combine((uint64_t)at, (uint64_t)sample);
    Mask lanes = hash_mix(key);
    for (int i = 1; i <= sample / 2; i++) lanes |= hash_combine(key, (uint64_t)i);
    return sample % 2 ? ~lanes : lanes;
}

static void sample_masks(Verifier *v) {
    const IrInstruction *instruction = v->instruction;
    const Mask *when = v->seen[instruction->when].lanes, *y = v->seen[instruction->in[1]].lanes;
    Mask *x = v->seen[instruction->in[0]].lanes, *result = v->seen[instruction->out[0]].lanes;
    for (int i = 0; i < SAMPLES; i++) switch (instruction->op) {
        case OP_AND: result[i] = x[i] & y[i]; break;
        case OP_OR: result[i] = x[i] | y[i]; break;
        case OP_AND_NOT: result[i] = x[i] & ~y[i]; break;
        case OP_MASK_VARIABLE: result[i] = x[i]; break;
        case OP_MASK_ADD_TO: x[i] |= when[i]; break;
        default:
            if (v->info.out[0] == IR_MASK) result[i] = when[i] & random_lanes(v->at, i);
        }
}

static bool lies_within(const Verifier *v, Ref inner, Ref outer) {
    for (int i = 0; i < SAMPLES; i++)
        if (v->seen[inner].lanes[i] & ~v->seen[outer].lanes[i]) return false;
    return true;
}

static Status check_lanes(Verifier *v) {
    const IrInstruction *instruction = v->instruction;
    sample_masks(v);
    if (instruction->op == OP_MASK_VARIABLE)
        REQUIRE(lies_within(v, instruction->in[0], instruction->when), "begins a mask variable outside its lanes");
    const IrInstruction *region = v->depth ? &v->ir->code[v->open[v->depth - 1]] : NULL;
    Ref lanes = region ? region->when : MASK_BLOCK;
    /* Logic that is skipped must have been empty, unless nothing outside can see it. */
    if (v->info.flags & OP_IS_LOGIC) {
        if (region && region->op == OP_IF)
            REQUIRE(lies_within(v, instruction->out[0], lanes), "makes a mask with lanes from outside its region");
    } else if (region || v->info.purity >= GUARD) {
        REQUIRE(lies_within(v, instruction->when, lanes), "is for lanes from outside its region");
    }
    return STATUS_OK;
}

static Status check_nesting(Verifier *v) {
    const IrInstruction *instruction = v->instruction, *code = v->ir->code;
    int match = instruction->match;
    if (ir_opens_region(instruction->op)) {
        int limit = v->depth ? code[v->open[v->depth - 1]].match : v->ir->length;
        REQUIRE(match > v->at && match < limit && code[match].op == (instruction->op == OP_IF ? OP_END_IF : OP_REPEAT),
                "opens a region that does not end");
        v->open[v->depth++] = v->at;
    } else if (ir_closes_region(instruction->op)) {
        REQUIRE(v->depth && match == v->open[v->depth - 1] && code[match].match == v->at,
                "ends a region that is not open");
        REQUIRE(code[match].when == (instruction->op == OP_REPEAT ? instruction->in[0] : instruction->when),
                "ends a region with another mask");
        v->depth--;
    }
    return STATUS_OK;
}

static Status check_all(Verifier *v) {
    const Ir *ir = v->ir;
    for (Ref fixed = MASK_NONE; fixed < FIXED_VALUES; fixed++) {
        v->seen[fixed] = (Seen){.made = true, .loop_end = ir->length};
        Mask lanes = fixed == MASK_NONE ? 0 : ~(Mask)0 >> (fixed == MASK_BLOCK);
        for (int i = 0; i < SAMPLES; i++) v->seen[fixed].lanes[i] = lanes;
    }
    for (v->at = 0; v->at < ir->length; v->at++) {
        v->instruction = &ir->code[v->at];
        Op op = v->instruction->op;
        REQUIRE((unsigned)op < OP_COUNT && (op == OP_ROUTINE) == (v->instruction->routine != NULL),
                "is not an operation");
        v->info = ir_info(v->instruction);
        TRY(check_inputs(v));
        TRY(check_results(v));
        TRY(check_fixed(v));
        TRY(check_lanes(v));
        TRY(check_nesting(v));
    }
    for (Ref value = MASK_NONE; value < ir->value_count; value++)
        if (!v->seen[value].made || v->seen[value].uses != ir->values[value].uses)
            return FAIL(STATUS_ERROR, "value %d of the IR is never made, or has the wrong count of uses.", value);
    return STATUS_OK;
}

Status ir_verify(const Ir *ir) {
    Verifier v = {.ir = ir,
                  .open = memory_new((size_t)ir->length + 1, sizeof *v.open),
                  .seen = memory_new((size_t)ir->value_count, sizeof *v.seen)};
    Status status = v.open && v.seen ? check_all(&v) : FAIL_NO_MEMORY();
    memory_free(v.open);
    memory_free(v.seen);
    return status;
}
