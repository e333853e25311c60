#include "rules/front/walk.h"

#include "rules/builtins/lower_table.h"
#include "rules/front/compiler.h"
#include "rules/front/loops.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/sequence/lower.h"

enum { MAX_DEPTH = 40, LIST_BATCH_SHIFT = 8 };

#define R(n) (c->registers.items[n])

static Sym constant_at(Compiler *c, int index) { return sym_constant(c, c->frame->function->constants[index]); }
static Sym integer(Compiler *c, int value) { return sym_constant(c, value_of(KIND_INTEGER, value)); }
static Sym operand_c(Compiler *c, const Bytecode *code) { return code->k ? constant_at(c, code->c) : R(code->c); }

/* `count` of -1 means up to the top that the last call left. */
static Syms registers_from(Compiler *c, int first, int count) {
    Syms values = syms_new(c, count < 0 ? c->frame->top - first : count);
    for (int i = 0; i < values.count; i++) values.items[i] = R(first + i);
    return values;
}

static void put_values(Compiler *c, int first, int count, Syms values) {
    if (!reachable(c)) return;
    c->frame->top = first + (count < 0 ? values.count : count);
    if (c->frame->top > c->registers.count) refuse(c, "a function returns too many values");
    for (int i = first; i < c->frame->top; i++) R(i) = nth(c, values, i - first);
}

static void jump(Compiler *c, int target) {
    add_edge(c, target, (PathState){c->graph.mask, c->registers, c->cells});
    c->graph.mask = c->graph.none;
}

static void leave_with(Compiler *c, Syms results) {
    c->registers = results;
    jump(c, c->frame->function->length);
}

/* A test is followed by a jump, which the lanes where it comes out as k go on to. The rest skip it. */
static void branch(Compiler *c, int pc, Node *holds, bool k) {
    Node *yes = mask_and(c, c->graph.mask, holds), *no = except(c, c->graph.mask, holds);
    c->graph.mask = k ? no : yes;
    add_edge(c, pc + 2, state_save(c));
    c->graph.mask = k ? yes : no;
}

static void branch_on_truth(Compiler *c, int pc, int tested, bool k) {
    Sym value = usable(c, R(tested));
    R(tested) = narrowed(value, k ? FALSY : ~FALSY);
    branch(c, pc, is_kind(c, value, ~FALSY), k);
    R(tested) = narrowed(value, k ? ~FALSY : FALSY);
}

/* A metamethod can tell 2 from 2.0. */
static Sym bound(Compiler *c, const Bytecode *code) {
    return sym_constant(c, value_of(code->c ? KIND_FLOAT : KIND_INTEGER, signed_byte(code->b)));
}

static Node *comparison(Compiler *c, const Bytecode *code) {
    switch (code->opcode) {
    case BC_EQ: return equal(c, R(code->a), R(code->b));
    case BC_LT: return order(c, OP_LESS, R(code->a), R(code->b));
    case BC_LE: return order(c, OP_LESS_EQUAL, R(code->a), R(code->b));
    case BC_EQK: return equal(c, R(code->a), constant_at(c, code->b));
    case BC_EQI: return equal(c, R(code->a), integer(c, signed_byte(code->b)));
    case BC_LTI: return order(c, OP_LESS, R(code->a), bound(c, code));
    case BC_LEI: return order(c, OP_LESS_EQUAL, R(code->a), bound(c, code));
    case BC_GTI: return order(c, OP_LESS, bound(c, code), R(code->a));
    default: return order(c, OP_LESS_EQUAL, bound(c, code), R(code->a));
    }
}

static Sym calculation(Compiler *c, const Bytecode *code) {
    Sym a = R(code->b), immediate = integer(c, signed_byte(code->c));
    if (code->opcode == BC_ADDI) return arithmetic(c, BC_ADD, a, immediate);
    if (code->opcode == BC_SHRI) return arithmetic(c, BC_SHR, a, immediate);
    if (code->opcode == BC_SHLI) return arithmetic(c, BC_SHL, immediate, a);
    if (code->opcode <= BC_BXORK) return arithmetic(c, code->opcode - BC_ADDK + BC_ADD, a, constant_at(c, code->c));
    return arithmetic(c, code->opcode, a, R(code->c));
}

/* Returns false if the instruction does more than give register A a value. */
static bool evaluate(Compiler *c, const Bytecode *code, int pc, Sym *result) {
    if (code->opcode >= BC_ADDI && code->opcode <= BC_SHR) {
        *result = calculation(c, code);
        return true;
    }
    switch (code->opcode) {
    case BC_MOVE: *result = R(code->b); break;
    case BC_LOADI: *result = integer(c, signed_bx(code)); break;
    case BC_LOADF: *result = sym_constant(c, value_of(KIND_FLOAT, signed_bx(code))); break;
    case BC_LOADK: *result = constant_at(c, code->bx); break;
    case BC_LOADKX: *result = constant_at(c, code[1].ax); break;
    case BC_LOADFALSE: *result = sym_constant(c, value_of(KIND_FALSE, 0)); break;
    case BC_LOADTRUE: *result = sym_constant(c, value_of(KIND_TRUE, 0)); break;
    case BC_GETUPVAL: *result = get_upvalue(c, code->b); break;
    case BC_GETTABUP: *result = index_value(c, get_upvalue(c, code->b), constant_at(c, code->c)); break;
    case BC_GETTABLE: *result = index_value(c, R(code->b), R(code->c)); break;
    case BC_GETI: *result = index_value(c, R(code->b), integer(c, code->c)); break;
    case BC_GETFIELD: *result = index_value(c, R(code->b), constant_at(c, code->c)); break;
    case BC_NEWTABLE:
        *result = new_table(c, pc, code->c + (code->k ? code[1].ax << LIST_BATCH_SHIFT : 0),
                            code->b ? 1 << (code->b - 1) : 0);
        break;
    case BC_CLOSURE: *result = make_closure(c, code, pc); break;
    case BC_UNM: *result = negate(c, R(code->b)); break;
    case BC_BNOT: *result = arithmetic(c, BC_BXOR, R(code->b), integer(c, -1)); break;
    case BC_NOT: *result = sym_boolean(c, is_kind(c, usable(c, R(code->b)), FALSY)); break;
    case BC_LEN: *result = length_of(c, R(code->b)); break;
    case BC_CONCAT: *result = cannot_compile(c, "joining strings with .."); break;
    default: return false;
    }
    return true;
}

static void fill_list(Compiler *c, const Bytecode *code) {
    Syms values = registers_from(c, code->a + 1, code->b ? code->b : -1);
    int before = code->c + (code->k ? code[1].ax << LIST_BATCH_SHIFT : 0);
    for (int i = 0; i < values.count; i++) assign_index(c, R(code->a), integer(c, before + i + 1), values.items[i]);
}

static Syms call_at(Compiler *c, const Bytecode *code) {
    Syms results = call(c, R(code->a), registers_from(c, code->a + 1, code->b - 1));
    restore_captured(c, c->frame->pc);
    return results;
}

static void execute(Compiler *c, const Bytecode *code, int pc) {
    Sym result;
    if (evaluate(c, code, pc, &result)) {
        put_values(c, code->a, 1, (Syms){&result, 1});
        return;
    }
    if (code->opcode >= BC_EQ && code->opcode <= BC_GEI) {
        branch(c, pc, comparison(c, code), code->k);
        return;
    }
    switch (code->opcode) {
    case BC_LOADNIL: put_values(c, code->a, code->b + 1, (Syms){0}); break;
    case BC_LFALSESKIP:
        R(code->a) = sym_constant(c, value_of(KIND_FALSE, 0));
        jump(c, pc + 2);
        break;
    case BC_SETTABUP: assign_index(c, get_upvalue(c, code->a), constant_at(c, code->b), operand_c(c, code)); break;
    case BC_SETTABLE: assign_index(c, R(code->a), R(code->b), operand_c(c, code)); break;
    case BC_SETI: assign_index(c, R(code->a), integer(c, code->b), operand_c(c, code)); break;
    case BC_SETFIELD: assign_index(c, R(code->a), constant_at(c, code->b), operand_c(c, code)); break;
    case BC_SETLIST: fill_list(c, code); break;
    case BC_SELF:
        result = R(code->b);
        put_values(c, code->a, 2, two(c, index_value(c, result, operand_c(c, code)), result));
        break;
    case BC_JMP: jump(c, jump_target(code, pc)); break;
    case BC_TEST: branch_on_truth(c, pc, code->a, code->k); break;
    case BC_TESTSET:
        branch_on_truth(c, pc, code->b, code->k);
        R(code->a) = R(code->b);
        break;
    case BC_CALL: put_values(c, code->a, code->c - 1, call_at(c, code)); break;
    case BC_TAILCALL: leave_with(c, call_at(c, code)); break;
    case BC_RETURN: leave_with(c, registers_from(c, code->a, code->b - 1)); break;
    case BC_RETURN0: leave_with(c, (Syms){0}); break;
    case BC_RETURN1: leave_with(c, one(c, R(code->a))); break;
    case BC_VARARG: put_values(c, code->a, code->c - 1, c->frame->extra_arguments); break;
    case BC_SETUPVAL: set_upvalue(c, code->b, R(code->a)); break;
    case BC_TBC: refuse(c, "a to-be-closed variable cannot be compiled");
    default: break;
    }
}

/* Notes name the user's own line, even from inside a built-in behaviour. */
static void set_place(Compiler *c, int pc) {
    const Prototype *function = c->frame->function;
    int line = function->code[pc].line;
    if ((function->source[0] != '@' && c->place->line) ||
        (c->place->line == line && c->place->file == function->source + 1))
        return;
    Place *place = NEW(c, Place, 1);
    *place = (Place){function->source + 1, line};
    c->place = place;
    if (!c->result->first_line.file) c->result->first_line = *place;
}

static bool has_edge_into(const Compiler *c, int first, int last) {
    for (const Edge *edge = c->frame->edges; edge; edge = edge->next)
        if (edge->target >= first && edge->target <= last) return true;
    return false;
}

void walk(Compiler *c, int begin, int end, bool in_plain_loop) {
    for (int pc = begin; pc < end; pc++) {
        const Bytecode *code = &c->frame->function->code[pc];
        bool plain_loop = code->loop_end >= 0 && !(in_plain_loop && pc == begin);
        merge_edges(c, pc);
        if (plain_loop && has_edge_into(c, pc, code->loop_end)) refuse(c, "a goto jumps into the middle of a loop");
        if (!reachable(c)) continue;
        set_place(c, pc);
        c->frame->pc = pc;
        if (c->sequence) decline_if_refused(c);
        if (!reachable(c)) continue;
        save_captured(c, pc);
        if (plain_loop || code->opcode == BC_FORPREP || code->opcode == BC_TFORPREP)
            pc = compile_loop(c, pc, plain_loop);
        else
            execute(c, code, pc);
        if (pc >= end) refuse(c, "a goto jumps into the middle of a loop");
    }
}

static const Prototype *load_function(Compiler *c, Value closure) {
    for (size_t i = 0; i < c->loaded.count; i++)
        if (c->loaded.items[i].closure == closure.x) return c->loaded.items[i].function;
    c->host->push(c->host->lua, closure);
    const Prototype *function = bytecode_read(c->host, &c->result->arena);
    lua_pop(c->host->lua, 1);
    must(c, function ? STATUS_OK : STATUS_NO_MEMORY);
    PUSH(c, c->loaded, (Loaded){closure.x, function});
    return function;
}

/* Calls that take any number of values may reach past the function's own registers. */
static int registers_for(const Prototype *function) {
    enum { SPARE = 16 };
    for (int pc = 0; pc < function->length; pc++)
        if ((function->code[pc].opcode == BC_CALL || function->code[pc].opcode == BC_VARARG) && !function->code[pc].c)
            return function->registers + SPARE;
    return function->registers;
}

static Syms inline_call(Compiler *c, CallFrame frame, Syms arguments) {
    const Prototype *function = frame.function;
    /* A helper may be called again by the function that it was given. */
    for (const CallFrame *outer = c->frame; outer; outer = outer->made ? NULL : outer->caller)
        if (outer->function == function) refuse(c, "a function calls itself. Write a while loop instead");
    if (++c->depth > MAX_DEPTH) refuse(c, "its calls are nested too deeply");
    frame.caller = c->frame;
    frame.callers_hold_heap =
        c->frame && (c->frame->callers_hold_heap || holds_heap(c->registers) || holds_heap(arguments));
    if (function->variadic && arguments.count > function->parameters)
        frame.extra_arguments = (Syms){arguments.items + function->parameters, arguments.count - function->parameters};
    Syms callers_registers = c->registers;
    const Place *callers_place = c->place;

    c->frame = &frame;
    c->registers = syms_new(c, registers_for(function));
    for (int i = 0; i < c->registers.count; i++)
        R(i) = i < function->parameters ? nth(c, arguments, i) : sym_special(c, KIND_UNUSABLE, 0);
    walk(c, 0, function->length, false);
    merge_edges(c, function->length);
    if (frame.edges) refuse(c, "a goto jumps into the middle of a loop");
    Syms results = reachable(c) ? c->registers : (Syms){0};

    c->frame = frame.caller;
    c->registers = callers_registers;
    if (frame.caller) c->place = callers_place;
    c->depth--;
    return results;
}

Syms inline_function(Compiler *c, Value closure, Syms arguments) {
    return inline_call(c, (CallFrame){.function = load_function(c, closure), .closure = closure}, arguments);
}

Syms inline_closure(Compiler *c, Sym closure, Syms arguments) {
    const Closure *made = c->closures.items[closure.number];
    return inline_call(c, (CallFrame){.function = made->function, .made = made}, arguments);
}
