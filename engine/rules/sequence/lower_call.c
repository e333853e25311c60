#include "rules/front/lower_call.h"
#include "rules/front/compiler.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/sequence/lower.h"
#include "rules/sequence/plan.h"
#include "rules/sequence/routines.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Node *stream_key(Compiler *c) { return emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_STREAM_KEY}); }
Node *draws_so_far(Compiler *c) { return c->cells.items[draws_cell(c)].part[PART_X]; }
void set_draws(Compiler *c, Node *draws) { cell_set(c, draws_cell(c), sym_float(c, draws)); }

void empty_heap_if_unused(Compiler *c) {
    bool is_outermost = c->graph.scope->parent == c->graph.body;
    if (c->heap_sites && is_outermost && reachable(c) && !c->frame->callers_hold_heap && !holds_heap(c->registers) &&
        !holds_heap(c->cells))
        emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_EMPTY_HEAP});
}

static const Routine *with_context(Compiler *c, const Routine *routine, const void *context) {
    Routine *copy = NEW(c, Routine, 1);
    *copy = *routine;
    copy->context = context;
    return copy;
}

static void note_kind(void *kinds, Value key, Value value) { *(Kinds *)kinds = KINDS(value_kind(value)); }

Sym ask_now(Compiler *c, Fetch question) {
    if (question.argument.kind == KIND_OBJECT || question.extra.kind == KIND_OBJECT)
        return decline(c, "counting a table or a function cannot be compiled");
    Kinds kinds = KINDS(KIND_FLOAT), agent_or_nil = KINDS(KIND_AGENT) | KINDS(KIND_NIL);
    fetch_visit(c->host, &question, note_kind, &kinds);
    if (kinds & agent_or_nil) kinds = agent_or_nil;
    return ask_for(c, question, kinds);
}

Sym ask_for(Compiler *c, Fetch question, Kinds kinds) {
    Fetch *kept = NEW(c, Fetch, 1);
    *kept = question;
    Node *answer = emit(c, (Node){.op = OP_ROUTINE, .routine = with_context(c, &ROUTINE_ASK, kept), .a = (int)kinds});
    return from_stored(c, sym_of_kinds(c, kinds, answer->out));
}

static bool has_loop(const Prototype *function) {
    for (const Bytecode *code = function->code; code < function->code + function->length; code++)
        if (code->loop_end >= 0 || code->opcode == BC_FORPREP || code->opcode == BC_TFORPREP) return true;
    return false;
}

static bool has_call_after(const Prototype *function, int pc) {
    while (++pc < function->length)
        if (function->code[pc].opcode == BC_CALL || function->code[pc].opcode == BC_TAILCALL) return true;
    return false;
}

static const Declined *find_declined(const Compiler *c) {
    for (int i = 0; i < c->sequence->declined_count; i++) {
        const Declined *declined = &c->sequence->declined[i];
        if (declined->function == c->frame->function && declined->pc == c->frame->pc) return declined;
    }
    return NULL;
}

void decline_if_refused(Compiler *c) {
    const Declined *declined = find_declined(c);
    if (declined) decline(c, "%s", declined->reason);
}

void note_refusal(Compiler *c, const char *reason, bool is_local) {
    Plan *plan = c->sequence;
    if (is_local && plan->declined_count < MAX_DECLINED && !find_declined(c) &&
        !implies(c, c->graph.block, c->graph.mask)) {
        const char *kept = memcpy(NEW(c, char, strlen(reason) + 1), reason, strlen(reason) + 1);
        plan->declined[plan->declined_count++] = (Declined){c->frame->function, c->frame->pc, kept};
        compile_again(c);
    }
    plan_note_slowness(plan, &c->result->slow_note, *c->place, reason);
    plan->may_be_long = c->graph.lists > 0;
    for (size_t i = 0; i < c->loaded.count; i++) plan->may_be_long |= has_loop(c->loaded.items[i].function);
    for (const CallFrame *frame = c->frame; frame; frame = frame->caller)
        plan->may_be_long |= has_call_after(frame->function, frame->pc);
}

Sym decline(Compiler *c, const char *format, ...) {
    char *reason = NEW(c, char, MESSAGE_SIZE);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, MESSAGE_SIZE, format, arguments);
    va_end(arguments);
    if (implies(c, c->graph.block, c->graph.mask)) refuse(c, "%s", reason);
    emit(c, (Node){.op = OP_ROUTINE, .routine = with_context(c, &ROUTINE_DECLINE, reason)});
    return abandon(c);
}

static Sym time_step(Compiler *c) { return sym_constant(c, value_of(KIND_FLOAT, c->world->dt)); }

static Sym agent_of(Compiler *c, Node *row, size_t species) {
    return sym_agent(c, row, constant(c, (double)species), true);
}

static void call_for_cell(Compiler *c, Sym function, Node *cell) {
    size_t field = c->sequence->owner;
    Node **center =
        emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_CELL_PLACE, .a = (int)field, .in = {cell}})->out;
    Syms arguments = syms_new(c, 3);
    c->host->push_field(c->host->lua, field);
    arguments.items[0] = sym_constant(c, c->host->read(c->host->lua, -1));
    lua_pop(c->host->lua, 1);
    arguments.items[1] = sym_vector(c, center[0], center[1], c->world->space.dims == 3 ? center[2] : NULL);
    arguments.items[2] = time_step(c);
    Sym result = nth(c, call(c, function, arguments), 0);
    if (!reachable(c)) return;
    result = expect(c, result, NUMBERS | KINDS(KIND_NIL));
    Node *given = is_kind(c, result, NUMBERS), *outer = c->graph.mask;
    check_below(c, given, result.part[PART_X], FIELD_LIMIT);
    c->graph.mask = mask_and(c, outer, given);
    emit(c, (Node){.op = OP_ROUTINE,
                   .routine = &ROUTINE_SET_CELL,
                   .in = {constant(c, (double)field), cell, result.part[PART_X]}});
    c->graph.mask = outer;
}

static void call_by_signature(Compiler *c, const Signature *signature, Node *row) {
    Syms arguments = syms_new(c, 1 + (int)signature->count);
    arguments.items[0] = agent_of(c, row, signature->species);
    for (int n = 0; n < (int)signature->count; n++) {
        Node *value = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_ARGUMENT, .a = n});
        arguments.items[1 + n] = from_stored(c, sym_of_speculation(c, &signature->arguments[n], value->out));
    }
    call(c, sym_constant(c, value_of(KIND_OBJECT, signature->function)), arguments);
}

static void call_later(Compiler *c, Node *row, Node *number) {
    size_t count = c->sequence->signatures.count;
    Cases cases = cases_begin(c);
    for (size_t i = 0; i < count; i++) {
        if (!case_enter(c, &cases, case_mask(c, number, (double)i, i, count))) continue;
        call_by_signature(c, &c->sequence->signatures.items[i], row);
        case_leave(c, &cases, (Syms){0});
    }
    cases_end(c, &cases);
}

static void call_measure(Compiler *c, Sym function) {
    Sym result = nth(c, call(c, function, (Syms){0}), 0);
    if (!reachable(c)) return;
    result = expect(c, result, NUMBERS | BOOLEANS | KINDS(KIND_NIL));
    Node *truth = ir_select(c, is_kind(c, result, KINDS(KIND_TRUE)), constant(c, 1), constant(c, 0));
    Node *number = ir_select(c, is_kind(c, result, KINDS(KIND_NIL)), constant(c, NAN), truth);
    number = ir_select(c, is_kind(c, result, NUMBERS), result.part[PART_X], number);
    emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_RESULT, .in = {number}});
}

void compile_sequence(Compiler *c) {
    Plan *plan = c->sequence;
    plan->outdated = false;
    Node **begun = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_BEGIN_CALL})->out;
    c->first_cells.items[draws_cell(c)] = sym_float(c, begun[1]);
    load_held(c);
    Sym function = sym_constant(c, plan->function);
    switch (plan->kind) {
    case CALLS_AGENTS: call(c, function, two(c, agent_of(c, begun[0], plan->owner), time_step(c))); break;
    case CALLS_CELLS: call_for_cell(c, function, begun[0]); break;
    case CALLS_LATERS: call_later(c, begun[0], begun[2]); break;
    case CALLS_UPDATE: call(c, function, one(c, time_step(c))); break;
    case CALLS_SETUP: call(c, function, (Syms){0}); break;
    case CALLS_MEASURE: call_measure(c, function);
    }
    if (reachable(c)) store_held(c);
    if (reachable(c) && draws_so_far(c) != begun[1])
        emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_END_CALL, .in = {draws_so_far(c)}});
    if (plan->outdated) compile_again(c);
}
