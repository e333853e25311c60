/* One piece of code in sequence as it is compiled, with the back end that runs it. */
#pragma once
#include "rules/backend.h"
#include "rules/sequence/plan.h"
#include "rules/sequence/scalar.h"

/* It must not move. */
typedef struct {
    Plan plan;
    Feedback feedback;
    Compilation compilation;
    bool tried;      /* the compilation is the plan's, even if it was refused */
    uint64_t layout; /* of the world, when it was made */
    int compiles;    /* other than for what its feedback has learnt */
    bool has_loop;
    bool plan_outdated; /* what the code reads has changed, so it may name other variables and tables */

    /* It begins on the scalar machine, which takes the batch machine's place. */
    Backend backend;
    Worker *worker; /* that of the back end in use */
    ScalarProgram scalar;
    bool has_uniforms, tried_native;
} SequenceProgram;

/* For one that is all zeros. Call program_free whatever it returns. */
Status program_begin(SequenceProgram *program);

/* Fetches what the code reads from Lua, and compiles it again if that does not fit, unless it has been compiled
 * `most_compiles` times. `nobody` is a species with no agents. */
Status program_prepare(SequenceProgram *program, const Host *host, Species *nobody, int most_compiles, bool *fit);

/* Call before a number of calls. Generates machine code once the scalar machine has done enough work to pay for it. */
Status program_warm_up(SequenceProgram *program, const Execution *execution, size_t calls);

const Place *program_interpret(SequenceProgram *program);

/* Runs one call. Returns the place at which it gave up, or NULL. */
static inline const Place *program_call(SequenceProgram *program) {
    Backend *backend = &program->backend;
    return backend->kind == BACKEND_NATIVE ? native_run(&backend->runners->native, &backend->code, 0, 1)
                                           : program_interpret(program);
}

void program_reset(SequenceProgram *program);
void program_free(SequenceProgram *program);
