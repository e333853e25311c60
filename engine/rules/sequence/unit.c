#include "rules/sequence/unit.h"

#include "rules/sequence/held.h"
#include "rules/sequence/signatures.h"
#include "sim/rule_phase.h"

static const Place NOWHERE = {"", 0};

Status unit_prepare(Unit *unit, SequenceProgram *program, const Host *host, const Random *random) {
    World *world = host->world;
    Compilation *compilation = &program->compilation;
    Execution *execution = &unit->execution;
    TRY(obstacles_prepare(&world->obstacles));
    fields_refresh(&world->fields);
    for (size_t i = 0; i < world->species.count; i++) world_locate(world, world_species(world, i));
    for (size_t i = 0; i < compilation->routes.count; i++)
        TRY(route_prepare(world, compilation->routes.items[i], false));
    while (execution->offsets.count < (size_t)compilation->ir.lists) TRY(ARRAY_PUSH(execution->offsets, (Offsets){0}));
    if (compilation->changes_tables) TRY(fetches_list_consulted(&compilation->fetches, host));
    execution->batch = compilation_batch(compilation, world, random->key);
    execution->host = host;
    execution->plan = &program->plan;
    return STATUS_OK;
}

void unit_free(Unit *unit) {
    Execution *execution = &unit->execution;
    undo_free(&execution->log);
    ARRAY_FREE(execution->stored_tables);
    for (size_t i = 0; i < execution->offsets.count; i++) ARRAY_FREE(execution->offsets.items[i]);
    ARRAY_FREE(execution->offsets);
    transaction_free(&unit->transaction);
}

/* All its calls are one owner, so claims only guard the tables from which something was fetched or is held. */
static Status begin_transaction(Unit *unit, SequenceProgram *program) {
    const Compilation *compilation = &program->compilation;
    const Plan *plan = &program->plan;
    TRY(transaction_begin(&unit->transaction, unit->execution.host, &program->feedback, compilation->changes_tables,
                          0));
    if (!compilation->changes_tables) return STATUS_OK;
    for (size_t i = 0; i < compilation->fetches.consulted.count; i++)
        claim_beforehand(&unit->transaction, compilation->fetches.consulted.items[i], true);
    for (size_t i = 0; i < plan->held.count; i++)
        if (plan->held.items[i].where.kind == FETCH_FIELD)
            claim_beforehand(&unit->transaction, plan->held.items[i].home, false);
    return STATUS_OK;
}

static Status begin(Unit *unit, SequenceProgram *program, Random *random) {
    Execution *execution = &unit->execution;
    Worker *worker = program->worker;
    bool uses_tables = program->compilation.uses_lua_tables;
    if (uses_tables) TRY(begin_transaction(unit, program));
    undo_begin(&execution->log, execution->batch.world, random);
    execution->stored_tables.count = 0;
    worker->batch = &execution->batch;
    worker->tables = uses_tables ? unit->transaction.logs : NULL;
    worker->reason = NULL;
    worker_begin_block(worker, 0, 1);
    return STATUS_OK;
}

static Status roll_back(Unit *unit, SequenceProgram *program, int attempt, Retry *retry) {
    undo_roll_back(&unit->execution.log, unit->execution.batch.world);
    for (size_t i = 0; i < program->plan.held.count; i++)
        program->plan.held.items[i].value = program->plan.held.items[i].committed;
    if (!program->compilation.uses_lua_tables) return STATUS_OK;
    transaction_roll_back(&unit->transaction);
    return transaction_learn(&unit->transaction, attempt, retry);
}

/* Gives each place outside Lua's tables where the unit has left a table's handle. */
static void visit_handles(void *context, HandleVisitor *visit, void *commit) {
    const Execution *execution = context;
    for (size_t i = 0; i < execution->stored_tables.count; i++) {
        StoredTable stored = execution->stored_tables.items[i];
        if (column_get(&stored.columns[PART_KIND], stored.row) == KIND_OBJECT)
            visit(commit, &stored.columns[PART_X].now[stored.row]);
    }
    for (size_t i = 0; i < execution->plan->held.count; i++) {
        Value *value = &execution->plan->held.items[i].value;
        if (value->kind == KIND_OBJECT) visit(commit, &value->x);
    }
}

static void commit(Unit *unit, SequenceProgram *program) {
    if (program->compilation.uses_lua_tables)
        transaction_commit_with(&unit->transaction, visit_handles, &unit->execution);
    for (size_t i = 0; i < program->plan.held.count; i++)
        held_commit(&program->plan.held.items[i], unit->execution.host);
}

typedef enum { CALL_READY, CALL_DROPPED, CALL_UNKNOWN } Readiness;

static inline Readiness ready_agent(Execution *execution, Agent agent) {
    const World *world = execution->batch.world;
    if (!world_alive(world, agent)) return CALL_DROPPED;
    execution->row = world->slots.items[agent.slot].row;
    return CALL_READY;
}

/* Turns come in random order, and each would wait for its agent, then its slot, and then its position.
 * GCC drops a call to a function that only prefetches, unless it is inlined first. */
__attribute__((always_inline)) static inline void prefetch_turns(const World *world, const Calls *calls,
                                                                 size_t number) {
    if (number + 3 >= calls->count) return;
    const uint32_t *turns = calls->turns + number;
    __builtin_prefetch(&calls->agents[turns[3]]);
    __builtin_prefetch(&world->slots.items[calls->agents[turns[2]].slot]);
    Agent next = calls->agents[turns[1]];
    if (!world_holds(world, next)) return;
    const Column *x = species_column(world_species(world, next.species), VAR_POS, PART_X);
    for (int a = 0; a < world->space.dims; a++) __builtin_prefetch(&x[a].now[world->slots.items[next.slot].row]);
}

static inline Readiness ready_call(Execution *execution, const Calls *calls, size_t number) {
    if (calls->kind == CALLS_AGENTS) {
        prefetch_turns(execution->batch.world, calls, number);
        return ready_agent(execution, calls->agents[calls->turns[number]]);
    }
    if (calls->kind == CALLS_CELLS) execution->row = calls->turns[number];
    if (calls->kind != CALLS_LATERS) return CALL_READY;
    const World *world = execution->batch.world;
    const Later *later = &world->runtime.laters.items[calls->owner + number];
    if (ready_agent(execution, later->agent) == CALL_DROPPED) return CALL_DROPPED;
    execution->arguments = later_values(world, later) + 1;
    execution->signature = signature_find(execution->plan, world, later);
    return execution->signature < 0 ? CALL_UNKNOWN : CALL_READY;
}

Status unit_run(Unit *unit, SequenceProgram *program, const Calls *calls, size_t first, size_t end, int attempt,
                UnitOutcome *outcome) {
    Execution *execution = &unit->execution;
    TRY(program_warm_up(program, execution, end - first));
    TRY(begin(unit, program, calls->random));
    const Place *gave_up = cancel_requested(&execution->batch.world->runtime.cancel) ? &NOWHERE : NULL;
    size_t number = first;
    for (; number < end && !gave_up; number += !gave_up) {
        Readiness readiness = ready_call(execution, calls, number);
        if (readiness == CALL_UNKNOWN) break;
        if (readiness == CALL_READY) gave_up = program_call(program);
    }
    *outcome = (UnitOutcome){number, gave_up, program->worker->reason, RETRY_NOT};
    if (number < end) return roll_back(unit, program, attempt, &outcome->retry);
    commit(unit, program);
    return STATUS_OK;
}
