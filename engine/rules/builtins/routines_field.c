#include "rules/builtins/routines.h"
#include "rules/machine/machine.h"

#include <string.h>

#define FIELD(lane) world_field(world, (size_t)(int)fields[lane])

bool run_which_field(Machine *machine, const Instruction *instruction, Mask lanes) {
    const Batch *batch = machine->batch;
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

bool run_find_cell(Machine *machine, const Instruction *instruction, Mask lanes) {
    const Lattice *lattice = machine->batch->world->fields.lattices.items[instruction->a];
    return WIDE_CALL(lattice_find_each)(lattice, lanes, (const double *[]){IN(0), IN(1), IN(2)}, (int64_t *)OUT(0));
}

bool run_field_get(Machine *machine, const Instruction *instruction, Mask lanes) {
    const World *world = machine->batch->world;
    const double *fields = IN(0);
    const LaneRow *cells = (const LaneRow *)IN(1);
    double *out = OUT(0);
    if (instruction->a) {
        const double *values = FIELD(__builtin_ctzll(lanes))->values;
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) out[lane] = values[cells[lane]];
    } else {
        EACH_LANE (lane, lanes) out[lane] = FIELD(lane)->values[cells[lane]];
    }
    return true;
}

bool run_field_around(Machine *machine, const Instruction *instruction, Mask lanes) {
    const World *world = machine->batch->world;
    const double *fields = IN(0);
    const LaneRow *cells = (const LaneRow *)IN(1);
    double *out = OUT(0);
    EACH_LANE (lane, lanes) out[lane] = field_around(FIELD(lane), (uint32_t)cells[lane]);
    return true;
}

bool run_field_gradient(Machine *machine, const Instruction *instruction, Mask lanes) {
    const World *world = machine->batch->world;
    const double *fields = IN(0);
    const LaneRow *cells = (const LaneRow *)IN(1);
    double *out[3] = {OUT(0), OUT(1), OUT(2)};
    EACH_LANE (lane, lanes) {
        Vec slope = field_gradient(FIELD(lane), (uint32_t)cells[lane]);
        for (int a = 0; a < 3; a++) out[a][lane] = slope.axis[a];
    }
    return true;
}

bool run_field_add(Machine *machine, const Instruction *instruction, Mask lanes) {
    const World *world = machine->batch->world;
    const double *fields = IN(0), *amounts = IN(2);
    const LaneRow *cells = (const LaneRow *)IN(1);
    EACH_LANE (lane, lanes)
        if (outbox_add_deposit(machine->outbox, FIELD(lane), (uint32_t)cells[lane], amounts[lane]) != STATUS_OK)
            return false;
    return true;
}

bool run_own_cell(Machine *machine, const Instruction *instruction, Mask lanes) {
    const Lattice *lattice = machine->batch->field->lattice;
    double *center[3] = {OUT(0), OUT(1), OUT(2)}, *numbers = OUT(3);
    LaneRow *cells = (LaneRow *)OUT(4);
    uint32_t first = (uint32_t)machine->first_row, at[3];
    for (int a = 0; a < 3; a++) at[a] = lattice_index(lattice, first, a);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        for (int a = 0; a < 3; a++) center[a][lane] = lattice_middle(lattice, a, at[a]);
        numbers[lane] = first + lane;
        cells[lane] = MIN(first + lane, lattice->cells);
        for (int a = 0; a < 3 && ++at[a] == lattice->count[a]; a++) at[a] = 0;
    }
    return true;
}

bool run_store_cell(Machine *machine, const Instruction *instruction, Mask lanes) {
    memcpy(machine->batch->field->spare + machine->first_row, IN(0), sizeof IN(0));
    return true;
}
