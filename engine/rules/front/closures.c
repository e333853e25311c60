#include "rules/front/closures.h"

#include "rules/front/compiler.h"
#include "rules/front/outside.h"

#include <assert.h>

static bool is_in_scope(const Local *local, int pc) { return local->begin <= pc && pc < local->end; }

static bool assigns_register(const Bytecode *code, int number) {
    Opcode op = code->opcode;
    if (op == BC_LOADNIL) return code->a <= number && number <= code->a + code->b;
    return code->a == number &&
           ((op <= BC_GETFIELD && op != BC_SETUPVAL) || (op >= BC_NEWTABLE && op <= BC_SHR) ||
            (op >= BC_UNM && op <= BC_CONCAT) || op == BC_TESTSET || op == BC_CLOSURE || op == BC_VARARG);
}

static bool is_assigned_after(const Prototype *function, const Local *local, int pc) {
    int first = pc + 1;
    for (int at = local->end - 1; at >= first; at--) {
        const Bytecode *code = &function->code[at];
        if (assigns_register(code, local->number)) return true;
        int target = code->opcode == BC_JMP ? jump_target(code, at) : first;
        if (code->opcode == BC_FORLOOP || code->opcode == BC_TFORLOOP) target = at + 1 - code->bx;
        if (target >= local->begin) first = MIN(first, target);
    }
    return false;
}

static bool assigns_upvalue(const Prototype *function, int index) {
    for (int pc = 0; pc < function->length; pc++)
        if (function->code[pc].opcode == BC_SETUPVAL && function->code[pc].b == index) return true;
    for (int n = 0; n < function->inner_count; n++)
        for (int i = 0; i < function->inner[n]->upvalue_count; i++) {
            UpvalueSource source = function->inner[n]->upvalues[i];
            if (!source.is_local && source.index == index && assigns_upvalue(function->inner[n], i)) return true;
        }
    return false;
}

/* The scope of a `local function` begins after the instruction that makes it. */
static const Local *local_in(Compiler *c, int number, int pc) {
    const Prototype *function = c->frame->function;
    for (int at = pc; at <= pc + 1; at++)
        for (const Local *local = function->locals; local < function->locals + function->local_count; local++)
            if (local->number == number && is_in_scope(local, at)) return local;
    refuse(c, "a function calls itself. Write a while loop instead");
}

static Captured *capture(Compiler *c, int number, int pc) {
    const Local *local = local_in(c, number, pc);
    for (Captured *known = c->frame->captured; known; known = known->next)
        if (known->local == local) return known;
    Captured *captured = NEW(c, Captured, 1);
    int field = PUSH(c, c->fields, (TableField){.table = c->split_tables++});
    *captured = (Captured){local, c->first_cells.count + field, is_assigned_after(c->frame->function, local, pc),
                           .next = c->frame->captured};
    return c->frame->captured = captured;
}

static Upvalue upvalue_of(const CallFrame *frame, int index) {
    return frame->made ? frame->made->upvalues[index] : (Upvalue){NULL, frame->closure, index};
}

Sym make_closure(Compiler *c, const Bytecode *code, int pc) {
    const Prototype *function = c->frame->function->inner[code->bx];
    Closure *closure = NEW(c, Closure, 1);
    *closure = (Closure){function, NEW(c, Upvalue, (size_t)function->upvalue_count)};
    for (int i = 0; i < function->upvalue_count; i++) {
        UpvalueSource source = function->upvalues[i];
        closure->upvalues[i] =
            source.is_local ? (Upvalue){capture(c, source.index, pc)} : upvalue_of(c->frame, source.index);
    }
    return sym_special(c, KIND_CLOSURE, PUSH(c, c->closures, closure));
}

Sym get_upvalue(Compiler *c, int index) {
    Upvalue upvalue = upvalue_of(c->frame, index);
    if (upvalue.captured) return nth(c, c->cells, upvalue.captured->cell);
    return fetch(c, FETCH_UPVALUE, upvalue.owner, value_of(KIND_INTEGER, upvalue.index), (Value){0});
}

static _Noreturn void refuse_change(Compiler *c, const char *name) {
    refuse(c, "'%s' may change after a function that uses it is given to later. Copy it to a new local first", name);
}

void set_upvalue(Compiler *c, int index, Sym value) {
    const char *name = c->frame->function->upvalue_names[index];
    Upvalue upvalue = upvalue_of(c->frame, index);
    if (!upvalue.captured) {
        assign_outside(c, (Fetch){FETCH_UPVALUE, upvalue.owner, value_of(KIND_INTEGER, upvalue.index)}, name, value);
        return;
    }
    if (upvalue.captured->times_sent) refuse_change(c, name);
    upvalue.captured->assigned_in = c->graph.scope;
    cell_set(c, upvalue.captured->cell, value);
}

/* Just past its scope, the register still holds the local's last value. */
void save_captured(Compiler *c, int pc) {
    for (const Captured *captured = c->frame->captured; captured; captured = captured->next)
        if (captured->local->begin <= pc && pc <= captured->local->end)
            cell_set(c, captured->cell, c->registers.items[captured->local->number]);
}

void restore_captured(Compiler *c, int pc) {
    for (const Captured *captured = c->frame->captured; captured && reachable(c); captured = captured->next)
        if (is_in_scope(captured->local, pc))
            c->registers.items[captured->local->number] = nth(c, c->cells, captured->cell);
}

void forget_captured(Compiler *c, int first_register) {
    for (Captured **link = &c->frame->captured; *link;)
        if ((*link)->local->number >= first_register)
            *link = (*link)->next;
        else
            link = &(*link)->next;
}

/* Whether code in this scope may run again after the code that is being compiled. */
static bool shares_a_loop(const Compiler *c, const Scope *scope) {
    while (scope && scope->closed) scope = scope->parent;
    return scope && scope != c->graph.body;
}

/* A copy will do for the local itself if nothing else can change it, nor see it change. */
static Sym send_captured(Compiler *c, const Closure *closure, int index) {
    Captured *captured = closure->upvalues[index].captured;
    captured->times_sent += c->graph.scope == c->graph.body ? 1 : 2;
    captured->later_assigns |= assigns_upvalue(closure->function, index);
    if (captured->changes || shares_a_loop(c, captured->assigned_in) ||
        (captured->later_assigns && captured->times_sent > 1))
        refuse_change(c, closure->function->upvalue_names[index]);
    return nth(c, c->cells, captured->cell);
}

/* `apply` gives one function other upvalues in each call. */
static void pin_variable(Compiler *c, Upvalue upvalue) {
    Value index = value_of(KIND_INTEGER, upvalue.index);
    pin(c, fetch(c, FETCH_UPVALUE_ID, upvalue.owner, index, (Value){0}), &index);
}

Syms lift_closure(Compiler *c, Syms call) {
    assert(call.items[0].type.kinds == KINDS(KIND_CLOSURE));
    const Closure *closure = c->closures.items[call.items[0].number];
    int upvalues = closure->function->upvalue_count;
    if (2 * call.count + upvalues > MAX_REGISTERS) refuse(c, "it gives too many values to later");
    Syms lifted = syms_new(c, call.count + upvalues);
    bool *passed = NEW(c, bool, (size_t)upvalues);
    for (lifted.count = 0; lifted.count < call.count; lifted.count++)
        lifted.items[lifted.count] = call.items[lifted.count];
    for (int i = 0; i < upvalues; i++) {
        passed[i] = closure->upvalues[i].captured != NULL;
        if (passed[i])
            lifted.items[lifted.count++] = send_captured(c, closure, i);
        else
            pin_variable(c, closure->upvalues[i]);
    }

    lua_State *lua = c->host->lua;
    bytecode_push_lifted(lua, closure->function, call.count, passed);
    for (int i = 0; i < upvalues; i++) {
        if (passed[i]) continue;
        c->host->push(lua, closure->upvalues[i].owner);
        lua_upvaluejoin(lua, -2, i + 1, -1, closure->upvalues[i].index + 1);
        lua_pop(lua, 1);
    }
    Value function = c->host->read(lua, -1);
    lua_pop(lua, 1);
    lifted.items[0] = sym_constant(c, function);
    return lifted;
}
