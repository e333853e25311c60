#include "app/sweep/records.h"

#include "base/csv.h"

#include <inttypes.h>

static void add_text(const char *text) {
    putchar('\t');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == '%')
            printf("%%%02X", *at);
        else
            putchar(*at);
    }
}

static void end_with(const char *text) {
    add_text(text);
    putchar('\n');
    fflush(stdout);
}

Status records_begin(Journal *journal) {
    const Plan *plan = journal->plan;
    printf("plan\t%zu\t%zu\n", plan->runs, plan->repeats);
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->varied_count; axis++)
        for (size_t i = 0; i < axis->count; i++) {
            fputs("value", stdout);
            add_text(axis->name);
            end_with(axis->values[i]);
        }
    for (size_t run = 0; run < plan->runs; run++) {
        const Outcome *outcome;
        if (!journal_has(journal, run)) continue;
        TRY(journal_read(journal, run, &outcome));
        records_run(outcome);
    }
    return STATUS_OK;
}

void records_doubt(const char *doubt) {
    fputs("doubt", stdout);
    end_with(doubt);
}

void records_run(const Outcome *outcome) {
    const char *name = outcome_error(outcome);
    for (int i = 0; i < (int)outcome->measure_count; i++) {
        name = outcome_next_name(name);
        printf("measure\t%" PRIu64, outcome->run);
        for (RunSummary summary = SUMMARY_END; summary <= SUMMARY_PEAK; summary++) {
            putchar('\t');
            write_number(stdout, outcome_value(outcome, i, summary), "");
        }
        end_with(name);
    }
    printf("run\t%" PRIu64 "\t%" PRId64, outcome->run, outcome->steps);
    end_with(outcome_error(outcome));
}

void records_failure(const char *reason) {
    fputs("failure", stdout);
    end_with(reason);
}
