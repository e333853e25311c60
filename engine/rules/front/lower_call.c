#include "rules/front/lower_call.h"

#include "rules/builtins/lower_builtin.h"
#include "rules/builtins/lower_choosing.h"
#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/lower_search.h"
#include "rules/builtins/lowerings.h"
#include "rules/front/compiler.h"
#include "rules/front/outside.h"
#include "rules/front/walk.h"
#include "rules/sequence/lower.h"

Node *number_argument(Compiler *c, Syms arguments, int n) {
    return expect(c, nth(c, arguments, n), NUMBERS).part[PART_X];
}

Node *optional_number(Compiler *c, Syms arguments, int n, double otherwise) {
    Sym given = expect(c, nth(c, arguments, n), NUMBERS | KINDS(KIND_NIL));
    return ir_select(c, is_kind(c, given, NUMBERS), given.part[PART_X], constant(c, otherwise));
}

Sym vector_argument(Compiler *c, Syms arguments, int n) { return expect(c, nth(c, arguments, n), KINDS(KIND_VECTOR)); }

Sym position_argument(Compiler *c, Syms arguments, int n) {
    Sym v = vector_argument(c, arguments, n);
    v = sym_vector(c, v.part[PART_X], v.part[PART_Y], c->world->space.dims == 3 ? v.part[PART_Z] : NULL);
    for (int part = PART_X; part < PARTS; part++) check_below(c, c->graph.every, v.part[part], INFINITY);
    return v;
}

void expect_in_range(Compiler *c, Node *x, Range range) {
    if (!range.wanted) return;
    give_up_unless(c, compare(c, OP_LESS_EQUAL, constant(c, range.least), x));
    if (range.most < INFINITY) give_up_unless(c, compare(c, OP_LESS_EQUAL, x, constant(c, range.most)));
}

void expect_table(Compiler *c, Sym sym) {
    sym = expect(c, sym, KINDS(KIND_OBJECT));
    Objects objects = reachable(c) ? candidates(c, sym) : (Objects){0};
    for (size_t i = 0; i < objects.count; i++)
        if (!identify(c, objects.items[i]).is_table)
            give_up_if(c, compare(c, OP_EQUAL, sym.part[PART_X], constant(c, objects.items[i])));
}

void expect_function(Compiler *c, Sym sym) {
    sym = expect(c, sym, KINDS(KIND_OBJECT));
    Objects objects = reachable(c) ? candidates(c, sym) : (Objects){0};
    for (size_t i = 0; i < objects.count; i++)
        if (!identify(c, objects.items[i]).is_function)
            give_up_if(c, compare(c, OP_EQUAL, sym.part[PART_X], constant(c, objects.items[i])));
}

Sym cannot_compile(Compiler *c, const char *what) {
    for (int i = 0; i < c->registers.count; i++) {
        Value value;
        if (!sym_known(c->registers.items[i], &value) || value.kind != KIND_OBJECT) continue;
        const Builtin *builtin = identify(c, value.x).builtin;
        if (builtin && builtin->lower == lower_error) return abandon(c);
    }
    if (c->sequence) return decline(c, "%s cannot be compiled", what);
    refuse(c, "%s cannot be compiled", what);
}

static Syms call_summary(Compiler *c, Value function, Syms arguments) {
    Sym owner = expect(c, nth(c, arguments, 0), KINDS(KIND_OBJECT));
    Fetch wanted = {FETCH_CALL, function};
    if (!pin(c, usable(c, nth(c, arguments, 1)), &wanted.argument)) refuse(c, "it sums a variable whose name varies");
    if (!pin(c, usable(c, nth(c, arguments, 2)), &wanted.extra)) refuse(c, "it counts a value that varies");
    Objects owners = reachable(c) ? candidates(c, owner) : (Objects){0};
    Cases cases = cases_begin(c);
    for (size_t i = 0; i < owners.count; i++) {
        wanted.key = value_of(KIND_OBJECT, owners.items[i]);
        if (case_enter(c, &cases, case_mask(c, owner.part[PART_X], owners.items[i], i, owners.count)))
            case_leave(c, &cases, one(c, (c->sequence ? ask_now : fetch_wanted)(c, wanted)));
    }
    return cases_end(c, &cases);
}

/* Whether the arguments after the first are constants, and none is a function. */
static bool is_plain_summary(Compiler *c, Syms arguments) {
    for (int n = 1; n <= 2; n++) {
        Value value;
        if (!pin(c, usable(c, nth(c, arguments, n)), &value)) return false;
        if (value.kind == KIND_OBJECT && identify(c, value.x).is_function) return false;
    }
    return true;
}

static Syms call_builtin(Compiler *c, Value function, Thing thing, Syms arguments) {
    const Builtin *builtin = thing.builtin;
    if (c->sequence && builtin && builtin->lower == lower_count && nth(c, arguments, 1).type.kinds == KINDS(KIND_NIL))
        return one(c, count_living(c, nth(c, arguments, 0)));
    if (builtin && builtin->effects & SAME_FOR_ALL && (!builtin->lower || is_plain_summary(c, arguments)))
        return call_summary(c, function, arguments);
    if (builtin && builtin->lower) return builtin->lower(c, arguments);
    if (builtin && (builtin->scalar || builtin->number)) return lower_builtin(c, thing, arguments);
    return one(c, cannot_compile(c, thing.name));
}

static Syms call_object(Compiler *c, double object, Syms arguments) {
    Thing thing = identify(c, object);
    Value function = value_of(KIND_OBJECT, object);
    if (thing.kind == THING_LUA_FUNCTION) return inline_function(c, function, arguments);
    if (thing.kind == THING_BUILTIN) return call_builtin(c, function, thing, arguments);
    return one(c, thing.has_metatable || thing.is_function ? cannot_compile(c, "this call") : abandon(c));
}

Syms call(Compiler *c, Sym function, Syms arguments) {
    if (function.type.kinds == KINDS(KIND_ITERATOR)) return first_listed(c, &c->iterators.items[function.number]);
    if (function.type.kinds == KINDS(KIND_CLOSURE))
        return reachable(c) ? inline_closure(c, function, arguments) : (Syms){0};
    function = expect(c, function, KINDS(KIND_OBJECT));
    if (!reachable(c)) return (Syms){0};
    Objects functions = is_unlisted(function) ? observed_objects(c, function, true) : candidates(c, function);
    if (functions.count == 1) return call_object(c, functions.items[0], arguments);
    Cases cases = cases_begin(c);
    for (size_t i = 0; i < functions.count; i++)
        if (case_enter(c, &cases, case_mask(c, function.part[PART_X], functions.items[i], i, functions.count)))
            case_leave(c, &cases, call_object(c, functions.items[i], arguments));
    return cases_end(c, &cases);
}
