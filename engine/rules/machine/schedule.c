/* From graph to program: drops what nothing needs, fuses neighbours, and gives each value a register. */
#include "rules/machine/schedule.h"

#include "rules/front/compiler.h"
#include "rules/front/masks.h"

typedef struct {
    int *free, free_count, total;
} Bank;

typedef struct {
    Compiler *c;
    Node **order;
    int count;
    Bank registers, masks;
} Schedule;

#define EACH_INPUT(input, node) for (Node **input = (node)->in; input < (node)->in + MAX_INPUTS && *input; input++)

static void need(Node *node) {
    if (!node || node->uses++) return;
    need(node->when);
    EACH_INPUT (input, node) need(*input);
}

/* Returns whether it found more, because an update may need a variable whose own updates were passed over. */
static bool mark_needed(const Scope *scope) {
    bool found = false;
    for (Node *node = scope->first; node; node = node->next) {
        if (node->op == OP_LOOP) found |= mark_needed(node->body);
        if (!node->uses && (node->purity == EFFECT || (node->purity == UPDATE && node->in[0]->uses))) {
            need(node);
            found = true;
        }
    }
    return found;
}

static bool can_absorb(const Node *user, const Node *input, Op op) {
    return input->op == op && input->uses == 1 && input->scope == user->scope;
}

static void fuse(Compiler *c, Node *node) {
    for (int i = 0; i < 2 && node->op == OP_ADD; i++) {
        Node *product = node->in[i], *other = node->in[1 - i];
        if (!can_absorb(node, product, OP_MULTIPLY)) continue;
        product->uses = 0;
        node->op = OP_MULTIPLY_ADD;
        node->in[0] = product->in[0];
        node->in[1] = product->in[1];
        node->in[2] = other;
    }
    /* The gather's rows are valid only if it would have run, which a subset of its lanes guarantees. */
    if (node->op == OP_ADD_TO && can_absorb(node, node->in[1], OP_GATHER) &&
        implies(c, node->when, node->in[1]->when)) {
        Node *gather = node->in[1];
        gather->uses = 0;
        node->op = OP_ADD_GATHERED;
        node->in[1] = gather->in[0];
        node->a = gather->a;
        node->b = gather->b;
    }
}

static void flatten(Schedule *s, Scope *scope) {
    for (Node *node = scope->first; node; node = node->next)
        if (node->uses) fuse(s->c, node);
    for (Node *node = scope->first; node; node = node->next) {
        if (!node->uses) continue;
        node->position = s->count;
        s->order[s->count++] = node;
        if (node->op == OP_LOOP) flatten(s, node->body);
    }
    scope->end = s->count - 1;
}

/* A value from outside a loop is needed again on every turn, so it lives to the end of that loop. */
static void extend_life(Node *value, const Node *user) {
    const Node *maker = value->op == OP_RESULT ? value->in[0] : value;
    int depth = maker->scope->depth - (maker->op == OP_VARIABLE), until = user->position;
    const Scope *scope = user->op == OP_VARIABLE ? user->scope->parent : user->scope;
    for (; scope->depth > depth; scope = scope->parent) until = scope->end + (scope->depth == 1);
    value->last_use = MAX(value->last_use, until);
}

static Bank *bank_of(Schedule *s, const Node *node) { return node->truth ? &s->masks : &s->registers; }

static int output_count(const Node *node) { return node->outputs ? node->outputs : node->purity < EFFECT; }

static void assign_slots(Schedule *s) {
    for (int i = 0; i < s->count; i++) {
        Node *node = s->order[i];
        if (node->when) extend_life(node->when, node);
        EACH_INPUT (input, node) extend_life(*input, node);
    }
    Node **expiring = NEW(s->c, Node *, (size_t)s->count + 1);
    for (int i = 0; i < s->count; i++) {
        for (int n = 0; n < output_count(s->order[i]); n++) {
            Node *value = s->order[i]->out[n];
            Bank *bank = bank_of(s, value);
            value->slot = bank->free_count ? bank->free[--bank->free_count] : bank->total++;
            value->same_hash = expiring[MAX(value->last_use, i)];
            expiring[MAX(value->last_use, i)] = value;
        }
        for (Node *value = expiring[i]; value; value = value->same_hash)
            bank_of(s, value)->free[bank_of(s, value)->free_count++] = value->slot;
    }
}

static Instruction instruction_for(const Node *node) {
    Instruction instruction = {.op = (uint16_t)node->op, .a = node->a, .b = node->b, .number = node->number};
    instruction.when = (uint16_t)node->when->slot;
    instruction.place = node->place;
    if (node->op == OP_VARIABLE) instruction.op = node->truth ? OP_MASK_COPY : OP_COPY;
    if (node->routine) instruction.routine = node->routine;
    if (node->function.run) instruction.function = node->function.run;
    for (int i = 0; i < MAX_INPUTS && node->in[i]; i++) instruction.in[i] = (uint16_t)node->in[i]->slot;
    for (int i = 0; i < output_count(node); i++) instruction.out[i] = (uint16_t)node->out[i]->slot;
    return instruction;
}

/* Such as the updates of a vector's parts. Gathers must be of the same rows. */
static bool share_a_pass(const Instruction *first, const Instruction *next) {
    return first->op == next->op && first->when == next->when &&
           (first->op != OP_ADD_GATHERED || first->in[1] == next->in[1]);
}

static void find_runs(Instruction *code, int length) {
    for (int i = length; i-- > 0;)
        code[i].run = share_a_pass(&code[i], &code[i + 1]) ? MIN(code[i + 1].run + 1, LONGEST_RUN) : 1;
}

static Instruction *write_code(Schedule *s, int begin, int end) {
    Instruction *code = NEW(s->c, Instruction, (size_t)(end - begin) + 1);
    int *loop_starts = NEW(s->c, int, (size_t)s->count + 2), length = 0;
    for (int i = begin; i < end; i++) {
        const Node *node = s->order[i];
        if (node->op == OP_LOOP) loop_starts[node->body->depth] = length;
        if (node->op == OP_LOOP || (node->op == OP_VARIABLE && !node->in[0])) continue;
        code[length] = instruction_for(node);
        if (node->op == OP_REPEAT) code[length].a = loop_starts[node->scope->depth];
        length++;
    }
    find_runs(code, length);
    return code;
}

Program schedule(Compiler *c) {
    while (mark_needed(c->graph.body)) continue;
    size_t most = (size_t)c->graph.nodes;
    Schedule s = {.c = c, .order = NEW(c, Node *, most)};
    s.registers = (Bank){.free = NEW(c, int, most *MAX_OUTPUTS)};
    s.masks = (Bank){.free = NEW(c, int, most), .total = FIXED_MASKS};
    flatten(&s, c->graph.uniform);
    int uniforms = s.count;
    flatten(&s, c->graph.body);
    assign_slots(&s);
    if (MAX(s.registers.total, s.masks.total) > UINT16_MAX) refuse(c, "it is too large to compile");
    /* The main loop forms a register's address before it knows whether the operand is a mask. */
    return (Program){.uniform = write_code(&s, 0, uniforms),
                     .code = write_code(&s, uniforms, s.count),
                     .registers = MAX(s.registers.total, s.masks.total),
                     .masks = s.masks.total,
                     .lists = c->graph.lists};
}
