/* agent:hatch, which leaves a birth in the outbox as sim/outbox.h lays it out. */
#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lowerings.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/sequence/lower.h"
#include "sim/outbox.h"
#include "sim/properties.h"

/* Gives up wherever assigning the value to the parent would, but leaves the parent as it is. */
static void check_given(Compiler *c, Value name, Sym value) {
    Syms kept = syms_new(c, c->cells.count);
    for (int i = 0; i < kept.count; i++) kept.items[i] = c->cells.items[i];
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, is_kind(c, value, ~KINDS(KIND_NIL)))) {
        agent_assign(c, sym_self(c), name, narrowed(value, ~KINDS(KIND_NIL)));
        for (int i = 0; i < kept.count; i++) cell_set(c, i, kept.items[i]);
        case_leave(c, &cases, (Syms){0});
    }
    if (case_enter(c, &cases, c->graph.every)) case_leave(c, &cases, (Syms){0});
    cases_end(c, &cases);
}

/* Pairs of a member and its value. */
static Syms read_given(Compiler *c, Sym values) {
    Syms given = syms_new(c, 2 * (int)c->fields.count);
    given.count = 0;
    if (usable(c, values).type.kinds == KINDS(KIND_NIL)) return given;
    if (values.type.kinds != KINDS(KIND_SPLIT_TABLE))
        refuse(c, "hatch is not given its values by name, as in self:hatch { energy = 5 }");
    for (size_t i = 0; i < c->fields.count && reachable(c); i++) {
        TableField field = c->fields.items[i];
        Sym value = nth(c, c->cells, c->first_cells.count + (int)i);
        if (field.table != values.number || value.type.kinds == KINDS(KIND_NIL)) continue;
        if (field.key.kind != KIND_STRING) refuse(c, "hatch is given a value without a name");
        check_given(c, field.key, usable(c, value));
        if (!reachable(c)) break;
        int member = species_find_member(c->species, string_text(c, field.key));
        given.items[given.count++] = sym_float(c, constant(c, member));
        given.items[given.count++] = to_stored(c, value);
    }
    return given;
}

Syms lower_hatch(Compiler *c, Syms arguments) {
    if (c->sequence) return hatch_now(c, arguments);
    expect_self(c, nth(c, arguments, 0));
    Syms given = reachable(c) ? read_given(c, nth(c, arguments, 1)) : (Syms){0};
    if (!reachable(c)) return (Syms){0};
    int variables = (int)c->species->variables.count;
    emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_HATCH, .a = given.count / 2});
    for (int i = VAR_FACING; i < variables; i++)
        if (!sym_same(c->cells.items[i], c->first_cells.items[i])) post_value(c, i, c->cells.items[i]);
    for (int i = 0; i < given.count; i++) post_value(c, variables + i, given.items[i]);
    return one(c, sym_nil(c));
}
