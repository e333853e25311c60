#include "rules/sequence/program.h"

#include "rules/sequence/held.h"

/* Calls and turns of loops that take the scalar machine about as long as generating code does. */
enum { WORK_WORTH_GENERATING = 4000 };

Status program_begin(SequenceProgram *program) { return backend_create(&program->backend, 1); }

static void forget_learnt(Plan *plan) {
    plan->held.count = plan->changed_tables.count = 0;
    plan->changes_unnamed_tables = false;
    plan->killed = plan->moved = 0;
}

static void drop_compilation(SequenceProgram *program) {
    compilation_free(&program->compilation);
    program->plan.declined_count = 0;
    program->tried = false;
}

void program_reset(SequenceProgram *program) {
    drop_compilation(program);
    forget_learnt(&program->plan);
}

/* What was learnt is of no use if it has piled up, or if a held variable has come to hold another kind of value. */
static bool learnt_still_holds(Plan *plan, const Host *host) {
    bool holds = plan->held.count + plan->changed_tables.count < MAX_HELD / 2;
    for (size_t i = 0; i < plan->held.count && holds; i++) holds = held_load(&plan->held.items[i], host);
    return holds;
}

void program_free(SequenceProgram *program) {
    program_reset(program);
    ARRAY_FREE(program->plan.signatures);
    ARRAY_FREE(program->plan.held);
    ARRAY_FREE(program->plan.changed_tables);
    feedback_free(&program->feedback);
    backend_free(&program->backend);
}

static Status fit_back_end(SequenceProgram *program) {
    Compilation *compilation = &program->compilation;
    Backend *backend = &program->backend;
    program->tried_native = backend->wanted != BACKEND_NATIVE;
    backend->kind = backend->wanted == BACKEND_REFERENCE ? BACKEND_REFERENCE : BACKEND_BATCH;
    program->worker = backend_worker(backend, 0);
    if (backend->kind == BACKEND_REFERENCE) return reference_fit(&backend->runners->reference, &compilation->ir, 1);
    TRY(scalar_translate(&program->scalar, &compilation->ir, &compilation->arena));
    return worker_fit(program->worker, 1, compilation->ir.lists);
}

/* Whoever asks for scalar machine code by name gets it at once. */
Status program_warm_up(SequenceProgram *program, const Execution *execution, size_t calls) {
    Backend *backend = &program->backend;
    program->scalar.work += calls;
    if (program->tried_native || (program->scalar.work < WORK_WORTH_GENERATING && backend->width > 1)) return STATUS_OK;
    program->tried_native = true;
    const Ir *ir = &program->compilation.ir;
    TRY(native_compile(&backend->code, ir, (LirOptions){1, .execution = execution}));
    if (!backend->code.body) return STATUS_OK;
    TRY(native_fit(&backend->runners->native, &backend->code, ir));
    backend->kind = BACKEND_NATIVE;
    program->worker = backend_worker(backend, 0);
    return STATUS_OK;
}

static Status recompile(SequenceProgram *program, const Host *host, Species *nobody) {
    Compilation *compilation = &program->compilation;
    drop_compilation(program);
    if (program->plan_outdated || !learnt_still_holds(&program->plan, host)) forget_learnt(&program->plan);
    program->plan_outdated = false;
    compilation->feedback = &program->feedback;
    compilation->sequence = &program->plan;
    program->layout = host->world->runtime.layout;
    TRY(compile(compilation, host, nobody, NULL, program->plan.function));
    program->has_loop = false;
    if (compilation->compiled) {
        for (int at = 0; at < compilation->ir.length; at++) program->has_loop |= compilation->ir.code[at].op == OP_LOOP;
        TRY(fit_back_end(program));
    }
    program->tried = true;
    return STATUS_OK;
}

static Status refresh(SequenceProgram *program, const Host *host, bool *fit) {
    *fit = false;
    if (!program->tried || program->layout != host->world->runtime.layout) return STATUS_OK;
    TRY(fetches_refresh(&program->compilation.fetches, host, &program->feedback, fit));
    for (size_t i = 0; i < program->plan.held.count && *fit; i++) *fit = held_load(&program->plan.held.items[i], host);
    program->plan_outdated = !*fit;
    return STATUS_OK;
}

Status program_prepare(SequenceProgram *program, const Host *host, Species *nobody, int most_compiles, bool *fit) {
    program->has_uniforms = false;
    backend_begin_batch(&program->backend);
    TRY(refresh(program, host, fit));
    while (!*fit && (!program->tried || program->compiles < most_compiles)) {
        program->compiles += program->tried;
        TRY(recompile(program, host, nobody));
        TRY(refresh(program, host, fit));
    }
    return STATUS_OK;
}

const Place *program_interpret(SequenceProgram *program) {
    if (program->backend.kind == BACKEND_REFERENCE)
        return reference_run(&program->backend.runners->reference, &program->compilation.ir, 1);
    const Place *gave_up = program->has_uniforms ? NULL : scalar_run(&program->scalar, program->worker, true);
    program->has_uniforms = !gave_up;
    return gave_up ? gave_up : scalar_run(&program->scalar, program->worker, false);
}
