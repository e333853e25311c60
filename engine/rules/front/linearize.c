#include "rules/front/linearize.h"

#include "rules/front/compiler.h"
#include "rules/front/masks.h"

#include <assert.h>

/* Deeper branches keep their masks, and have no regions of their own. */
enum { MAX_NESTED_IFS = 16 };

typedef struct {
    Compiler *c;
    Ir ir;
} Writer;

typedef struct {
    const Node *mask;
    int begin;
} Region;

/* Returns how many nodes it newly marked. */
static int need(Node *node) {
    if (!node || node->needed) return 0;
    node->needed = true;
    int count = 1 + need(node->when);
    for (int i = 0; i < MAX_INPUTS; i++) count += need(node->in[i]);
    return count;
}

static bool is_root(const Compiler *c, const Node *node) {
    if (node->when == c->graph.none && node->op != OP_REPEAT) return false;
    return node->purity == UPDATE ? node->in[0]->needed : node->purity >= GUARD;
}

/* Call it until it marks no more, because an update may need a variable whose own updates were passed over. */
static int mark_needed(const Compiler *c, const Scope *scope) {
    int count = 0;
    for (Node *node = scope->first; node; node = node->next) {
        if (node->op == OP_LOOP) count += mark_needed(c, node->body);
        if (is_root(c, node)) count += need(node);
    }
    return count;
}

static Ref use(Writer *w, const Node *node) {
    assert(node->ref != NO_VALUE);
    w->ir.values[node->ref].uses++;
    return node->ref;
}

static void write_node(Writer *w, Node *node) {
    Ir *ir = &w->ir;
    IrInstruction *instruction = &ir->code[ir->length++];
    *instruction = (IrInstruction){.op = node->op,
                                   .when = use(w, node->when),
                                   .a = node->a,
                                   .b = node->b,
                                   .number = node->number,
                                   .routine = node->routine,
                                   .function = node->function,
                                   .place = node->place};
    for (int i = 0; i < MAX_INPUTS && node->in[i]; i++) instruction->in[i] = use(w, node->in[i]);
    OpInfo info = ir_info(instruction);
    for (int i = 0; i < node->outputs; i++) {
        IrType type = info.flags & OP_PASSES_ON ? IR_UNTYPED : (IrType)info.out[i];
        instruction->out[i] = node->out[i]->ref = ir->value_count;
        ir->values[ir->value_count++].type = node->out[i]->is_word ? IR_WORD : type;
    }
}

/* Logic at the end of a region is for what follows, so it stays outside. One instruction needs no region. */
static void close_region(Ir *ir, Region region) {
    int end = ir->length;
    while (ir_info(&ir->code[end - 1]).flags & OP_IS_LOGIC) end--;
    if (end == region.begin + 2) {
        for (int at = region.begin + 1; at < ir->length; at++) ir->code[at - 1] = ir->code[at];
        ir->length--;
        return;
    }
    for (int at = ir->length++; at > end; at--) ir->code[at] = ir->code[at - 1];
    ir->code[end] = (IrInstruction){.op = OP_END_IF, .when = region.mask->ref, .place = ir->code[end - 1].place};
}

/* A region opens where a node's mask is narrower than that round it, and lasts while the nodes stay within it. */
static void write_scope(Writer *w, const Scope *scope, const Node *lanes) {
    Compiler *c = w->c;
    Region open[MAX_NESTED_IFS];
    int depth = 0;
    for (Node *node = scope->first; node; node = node->next) {
        if (!node->needed) continue;
        bool logic = op_info(node->op, node->routine).flags & OP_IS_LOGIC, last = node->op == OP_REPEAT;
        while (depth && (last || !implies(c, logic ? node : node->when, open[depth - 1].mask)))
            close_region(&w->ir, open[--depth]);
        bool may_open = !logic && !last && node->op != OP_LOOP && depth < MAX_NESTED_IFS;
        if (may_open && !implies(c, depth ? open[depth - 1].mask : lanes, node->when)) {
            open[depth++] = (Region){node->when, w->ir.length};
            w->ir.code[w->ir.length++] = (IrInstruction){.op = OP_IF, .when = node->when->ref, .place = node->place};
        }
        write_node(w, node);
        if (node->op == OP_LOOP) write_scope(w, node->body, node->when);
    }
    while (depth) close_region(&w->ir, open[--depth]);
}

/* Closing regions moves instructions, so indexes are filled in last. An open region's `match` is the one round it. */
static void link_indexes(Ir *ir) {
    for (int at = 0, open = -1; at < ir->length; at++) {
        IrInstruction *instruction = &ir->code[at];
        EACH_REF(result, instruction->out) ir->values[*result].maker = at;
        if (ir_opens_region(instruction->op)) {
            instruction->match = open;
            open = at;
        } else if (ir_closes_region(instruction->op)) {
            instruction->match = open;
            open = ir->code[open].match;
            ir->code[instruction->match].match = at;
        }
    }
}

static bool widen_type(IrValue *value, IrType type) {
    IrType before = value->type;
    if (type != IR_UNTYPED && type != before) value->type = before == IR_UNTYPED ? type : IR_WORD;
    return value->type != before;
}

/* A select or a variable has the type of all that goes into it. Returns whether any type changed. */
static bool spread_types(Ir *ir) {
    bool changed = false;
    for (const IrInstruction *instruction = ir->code; instruction < ir->code + ir->length; instruction++) {
        OpInfo info = ir_info(instruction);
        IrValue *target = &ir->values[info.purity == UPDATE ? instruction->in[0] : instruction->out[0]];
        if (info.purity == UPDATE && info.in[0] == IR_NUMBER) changed |= widen_type(target, IR_NUMBER);
        for (int n = 0; info.flags & OP_PASSES_ON && info.in[n] == IR_WORD; n++)
            if (!ir_is_constant_row(ir, instruction->in[n]))
                changed |= widen_type(target, ir->values[instruction->in[n]].type);
    }
    return changed;
}

static void infer_types(Ir *ir) {
    while (spread_types(ir)) continue;
    /* What is left holds only constants that serve as either. */
    for (Ref value = FIXED_VALUES; value < ir->value_count; value++)
        if (ir->values[value].type == IR_UNTYPED) ir->values[value].type = IR_WORD;
}

Ir linearize(Compiler *c) {
    Graph *graph = &c->graph;
    assert(graph->scope == graph->body);
    size_t nodes = 0;
    for (int marked; (marked = mark_needed(c, graph->body));) nodes += (size_t)marked;
    /* Comparing masks counts as work, and must not make a rule too large that has come this far. */
    graph->nodes = 0;

    Writer w = {c, {.world = c->world, .lists = graph->lists, .inputs = (int)c->result->fetches.list.count}};
    w.ir.code = NEW(c, IrInstruction, 3 * nodes);
    w.ir.values = NEW(c, IrValue, FIXED_VALUES + nodes * MAX_OUTPUTS);
    for (; w.ir.value_count < FIXED_VALUES; w.ir.value_count++) w.ir.values[w.ir.value_count] = (IrValue){IR_MASK, -1};
    write_scope(&w, graph->uniform, graph->every);
    w.ir.uniform_length = w.ir.length;
    write_scope(&w, graph->body, graph->block);
    link_indexes(&w.ir);
    infer_types(&w.ir);
    return w.ir;
}
