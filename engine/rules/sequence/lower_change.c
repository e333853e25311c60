/* Each lowering here repeats a binding of script/api/, and gives up wherever that would raise an error. */
#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/lower_search.h"
#include "rules/builtins/lowerings.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/sequence/lower.h"
#include "rules/sequence/plan.h"
#include "rules/sequence/routines.h"
#include "sim/properties.h"

#define ROW part[PART_X]
#define SPECIES part[PART_Y]
#define XYZ(v) (v).part[PART_X], (v).part[PART_Y], (v).part[PART_Z]

bool may_change_world(Compiler *c) {
    if (c->sequence->kind == CALLS_MEASURE) abandon(c);
    return reachable(c);
}

static void note_species(Compiler *c, uint64_t *set, size_t species) {
    c->sequence->outdated |= !(*set & species_bit(species));
    *set |= species_bit(species);
}

static Node *change(Compiler *c, const Routine *routine, size_t species, Node node) {
    node.op = OP_ROUTINE;
    node.routine = routine;
    node.a = (int)species;
    return emit(c, node);
}

/* Opening a column changes the world's layout, so the code is compiled again, with reads that know of it. */
static bool open_for(Compiler *c, Species *species, int variable, int part, Sym value) {
    Column *column = species_column(species, variable, part);
    const Node *x = value.part[part];
    if (!sym_uses(value, part) || (!column->now && is_constant(x) && bits_of(x->number) == bits_of(column->fill)))
        return false;
    must(c, species_open_column(species, column));
    return true;
}

void write_variable(Compiler *c, Target target, int variable, Sym value) {
    if (!reachable(c)) return;
    Species *species = world_species(c->world, target.species);
    Node *row = target.agent.ROW;
    if (variable == VAR_POS) {
        note_species(c, &c->sequence->moved, target.species);
        change(c, &ROUTINE_MOVE, target.species, (Node){.in = {row, XYZ(value)}});
        return;
    }
    bool whole = variable == VAR_RADIUS || variable == species->away_while;
    if (whole && value.type.kinds & KINDS(KIND_OBJECT)) refuse(c, "a table decides whether an agent is away");
    bool is_new = row->routine == &ROUTINE_SPAWN || row->routine == &ROUTINE_BEAR;
    note_stored(c, species, variable, value);
    value.part[PART_KIND] = sym_kind(c, value);
    for (int part = 0; part < PARTS; part++)
        if (open_for(c, species, variable, part, value) && !whole)
            change(c, is_new ? &ROUTINE_WRITE_NEW : &ROUTINE_WRITE, target.species,
                   (Node){.b = column_number(variable, part), .in = {row, value.part[part]}});
    Node last = {.b = column_number(variable, 0), .in = {row}};
    if (is_unlisted(value)) change(c, &ROUTINE_NOTE_TABLE, target.species, last);
    for (int part = 0; part < PARTS; part++) last.in[1 + part] = value.part[part];
    if (whole) change(c, &ROUTINE_WRITE_WHOLE, target.species, last);
}

Syms kill_now(Compiler *c, Syms arguments) {
    Sym agent = expect(c, nth(c, arguments, 0), KINDS(KIND_AGENT));
    if (!may_change_world(c)) return (Syms){0};
    Node *outer = c->graph.mask, *held = mask_and(c, outer, is_present(c, agent));
    for (size_t species = first_species(agent.SPECIES); species < end_species(c, agent.SPECIES); species++) {
        c->graph.mask = mask_and(c, held, compare(c, OP_EQUAL, agent.SPECIES, constant(c, (double)species)));
        note_species(c, &c->sequence->killed, species);
        change(c, &ROUTINE_KILL, species, (Node){.in = {agent.ROW}});
        c->graph.mask = outer; /* a comparison holds only within the mask that it is made under */
    }
    return (Syms){0};
}

Syms call_later_now(Compiler *c, Syms arguments) {
    Sym agent = expect(c, nth(c, arguments, 0), KINDS(KIND_AGENT)), function = usable(c, nth(c, arguments, 1));
    if (function.type.kinds != KINDS(KIND_CLOSURE)) expect_function(c, function);
    if (!may_change_world(c)) return (Syms){0};
    Syms passed = syms_new(c, arguments.count - 1);
    for (int i = 0; i < passed.count; i++) passed.items[i] = i ? arguments.items[i + 1] : agent;
    Node *alive = is_alive_now(c, agent);
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, alive)) {
        call(c, function, passed);
        case_leave(c, &cases, (Syms){0});
    }
    if (case_enter(c, &cases, c->graph.every)) case_leave(c, &cases, (Syms){0});
    return cases_end(c, &cases);
}

/* By member, with nil for those not given. */
static Sym *read_given(Compiler *c, const Species *species, Sym table) {
    Syms all = syms_new(c, (int)species->variables.count - MEMBER_NONE);
    for (int i = 0; i < all.count; i++) all.items[i] = sym_nil(c);
    Sym *given = all.items - MEMBER_NONE;
    if (usable(c, table).type.kinds == KINDS(KIND_NIL)) return given;
    if (table.type.kinds != KINDS(KIND_SPLIT_TABLE))
        decline(c, "a new agent is not given its values by name, as in Fox:spawn { energy = 5 }");
    for (size_t i = 0; i < c->fields.count && reachable(c); i++) {
        TableField field = c->fields.items[i];
        if (field.table != table.number) continue;
        Sym value = usable(c, nth(c, c->cells, c->first_cells.count + (int)i));
        int member =
            field.key.kind == KIND_STRING ? species_find_member(species, string_text(c, field.key)) : MEMBER_NONE;
        if (member == MEMBER_NONE || member == MEMBER_ID || member == MEMBER_ALIVE)
            give_up_if(c, is_kind(c, value, ~KINDS(KIND_NIL)));
        else
            given[member] = value;
    }
    return given;
}

typedef void Otherwise(Compiler *c, Target child, int member, Sym parent);

static void give_member(Compiler *c, Target child, int member, Sym value, Otherwise *otherwise, Sym parent) {
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, is_kind(c, value, ~KINDS(KIND_NIL)))) {
        assign_member(c, child, member, narrowed(value, ~KINDS(KIND_NIL)));
        case_leave(c, &cases, (Syms){0});
    }
    if (case_enter(c, &cases, c->graph.every)) {
        if (member >= VAR_RADIUS) otherwise(c, child, member, parent);
        case_leave(c, &cases, (Syms){0});
    }
    cases_end(c, &cases);
}

/* The heading and then the speed come last, because they refine the velocity. */
static void give_members(Compiler *c, Target child, const Sym *given, int first, Otherwise *otherwise, Sym parent) {
    int count = (int)world_species(c->world, child.species)->variables.count;
    for (int member = first; member < count; member++) give_member(c, child, member, given[member], otherwise, parent);
    for (int member = MEMBER_HEADING; member <= MEMBER_SPEED; member++)
        give_member(c, child, member, given[member], otherwise, parent);
}

static void make_own_table(Compiler *c, Target child, int member, Sym unused) {
    if (world_species(c->world, child.species)->variables.items[member].fresh_table)
        write_variable(c, child, member, new_lua_table(c, 0, 0));
}

static Sym find_place(Compiler *c, const Species *species, Sym radius) {
    Node *size = optional_number(c, one(c, radius), 0, species->variables.items[VAR_RADIUS].first.x);
    expect_in_range(c, size, property_of(VAR_RADIUS)->range);
    Node **found = change(c, &ROUTINE_FIND_PLACE, species->index, (Node){.in = {size, draws_so_far(c)}})->out;
    set_draws(c, found[3]);
    return sym_vector(c, found[0], found[1], c->world->space.dims == 3 ? found[2] : NULL);
}

static Sym spawn(Compiler *c, Species *species, Sym table) {
    must(c, world_open_columns(c->world, species));
    const Sym *given = read_given(c, species, table);
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, is_kind(c, given[VAR_POS], ~KINDS(KIND_NIL))))
        case_leave(c, &cases, one(c, placed_in_world(c, narrowed(given[VAR_POS], ~KINDS(KIND_NIL)))));
    if (case_enter(c, &cases, c->graph.every)) case_leave(c, &cases, one(c, find_place(c, species, given[VAR_RADIUS])));
    Sym pos = nth(c, cases_end(c, &cases), 0);
    if (!reachable(c)) return sym_nil(c);
    Node *row = change(c, &ROUTINE_SPAWN, species->index, (Node){.in = {XYZ(pos), draws_so_far(c)}});
    set_draws(c, row->out[1]);
    Target child = {sym_agent(c, row, constant(c, species->index), true), species->index};
    give_members(c, child, given, VAR_VEL, make_own_table, child.agent);
    return child.agent;
}

Syms lower_spawn(Compiler *c, Syms arguments) {
    if (!c->sequence) return one(c, cannot_compile(c, "Species.spawn"));
    Node *number = species_number_of(c, nth(c, arguments, 0));
    give_up_if(c, is_kind(c, usable(c, nth(c, arguments, 2)), NUMBERS | KINDS(KIND_LARGE)));
    may_change_world(c);
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, number, species)
        case_leave(c, &cases, one(c, spawn(c, world_species(c->world, species), nth(c, arguments, 1))));
    return cases_end(c, &cases);
}

static void inherit(Compiler *c, Target child, int member, Sym parent) {
    Sym value = agent_variable(c, parent, child.species, member);
    if (is_unlisted(value)) {
        decline(c, "hatch has a table to copy");
        return;
    }
    write_variable(c, child, member, value);
}

static Sym hatch(Compiler *c, Sym parent, size_t species, Sym table) {
    const Sym *given = read_given(c, world_species(c->world, species), table);
    if (!reachable(c)) return sym_nil(c);
    Sym pos = agent_variable(c, parent, species, VAR_POS), facing = agent_variable(c, parent, species, VAR_FACING);
    Node *row = change(c, &ROUTINE_BEAR, species, (Node){.in = {XYZ(pos), XYZ(facing)}});
    Target child = {sym_agent(c, row, constant(c, (double)species), true), species};
    inherit(c, child, VAR_VEL, parent);
    give_members(c, child, given, VAR_POS, inherit, parent);
    return child.agent;
}

Syms hatch_now(Compiler *c, Syms arguments) {
    Sym parent = expect_present(c, nth(c, arguments, 0));
    may_change_world(c);
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, parent.SPECIES, species)
        case_leave(c, &cases, one(c, hatch(c, parent, species, nth(c, arguments, 1))));
    return cases_end(c, &cases);
}

Syms lower_field_fill(Compiler *c, Syms arguments) {
    if (!c->sequence) return one(c, cannot_compile(c, "Field.fill"));
    Sym owner = expect(c, nth(c, arguments, 0), KINDS(KIND_OBJECT));
    Node *value = number_argument(c, arguments, 1);
    check_below(c, c->graph.every, value, FIELD_LIMIT);
    Objects objects = may_change_world(c) ? candidates(c, owner) : (Objects){0};
    Cases cases = cases_begin(c);
    for (size_t i = 0; i < objects.count; i++) {
        Thing thing = identify(c, objects.items[i]);
        if (!case_enter(c, &cases, case_mask(c, owner.part[PART_X], objects.items[i], i, objects.count))) continue;
        if (thing.kind != THING_FIELD) abandon(c);
        change(c, &ROUTINE_FILL_FIELD, thing.index, (Node){.in = {value}});
        case_leave(c, &cases, (Syms){0});
    }
    return cases_end(c, &cases);
}

Syms lower_stop(Compiler *c, Syms arguments) {
    if (!c->sequence) refuse(c, "it calls world:stop. Write self:later(function() world:stop() end)");
    if (may_change_world(c)) change(c, &ROUTINE_STOP_RUN, 0, (Node){0});
    return (Syms){0};
}
