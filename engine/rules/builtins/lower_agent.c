#include "rules/builtins/lower_agent.h"

#include "base/maths.h"
#include "base/suggest.h"
#include "rules/builtins/lower_vec.h"
#include "rules/builtins/lowerings.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/sequence/lower.h"
#include "sim/properties.h"

#include <string.h>

#define ROW part[PART_X]
#define SPECIES part[PART_Y]
#define GONE_ID part[PART_Z]

static Node *own_row(Compiler *c) { return emit(c, (Node){.op = OP_ROW}); }
Sym sym_self(Compiler *c) { return sym_agent(c, own_row(c), constant(c, c->species->index), true); }
int draws_cell(const Compiler *c) { return (int)c->species->variables.count; }

Node *own_random_key(Compiler *c) {
    if (c->sequence) return stream_key(c);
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

void note_stored(Compiler *c, Species *species, int variable, Sym value) {
    species_note_kinds(species, variable, value.type.kinds);
    if (value.type.objects.unknown) must(c, species_note_object(species, variable, NAN));
    for (size_t i = 0; i < value.type.objects.count; i++)
        must(c, species_note_object(species, variable, value.type.objects.items[i]));
}

void store_self(Compiler *c) {
    for (int index = 0; index < draws_cell(c); index++) {
        Sym last = c->cells.items[index];
        note_stored(c, c->species, index, last);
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
    if (c->sequence && source == row && row->routine && row->routine->flags & OP_GIVES_ROW) return row;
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

Node *is_present(Compiler *c, Sym agent) { return compare(c, OP_EQUAL, agent.GONE_ID, constant(c, 0)); }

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
    if (known == MEMBER_ALIVE) return sym_boolean(c, (c->sequence ? is_alive_now : is_present)(c, agent));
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

static const Species *species_of(const Compiler *c, Target target) {
    return c->sequence ? world_species(c->world, target.species) : c->species;
}

static Sym get(Compiler *c, Target target, int variable) {
    return c->sequence ? agent_variable(c, target.agent, target.species, variable) : c->cells.items[variable];
}

static void put(Compiler *c, Target target, int variable, Sym value) {
    if (c->sequence)
        write_variable(c, target, variable, value);
    else
        cell_set(c, variable, value);
}

static void set_velocity(Compiler *c, Target target, Sym value) {
    Sym velocity = flattened(c, value), facing = get(c, target, VAR_FACING);
    Node *square = vector_dot(c, velocity, velocity);
    check_below(c, c->graph.every, square, INFINITY);
    Sym before = get(c, target, VAR_VEL);
    Node *stopped = compare(c, OP_EQUAL, square, constant(c, 0)), *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, stopped);
    Sym last = heading_of(c, before, facing);
    c->graph.mask = outer;
    put(c, target, VAR_FACING, sym_select(c, stopped, last, facing));
    put(c, target, VAR_VEL, velocity);
}

static void set_heading(Compiler *c, Target target, Sym value) {
    Sym direction = flattened(c, value), velocity = get(c, target, VAR_VEL);
    Node *length = vector_length(c, direction);
    check_below(c, c->graph.every, length, INFINITY);
    Node *none = compare(c, OP_EQUAL, length, constant(c, 0));
    Sym heading = vector_divide(c, direction, length);
    put(c, target, VAR_FACING, sym_select(c, none, get(c, target, VAR_FACING), heading));
    put(c, target, VAR_VEL, sym_select(c, none, velocity, vector_scale(c, heading, vector_length(c, velocity))));
}

static void set_speed(Compiler *c, Target target, Sym value) {
    Node *speed = expect(c, value, NUMBERS).part[PART_X];
    expect_in_range(c, speed, property_of(MEMBER_SPEED)->range);
    set_velocity(c, target, vector_scale(c, heading_of(c, get(c, target, VAR_VEL), get(c, target, VAR_FACING)), speed));
}

static void check_color(Compiler *c, Sym value) {
    Node *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, is_kind(c, value, KINDS(KIND_STRING)));
    Node *name = value.part[PART_X];
    if (reachable(c) && !(is_constant(name) && c->world->palette.items[(size_t)name->number]))
        emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_CHECK_COLOR, .in = {name}});
    c->graph.mask = outer;
}

static void set_variable(Compiler *c, Target target, int index, Sym value) {
    VariableType type = species_of(c, target)->variables.items[index].type;
    value = type == TYPE_ANY ? to_stored(c, value) : expect(c, value, type_accepts(type));
    if (type == TYPE_NUMBER) value = sym_float(c, value.part[PART_X]);
    if (type == TYPE_COLOR) check_color(c, value);
    if (index < VAR_FIRST_DECLARED) expect_in_range(c, value.part[PART_X], property_of(index)->range);
    put(c, target, index, value);
}

void assign_member(Compiler *c, Target target, int member, Sym value) {
    if (member == VAR_POS)
        put(c, target, VAR_POS, placed_in_world(c, value));
    else if (member == VAR_VEL)
        set_velocity(c, target, value);
    else if (member >= 0)
        set_variable(c, target, member, value);
    else if (member == MEMBER_HEADING)
        set_heading(c, target, value);
    else
        set_speed(c, target, value);
}

typedef void Change(Compiler *c, Target target, Sym first, Sym second);

/* A together rule may change only its own agent, and code in sequence any. */
static void change_agent(Compiler *c, Sym agent, Change *change, Sym first, Sym second) {
    if (!c->sequence) {
        expect_self(c, agent);
        if (reachable(c)) change(c, (Target){agent, c->species->index}, first, second);
        return;
    }
    agent = expect_present(c, agent);
    may_change_world(c);
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, agent.SPECIES, species) {
        change(c, (Target){agent, species}, first, second);
        case_leave(c, &cases, (Syms){0});
    }
    cases_end(c, &cases);
}

static void assign_by_name(Compiler *c, Target target, Sym key, Sym value) {
    const char *name = string_text(c, value_of(KIND_STRING, key.part[PART_X]->number));
    int member = species_find_member(species_of(c, target), name);
    if (member == MEMBER_NONE || member == MEMBER_ID || member == MEMBER_ALIVE)
        no_such_variable(c, species_of(c, target), name,
                         member == MEMBER_NONE && (!c->sequence || is_constant(target.agent.SPECIES)));
    else
        assign_member(c, target, member, value);
}

void agent_assign(Compiler *c, Sym agent, Value key, Sym value) {
    change_agent(c, agent, assign_by_name, sym_constant(c, key), value);
}

static void turn(Compiler *c, Target target, Sym cosine, Sym sine) {
    put(c, target, VAR_FACING, vector_rotate(c, get(c, target, VAR_FACING), cosine.part[PART_X], sine.part[PART_X]));
    put(c, target, VAR_VEL, vector_rotate(c, get(c, target, VAR_VEL), cosine.part[PART_X], sine.part[PART_X]));
}

Syms lower_turn(Compiler *c, Syms arguments) {
    Node *angle = number_argument(c, arguments, 1);
    check_below(c, c->graph.every, angle, INFINITY);
    Node *cosine = apply(c, NAMED(maths_exact_at_quarters), unary(c, OP_COS, angle), angle);
    Node *sine = apply(c, NAMED(maths_exact_at_quarters), unary(c, OP_SIN, angle), angle);
    change_agent(c, nth(c, arguments, 0), turn, sym_float(c, cosine), sym_float(c, sine));
    return (Syms){0};
}

Syms lower_die(Compiler *c, Syms arguments) {
    if (c->sequence) return kill_now(c, arguments);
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
    if (c->sequence) return call_later_now(c, arguments);
    expect_self(c, nth(c, arguments, 0));
    Syms values = arguments.count ? (Syms){arguments.items + 1, arguments.count - 1} : arguments;
    if (reachable(c) && nth(c, values, 0).type.kinds == KINDS(KIND_CLOSURE)) values = lift_closure(c, values);
    expect_function(c, nth(c, values, 0));
    if (!reachable(c)) return (Syms){0};
    emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_LATER, .a = values.count});
    for (int i = 0; i < values.count; i++) post_value(c, i, to_stored(c, values.items[i]));
    return (Syms){0};
}
