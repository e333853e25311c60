#include "rules/machine/machine.h"

Status machine_fit(Machine *machine, const Program *program) {
    machine_free(machine);
    machine->registers = memory_new_aligned((size_t)program->registers, sizeof *machine->registers);
    machine->masks = memory_new_aligned((size_t)program->masks, sizeof *machine->masks);
    machine->lists = memory_new_aligned((size_t)program->lists, sizeof *machine->lists);
    if (!machine->registers || !machine->masks || !machine->lists) return FAIL_NO_MEMORY();
    machine->list_count = program->lists;
    machine->masks[MASK_EVERY] = ~(Mask)0;
    return STATUS_OK;
}

void machine_free(Machine *machine) {
    for (int i = 0; i < machine->list_count; i++) ARRAY_FREE(machine->lists[i].own.rows);
    memory_free(machine->registers);
    memory_free(machine->masks);
    memory_free(machine->lists);
    ARRAY_FREE(machine->scratch.rows);
    ARRAY_FREE(machine->lengths);
    value_map_free(&machine->heap);
    *machine = (Machine){0};
}
