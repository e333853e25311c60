#include "rules/builtins/routines/routines.h"
#include "rules/runtime/worker.h"

#include <string.h>

#define FIELD(lane) world_field(world, (size_t)(int)fields[lane])

static bool run_which_field(Worker *worker, const Operands *operands, Mask lanes) {
    const Batch *batch = worker->batch;
    const double *objects = IN(0);
    double *fields = OUT(0), *lattices = OUT(1);
    EACH_LANE (lane, lanes) {
        size_t object = (size_t)(int64_t)objects[lane];
        const Field *field = object < batch->object_count ? batch->object_fields[object] : NULL;
        if (!field) return false;
        fields[lane] = field->index;
        lattices[lane] = field->lattice->index;
    }
    return true;
}
const Routine ROUTINE_WHICH_FIELD = {"which_field", "n", "nn", GUARD, run_which_field};

static bool run_find_cell(Worker *worker, const Operands *operands, Mask lanes) {
    const Lattice *lattice = worker->batch->world->fields.lattices.items[operands->a];
    int64_t *cells = (int64_t *)OUT(0);
    if (worker->width == BLOCK_ROWS) return WIDE_CALL(lattice_find_each)(lattice, lanes, operands->in, cells);
    memset(cells, 0, (size_t)worker->width * sizeof *cells);
    EACH_LANE (lane, lanes) {
        if (!vec_is_finite(IN_VEC(0, lane))) return false;
        cells[lane] = lattice_find(lattice, IN_VEC(0, lane));
    }
    return true;
}
const Routine ROUTINE_FIND_CELL = {"find_cell", "nnn", "r", GUARD, run_find_cell, .flags = OP_GIVES_ROW};

static bool run_field_get(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    const double *fields = IN(0);
    const LaneRow *cells = (const LaneRow *)IN(1);
    double *out = OUT(0);
    if (operands->a && worker->width == LANES) {
        const double *values = FIELD(__builtin_ctzll(lanes))->values;
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) out[lane] = values[cells[lane]];
    } else {
        EACH_LANE (lane, lanes) out[lane] = FIELD(lane)->values[cells[lane]];
    }
    return true;
}
const Routine ROUTINE_FIELD_GET = {"field_get", "nr", "n", PINNED, run_field_get};

static bool run_field_around(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    const double *fields = IN(0);
    const LaneRow *cells = (const LaneRow *)IN(1);
    double *out = OUT(0);
    EACH_LANE (lane, lanes) out[lane] = field_around(FIELD(lane), (uint32_t)cells[lane]);
    return true;
}
const Routine ROUTINE_FIELD_AROUND = {"field_around", "nr", "n", PINNED, run_field_around};

static bool run_field_beside(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    const double *fields = IN(0);
    EACH_LANE (lane, lanes) OUT(0)[lane] = field_beside(FIELD(lane), (uint32_t)((const LaneRow *)IN(1))[lane]);
    return true;
}
const Routine ROUTINE_FIELD_BESIDE = {"field_beside", "nr", "n", PINNED, run_field_beside};

static bool run_field_gradient(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    const double *fields = IN(0);
    const LaneRow *cells = (const LaneRow *)IN(1);
    double *out[3] = {OUT(0), OUT(1), OUT(2)};
    EACH_LANE (lane, lanes) {
        Vec slope = field_gradient(FIELD(lane), (uint32_t)cells[lane]);
        for (int a = 0; a < 3; a++) out[a][lane] = slope.axis[a];
    }
    return true;
}
const Routine ROUTINE_FIELD_GRADIENT = {"field_gradient", "nr", "nnn", PINNED, run_field_gradient};

static bool run_field_add(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    const double *fields = IN(0), *amounts = IN(2);
    const LaneRow *cells = (const LaneRow *)IN(1);
    EACH_LANE (lane, lanes)
        if (outbox_add_deposit(worker->outbox, FIELD(lane), (uint32_t)cells[lane], amounts[lane]) != STATUS_OK)
            return false;
    return true;
}
const Routine ROUTINE_FIELD_ADD = {"field_add", "nrn", "", EFFECT, run_field_add};

static bool run_field_set(Worker *worker, const Operands *operands, Mask lanes) {
    const Batch *batch = worker->batch;
    const World *world = batch->world;
    const double *fields = IN(0), *values = IN(2);
    const LaneRow *cells = (const LaneRow *)IN(1);
    EACH_LANE (lane, lanes) {
        size_t row = worker->first_row + lane;
        double rank = batch->field ? cell_rank(batch->field, row) : species_number(batch->species, VAR_ID, row);
        if (outbox_add_write(worker->outbox, FIELD(lane), (uint32_t)cells[lane], values[lane], rank) != STATUS_OK)
            return false;
    }
    return true;
}
const Routine ROUTINE_FIELD_SET = {"field_set", "nrn", "", EFFECT, run_field_set};

static bool run_restless(Worker *worker, const Operands *operands, Mask lanes) {
    static_assert(FIELD_BLOCK % LANES == 0, "the lanes lie within one block");
    worker->batch->field->blocks[worker->first_row / FIELD_BLOCK] |= BLOCK_RESTLESS;
    return true;
}
const Routine ROUTINE_RESTLESS = {"restless", "", "", EFFECT, run_restless};

static bool run_own_cell(Worker *worker, const Operands *operands, Mask lanes) {
    const Lattice *lattice = worker->batch->field->lattice;
    double *center[3] = {OUT(0), OUT(1), OUT(2)}, *numbers = OUT(3);
    LaneRow *cells = (LaneRow *)OUT(4);
    uint32_t first = (uint32_t)worker->first_row, at[3];
    for (int a = 0; a < 3; a++) at[a] = lattice_index(lattice, first, a);
    for (uint32_t lane = 0, width = (uint32_t)worker->width; lane < width; lane++) {
        for (int a = 0; a < 3; a++) center[a][lane] = lattice_middle(lattice, a, at[a]);
        numbers[lane] = first + lane;
        cells[lane] = MIN(first + lane, lattice->cells);
        for (int a = 0; a < 3 && ++at[a] == lattice->count[a]; a++) at[a] = 0;
    }
    return true;
}
const Routine ROUTINE_OWN_CELL = {"own_cell", "r", "nnnnr", FREE, run_own_cell, .flags = OP_GIVES_ROW};

static bool run_store_cell(Worker *worker, const Operands *operands, Mask lanes) {
    memcpy(worker->batch->field->spare + worker->first_row, IN(0), (size_t)worker->width * sizeof *IN(0));
    return true;
}
const Routine ROUTINE_STORE_CELL = {"store_cell", "n", "", EFFECT, run_store_cell};
