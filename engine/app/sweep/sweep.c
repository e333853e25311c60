/* `throng sweep`: checks an experiment, hands out the runs that its journal lacks, and writes its tables. */
#include "app/commands.h"
#include "app/sweep/records.h"
#include "app/sweep/rehearsal.h"
#include "app/sweep/spread.h"
#include "app/sweep/table.h"
#include "app/sweep/workers.h"
#include "base/os/replace.h"
#include "base/os/system.h"
#include "base/os/writing.h"
#include "base/text.h"

static const double REPORT_OFTEN = 0.5, REPORT_IN_LOG = 10, SAVE_EVERY = 1, SAVING_SHARE = 0.05;

typedef struct {
    Plan plan;
    Workers workers;
    Journal journal;
    Inputs inputs;
    char changed_input[MESSAGE_SIZE / 2]; /* since the journal's runs read it */
    bool spares_old_tables;               /* until a run has shown that the scene does not read them */
    size_t next_run, done_before;
    double began, next_report, next_save;
} Sweep;

static bool prints_records(const Sweep *sweep) { return sweep->plan.arguments->sweep.records; }

static Status review_fresh_inputs(Sweep *sweep, const Outcome *outcome) {
    const char *changed;
    TRY(inputs_review(&sweep->inputs, outcome_inputs(outcome), &changed));
    if (!changed) return STATUS_OK;
    return FAIL(STATUS_ERROR,
                "%s: this file changed during the sweep. Change it back to go on, or add --overwrite to start afresh.",
                changed);
}

static Status rehearse(Sweep *sweep) {
    for (Rehearsal rehearsal = {0}; !rehearsal_is_over(&rehearsal, &sweep->plan);) {
        Outcome *outcome;
        TRY(workers_try_loading(&sweep->workers, rehearsal_run(&rehearsal, &sweep->plan), &outcome));
        Status status = rehearsal_take(&rehearsal, &sweep->plan, outcome);
        if (status == STATUS_OK) status = review_fresh_inputs(sweep, outcome);
        memory_free(outcome);
        TRY(status);
    }
    return STATUS_OK;
}

static Status refuse_to_overwrite(const char *path, const char *why) {
    return FAIL(STATUS_ERROR, "%s: %s Choose another file, or add --overwrite to start afresh.", path, why);
}

static Status protect_table(Sweep *sweep, TableKind kind) {
    const char *path = table_path(&sweep->plan, kind);
    bool ours = true;
    if (path) TRY(table_is_ours(&sweep->journal, kind, &ours));
    if (ours) return STATUS_OK;
    if (sweep->plan.arguments->sweep.overwrite) {
        sweep->spares_old_tables = true;
        return STATUS_OK;
    }
    char changed[MESSAGE_SIZE];
    snprintf(changed, sizeof changed, "this is the table of another experiment: %s has changed since its runs read it.",
             sweep->changed_input);
    if (*sweep->changed_input) return refuse_to_overwrite(path, changed);
    return refuse_to_overwrite(path, sweep->journal.is_foreign && kind == TABLE_OF_RUNS
                                         ? "this is the table of another experiment: the scene or the options differ."
                                         : "this file exists, and is not as this experiment left it.");
}

static Status review_old_inputs(Sweep *sweep) {
    for (size_t run = 0; run < sweep->plan.runs; run++) {
        const Outcome *outcome;
        const char *changed;
        if (!journal_has(&sweep->journal, run)) continue;
        TRY(journal_read(&sweep->journal, run, &outcome));
        TRY(inputs_review(&sweep->inputs, outcome_inputs(outcome), &changed));
        if (!changed) continue;
        snprintf(sweep->changed_input, sizeof sweep->changed_input, "%s", changed);
        journal_disown(&sweep->journal);
    }
    return STATUS_OK;
}

static Status save_tables(Sweep *sweep) {
    if (sweep->spares_old_tables) return STATUS_OK;
    if (sweep->plan.sample_every) TRY(table_save(&sweep->journal, TABLE_OF_SAMPLES));
    return table_save(&sweep->journal, TABLE_OF_RUNS);
}

static Status forget_runs_cut_short(Sweep *sweep) {
    for (size_t run = 0; run < sweep->plan.runs; run++) {
        const Outcome *outcome;
        if (!journal_has(&sweep->journal, run)) continue;
        TRY(journal_read(&sweep->journal, run, &outcome));
        if (outcome->time_limit && outcome->time_limit < runner_time_limit(&sweep->plan))
            journal_forget(&sweep->journal, run);
    }
    return STATUS_OK;
}

/* Deleting a table frees its name for another experiment, whatever its journal holds. */
static Status claim_files(Sweep *sweep) {
    Journal *journal = &sweep->journal;
    TRY(file_check_plain(sweep->plan.arguments->sweep.out));
    if (sweep->plan.sample_every) TRY(file_check_plain(sweep->plan.arguments->sweep.series));
    if (sweep->plan.arguments->sweep.chart) TRY(replace_file_check(sweep->plan.arguments->sweep.chart));
    TRY(journal_open(journal, &sweep->plan));
    TRY(review_old_inputs(sweep));
    TRY(protect_table(sweep, TABLE_OF_RUNS));
    TRY(protect_table(sweep, TABLE_OF_SAMPLES));
    if (!journal->end || sweep->plan.arguments->sweep.overwrite) TRY(journal_restart(journal));
    TRY(forget_runs_cut_short(sweep));
    return save_tables(sweep);
}

static void print_time_left(double seconds) {
    if (seconds < 100)
        fprintf(stderr, ", %.0f s left", ceil(seconds));
    else if (seconds < 6000)
        fprintf(stderr, ", %.0f min left", seconds / 60);
    else
        fprintf(stderr, ", %.1f h left", seconds / 3600);
}

static void report_progress(Sweep *sweep) {
    double now = system_seconds();
    size_t done = sweep->journal.done, runs = sweep->plan.runs, fresh = done - sweep->done_before;
    bool terminal = system_is_terminal(stderr);
    if (now < sweep->next_report || done == runs || prints_records(sweep)) return;
    sweep->next_report = now + (terminal || sweep->plan.arguments->sweep.progress ? REPORT_OFTEN : REPORT_IN_LOG);
    fprintf(stderr, "%s%zu of %zu runs (%zu%%)", terminal ? "\r" : "", done, runs, done * 100 / runs);
    if (fresh) print_time_left((now - sweep->began) / (double)fresh * (double)(runs - done));
    fputs(terminal ? "\033[K" : "\n", stderr);
}

static Status record(Sweep *sweep, const Outcome *outcome) {
    TRY(review_fresh_inputs(sweep, outcome));
    TRY(journal_add(&sweep->journal, outcome));
    if (prints_records(sweep)) records_run(outcome);
    if (sweep->spares_old_tables) {
        sweep->spares_old_tables = false;
        return save_tables(sweep);
    }
    double before = system_seconds();
    if (before < sweep->next_save) return STATUS_OK;
    TRY(table_save(&sweep->journal, TABLE_OF_RUNS));
    sweep->next_save = before + MAX(SAVE_EVERY, (system_seconds() - before) / SAVING_SHARE);
    return STATUS_OK;
}

static Status hand_out_runs(Sweep *sweep) {
    for (; sweep->next_run < sweep->plan.runs && workers_has_idle(&sweep->workers); sweep->next_run++)
        if (!journal_has(&sweep->journal, sweep->next_run)) TRY(workers_assign(&sweep->workers, sweep->next_run));
    return STATUS_OK;
}

static Status do_runs(Sweep *sweep) {
    sweep->done_before = sweep->journal.done;
    sweep->began = system_seconds();
    if (prints_records(sweep))
        TRY(records_begin(&sweep->journal));
    else if (sweep->done_before)
        fprintf(stderr, "%zu of %zu runs were done before.\n", sweep->done_before, sweep->plan.runs);
    system_catch_interrupt();
    while (sweep->journal.done < sweep->plan.runs && !system_interrupted()) {
        Outcome *outcome = NULL;
        Status status = hand_out_runs(sweep);
        if (status == STATUS_OK) status = workers_collect(&sweep->workers, &outcome);
        if (status == STATUS_OK) status = hand_out_runs(sweep); /* first, so that no one waits for the disk */
        if (status == STATUS_OK && outcome) status = record(sweep, outcome);
        memory_free(outcome);
        TRY(status);
        report_progress(sweep);
    }
    return STATUS_OK;
}

static Status report_failures(Sweep *sweep) {
    const Plan *plan = &sweep->plan;
    size_t failed = 0, first = 0;
    const Outcome *outcome;
    for (size_t run = 0; run < plan->runs; run++) {
        TRY(journal_read(&sweep->journal, run, &outcome));
        if (outcome->status != STATUS_OK && !failed++) first = run;
    }
    if (!failed) return STATUS_OK;
    TRY(journal_read(&sweep->journal, first, &outcome));
    if (failed == plan->runs) return FAIL(STATUS_ERROR, "%s\nEvery run failed.", outcome_error(outcome));
    if (!prints_records(sweep))
        text_printf_line(stderr, "%zu of them failed: see the column 'error'. The first, in line %zu:\n%s", failed,
                         first + 2, outcome_error(outcome));
    return STATUS_OK;
}

static Status finish(Sweep *sweep) {
    const SweepArguments *files = &sweep->plan.arguments->sweep;
    TRY(save_tables(sweep));
    if (sweep->journal.done < sweep->plan.runs) {
        fprintf(stderr, "Stopped after %zu of %zu runs. The same command goes on from there.\n", sweep->journal.done,
                sweep->plan.runs);
        return STATUS_OK;
    }
    if (!prints_records(sweep))
        printf("%zu run%s in %s\n", sweep->plan.runs, sweep->plan.runs == 1 ? "" : "s", files->out);
    fflush(stdout);
    TRY(report_failures(sweep));
    return files->chart ? spread_write_chart(&sweep->journal) : STATUS_OK;
}

static void print_doubt(const char *doubt) { text_printf_line(stderr, "note: %s", doubt); }

static Status lead(Sweep *sweep) {
    plan_tell_doubts(&sweep->plan, prints_records(sweep) ? records_doubt : print_doubt);
    TRY(rehearse(sweep));
    TRY(claim_files(sweep));
    Status status = do_runs(sweep);
    if (system_is_terminal(stderr)) fputs("\r\033[K", stderr);
    TRY(status);
    return finish(sweep);
}

Status command_sweep(const Arguments *arguments) {
    Sweep sweep = {.inputs.plan = &sweep.plan};
    Status status = plan_make(&sweep.plan, arguments);
    if (status == STATUS_OK) status = spread_check(&sweep.plan);
    bool follower = ranks_launched().rank > 0;
    if (status == STATUS_OK) status = workers_gather(&sweep.workers, &sweep.plan);
    if (status == STATUS_OK) status = sweep.workers.ranks.rank > 0 ? workers_follow(&sweep.workers) : lead(&sweep);
    if (status != STATUS_OK && arguments->sweep.records && !follower) records_failure(status_message());
    bool working = follower ? status != STATUS_OK : sweep.next_run && sweep.journal.done < sweep.plan.runs;
    workers_dismiss(&sweep.workers, !working);
    journal_close(&sweep.journal);
    ARRAY_FREE(sweep.inputs.list);
    plan_free(&sweep.plan);
    /* Rank 0 has been given the same command line, and says what is wrong with it once. */
    return follower && status == STATUS_USAGE ? STATUS_OK : status;
}
