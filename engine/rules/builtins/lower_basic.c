/* Lua's basic functions, and those of `table`. */
#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/lower_table.h"
#include "rules/builtins/lowerings.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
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
    if (is_unlisted(value) &&
        case_enter(c, &cases, compare(c, OP_LESS, with_identity(c, value, false).part[PART_X], constant(c, 0))))
        case_leave(c, &cases, one(c, sym_constant(c, string_value(c, "table"))));
    Objects objects = value.type.kinds & KINDS(KIND_OBJECT) ? candidates(c, value) : (Objects){0};
    for (size_t i = 0; i < objects.count; i++)
        if (case_enter(c, &cases, case_mask(c, value.part[PART_X], objects.items[i], i, objects.count)))
            case_leave(c, &cases, one(c, sym_constant(c, string_value(c, identify(c, objects.items[i]).type))));
    return cases_end(c, &cases);
}

/* Vectors, agents, species and fields answer with the name of their kind, which is how a helper can check its
 * arguments. */
Syms lower_getmetatable(Compiler *c, Syms arguments) {
    if (!arguments.count) return one(c, abandon(c));
    Sym value = usable(c, arguments.items[0]);
    Objects objects = value.type.kinds & KINDS(KIND_OBJECT) ? candidates(c, value) : (Objects){0};
    ThingKind first = objects.count ? identify(c, objects.items[0]).kind : THING_SPECIES;
    bool alike = first == THING_SPECIES || first == THING_FIELD;
    for (size_t i = 1; i < objects.count; i++) alike &= identify(c, objects.items[i]).kind == first;
    if (!alike || value.type.kinds & KINDS(KIND_STRING)) return one(c, cannot_compile(c, "getmetatable"));
    const char *const names[KIND_COUNT] = {
        [KIND_VECTOR] = "vector", [KIND_AGENT] = "agent", [KIND_OBJECT] = first == THING_FIELD ? "field" : "species"};
    Sym name = sym_nil(c);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (names[kind] && value.type.kinds & KINDS(kind))
            name = sym_select(c, is_kind(c, value, KINDS(kind)), sym_constant(c, string_value(c, names[kind])), name);
    return one(c, name);
}

/* The lanes where it lies in the list or just past it. */
static Node *is_place_in(Compiler *c, Node *place, Node *length) {
    return mask_and(c, compare(c, OP_LESS_EQUAL, constant(c, 1), place),
                    compare(c, OP_LESS_EQUAL, place, binary(c, OP_ADD, length, constant(c, 1))));
}

static Syms insert_within(Compiler *c, Syms arguments) {
    Sym list = changeable_table(c, arguments.items[0]), place = as_integer(c, expect(c, arguments.items[1], NUMBERS));
    /* That nil may be no argument at all. */
    if (c->results_padded) give_up_if(c, is_kind(c, usable(c, arguments.items[2]), KINDS(KIND_NIL)));
    if (!reachable(c)) return (Syms){0};
    Node *length = length_of(c, list).part[PART_X];
    give_up_unless(c, is_place_in(c, place.part[PART_X], length));
    shift_lua_table(c, list, binary(c, OP_ADD, length, constant(c, 1)), place.part[PART_X]);
    assign_index(c, list, place, arguments.items[2]);
    return (Syms){0};
}

static Sym remove_within(Compiler *c, Syms arguments) {
    Sym list = changeable_table(c, arguments.items[0]), place = as_integer(c, expect(c, arguments.items[1], NUMBERS));
    if (!reachable(c)) return sym_nil(c);
    Node *length = length_of(c, list).part[PART_X], *at = place.part[PART_X], *last = binary(c, OP_MAX, at, length);
    give_up_unless(c, mask_or(c, compare(c, OP_EQUAL, at, length), is_place_in(c, at, length)));
    Sym removed = index_value(c, list, place);
    shift_lua_table(c, list, at, last);
    assign_index(c, list, sym_integer(c, last, false), sym_nil(c));
    return removed;
}

Syms lower_insert(Compiler *c, Syms arguments) {
    if (arguments.count == 3) return insert_within(c, arguments);
    if (arguments.count != 2) return one(c, abandon(c));
    Sym end = arithmetic(c, BC_ADD, length_of(c, arguments.items[0]), integer(c, 1));
    assign_index(c, arguments.items[0], end, arguments.items[1]);
    return (Syms){0};
}

Syms lower_remove(Compiler *c, Syms arguments) {
    if (arguments.count != 1) return one(c, arguments.count ? remove_within(c, arguments) : abandon(c));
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
