#include "rules/builtins/lower_agent.h"

#include "base/maths.h"
#include "base/suggest.h"
#include "rules/builtins/lower_vec.h"
#include "rules/builtins/lowerings.h"
#include "rules/builtins/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "sim/properties.h"

#include <string.h>

#define ROW part[PART_X]
#define SPECIES part[PART_Y]
#define GONE_ID part[PART_Z]

static Node *own_row(Compiler *c) { return emit(c, (Node){.op = OP_ROW}); }
Sym sym_self(Compiler *c) { return sym_agent(c, own_row(c), constant(c, c->species->index), true); }
int draws_cell(const Compiler *c) { return (int)c->species->variables.count; }

Node *own_random_key(Compiler *c) {
    Node *mask = c->graph.mask;
    c->graph.mask = c->graph.block;
    Node *id = c->first_cells.items[VAR_ID].part[PART_X];
    Node *key = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_RANDOM_KEY, .in = {id}});
    c->graph.mask = mask;
    return key;
}

size_t first_species(const Node *x) { return is_constant(x) ? (size_t)MAX(x->number, 0) : 0; }

size_t end_species(const Compiler *c, const Node *x) {
    return MIN(is_constant(x) ? first_species(x) + 1 : SIZE_MAX, c->world->species.count);
}

Node *species_mask(Compiler *c, Node *x, size_t species) {
    return case_mask(c, x, (double)species, species, c->world->species.count);
}

/* Reads the agents' own rows if `row` is NULL. */
static Sym read_columns(Compiler *c, const Species *species, int index, Node *row) {
    const Variable *variable = &species->variables.items[index];
    Sym sym = {.type = {.kinds = variable->kinds, .big = true}};
    sym.type.objects = (Objects){.unknown = variable->objects_unknown};
    /* Tables come and go, so code is not compiled for particular ones. */
    for (size_t i = 0; i < variable->objects.count && !sym.type.objects.unknown; i++)
        sym.type.objects.unknown = is_data(c, variable->objects.items[i]);
    if (variable->objects.count && !sym.type.objects.unknown) {
        double *objects = NEW(c, double, variable->objects.count);
        memcpy(objects, variable->objects.items, variable->objects.count * sizeof *objects);
        sym.type.objects = (Objects){objects, variable->objects.count, false};
    }
    for (int part = 0; part < PARTS; part++) {
        Node read = {.op = row ? OP_GATHER : OP_LOAD, .in = {row}};
        read.a = (int)species->index;
        read.b = column_number(index, part);
        sym.part[part] = variable->columns[part].now ? emit(c, read) : constant(c, variable->columns[part].fill);
    }
    return sym;
}

void load_self(Compiler *c) {
    c->first_cells = syms_new(c, draws_cell(c) + 1);
    for (int i = 0; i < draws_cell(c); i++) c->first_cells.items[i] = read_columns(c, c->species, i, NULL);
    c->first_cells.items[draws_cell(c)] = sym_float(c, constant(c, 0));
    state_load(c, (PathState){c->graph.mask, {0}, c->first_cells});
}

void store_self(Compiler *c) {
    for (int index = 0; index < draws_cell(c); index++) {
        Sym last = c->cells.items[index];
        species_note_kinds(c->species, index, last.type.kinds);
        if (last.type.objects.unknown) must(c, species_note_object(c->species, index, NAN));
        for (size_t i = 0; i < last.type.objects.count; i++)
            must(c, species_note_object(c->species, index, last.type.objects.items[i]));
        for (int part = 0; part < PARTS; part++) {
            if (!sym_uses(last, part) || last.part[part] == c->first_cells.items[index].part[part]) continue;
            must(c, species_open_column(c->species, species_column(c->species, index, part)));
            emit(c, (Node){.op = OP_STORE,
                           .a = (int)c->species->index,
                           .b = column_number(index, part),
                           .in = {last.part[part]}});
        }
    }
}

/* Gathers read all lanes, so the idle ones need a real row too. Searches give them one. */
Node *safe_row(Compiler *c, Node *row, size_t species) {
    const Node *source = row->op == OP_RESULT ? row->in[0] : row;
    if ((source->op == OP_NEXT || source->routine == &ROUTINE_NEAREST) && source->b == (int)species) return row;
    return emit(c, (Node){.op = OP_SAFE_ROW, .in = {row, c->graph.mask}});
}

static Node *is_self(Compiler *c, Sym agent) {
    if (agent.ROW->op == OP_ROW) return c->graph.every;
    return agent.type.maybe_self ? equal(c, narrowed(agent, KINDS(KIND_AGENT)), sym_self(c)) : c->graph.none;
}

Sym agent_variable(Compiler *c, Sym agent, size_t species, int variable) {
    if (agent.ROW->op == OP_ROW && species == c->species->index) return c->cells.items[variable];
    Sym stored = read_columns(c, world_species(c->world, species), variable, safe_row(c, agent.ROW, species));
    if (species != c->species->index || sym_same(c->cells.items[variable], c->first_cells.items[variable]))
        return stored;
    return sym_select(c, is_self(c, agent), c->cells.items[variable], stored);
}

static Sym common_variable(Compiler *c, Sym agent, int variable) {
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, agent.SPECIES, species)
        case_leave(c, &cases, one(c, agent_variable(c, agent, species, variable)));
    return nth(c, cases_end(c, &cases), 0);
}

Sym agent_position(Compiler *c, Sym agent) { return common_variable(c, agent, VAR_POS); }

static Node *is_present(Compiler *c, Sym agent) { return compare(c, OP_EQUAL, agent.GONE_ID, constant(c, 0)); }

static Node *agent_id(Compiler *c, Sym agent) {
    return ir_select(c, is_present(c, agent), common_variable(c, agent, VAR_ID).part[PART_X], agent.GONE_ID);
}

/* Replaces the parts in the lanes that hold an agent. */
static Sym convert_agents(Compiler *c, Sym sym, Sym (*convert)(Compiler *c, Sym agent)) {
    if (!(sym.type.kinds & KINDS(KIND_AGENT))) return sym;
    Node *outer = c->graph.mask, *agents = is_kind(c, sym, KINDS(KIND_AGENT));
    c->graph.mask = mask_and(c, outer, agents);
    Sym converted = reachable(c) ? convert(c, narrowed(sym, KINDS(KIND_AGENT))) : sym;
    c->graph.mask = outer;
    for (int part = PART_X; part < PARTS; part++)
        sym.part[part] = sym.type.kinds & kinds_using(part) & ~KINDS(KIND_AGENT)
                             ? ir_select(c, agents, converted.part[part], sym.part[part])
                             : converted.part[part];
    sym.type.maybe_self = true;
    return sym;
}

static Sym find_agent(Compiler *c, Sym stored) {
    c->result->needs_slots = true;
    Node *found = emit(
        c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_FIND_AGENT, .in = {stored.part[PART_X], stored.part[PART_Y]}});
    return sym_vector(c, found, stored.part[PART_Z], found->out[1]);
}

/* An agent that is gone gets some other agent's slot, which does not hold its id either. */
static Sym name_agent(Compiler *c, Sym agent) {
    Node *id = agent_id(c, agent);
    return sym_vector(c, id, common_variable(c, agent, VAR_SLOT).part[PART_X], agent.SPECIES);
}

Sym from_stored(Compiler *c, Sym sym) { return convert_agents(c, sym, find_agent); }

Sym to_stored(Compiler *c, Sym sym) {
    if (usable(c, sym).type.kinds & OWN_FUNCTIONS) refuse(c, "a function that it makes outlives the step");
    if (sym.type.kinds & OWN_TABLES) make_lasting(c, sym.type.sites);
    return convert_agents(c, sym, name_agent);
}

Sym expect_present(Compiler *c, Sym agent) {
    agent = expect(c, agent, KINDS(KIND_AGENT));
    give_up_unless(c, is_present(c, agent));
    return agent;
}

void expect_self(Compiler *c, Sym agent) { give_up_unless(c, is_self(c, expect(c, agent, KINDS(KIND_AGENT)))); }

static Sym heading_of(Compiler *c, Sym velocity, Sym facing) {
    Node *speed = vector_length(c, velocity);
    return sym_select(c, compare(c, OP_EQUAL, speed, constant(c, 0)), facing, vector_divide(c, velocity, speed));
}

static Sym no_such_variable(Compiler *c, const Species *species, const char *name, bool certain) {
    Suggestion suggestion = suggest_begin(name);
    for (size_t i = VAR_POS; i < species->variables.count; i++)
        suggest_offer(&suggestion, species->variables.items[i].name);
    if (certain)
        remark(c, "'%s' is not a variable of the species %s.%s", name, species->name, suggest_text(&suggestion));
    return abandon(c);
}

static Sym member(Compiler *c, Sym agent, size_t index, Value key) {
    const char *name = string_text(c, key);
    const Species *species = world_species(c->world, index);
    int variable = species_find_member(species, name);
    if (variable == MEMBER_NONE) {
        Sym method = fetch(c, FETCH_METHOD, value_of(KIND_INTEGER, (double)index), key, (Value){0});
        bool missing = method.type.kinds == KINDS(KIND_NIL);
        return missing ? no_such_variable(c, species, name, is_constant(agent.SPECIES)) : method;
    }
    expect_present(c, agent);
    if (variable >= 0) return from_stored(c, agent_variable(c, agent, index, variable));
    Sym velocity = agent_variable(c, agent, index, VAR_VEL);
    if (variable == MEMBER_SPEED) return sym_float(c, vector_length(c, velocity));

    /* Few agents are at rest, so the stored direction is seldom gathered. */
    Node *speed = vector_length(c, velocity);
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, compare(c, OP_EQUAL, speed, constant(c, 0))))
        case_leave(c, &cases, one(c, agent_variable(c, agent, index, VAR_FACING)));
    if (case_enter(c, &cases, c->graph.every)) case_leave(c, &cases, one(c, vector_divide(c, velocity, speed)));
    return nth(c, cases_end(c, &cases), 0);
}

Sym agent_index(Compiler *c, Sym agent, Value key) {
    int known = species_find_member(c->species, string_text(c, key));
    if (known == MEMBER_ID) return sym_integer(c, agent_id(c, agent), false);
    if (known == MEMBER_ALIVE) return sym_boolean(c, is_present(c, agent));
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, agent.SPECIES, species) case_leave(c, &cases, one(c, member(c, agent, species, key)));
    return nth(c, cases_end(c, &cases), 0);
}

static Sym flattened(Compiler *c, Sym value) {
    Sym v = expect(c, value, KINDS(KIND_VECTOR));
    return sym_vector(c, v.part[PART_X], v.part[PART_Y], c->world->space.dims == 3 ? v.part[PART_Z] : NULL);
}

Sym placed_in_world(Compiler *c, Sym value) {
    const Space *space = &c->world->space;
    Sym pos = flattened(c, value);
    for (int a = 0; a < space->dims; a++) {
        Node *x = pos.part[PART_X + a];
        check_below(c, c->graph.every, x, INFINITY);
        pos.part[PART_X + a] =
            space->wraps[a] ? emit(c, (Node){.op = OP_WRAP, .in = {x}, .number = space->size.axis[a]})
                            : binary(c, OP_MIN, binary(c, OP_MAX, constant(c, 0), x), constant(c, space->size.axis[a]));
    }
    return pos;
}

static void set_velocity(Compiler *c, Sym value) {
    Sym velocity = flattened(c, value), facing = c->cells.items[VAR_FACING];
    Node *square = vector_dot(c, velocity, velocity);
    check_below(c, c->graph.every, square, INFINITY);
    Node *stopped = compare(c, OP_EQUAL, square, constant(c, 0)), *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, stopped);
    Sym last = heading_of(c, c->cells.items[VAR_VEL], facing);
    c->graph.mask = outer;
    cell_set(c, VAR_FACING, sym_select(c, stopped, last, facing));
    cell_set(c, VAR_VEL, velocity);
}

static void set_heading(Compiler *c, Sym value) {
    Sym direction = flattened(c, value), velocity = c->cells.items[VAR_VEL];
    Node *length = vector_length(c, direction);
    check_below(c, c->graph.every, length, INFINITY);
    Node *none = compare(c, OP_EQUAL, length, constant(c, 0));
    Sym heading = vector_divide(c, direction, length);
    cell_set(c, VAR_FACING, sym_select(c, none, c->cells.items[VAR_FACING], heading));
    cell_set(c, VAR_VEL, sym_select(c, none, velocity, vector_scale(c, heading, vector_length(c, velocity))));
}

static void set_speed(Compiler *c, Sym value) {
    Node *speed = expect(c, value, NUMBERS).part[PART_X];
    expect_in_range(c, speed, property_of(MEMBER_SPEED)->range);
    set_velocity(c, vector_scale(c, heading_of(c, c->cells.items[VAR_VEL], c->cells.items[VAR_FACING]), speed));
}

static void check_color(Compiler *c, Sym value) {
    Node *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, is_kind(c, value, KINDS(KIND_STRING)));
    Node *name = value.part[PART_X];
    if (reachable(c) && !(is_constant(name) && c->world->palette.items[(size_t)name->number]))
        emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_CHECK_COLOR, .in = {name}});
    c->graph.mask = outer;
}

static void set_variable(Compiler *c, int index, Sym value) {
    VariableType type = c->species->variables.items[index].type;
    value = type == TYPE_ANY ? to_stored(c, value) : expect(c, value, type_accepts(type));
    if (type == TYPE_NUMBER) value = sym_float(c, value.part[PART_X]);
    if (type == TYPE_COLOR) check_color(c, value);
    if (index < VAR_FIRST_DECLARED) expect_in_range(c, value.part[PART_X], property_of(index)->range);
    cell_set(c, index, value);
}

void agent_assign(Compiler *c, Sym agent, Value key, Sym value) {
    expect_self(c, agent);
    if (!reachable(c)) return;
    const char *name = string_text(c, key);
    int variable = species_find_member(c->species, name);
    if (variable == VAR_POS)
        cell_set(c, VAR_POS, placed_in_world(c, value));
    else if (variable == VAR_VEL)
        set_velocity(c, value);
    else if (variable >= 0)
        set_variable(c, variable, value);
    else if (variable == MEMBER_HEADING)
        set_heading(c, value);
    else if (variable == MEMBER_SPEED)
        set_speed(c, value);
    else
        no_such_variable(c, c->species, name, variable == MEMBER_NONE);
}

Syms lower_turn(Compiler *c, Syms arguments) {
    expect_self(c, nth(c, arguments, 0));
    Node *angle = number_argument(c, arguments, 1);
    check_below(c, c->graph.every, angle, INFINITY);
    Node *cosine = apply(c, NAMED(maths_exact_at_quarters), unary(c, OP_COS, angle), angle);
    Node *sine = apply(c, NAMED(maths_exact_at_quarters), unary(c, OP_SIN, angle), angle);
    cell_set(c, VAR_FACING, vector_rotate(c, c->cells.items[VAR_FACING], cosine, sine));
    cell_set(c, VAR_VEL, vector_rotate(c, c->cells.items[VAR_VEL], cosine, sine));
    return (Syms){0};
}

Syms lower_die(Compiler *c, Syms arguments) {
    expect_self(c, nth(c, arguments, 0));
    emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_DIE});
    return (Syms){0};
}

void post_value(Compiler *c, int place, Sym value) {
    emit(c, (Node){.op = OP_ROUTINE,
                   .routine = &ROUTINE_LATER_VALUE,
                   .a = place,
                   .in = {value.part[0], value.part[1], value.part[2], value.part[3]}});
}

Syms lower_later(Compiler *c, Syms arguments) {
    expect_self(c, nth(c, arguments, 0));
    Syms values = arguments.count ? (Syms){arguments.items + 1, arguments.count - 1} : arguments;
    if (reachable(c) && nth(c, values, 0).type.kinds == KINDS(KIND_CLOSURE)) values = lift_closure(c, values);
    Sym function = expect(c, nth(c, values, 0), KINDS(KIND_OBJECT));
    if (!reachable(c)) return (Syms){0};
    Objects functions = candidates(c, function);
    for (size_t i = 0; i < functions.count; i++)
        if (!identify(c, functions.items[i]).is_function)
            give_up_if(c, compare(c, OP_EQUAL, function.part[PART_X], constant(c, functions.items[i])));
    emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_LATER, .a = values.count});
    for (int i = 0; i < values.count; i++) post_value(c, i, to_stored(c, values.items[i]));
    return (Syms){0};
}
