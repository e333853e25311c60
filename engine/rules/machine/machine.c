#include "rules/machine/machine.h"

Status machine_fit(Machine *machine, const Program *program) {
    machine_free(machine);
    machine->registers = memory_new_aligned((size_t)program->registers, sizeof *machine->registers);
    machine->masks = memory_new_aligned((size_t)program->masks, sizeof *machine->masks);
    if (!machine->registers || !machine->masks) return FAIL_NO_MEMORY();
    machine->masks[MASK_EVERY] = ~(Mask)0;
    return worker_fit(&machine->worker, LANES, program->lists);
}

void machine_free(Machine *machine) {
    worker_free(&machine->worker);
    memory_free(machine->registers);
    memory_free(machine->masks);
    *machine = (Machine){0};
}
