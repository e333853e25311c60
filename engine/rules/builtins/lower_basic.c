/* Lua's basic functions, and those of `table`. */
#include "rules/builtins/lower_table.h"
#include "rules/builtins/lowerings.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/outside.h"
#include "rules/front/walk.h"

enum { MAX_UNPACKED = 16 };

static Sym integer(Compiler *c, double value) { return sym_integer(c, constant(c, value), false); }

Syms lower_error(Compiler *c, Syms arguments) { return one(c, abandon(c)); }

Syms lower_assert(Compiler *c, Syms arguments) {
    expect(c, nth(c, arguments, 0), ~FALSY);
    return arguments;
}

Syms lower_ipairs(Compiler *c, Syms arguments) {
    Syms results = syms_new(c, 3);
    results.items[0] = sym_special(c, KIND_ITERATOR, PUSH(c, c->iterators, (Iterator){.kind = ITERATE_IPAIRS}));
    results.items[1] = expect(c, nth(c, arguments, 0), OWN_TABLES | KINDS(KIND_OBJECT));
    results.items[2] = integer(c, 0);
    return results;
}

Syms lower_select(Compiler *c, Syms arguments) {
    Value which;
    c->results_counted = true;
    if (!pin(c, usable(c, nth(c, arguments, 0)), &which))
        refuse(c, "select with an index that varies cannot be compiled");
    if (which.kind == KIND_STRING && string_text(c, which)[0] == '#') return one(c, integer(c, arguments.count - 1));
    double first = which.x < 0 ? arguments.count + which.x : MIN(which.x, arguments.count);
    if (which.kind != KIND_INTEGER || first < 1) return one(c, abandon(c));
    return (Syms){arguments.items + (int)first, arguments.count - (int)first};
}

Syms lower_type(Compiler *c, Syms arguments) {
    static const struct {
        Kinds kinds;
        const char *name;
    } TYPES[] = {
        {KINDS(KIND_NIL), "nil"},       {BOOLEANS, "boolean"}, {NUMBERS | KINDS(KIND_LARGE), "number"},
        {KINDS(KIND_STRING), "string"}, {OWN_TABLES, "table"}, {KINDS(KIND_VECTOR) | KINDS(KIND_AGENT), "userdata"},
        {OWN_FUNCTIONS, "function"},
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
Syms lower_getmetatable(Compiler *c, Syms arguments) {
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

Syms lower_insert(Compiler *c, Syms arguments) {
    if (arguments.count != 2) refuse(c, "table.insert compiles only when it adds to the end");
    Sym end = arithmetic(c, BC_ADD, length_of(c, arguments.items[0]), integer(c, 1));
    assign_index(c, arguments.items[0], end, arguments.items[1]);
    return (Syms){0};
}

Syms lower_remove(Compiler *c, Syms arguments) {
    if (arguments.count != 1) refuse(c, "table.remove compiles only when it takes from the end");
    Sym end = length_of(c, arguments.items[0]), last = index_value(c, arguments.items[0], end);
    assign_index(c, arguments.items[0], end, sym_nil(c));
    return one(c, last);
}

Syms lower_unpack(Compiler *c, Syms arguments) {
    Value count;
    if (arguments.count != 1 || !sym_known(length_of(c, arguments.items[0]), &count) || count.x > MAX_UNPACKED)
        refuse(c, "table.unpack compiles only for a whole short list of fixed length");
    Syms items = syms_new(c, (int)count.x);
    for (int i = 0; i < items.count; i++) items.items[i] = index_value(c, arguments.items[0], integer(c, i + 1));
    return items;
}
