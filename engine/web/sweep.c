/* A sweep in a browser, where web/src/experiment/ stands in for processes. Every instance makes the same plan from the
 * same words. Those in workers do runs. The page's own keeps the journal, prints the records and writes the table. */
#include "app/sweep/records.h"
#include "app/sweep/rehearsal.h"
#include "app/sweep/runner.h"
#include "app/sweep/table.h"
#include "page.h"

EM_JS(void, page_pulse, (double step), { Module.page.pulse(step); })

/* An instance serves one sweep, and is then dropped whole. */
static ARRAY(char *) words;
static Arguments arguments;
static Plan plan;
static Rehearsal rehearsal;
static Journal journal;

static Status recorded(Status status) {
    if (status != STATUS_OK) records_failure(status_message());
    return status;
}

/* Each word of the command line ends with a zero byte. */
static Status make_plan(Packet *line) {
    for (char *word = line->bytes; word < line->bytes + line->size; word += strlen(word) + 1)
        TRY(ARRAY_PUSH(words, word));
    TRY(arguments_parse(&arguments, (int)words.count, words.items));
    return plan_make(&plan, &arguments);
}

EXPORTED(Status, web_sweep_open, Packet *line) { return recorded(make_plan(line)); }
EXPORTED(size_t, web_sweep_runs, void) { return plan.runs; }
EXPORTED(double, web_sweep_time_limit, void) { return runner_time_limit(&plan); }

/* Each of these gives an outcome that lasts until the next, or NULL for want of memory. */
static const Outcome *latest(Outcome *outcome) {
    static Outcome *kept;
    memory_free(kept);
    return kept = outcome;
}

EXPORTED(const Outcome *, web_sweep_run, size_t run, bool load_only) {
    Pulse pulse = {.announce = page_pulse};
    return latest(outcome_of_running(&plan, (Order){.run = run, .threads = 1, .load_only = load_only}, &pulse));
}

EXPORTED(const Outcome *, web_sweep_timeout, size_t run, double step) {
    return latest(outcome_of_timeout(run, (int64_t)step, runner_time_limit(&plan)));
}

EXPORTED(const Outcome *, web_sweep_crash, size_t run, double step, Packet *reason) {
    const Outcome *outcome = latest(outcome_of_failure(run, (int64_t)step, reason->bytes));
    packet_free(reason);
    return outcome;
}

EXPORTED(size_t, web_outcome_size, const Outcome *outcome) { return (size_t)outcome->size; }

/* A packet's bytes are not aligned for an outcome. */
static const Outcome *unpack(Packet *packet) {
    Outcome *outcome = memory_new(packet->size, 1);
    if (outcome) memcpy(outcome, packet->bytes, packet->size);
    packet_free(packet);
    return latest(outcome);
}

/* The run to load next, or -1 once the runs can begin. */
EXPORTED(int, web_sweep_rehearsal, void) {
    return rehearsal_is_over(&rehearsal, &plan) ? -1 : (int)rehearsal_run(&rehearsal, &plan);
}

EXPORTED(Status, web_sweep_rehearsed, Packet *packet) {
    const Outcome *outcome = unpack(packet);
    return recorded(outcome ? rehearsal_take(&rehearsal, &plan, outcome) : FAIL_NO_MEMORY());
}

static Status begin(void) {
    if (!journal.file) TRY(journal_open(&journal, &plan));
    if (!journal.end) TRY(journal_restart(&journal));
    return records_begin(&journal);
}

EXPORTED(void, web_sweep_doubts, void) { plan_tell_doubts(&plan, records_doubt); }

/* Also to go on after a stop. */
EXPORTED(Status, web_sweep_begin, void) { return recorded(begin()); }
EXPORTED(bool, web_sweep_has, size_t run) { return journal_has(&journal, run); }

EXPORTED(Status, web_sweep_add, Packet *packet) {
    const Outcome *outcome = unpack(packet);
    TRY(recorded(outcome ? journal_add(&journal, outcome) : FAIL_NO_MEMORY()));
    records_run(outcome);
    return STATUS_OK;
}

/* Writes the file that --out names. */
EXPORTED(Status, web_sweep_save, void) { return table_save(&journal, TABLE_OF_RUNS); }
