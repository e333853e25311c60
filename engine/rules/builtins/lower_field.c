#include "rules/builtins/lower_field.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lowerings.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/resting.h"
#include "rules/sequence/lower.h"
#include "rules/sequence/routines.h"

typedef enum { USE_GET, USE_AROUND, USE_GRADIENT, USE_ADD, USE_SET } Use;

static Node *routine(Compiler *c, const Routine *run, Node *a, Node *b) {
    return emit(c, (Node){.op = OP_ROUTINE, .routine = run, .a = is_constant(a), .in = {a, b}});
}

/* The results of ROUTINE_OWN_CELL. */
static Node **own_cell(Compiler *c) {
    Node *mask = c->graph.mask;
    c->graph.mask = c->graph.block;
    Node *row = emit(c, (Node){.op = OP_ROW});
    Node **place = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_OWN_CELL, .in = {row}})->out;
    c->graph.mask = mask;
    return place;
}

static void restless_if(Compiler *c, Node *mask) {
    Node *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, mask);
    if (reachable(c)) emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_RESTLESS});
    c->graph.mask = outer;
}

static bool is_plainly_within(const Node *x, const Node *center, double reach) {
    if (x->op != OP_ADD && x->op != OP_SUBTRACT) return x == center;
    const Node *shift = x->in[0] == center ? x->in[1] : x->op == OP_ADD && x->in[1] == center ? x->in[0] : NULL;
    return shift && is_constant(shift) && fabs(shift->number) <= reach;
}

/* A cell that reads further off than changes wake it must stay awake by itself. */
static void watch_reach(Compiler *c, Sym pos) {
    Node **center = own_cell(c), *far = c->graph.none;
    for (int a = 0; a < c->world->space.dims; a++) {
        double reach = REST_REACH * c->field->lattice->side.axis[a];
        Node *x = pos.part[PART_X + a];
        if (is_plainly_within(x, center[a], reach)) continue;
        Node *gap = emit(c, (Node){.op = OP_ABS, .in = {binary(c, OP_SUBTRACT, x, center[a])}});
        far = mask_or(c, far, compare(c, OP_LESS, constant(c, reach), gap));
    }
    restless_if(c, far);
}

static bool is_own_center(Compiler *c, Sym pos) {
    for (int a = 0; a < c->world->space.dims; a++)
        if (pos.part[PART_X + a] != own_cell(c)[a]) return false;
    return true;
}

static Node *find_cell(Compiler *c, const Lattice *lattice, Sym pos) {
    if (c->field && c->field->lattice == lattice) {
        if (is_own_center(c, pos)) return own_cell(c)[4];
        watch_reach(c, pos);
    }
    Node *z = c->world->space.dims == 3 ? pos.part[PART_Z] : constant(c, 0);
    return emit(c, (Node){.op = OP_ROUTINE,
                          .routine = &ROUTINE_FIND_CELL,
                          .a = (int)lattice->index,
                          .in = {pos.part[PART_X], pos.part[PART_Y], z}});
}

static Node *is_either(Compiler *c, Node *x, double flat, double solid) {
    Node *in_3d = c->world->space.dims == 3 ? compare(c, OP_EQUAL, x, constant(c, solid)) : c->graph.none;
    return mask_or(c, compare(c, OP_EQUAL, x, constant(c, flat)), in_3d);
}

static Syms sum_around(Compiler *c, Node *field, Node *cell, Node *cells) {
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, is_either(c, cells, 4, 6)))
        case_leave(c, &cases, one(c, sym_float(c, routine(c, &ROUTINE_FIELD_BESIDE, field, cell))));
    if (case_enter(c, &cases, is_either(c, cells, 8, 26)))
        case_leave(c, &cases, one(c, sym_float(c, routine(c, &ROUTINE_FIELD_AROUND, field, cell))));
    return cases_end(c, &cases);
}

/* `field` is the index in each lane. */
static Syms use_cell(Compiler *c, Use use, Node *field, const Lattice *lattice, Syms arguments) {
    Node *cell = find_cell(c, lattice, vector_argument(c, arguments, 1));
    if (use == USE_GET) return one(c, sym_float(c, routine(c, &ROUTINE_FIELD_GET, field, cell)));
    if (use == USE_AROUND) return sum_around(c, field, cell, optional_number(c, arguments, 2, 8));
    if (use == USE_GRADIENT) {
        Node slope = {.op = OP_ROUTINE, .routine = &ROUTINE_FIELD_GRADIENT, .in = {field, cell}};
        Node **parts = emit(c, slope)->out;
        return one(c, sym_vector(c, parts[0], parts[1], c->world->space.dims == 3 ? parts[2] : NULL));
    }
    Node *amount = number_argument(c, arguments, 2);
    check_below(c, c->graph.every, amount, FIELD_LIMIT);
    const Routine *change = use == USE_ADD ? &ROUTINE_FIELD_ADD : &ROUTINE_FIELD_SET;
    if (c->sequence && may_change_world(c)) change = use == USE_ADD ? &ROUTINE_ADD_TO_CELL : &ROUTINE_SET_CELL;
    emit(c, (Node){.op = OP_ROUTINE, .routine = change, .in = {field, cell, amount}});
    if (c->field) restless_if(c, c->graph.every);
    return (Syms){0};
}

static const Field *field_of(Compiler *c, double object) {
    Thing thing = identify(c, object);
    return thing.kind == THING_FIELD ? world_field(c->world, thing.index) : NULL;
}

/* Lanes may hold different fields. Those on one lattice share their code, however many there are. */
static Syms lower_use(Compiler *c, Syms arguments, Use use) {
    Sym owner = expect(c, nth(c, arguments, 0), KINDS(KIND_OBJECT));
    Objects objects = reachable(c) ? candidates(c, owner) : (Objects){0};
    const Fields *fields = &c->world->fields;
    bool *possible = NEW(c, bool, fields->lattices.count + 1);
    size_t lattices = 0;
    for (size_t i = 0; i < objects.count; i++) {
        const Field *field = field_of(c, objects.items[i]);
        if (!field) continue;
        if (objects.count == 1) return use_cell(c, use, constant(c, field->index), field->lattice, arguments);
        while (c->result->object_fields.count <= (size_t)objects.items[i]) PUSH(c, c->result->object_fields, NULL);
        c->result->object_fields.items[(size_t)objects.items[i]] = field;
        lattices += !possible[field->lattice->index];
        possible[field->lattice->index] = true;
    }
    if (!lattices) return one(c, abandon(c));

    Node which = {.op = OP_ROUTINE, .routine = &ROUTINE_WHICH_FIELD, .in = {owner.part[PART_X]}};
    Node *field = emit(c, which);
    Cases cases = cases_begin(c);
    for (size_t i = 0, seen = 0; i < fields->lattices.count; i++)
        if (possible[i] && case_enter(c, &cases, case_mask(c, field->out[1], (double)i, seen++, lattices)))
            case_leave(c, &cases, use_cell(c, use, field, fields->lattices.items[i], arguments));
    return cases_end(c, &cases);
}

Syms lower_field_add(Compiler *c, Syms arguments) { return lower_use(c, arguments, USE_ADD); }
Syms lower_field_around(Compiler *c, Syms arguments) { return lower_use(c, arguments, USE_AROUND); }
Syms lower_field_get(Compiler *c, Syms arguments) { return lower_use(c, arguments, USE_GET); }
Syms lower_field_gradient(Compiler *c, Syms arguments) { return lower_use(c, arguments, USE_GRADIENT); }
Syms lower_field_set(Compiler *c, Syms arguments) { return lower_use(c, arguments, USE_SET); }

void compile_cell_rule(Compiler *c, Value step) {
    Node **place = own_cell(c), *index = constant(c, c->field->index);
    /* A cell's number is the key of its random numbers, as an agent's id is. */
    c->first_cells.items[VAR_ID] = sym_float(c, place[3]);
    state_load(c, (PathState){c->graph.mask, {0}, c->first_cells});

    Syms arguments = syms_new(c, 3);
    c->host->push_field(c->host->lua, c->field->index);
    arguments.items[0] = sym_constant(c, c->host->read(c->host->lua, -1));
    lua_pop(c->host->lua, 1);
    arguments.items[1] = sym_vector(c, place[0], place[1], c->world->space.dims == 3 ? place[2] : NULL);
    arguments.items[2] = sym_constant(c, value_of(KIND_FLOAT, c->world->dt));
    Sym result = nth(c, call(c, sym_constant(c, step), arguments), 0);
    if (!reachable(c)) return;

    result = expect(c, result, NUMBERS | KINDS(KIND_NIL));
    Node *given = is_kind(c, result, NUMBERS);
    check_below(c, given, result.part[PART_X], FIELD_LIMIT);
    Node *value = ir_select(c, given, result.part[PART_X], routine(c, &ROUTINE_FIELD_GET, index, place[4]));
    routine(c, &ROUTINE_STORE_CELL, value, NULL);
    restless_if(c, compare(c, OP_LESS, constant(c, 0), c->cells.items[draws_cell(c)].part[PART_X]));
}
