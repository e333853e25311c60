/* Decides what runs compiled. Giving up and compiling cost time that the interpreter would not, so both are rationed.
 */
#include "rules/sequence/sequence.h"

#include "rules/rule.h"
#include "rules/sequence/signatures.h"
#include "rules/sequence/unit.h"
#include "sim/rule_phase.h"

enum {
    UNIT_CALLS = 128,
    MAX_ATTEMPTS = 48,   /* at one unit, each with more feedback */
    FIRST_COMPILES = 24, /* and then so many more for each doubling of the runs: */
    COMPILES_PER_DOUBLING = 4,
    MAX_PAUSE_RUNS = 64,
    MAX_TIMES_TOLD = 4,
};

struct Sequence {
    const Host *host;
    Species *nobody;
    SequenceProgram program;
    Unit unit;
    uint64_t runs;
    size_t streak;                /* calls that have run compiled since one gave up */
    size_t pause, backoff;        /* calls that are left to the interpreter now, and after the next early give-up */
    size_t compiled_calls, calls; /* in the latest run */
    Diagnostic gave_up_note, told;
    int slow_runs, times_told;
};

Status sequence_create(Sequence **created, const Host *host) {
    Sequence *sequence = memory_new_aligned(1, sizeof *sequence);
    if (!sequence) return FAIL_NO_MEMORY();
    sequence->host = host;
    Status status = program_begin(&sequence->program);
    if (status == STATUS_OK) status = species_create(&sequence->nobody, "", value_of_vec(vec(0, 0, 0)));
    if (status != STATUS_OK) {
        sequence_destroy(sequence);
        return status;
    }
    sequence->nobody->index = INT32_MAX;
    *created = sequence;
    return STATUS_OK;
}

void sequence_destroy(Sequence *sequence) {
    if (!sequence) return;
    program_free(&sequence->program);
    unit_free(&sequence->unit);
    if (sequence->nobody) species_destroy(sequence->nobody);
    memory_free(sequence);
}

void sequence_reset(Sequence *sequence) {
    if (!sequence) return;
    program_reset(&sequence->program);
    feedback_forget_objects(&sequence->program.feedback);
    sequence->program.plan.signatures.count = 0;
    sequence->program.plan.function = (Value){0};
    sequence->program.compiles = 0;
    sequence->pause = 0;
}

/* A function that is replaced in every step would be compiled in every step, so that counts too. */
static void adopt(Sequence *sequence, const Calls *calls) {
    SequenceProgram *program = &sequence->program;
    Plan *plan = &program->plan;
    if (plan->function.kind == KIND_OBJECT && plan->function.x != calls->function.x) {
        program->layout = UINT64_MAX;
        program->plan_outdated = true;
        sequence->pause = sequence->backoff = 0;
    }
    plan->kind = calls->kind;
    plan->function = calls->function;
    plan->owner = calls->owner;
}

static void explain(Sequence *sequence, Place place, const char *reason) {
    plan_note_slowness(&sequence->program.plan, &sequence->gave_up_note, place, reason);
}

/* What lies behind a read of a table is compiled only once a run has come that far, so it may hold a loop. */
static bool is_too_short(const Sequence *sequence) {
    const SequenceProgram *program = &sequence->program;
    if (program->plan.kind < CALLS_UPDATE) return false;
    if (!program->compilation.compiled) return program->compilation.slow_note.is_note && !program->plan.may_be_long;
    return !program->has_loop && !program->compilation.uses_lua_tables;
}

static Status prepare(Sequence *sequence, bool *ready) {
    SequenceProgram *program = &sequence->program;
    int most = FIRST_COMPILES + COMPILES_PER_DOUBLING * (64 - __builtin_clzll(sequence->runs + 1));
    bool fit;
    TRY(program_prepare(program, sequence->host, sequence->nobody, most, &fit));
    if (!fit)
        explain(sequence, program->compilation.first_line, "the kinds of value that it reads and stores keep changing");
    *ready = fit && program->compilation.compiled && !is_too_short(sequence);
    return STATUS_OK;
}

/* Says whether the calls from `first` on now have signatures. */
static Status learn_signatures(Sequence *sequence, const Calls *calls, size_t first, bool *learnt) {
    const World *world = sequence->host->world;
    Plan *plan = &sequence->program.plan;
    TRY(signatures_learn(plan, world, world->runtime.laters.items + calls->owner + first, calls->count - first));
    sequence->program.layout = UINT64_MAX;
    *learnt = plan->signatures.count > 0;
    if (*learnt) return STATUS_OK;
    lua_Debug function;
    sequence->host->push(sequence->host->lua, *later_values(world, &world->runtime.laters.items[calls->owner + first]));
    lua_getinfo(sequence->host->lua, ">S", &function);
    if (function.source[0] == '@')
        explain(sequence, (Place){function.source + 1, function.linedefined},
                "there are too many different functions, as when a step that is not compiled makes one for each call");
    return STATUS_OK;
}

/* A rollback costs the indexes, which take about as long to build as a sixteenth of the agents' turns to interpret. */
static void back_off(Sequence *sequence, const Calls *calls) {
    size_t worthwhile = calls->kind >= CALLS_UPDATE ? 1 : 8 + world_population(sequence->host->world) / 16;
    if (sequence->streak >= worthwhile) sequence->backoff = 0;
    sequence->pause = sequence->backoff;
    sequence->backoff = MIN(sequence->backoff * 2 + 1, calls->count * MAX_PAUSE_RUNS);
    sequence->streak = 0;
}

static void leave_to_interpreter(Sequence *sequence, const Calls *calls, Progress *progress) {
    size_t paused = MIN(sequence->pause, calls->count - progress->resume);
    sequence->pause -= paused;
    progress->resume += paused;
}

/* Runs the calls before `*limit`, and lowers that to any which gives up. Returns early if the code cannot run. */
static Status run_units(Sequence *sequence, const Calls *calls, Progress *progress, size_t *limit) {
    SequenceProgram *program = &sequence->program;
    World *world = sequence->host->world;
    bool ready = false;
    for (int attempt = 0; progress->next < *limit;) {
        if (!ready || program->layout != world->runtime.layout) {
            TRY(prepare(sequence, &ready));
            if (!ready) return STATUS_OK;
            TRY(unit_prepare(&sequence->unit, program, sequence->host, calls->random));
        }
        size_t end = MIN(progress->next + UNIT_CALLS, *limit);
        UnitOutcome outcome;
        TRY(unit_run(&sequence->unit, program, calls, progress->next, end, attempt, &outcome));
        if (outcome.stopped_at == end) {
            sequence->streak += end - progress->next;
            sequence->compiled_calls += end - progress->next;
            progress->next = end;
            attempt = 0;
            continue;
        }
        progress->gave_up = outcome.gave_up;
        if (cancel_requested(&world->runtime.cancel)) return STATUS_OK;
        ready = false;
        if (!outcome.gave_up) {
            bool learnt;
            TRY(learn_signatures(sequence, calls, progress->next, &learnt));
            if (!learnt) return STATUS_OK;
            continue;
        }
        if (outcome.retry != RETRY_NOT && attempt++ < MAX_ATTEMPTS) {
            if (outcome.retry == RETRY_COMPILE) program->tried = false;
            progress->gave_up = NULL;
            continue;
        }
        explain(sequence, *outcome.gave_up, outcome.reason);
        if (outcome.retry == RETRY_COMPILE) program->layout = UINT64_MAX;
        *limit = outcome.stopped_at;
    }
    return STATUS_OK;
}

Status sequence_run(Sequence *sequence, const Calls *calls, Progress *progress) {
    adopt(sequence, calls);
    if (!progress->next) {
        sequence->runs++;
        sequence->compiled_calls = 0;
        sequence->calls = calls->count;
    }
    progress->gave_up = NULL;
    progress->resume = progress->next;
    if (sequence->pause) {
        leave_to_interpreter(sequence, calls, progress);
        return STATUS_OK;
    }
    size_t limit = calls->count;
    bool known = calls->kind != CALLS_LATERS || sequence->program.plan.signatures.count;
    if (!known) TRY(learn_signatures(sequence, calls, progress->next, &known));
    if (known) TRY(run_units(sequence, calls, progress, &limit));
    if (!cancel_requested(&sequence->host->world->runtime.cancel)) progress->gave_up = NULL;
    progress->result = sequence->unit.execution.result;
    if (progress->next < limit) {
        progress->resume = calls->count;
        if (is_too_short(sequence)) sequence->pause = MAX_PAUSE_RUNS;
        return STATUS_OK;
    }
    progress->resume = MIN(limit + 1, calls->count);
    if (limit == calls->count) return STATUS_OK;
    back_off(sequence, calls);
    leave_to_interpreter(sequence, calls, progress);
    return STATUS_OK;
}

static bool was_mostly_compiled(const Sequence *sequence) { return sequence->compiled_calls * 2 > sequence->calls; }

static const Diagnostic *slow_reason(const Sequence *sequence) {
    const Compilation *compilation = &sequence->program.compilation;
    const Diagnostic *reason =
        compilation->slow_note.is_note && !compilation->compiled ? &compilation->slow_note : &sequence->gave_up_note;
    return reason->is_note && !is_too_short(sequence) ? reason : NULL;
}

const Diagnostic *sequence_news(Sequence *sequence) {
    const Diagnostic *reason = sequence->calls && !was_mostly_compiled(sequence) ? slow_reason(sequence) : NULL;
    if (!reason || sequence->times_told == MAX_TIMES_TOLD || diagnostics_equal(reason, &sequence->told)) return NULL;
    if (sequence->program.compilation.compiled && ++sequence->slow_runs < GIVE_UPS_WORTH_A_NOTE) return NULL;
    sequence->times_told++;
    sequence->told = *reason;
    return reason;
}

Status sequence_report(Sequence *sequence, const Calls *calls, SequenceReport *report) {
    const Compilation *compilation = &sequence->program.compilation;
    *report = (SequenceReport){0};
    adopt(sequence, calls);
    bool ready = false;
    if (calls->kind != CALLS_LATERS || sequence->program.plan.signatures.count) TRY(prepare(sequence, &ready));
    report->too_short = is_too_short(sequence);
    report->compiled = sequence->calls ? was_mostly_compiled(sequence) : ready;
    report->reason = report->compiled ? NULL : slow_reason(sequence);
    report->backend = report->compiled && ready ? backend_name(&sequence->program.backend) : NULL;
    report->remarks = compilation->remarks.items;
    report->remark_count = compilation->remarks.count;
    report->ir = compilation->compiled ? &compilation->ir : NULL;
    return STATUS_OK;
}
