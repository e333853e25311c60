/* Fuses operations, gives each value a register, and turns loops into jumps. The order stays that of the IR.
 *
 * Take `for other in ... do sum = sum + other.size end; self.x = sum * k + 1`, with k in n5 and 1 in n6:
 *
 *     IR                            last use      program
 *     0  m7 = mask_variable block   6             m4 = block
 *     1  n8 = variable n4           8             r3 = r0
 *     2  loop m7
 *     3    m9 r10 = next            6, 5          m5 r4 = next          when m4   <-+
 *     4    n11 = gather r10         fused                                           |
 *     5    add_to n8 n11                          r3 += size[r4]        when m5     |
 *     6  repeat m7 when m9                        m4 = m5; unless that is empty ----+
 *     7  n12 = multiply n8 n5       fused
 *     8  n13 = add n12 n6           9             r4 = r3 * r1 + r2
 *     9  store n13                                store r4
 *
 * n11 and n12 have one use each, so they move into their users, and their inputs live until then. r10 is free after 5,
 * and n13 takes its register. A value from outside a loop is needed again on every turn, so if 4 read one, it would
 * live until 6. For the same reason uniform values, such as n4, keep their
 * registers for good. An instruction's results get their registers before its inputs give theirs up, so none overlap.
 */
#include "rules/machine/schedule.h"

#include <assert.h>

enum { DROPPED = -1, IN_UNIFORMS = -2, IN_BLOCK = -1 };

/* An instruction of the IR on its way to the machine. */
typedef struct {
    IrInstruction ir;
    int op;       /* the machine's, or DROPPED */
    int loop;     /* the index of the innermost OP_LOOP round it, or which part it is in */
    int address;  /* in its part of the program */
    Ref expiring; /* the first of the values whose last use this is */
} Step;

typedef struct {
    int last_use, slot;
    Ref next; /* in the list of those that expire together, and then in its bank's list of free slots */
} Life;

typedef struct {
    Ref free;
    int total;
} Bank;

typedef struct {
    const Ir *ir;
    Step *steps; /* with one more, at which uniform values expire */
    Life *lives;
    Bank registers, masks;
} Schedule;

static void copy_steps(Schedule *s) {
    int loop = IN_UNIFORMS;
    for (int at = 0; at < s->ir->length; at++) {
        const IrInstruction *instruction = &s->ir->code[at];
        Op op = instruction->op;
        if (at == s->ir->uniform_length) loop = IN_BLOCK;
        /* Each instruction has its own mask, so the machine can do without `if` regions. */
        s->steps[at] = (Step){*instruction, op == OP_IF || op == OP_END_IF ? DROPPED : (int)op, loop};
        if (op == OP_LOOP) loop = at;
        if (op == OP_REPEAT) loop = s->steps[instruction->match].loop;
    }
    assert(loop < 0);
}

/* The maker of the value, if it is an `op` that can move into its only user. */
static Step *absorbable(const Schedule *s, const Step *user, Ref value, Op op) {
    Step *maker = &s->steps[s->ir->values[value].maker];
    return maker->op == (int)op && s->ir->values[value].uses == 1 && maker->loop == user->loop ? maker : NULL;
}

static void fuse(const Schedule *s, Step *step) {
    Ref *in = step->ir.in;
    for (int i = 0; i < 2 && step->op == OP_ADD; i++) {
        Step *product = absorbable(s, step, in[i], OP_MULTIPLY);
        if (!product) continue;
        product->op = DROPPED;
        step->op = MACHINE_MULTIPLY_ADD;
        in[2] = in[1 - i];
        in[0] = product->ir.in[0];
        in[1] = product->ir.in[1];
    }
    /* The gather's rows are safe only if it would have run, which a subset of its lanes guarantees. */
    Step *gather = step->op == OP_ADD_TO ? absorbable(s, step, in[1], OP_GATHER) : NULL;
    if (gather && ir_within(s->ir, step->ir.when, gather->ir.when)) {
        gather->op = DROPPED;
        step->op = MACHINE_ADD_GATHERED;
        in[1] = gather->ir.in[0];
        step->ir.a = gather->ir.a;
        step->ir.b = gather->ir.b;
    }
}

static void extend_life(const Schedule *s, Ref value, int user) {
    if (value < FIXED_VALUES) return;
    int maker = s->ir->values[value].maker, until = user;
    assert(maker < user && s->steps[maker].op != DROPPED);
    for (int loop = s->steps[user].loop; loop > maker; loop = s->steps[loop].loop) until = s->steps[loop].ir.match;
    if (maker < s->ir->uniform_length && user >= s->ir->uniform_length) until = s->ir->length;
    s->lives[value].last_use = MAX(s->lives[value].last_use, until);
}

static Bank *bank_of(Schedule *s, Ref value) {
    return s->ir->values[value].type == IR_MASK ? &s->masks : &s->registers;
}

static void take_slot(Schedule *s, Ref value, int at) {
    Bank *bank = bank_of(s, value);
    Life *life = &s->lives[value];
    life->slot = bank->free ? s->lives[bank->free].slot : bank->total++;
    if (bank->free) bank->free = s->lives[bank->free].next;
    Step *last = &s->steps[MAX(life->last_use, at)];
    life->next = last->expiring;
    last->expiring = value;
}

static void assign_slots(Schedule *s) {
    for (Ref fixed = 0; fixed < FIXED_VALUES; fixed++) s->lives[fixed].slot = fixed;
    for (int at = 0; at < s->ir->length; at++) {
        if (s->steps[at].op == DROPPED) continue;
        extend_life(s, s->steps[at].ir.when, at);
        EACH_REF(input, s->steps[at].ir.in) extend_life(s, *input, at);
    }
    for (int at = 0; at < s->ir->length; at++) {
        Step *step = &s->steps[at];
        if (step->op == DROPPED) continue;
        EACH_REF(result, step->ir.out) take_slot(s, *result, at);
        while (step->expiring) {
            Ref value = step->expiring;
            step->expiring = s->lives[value].next;
            s->lives[value].next = bank_of(s, value)->free;
            bank_of(s, value)->free = value;
        }
    }
}

static Instruction instruction_for(const Schedule *s, const Step *step) {
    const IrInstruction *from = &step->ir;
    Instruction to = {
        .op = (uint16_t)step->op, .a = from->a, .b = from->b, .number = from->number, .place = from->place};
    to.when = (uint16_t)s->lives[from->when].slot;
    for (int i = 0; i < MAX_INPUTS; i++) to.in[i] = (uint16_t)s->lives[from->in[i]].slot;
    for (int i = 0; i < MAX_OUTPUTS; i++) to.out[i] = (uint16_t)s->lives[from->out[i]].slot;
    to.clears = from->op == OP_REPEAT ? to.in[0] : ir_info(from).out[0] == IR_MASK ? to.out[0] : MASK_NONE;
    if (from->op == OP_REPEAT) to.a = s->steps[from->match].address;
    if (from->op == OP_ROUTINE) to.routine = from->routine;
    if (from->op == OP_FUNCTION) to.function = from->function.run;
    return to;
}

/* Such as the updates of a vector's parts. Gathers must be of the same rows. */
static bool share_a_pass(const Instruction *first, const Instruction *next) {
    return first->op == next->op && first->when == next->when &&
           (first->op != MACHINE_ADD_GATHERED || first->in[1] == next->in[1]);
}

static Instruction *write_code(const Schedule *s, int begin, int end, Arena *arena) {
    Instruction *code = arena_new(arena, (size_t)(end - begin) + 1, sizeof *code);
    if (!code) return NULL;
    int length = 0;
    for (Step *step = s->steps + begin; step < s->steps + end; step++) {
        step->address = length;
        if (step->op != DROPPED && step->op != OP_LOOP && step->op != OP_UNSET_VARIABLE)
            code[length++] = instruction_for(s, step);
    }
    code[length] = (Instruction){.op = MACHINE_STOP, .when = MASK_EVERY};
    for (int i = length; i-- > 0;)
        code[i].run = share_a_pass(&code[i], &code[i + 1]) ? MIN(code[i + 1].run + 1, LONGEST_RUN) : 1;
    return code;
}

static Status write_program(Program *program, Schedule *s, Arena *arena) {
    const Ir *ir = s->ir;
    copy_steps(s);
    for (int at = 0; at < ir->length; at++) fuse(s, &s->steps[at]);
    assign_slots(s);
    /* The main loop forms a register's address before it knows whether the operand is a mask. */
    *program =
        (Program){.registers = MAX(s->registers.total, s->masks.total), .masks = s->masks.total, .lists = ir->lists};
    if (program->registers > UINT16_MAX) return STATUS_OK;
    program->uniform = write_code(s, 0, ir->uniform_length, arena);
    program->code = write_code(s, ir->uniform_length, ir->length, arena);
    return program->uniform && program->code ? STATUS_OK : FAIL_NO_MEMORY();
}

Status schedule(Program *program, const Ir *ir, Arena *arena) {
    Schedule s = {.ir = ir,
                  .steps = memory_new((size_t)ir->length + 1, sizeof *s.steps),
                  .lives = memory_new((size_t)ir->value_count, sizeof *s.lives),
                  .masks.total = FIXED_VALUES};
    Status status = s.steps && s.lives ? write_program(program, &s, arena) : FAIL_NO_MEMORY();
    memory_free(s.steps);
    memory_free(s.lives);
    return status;
}
