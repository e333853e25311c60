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

const Place *machine_run_block(Machine *machine, const Program *program, Mask block) {
    assert(machine->masks[MASK_NONE] == 0 && machine->masks[MASK_EVERY] == ~(Mask)0);
    assert(machine->worker.first_row % LANES == 0);
    const Place *gave_up = machine->has_uniforms ? NULL : WIDEST_CALL(machine_run)(machine, program->uniform);
    machine->has_uniforms = true;
    machine->masks[MASK_BLOCK] = block;
    return gave_up ? gave_up : WIDEST_CALL(machine_run)(machine, program->code);
}
