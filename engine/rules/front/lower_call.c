#include "rules/front/lower_call.h"

#include "rules/builtins/lower_table.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_number.h"
#include "rules/front/outside.h"
#include "rules/front/walk.h"

#include <string.h>

enum { MAX_UNPACKED = 16 };

Node *number_argument(Compiler *c, Syms arguments, int n) {
    return expect(c, nth(c, arguments, n), NUMBERS).part[PART_X];
}

Node *optional_number(Compiler *c, Syms arguments, int n, double otherwise) {
    Sym given = expect(c, nth(c, arguments, n), NUMBERS | KINDS(KIND_NIL));
    return ir_select(c, is_kind(c, given, NUMBERS), given.part[PART_X], constant(c, otherwise));
}

Sym vector_argument(Compiler *c, Syms arguments, int n) { return expect(c, nth(c, arguments, n), KINDS(KIND_VECTOR)); }

Sym cannot_compile(Compiler *c, const char *what) {
    for (int i = 0; i < c->registers.count; i++) {
        Value value;
        if (!sym_known(c->registers.items[i], &value) || value.kind != KIND_OBJECT) continue;
        const char *name = identify(c, value.x).name;
        if (name && strcmp(name, "error") == 0) return abandon(c);
    }
    refuse(c, "%s cannot be compiled", what);
}

static Sym integer(Compiler *c, double value) { return sym_integer(c, constant(c, value), false); }

static Syms lower_error(Compiler *c, Syms arguments, int unused) { return one(c, abandon(c)); }

static Syms lower_assert(Compiler *c, Syms arguments, int unused) {
    expect(c, nth(c, arguments, 0), ~FALSY);
    return arguments;
}

static Syms lower_ipairs(Compiler *c, Syms arguments, int unused) {
    Syms results = syms_new(c, 3);
    results.items[0] = sym_special(c, KIND_ITERATOR, PUSH(c, c->iterators, (Iterator){.kind = ITERATE_IPAIRS}));
    results.items[1] = expect(c, nth(c, arguments, 0), OWN_TABLES | KINDS(KIND_OBJECT));
    results.items[2] = integer(c, 0);
    return results;
}

static Syms lower_select(Compiler *c, Syms arguments, int unused) {
    Value which;
    c->results_counted = true;
    if (!pin(c, usable(c, nth(c, arguments, 0)), &which))
        refuse(c, "select with an index that varies cannot be compiled");
    if (which.kind == KIND_STRING && string_text(c, which)[0] == '#') return one(c, integer(c, arguments.count - 1));
    double first = which.x < 0 ? arguments.count + which.x : MIN(which.x, arguments.count);
    if (which.kind != KIND_INTEGER || first < 1) return one(c, abandon(c));
    return (Syms){arguments.items + (int)first, arguments.count - (int)first};
}

static Syms lower_type(Compiler *c, Syms arguments, int unused) {
    static const struct {
        Kinds kinds;
        const char *name;
    } TYPES[] = {
        {KINDS(KIND_NIL), "nil"},       {BOOLEANS, "boolean"}, {NUMBERS | KINDS(KIND_LARGE), "number"},
        {KINDS(KIND_STRING), "string"}, {OWN_TABLES, "table"}, {KINDS(KIND_VECTOR) | KINDS(KIND_AGENT), "userdata"},
    };
    if (!arguments.count) return one(c, abandon(c));
    Sym value = usable(c, arguments.items[0]);
    Cases cases = cases_begin(c);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (case_enter(c, &cases, is_kind(c, value, TYPES[i].kinds)))
            case_leave(c, &cases, one(c, sym_constant(c, string_value(c, TYPES[i].name))));
    Objects objects = value.type.kinds & KINDS(KIND_OBJECT) ? candidates(c, value) : (Objects){0};
    for (size_t i = 0; i < objects.count; i++)
        if (case_enter(c, &cases, case_mask(c, value.part[PART_X], objects.items[i], i, objects.count)))
            case_leave(c, &cases, one(c, sym_constant(c, string_value(c, identify(c, objects.items[i]).type))));
    return cases_end(c, &cases);
}

/* Vectors, agents and species answer with the name of their kind, which is how a helper can check its arguments. */
static Syms lower_getmetatable(Compiler *c, Syms arguments, int unused) {
    if (!arguments.count) return one(c, abandon(c));
    Sym value = usable(c, arguments.items[0]);
    Objects objects = value.type.kinds & KINDS(KIND_OBJECT) ? candidates(c, value) : (Objects){0};
    bool only_species = true;
    for (size_t i = 0; i < objects.count; i++) only_species &= identify(c, objects.items[i]).kind == THING_SPECIES;
    if (!only_species || value.type.kinds & KINDS(KIND_STRING)) return one(c, cannot_compile(c, "getmetatable"));
    static const char *const NAMES[KIND_COUNT] = {
        [KIND_VECTOR] = "vector", [KIND_AGENT] = "agent", [KIND_OBJECT] = "species"};
    Sym name = sym_nil(c);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (NAMES[kind] && value.type.kinds & KINDS(kind))
            name = sym_select(c, is_kind(c, value, KINDS(kind)), sym_constant(c, string_value(c, NAMES[kind])), name);
    return one(c, name);
}

static Syms lower_insert(Compiler *c, Syms arguments, int unused) {
    if (arguments.count != 2) refuse(c, "table.insert compiles only when it adds to the end");
    Sym end = arithmetic(c, BC_ADD, length_of(c, arguments.items[0]), integer(c, 1));
    assign_index(c, arguments.items[0], end, arguments.items[1]);
    return (Syms){0};
}

static Syms lower_remove(Compiler *c, Syms arguments, int unused) {
    if (arguments.count != 1) refuse(c, "table.remove compiles only when it takes from the end");
    Sym end = length_of(c, arguments.items[0]), last = index_value(c, arguments.items[0], end);
    assign_index(c, arguments.items[0], end, sym_nil(c));
    return one(c, last);
}

static Syms lower_unpack(Compiler *c, Syms arguments, int unused) {
    Value count;
    if (arguments.count != 1 || !sym_known(length_of(c, arguments.items[0]), &count) || count.x > MAX_UNPACKED)
        refuse(c, "table.unpack compiles only for a whole short list of fixed length");
    Syms items = syms_new(c, (int)count.x);
    for (int i = 0; i < items.count; i++) items.items[i] = index_value(c, arguments.items[0], integer(c, i + 1));
    return items;
}

static const Builtin BASIC_BUILTINS[] = {
    {"assert", lower_assert},
    {"error", lower_error},
    {"ipairs", lower_ipairs},
    {"select", lower_select},
    {"table.insert", lower_insert},
    {"table.remove", lower_remove},
    {"table.unpack", lower_unpack},
    {"type", lower_type},
    {"getmetatable", lower_getmetatable},
    {NULL},
};

/* These give every agent the same answer, so they are asked once, before the rule runs. */
static const char *const SUMMARIES[] = {"Field.max",    "Field.mean",  "Field.min",      "Field.sum",
                                        "Species.max",  "Species.min", "Species.center", "Species.count",
                                        "Species.mean", "Species.sum"};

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
            case_leave(c, &cases, one(c, fetch_wanted(c, wanted)));
    }
    return cases_end(c, &cases);
}

static Syms call_builtin(Compiler *c, Value function, const char *name, Syms arguments) {
    const Builtin *const families[] = {BASIC_BUILTINS,  MATH_BUILTINS,  VEC_BUILTINS,   AGENT_BUILTINS,
                                       SEARCH_BUILTINS, ROUTE_BUILTINS, FIELD_BUILTINS, OBSTACLE_BUILTINS};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const Builtin *builtin = families[i]; builtin->name; builtin++)
            if (strcmp(builtin->name, name) == 0) return builtin->lower(c, arguments, builtin->variant);
    for (size_t i = 0; i < COUNT_OF(SUMMARIES); i++)
        if (strcmp(SUMMARIES[i], name) == 0) return call_summary(c, function, arguments);
    return one(c, cannot_compile(c, name));
}

static Syms call_object(Compiler *c, double object, Syms arguments) {
    Thing thing = identify(c, object);
    Value function = value_of(KIND_OBJECT, object);
    if (thing.kind == THING_LUA_FUNCTION) return inline_function(c, function, arguments);
    if (thing.kind == THING_BUILTIN) return call_builtin(c, function, thing.name, arguments);
    return one(c, thing.has_metatable || thing.is_function ? cannot_compile(c, "this call") : abandon(c));
}

Syms call(Compiler *c, Sym function, Syms arguments) {
    if (function.type.kinds == KINDS(KIND_ITERATOR)) refuse(c, "it calls an iterator outside of a for loop");
    function = expect(c, function, KINDS(KIND_OBJECT));
    if (!reachable(c)) return (Syms){0};
    Objects functions = candidates(c, function);
    if (functions.count == 1) return call_object(c, functions.items[0], arguments);
    Cases cases = cases_begin(c);
    for (size_t i = 0; i < functions.count; i++)
        if (case_enter(c, &cases, case_mask(c, function.part[PART_X], functions.items[i], i, functions.count)))
            case_leave(c, &cases, call_object(c, functions.items[i], arguments));
    return cases_end(c, &cases);
}
