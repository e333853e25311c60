#include "rules/rule.h"

#include "rules/backend.h"
#include "rules/resting.h"
#include "rules/tables/transaction.h"
#include "sim/fields/rest.h"
#include "sim/query/search.h"
#include "sim/rule_phase.h"

#include <stdio.h>

enum { GRAIN = 4 * LANES, CELL_GRAIN = 32 * LANES, MAX_RECOMPILES = 32, MAX_ATTEMPTS = 200 };
enum { MAX_REASONS_TOLD = 4 };

static const Place NOWHERE = {"", 0};

struct Rule {
    const Host *host;
    Species *species;
    Field *field; /* if set, the species is the rule's own, and has no agents */
    bool tried;
    double step;          /* the function that was compiled */
    const void *function; /* the same, by a name that outlasts object numbers */
    uint64_t layout;      /* of the world, when it was */
    Compilation compilation;
    Backend backend;
    IndexKind fitted_for; /* INDEX_KINDS while the back end does not have this compilation */
    Resting resting;
    Batch batch;
    Feedback feedback;
    Transaction transaction;
    Diagnostic gave_up_note;
    RuleHistory history;
    uint64_t told[MAX_REASONS_TOLD]; /* hashes of the reasons that the user has heard */
    int told_count;
};

Status rule_create(Rule **created, const Host *host, Species *species) {
    Rule *rule = memory_new(1, sizeof *rule);
    if (!rule) return FAIL_NO_MEMORY();
    *rule = (Rule){.host = host, .species = species};
    Status status = backend_create(&rule->backend, pool_workers(host->world->runtime.pool));
    if (status != STATUS_OK) {
        rule_destroy(rule);
        return status;
    }
    *created = rule;
    return STATUS_OK;
}

Status rule_create_for_field(Rule **created, const Host *host, Field *field) {
    Species *nobody;
    TRY(species_create(&nobody, field->name, value_of_vec(vec(0, 0, 0))));
    nobody->index = INT32_MAX;
    Status status = rule_create(created, host, nobody);
    if (status == STATUS_OK)
        (*created)->field = field;
    else
        species_destroy(nobody);
    return status;
}

void rule_reset(Rule *rule) {
    compilation_free(&rule->compilation);
    feedback_forget_objects(&rule->feedback);
    rule->tried = false;
}

void rule_destroy(Rule *rule) {
    if (!rule) return;
    rule_reset(rule);
    backend_free(&rule->backend);
    feedback_free(&rule->feedback);
    transaction_free(&rule->transaction);
    if (rule->field) species_destroy(rule->species);
    ARRAY_FREE(rule->resting.inputs);
    memory_free(rule);
}

static Status recompile(Rule *rule, Value step) {
    rule->host->push(rule->host->lua, step);
    const void *function = lua_topointer(rule->host->lua, -1);
    lua_pop(rule->host->lua, 1);
    if (rule->function != function) {
        rule->function = function;
        feedback_free(&rule->feedback);
        rule->history = (RuleHistory){0};
    }
    compilation_free(&rule->compilation);
    rule->compilation.feedback = &rule->feedback;
    rule->tried = false;
    rule->fitted_for = INDEX_KINDS;
    rule->resting.known = false;
    rule->step = step.x;
    rule->layout = rule->host->world->runtime.layout;
    TRY(compile(&rule->compilation, rule->host, rule->species, rule->field, step));
    rule->tried = true;
    return STATUS_OK;
}

/* Only the last of several tries gets machine code. Its neighbour loops are made to suit the index. */
static Status fit_backend(Rule *rule) {
    IndexKind index = rule->host->world->index.kind;
    if (rule->fitted_for == index) return STATUS_OK;
    rule->fitted_for = INDEX_KINDS;
    TRY(backend_fit(&rule->backend, &rule->compilation, rule->field));
    rule->fitted_for = index;
    return STATUS_OK;
}

Status rule_prepare(Rule *rule, Value step, bool *compiled) {
    bool fit = false;
    for (int tries = 0; tries < MAX_RECOMPILES; tries++) {
        if (rule->tried && rule->step == step.x && rule->layout == rule->host->world->runtime.layout)
            TRY(fetches_refresh(&rule->compilation.fetches, rule->host, &rule->feedback, &fit));
        if (fit) break;
        TRY(recompile(rule, step));
    }
    if (fit && rule->compilation.compiled) TRY(fit_backend(rule));
    *compiled = fit && rule->compilation.compiled;
    if (!fit && rule->compilation.compiled)
        diagnostic_set_note(&rule->gave_up_note, rule->compilation.first_line.file, rule->compilation.first_line.line,
                            MESSAGE("note/slow", "the kinds of value that it reads and stores keep changing"));
    return STATUS_OK;
}

Status rule_choose_cells(Rule *rule, bool continues) {
    return resting_plan(&rule->resting, &rule->compilation.ir, &rule->compilation.fetches, rule->field, continues);
}

static const Place *run_block(Rule *rule, int thread, size_t begin, size_t end) {
    const Place *first = rule->compilation.program.code->place;
    if (cancel_requested(&rule->batch.world->runtime.cancel)) return first ? first : &NOWHERE;
    return backend_run(&rule->backend, thread, begin, end);
}

static void run_blocks(void *context, size_t begin, size_t end, int thread) {
    Rule *rule = context;
    Worker *worker = backend_worker(&rule->backend, thread);
    for (size_t row = begin, next; row < end && !rule->batch.gave_up; row = next) {
        next = MIN(row - row % LANES + LANES, end);
        if (rule->field && rest_skips(rule->field, row)) continue;
        worker->reason = NULL;
        const Place *gave_up = run_block(rule, thread, row, next), *none = NULL;
        if (gave_up) next = worker->first_row + (size_t)worker->width;
        if (gave_up && worker->tables && table_log_defers(worker->tables, gave_up)) continue;
        if (gave_up && atomic_compare_exchange_strong(&rule->batch.gave_up, &none, gave_up))
            rule->batch.reason = worker->reason;
    }
}

static void mark_written(const Ir *ir, Species *species) {
    for (const IrInstruction *instruction = ir->code; instruction < ir->code + ir->length; instruction++) {
        if (instruction->op != OP_STORE) continue;
        assert(instruction->a == (int)species->index);
        numbered_column(species, instruction->b)->written = true;
    }
}

static void run_batch(Rule *rule) {
    World *world = rule->host->world;
    const Compilation *compilation = &rule->compilation;
    for (size_t i = 0; i < world->species.count && compilation->needs_slots; i++)
        world_locate(world, world_species(world, i));
    uint64_t random_key = rule->field ? world_field_key(world, rule->field) : world_step_key(world);
    rule->batch = compilation_batch(compilation, world, random_key);
    rule->batch.species = rule->species;
    rule->batch.field = rule->field;
    backend_begin_batch(&rule->backend);
    for (int i = 0; i < rule->backend.runner_count; i++) {
        Worker *worker = backend_worker(&rule->backend, i);
        worker->batch = &rule->batch;
        value_map_clear(&worker->answers);
        worker->outbox = &world->runtime.outboxes[i];
        worker->tables = compilation->uses_lua_tables ? &rule->transaction.logs[i] : NULL;
    }
    if (rule->field)
        pool_run(world->runtime.pool, rule->field->lattice->cells, CELL_GRAIN, run_blocks, rule);
    else
        pool_run(world->runtime.pool, rule->species->rows, GRAIN, run_blocks, rule);
}

static Status begin_transaction(Rule *rule) {
    Compilation *compilation = &rule->compilation;
    Fetches *fetches = &compilation->fetches;
    TRY(transaction_begin(&rule->transaction, rule->host, &rule->feedback, compilation->changes_tables,
                          rule->species->rows));
    if (!compilation->changes_tables) return STATUS_OK;
    TRY(fetches_list_consulted(fetches, rule->host));
    for (size_t i = 0; i < fetches->consulted.count; i++)
        claim_beforehand(&rule->transaction, fetches->consulted.items[i], true);
    for (size_t i = 0; i < compilation->counters.count; i++) {
        const Counter *counter = compilation->counters.items[i];
        if (counter->kind == FETCH_FIELD)
            claim_beforehand(&rule->transaction, counter_home(rule->host, FETCH_FIELD, counter->from, counter->key),
                             false);
    }
    return STATUS_OK;
}

static void check_counters(Rule *rule) {
    for (size_t i = 0; i < rule->compilation.counters.count && !rule->batch.gave_up; i++) {
        const Counter *counter = rule->compilation.counters.items[i];
        if (counter_settle(counter, rule->host, false)) continue;
        rule->batch.gave_up = counter->place;
        rule->batch.reason = COUNTER_INEXACT;
    }
}

/* If it gives up, Lua's tables are as they were. */
static Status attempt_run(Rule *rule, int attempt, Retry *retry) {
    World *world = rule->host->world;
    const Compilation *compilation = &rule->compilation;
    assert(compilation->compiled && rule->layout == world->runtime.layout);
    for (size_t i = 0; i < compilation->routes.count; i++)
        TRY(route_prepare(world, compilation->routes.items[i], false));
    for (size_t i = 0; i < compilation->counters.count; i++) counter_clear(compilation->counters.items[i]);
    if (compilation->uses_lua_tables) TRY(begin_transaction(rule));
    run_batch(rule);
    if (compilation->uses_lua_tables) transaction_end_run(&rule->transaction, &rule->batch);
    check_counters(rule);
    *retry = RETRY_NOT;
    if (!rule->batch.gave_up) return STATUS_OK;
    if (compilation->uses_lua_tables) {
        transaction_roll_back(&rule->transaction);
        TRY(transaction_learn(&rule->transaction, attempt, retry));
    }
    if (rule->batch.unsorted) *retry = MAX(*retry, RETRY_RUN);
    return STATUS_OK;
}

static void commit(Rule *rule) {
    const Compilation *compilation = &rule->compilation;
    rule->history.compiled_steps++;
    mark_written(&compilation->ir, rule->species);
    if (compilation->uses_lua_tables) transaction_commit(&rule->transaction, rule->species);
    for (size_t i = 0; i < compilation->counters.count; i++)
        counter_settle(compilation->counters.items[i], rule->host, true);
}

static void note_giving_up(Rule *rule) {
    const Place *place = rule->batch.gave_up;
    if (place == &NOWHERE) return;
    diagnostic_set_note(&rule->gave_up_note, place->file, place->line,
                        rule->batch.reason ? MESSAGE("note/slow", rule->batch.reason) : MESSAGE("note/slow-value"));
}

Status rule_run(Rule *rule, bool *finished) {
    World *world = rule->host->world;
    rule->gave_up_note.is_note = *finished = false;
    for (int attempt = 0;; attempt += !rule->batch.unsorted) {
        Retry retry;
        TRY(attempt_run(rule, attempt, &retry));
        /* What it has learnt counts in the next step at the latest. */
        rule->tried = retry != RETRY_COMPILE;
        if (retry == RETRY_NOT || attempt == MAX_ATTEMPTS) break;
        rule_phase_end_species(world, rule->species, false);
        if (rule->batch.unsorted) TRY(search_prepare(world, rule->batch.unsorted));
        rule->batch.gave_up = NULL;
        bool compiled;
        TRY(rule_prepare(rule, value_of(KIND_OBJECT, rule->step), &compiled));
        if (!compiled) return STATUS_OK;
    }
    *finished = !rule->batch.gave_up;
    if (*finished)
        commit(rule);
    else
        note_giving_up(rule);
    return STATUS_OK;
}

const char *rule_gave_up_at(const Rule *rule, int *line) {
    const Place *gave_up = rule->batch.gave_up;
    *line = gave_up ? gave_up->line : 0;
    return *line ? gave_up->file : "";
}

const Diagnostic *rule_slow_note(const Rule *rule) {
    const Diagnostic *note = rule->compilation.compiled ? &rule->gave_up_note : &rule->compilation.slow_note;
    return note->is_note ? note : NULL;
}

const RuleHistory *rule_history(const Rule *rule) { return &rule->history; }

const Diagnostic *rule_was_interpreted(Rule *rule) {
    const Diagnostic *reason = rule_slow_note(rule);
    if (!reason) return NULL;
    rule->history.last_reason = *reason;
    if (++rule->history.interpreted_steps < GIVE_UPS_WORTH_A_NOTE && rule->compilation.compiled) return NULL;
    char words[MESSAGE_SIZE];
    uint64_t hash = 0;
    for (const char *letter = diagnostic_words(reason, words); *letter; letter++)
        hash = hash_combine(hash, (unsigned char)*letter);
    for (int i = 0; i < rule->told_count; i++)
        if (rule->told[i] == hash) return NULL;
    if (rule->told_count == MAX_REASONS_TOLD) return NULL;
    rule->told[rule->told_count++] = hash;
    return reason;
}

/* Code behind a read of a table is compiled only once a run has come that far, so it may hold anything. */
bool rule_may_change_lua(const Rule *rule) {
    return rule->compilation.uses_lua_tables || rule->compilation.counters.count;
}

const char *rule_backend(const Rule *rule) { return backend_name(&rule->backend); }

const Ir *rule_ir(const Rule *rule) { return rule->compilation.compiled ? &rule->compilation.ir : NULL; }

const Diagnostic *rule_remarks(const Rule *rule, size_t *count) {
    *count = rule->compilation.remarks.count;
    return rule->compilation.remarks.items;
}
