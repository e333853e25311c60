#include "rules/builtins/lower_field.h"

#include "rules/builtins/lowerings.h"
#include "rules/builtins/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/outside.h"

typedef enum { USE_GET, USE_AROUND, USE_GRADIENT, USE_ADD } Use;

static Node *routine(Compiler *c, const Routine *run, Node *a, Node *b) {
    return emit(c, (Node){.op = OP_ROUTINE, .routine = run, .a = is_constant(a), .in = {a, b}});
}

static Node *find_cell(Compiler *c, const Lattice *lattice, Sym pos) {
    Node *z = c->world->space.dims == 3 ? pos.part[PART_Z] : constant(c, 0);
    return emit(c, (Node){.op = OP_ROUTINE,
                          .routine = &ROUTINE_FIND_CELL,
                          .a = (int)lattice->index,
                          .in = {pos.part[PART_X], pos.part[PART_Y], z}});
}

/* `field` is the index in each lane. */
static Syms use_cell(Compiler *c, Use use, Node *field, const Lattice *lattice, Syms arguments) {
    Node *cell = find_cell(c, lattice, vector_argument(c, arguments, 1));
    if (use == USE_GET || use == USE_AROUND)
        return one(c,
                   sym_float(c, routine(c, use == USE_GET ? &ROUTINE_FIELD_GET : &ROUTINE_FIELD_AROUND, field, cell)));
    if (use == USE_GRADIENT) {
        Node slope = {.op = OP_ROUTINE, .routine = &ROUTINE_FIELD_GRADIENT, .in = {field, cell}};
        Node **parts = emit(c, slope)->out;
        return one(c, sym_vector(c, parts[0], parts[1], c->world->space.dims == 3 ? parts[2] : NULL));
    }
    Node *amount = number_argument(c, arguments, 2);
    check_below(c, c->graph.every, amount, FIELD_LIMIT);
    emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_FIELD_ADD, .in = {field, cell, amount}});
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

void compile_cell_rule(Compiler *c, Value step) {
    Node *row = emit(c, (Node){.op = OP_ROW}), *index = constant(c, c->field->index);
    Node **place = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_OWN_CELL, .in = {row}})->out;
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
}
