#include "rules/sequence/plan.h"
#include "rules/sequence/routines.h"
#include "sim/query/placement.h"

#define WORLD (worker->batch->world)
#define LOG (&execution_of(worker)->log)

static inline Species *species_of(const Worker *worker, const Operands *operands) {
    return world_species(WORLD, (size_t)operands->a);
}

static inline Column *column_of(const Worker *worker, const Operands *operands) {
    unsigned number = (unsigned)operands->b;
    return &species_of(worker, operands)->variables.items[number / PARTS].columns[number % PARTS];
}

static bool run_write(Worker *worker, const Operands *operands, Mask lanes) {
    Column *column = column_of(worker, operands);
    assert(ROW_IN(0) < species_of(worker, operands)->rows);
    if (!undo_save(LOG, &column->now, ROW_IN(0))) return false;
    column->now[ROW_IN(0)] = NUMBER_IN(1);
    return true;
}
const Routine ROUTINE_WRITE = {"write", "rw", "", EFFECT, run_write, NULL, FIXED_SPECIES, FIXED_COLUMN};

static bool run_grow_log(Worker *worker, const Operands *operands, Mask lanes) { return undo_make_room(LOG); }
const Routine ROUTINE_GROW_LOG = {"grow_log", "", "", EFFECT, run_grow_log};

static bool run_write_new(Worker *worker, const Operands *operands, Mask lanes) {
    column_of(worker, operands)->now[ROW_IN(0)] = NUMBER_IN(1);
    return true;
}
const Routine ROUTINE_WRITE_NEW = {"write_new", "rw", "", EFFECT, run_write_new, NULL, FIXED_SPECIES, FIXED_COLUMN};

static bool run_write_whole(Worker *worker, const Operands *operands, Mask lanes) {
    Value value = IN_VALUE(1, 0);
    Column *columns = column_of(worker, operands);
    for (int part = 0; part < PARTS; part++) {
        if (!(kinds_using(part) & KINDS(value_kind(value)))) value.part[part] = columns[part].fill;
        if (columns[part].now && !undo_save(LOG, &columns[part].now, ROW_IN(0))) return false;
    }
    Species *species = species_of(worker, operands);
    return world_set_variable(WORLD, species, operands->b / PARTS, ROW_IN(0), COPY_NOW, value) == STATUS_OK;
}
const Routine ROUTINE_WRITE_WHOLE = {"write_whole", "rnwnn", "", EFFECT, run_write_whole, NULL, FIXED_SPECIES};

static bool run_note_table(Worker *worker, const Operands *operands, Mask lanes) {
    const Column *columns = column_of(worker, operands);
    return !(column_get(&columns[PART_X], ROW_IN(0)) < 0) ||
           ARRAY_PUSH(execution_of(worker)->stored_tables, (StoredTable){columns, ROW_IN(0)}) == STATUS_OK;
}
const Routine ROUTINE_NOTE_TABLE = {"note_table", "r", "", EFFECT, run_note_table, NULL, FIXED_SPECIES};

static bool run_move(Worker *worker, const Operands *operands, Mask lanes) {
    Species *species = species_of(worker, operands);
    Column *x = species_column(species, VAR_POS, PART_X);
    size_t row = ROW_IN(0);
    for (int a = 0; a < WORLD->space.dims; a++)
        if (!undo_save(LOG, &x[a].now, row)) return false;
    world_move(WORLD, species, row, IN_VEC(1, 0));
    return true;
}
const Routine ROUTINE_MOVE = {"move", "rnnn", "", EFFECT, run_move, NULL, FIXED_SPECIES};

static bool run_kill(Worker *worker, const Operands *operands, Mask lanes) {
    return world_kill(WORLD, species_agent(species_of(worker, operands), ROW_IN(0))) == STATUS_OK;
}
const Routine ROUTINE_KILL = {"kill", "r", "", EFFECT, run_kill, NULL, FIXED_SPECIES};

static bool run_find_place(Worker *worker, const Operands *operands, Mask lanes) {
    Vec pos;
    bool crowded;
    assert(LOG->random == &WORLD->random);
    WORLD->random.draws = DRAWS_IN(1);
    if (placement_find(WORLD, species_of(worker, operands), NUMBER_IN(0), &pos, &crowded) != STATUS_OK) return false;
    if (crowded) worker->reason = "spawn finds no room";
    pos = space_place(&WORLD->space, pos);
    SET_VEC(0, pos);
    SET_DRAWS(3, WORLD->random.draws);
    return !crowded;
}
const Routine ROUTINE_FIND_PLACE = {"find_place", "nn", "nnnn", EFFECT, run_find_place, NULL, FIXED_SPECIES};

static bool bear(Worker *worker, const Operands *operands, Vec heading) {
    Species *species = species_of(worker, operands);
    *OUT(0) = double_of(species->rows);
    return undo_spawn(LOG, WORLD, species, IN_VEC(0, 0), heading);
}

static bool run_spawn(Worker *worker, const Operands *operands, Mask lanes) {
    Random random = {worker->batch->random_key, DRAWS_IN(3)};
    Vec heading = world_random_heading(WORLD, &random);
    SET_DRAWS(1, random.draws);
    return bear(worker, operands, heading);
}
const Routine ROUTINE_SPAWN = {"spawn", "nnnn", "rn", EFFECT, run_spawn, NULL, FIXED_SPECIES, .flags = OP_GIVES_ROW};

static bool run_bear(Worker *worker, const Operands *operands, Mask lanes) {
    return bear(worker, operands, IN_VEC(3, 0));
}
const Routine ROUTINE_BEAR = {"bear", "nnnnnn", "r", EFFECT, run_bear, NULL, FIXED_SPECIES, .flags = OP_GIVES_ROW};

static inline bool set_cell(Worker *worker, Field *field, size_t cell, double value) {
    if (bits_of(field->values[cell]) == bits_of(value)) return true;
    if (!undo_save(LOG, &field->values, cell)) return false;
    field_set(field, (uint32_t)cell, value);
    return true;
}

static bool run_set_cell(Worker *worker, const Operands *operands, Mask lanes) {
    return set_cell(worker, world_field(WORLD, (size_t)(int)NUMBER_IN(0)), ROW_IN(1), NUMBER_IN(2));
}
const Routine ROUTINE_SET_CELL = {"set_cell", "nrn", "", EFFECT, run_set_cell};

static bool run_add_to_cell(Worker *worker, const Operands *operands, Mask lanes) {
    Field *field = world_field(WORLD, (size_t)(int)NUMBER_IN(0));
    return set_cell(worker, field, ROW_IN(1), field->values[ROW_IN(1)] + NUMBER_IN(2));
}
const Routine ROUTINE_ADD_TO_CELL = {"add_to_cell", "nrn", "", EFFECT, run_add_to_cell};

static bool run_fill_field(Worker *worker, const Operands *operands, Mask lanes) {
    Field *field = world_field(WORLD, (size_t)operands->a);
    for (size_t cell = 0; cell < field->lattice->cells; cell++)
        if (!set_cell(worker, field, cell, NUMBER_IN(0))) return false;
    return true;
}
const Routine ROUTINE_FILL_FIELD = {"fill_field", "n", "", EFFECT, run_fill_field};

static bool run_stop(Worker *worker, const Operands *operands, Mask lanes) {
    WORLD->stopped = true;
    return true;
}
const Routine ROUTINE_STOP_RUN = {"stop_run", "", "", EFFECT, run_stop};
