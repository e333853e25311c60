#include "app/sweep/table.h"

#include "base/csv.h"
#include "base/os/replace.h"

#include <errno.h>

typedef struct {
    Journal *journal;
    TableKind kind;
    MeasureList measures;
    size_t columns; /* how many of the measures to write */
} Table;

static Status add_name(MeasureList *list, const char *name) {
    for (size_t i = 0; i < list->names.count; i++)
        if (strcmp(list->names.items[i], name) == 0) return STATUS_OK;
    TRY(ARRAY_RESERVE(list->names, list->names.count + 1));
    char *copy = memory_copy_string(name);
    return copy ? ARRAY_PUSH(list->names, copy) : FAIL_NO_MEMORY();
}

Status measure_list_gather(MeasureList *list, Journal *journal) {
    for (; list->runs < journal->plan->runs && journal_has(journal, list->runs); list->runs++) {
        const Outcome *outcome;
        TRY(journal_read(journal, list->runs, &outcome));
        const char *name = outcome_error(outcome);
        for (size_t i = 0; i < outcome->measure_count; i++) {
            name = outcome_next_name(name);
            TRY(add_name(list, name));
        }
    }
    return STATUS_OK;
}

void measure_list_free(MeasureList *list) {
    for (size_t i = 0; i < list->names.count; i++) memory_free(list->names.items[i]);
    ARRAY_FREE(list->names);
}

static const char *const OWN_COLUMNS[][3] = {
    [TABLE_OF_RUNS] = {"seed", "steps", "error"}, [TABLE_OF_SAMPLES] = {"seed", "step", "time"}};

static bool is_own_column(const Table *table, const char *name) {
    for (size_t i = 0; i < COUNT_OF(OWN_COLUMNS[0]); i++)
        if (strcmp(name, OWN_COLUMNS[table->kind][i]) == 0) return true;
    return false;
}

static void write_summary_names(Csv *csv, const Table *table) {
    for (size_t i = 0; i < table->columns; i++)
        for (RunSummary summary = SUMMARY_MEAN; summary <= SUMMARY_PEAK; summary++)
            csv_heading(csv, table->measures.names.items[i], true, SUMMARY_NAMES[summary]);
}

static void write_header(Csv *csv, const Table *table) {
    const Plan *plan = table->journal->plan;
    const char *const *own = OWN_COLUMNS[table->kind];
    for (size_t i = 0; i < plan->axis_count; i++)
        csv_heading(csv, plan->axes[i].name, is_own_column(table, plan->axes[i].name), "parameter");
    csv_text(csv, own[0]);
    csv_text(csv, own[1]);
    if (table->kind == TABLE_OF_SAMPLES) csv_text(csv, own[2]);
    for (size_t i = 0; i < table->columns; i++) {
        const char *name = table->measures.names.items[i];
        bool taken = is_own_column(table, name);
        for (size_t j = 0; j < plan->axis_count; j++) taken |= strcmp(name, plan->axes[j].name) == 0;
        csv_heading(csv, name, taken, "measure");
    }
    if (table->kind == TABLE_OF_RUNS && plan->summarises) write_summary_names(csv, table);
    if (table->kind == TABLE_OF_RUNS) csv_text(csv, own[2]);
    csv_end_row(csv);
}

static void begin_row(Csv *csv, const Plan *plan, size_t run, int64_t step) {
    for (size_t i = 0; i < plan->axis_count; i++) csv_typed(csv, axis_value(&plan->axes[i], run));
    csv_integer(csv, plan_seed(plan, run));
    csv_integer(csv, step);
}

static void write_measures(Csv *csv, const Table *table, const Outcome *outcome, const double *values, size_t count) {
    for (size_t i = 0; i < table->columns; i++) {
        int found = outcome_find(outcome, table->measures.names.items[i]);
        csv_number(csv, found >= 0 && (size_t)found < count ? values[found] : NAN);
    }
}

static void write_run(Csv *csv, const Table *table, const Outcome *outcome) {
    begin_row(csv, table->journal->plan, outcome->run, outcome->steps);
    write_measures(csv, table, outcome, outcome->numbers, outcome->measure_count);
    for (size_t i = 0; i < table->columns && table->journal->plan->summarises; i++)
        for (RunSummary summary = SUMMARY_MEAN; summary <= SUMMARY_PEAK; summary++)
            csv_number(csv, outcome_value(outcome, outcome_find(outcome, table->measures.names.items[i]), summary));
    csv_text(csv, outcome_error(outcome));
    csv_end_row(csv);
}

static void write_sample(Csv *csv, const Table *table, const Outcome *outcome, int64_t step, const double *values) {
    begin_row(csv, table->journal->plan, outcome->run, step);
    csv_time(csv, (double)step * outcome->dt);
    write_measures(csv, table, outcome, values, outcome->sampled_count);
    csv_end_row(csv);
}

/* A run that ended early keeps its last values, or a mean over the rows of a step would be that of the survivors. */
static void write_samples(Csv *csv, const Table *table, const Outcome *outcome) {
    const Plan *plan = table->journal->plan;
    const double *sample = NULL;
    for (size_t i = 0; i < outcome->sample_count; i++) {
        sample = outcome_sample(outcome, i);
        write_sample(csv, table, outcome, (int64_t)sample[0], sample + 1);
    }
    if (!sample || outcome->status != STATUS_OK) return;
    for (int64_t step = outcome->steps, last = plan->arguments->steps; step < last;) {
        step += MIN(plan->sample_every - step % plan->sample_every, last - step);
        write_sample(csv, table, outcome, step, sample + 1);
    }
}

static Status write_table(FILE *file, void *context) {
    const Table *table = context;
    Csv csv = {file};
    write_header(&csv, table);
    for (size_t run = 0; run < table->measures.runs; run++) {
        const Outcome *outcome;
        TRY(journal_read(table->journal, run, &outcome));
        (table->kind == TABLE_OF_RUNS ? write_run : write_samples)(&csv, table, outcome);
    }
    return STATUS_OK;
}

const char *table_path(const Plan *plan, TableKind kind) {
    return kind == TABLE_OF_RUNS ? plan->arguments->sweep.out : plan->arguments->sweep.series;
}

Status table_save(Journal *journal, TableKind kind) {
    Table table = {journal, kind};
    Status status = measure_list_gather(&table.measures, journal);
    table.columns = table.measures.names.count;
    if (status == STATUS_OK) status = replace_file_with(table_path(journal->plan, kind), write_table, &table);
    measure_list_free(&table.measures);
    return status;
}

static Status begins_as(Table *table, FILE *found, bool *same) {
    FILE *expected = tmpfile();
    if (!expected) return FAIL(STATUS_ERROR, "cannot make a temporary file: %s", strerror(errno));
    Status status = write_table(expected, table);
    rewind(expected);
    rewind(found);
    int byte = getc(found);
    while (byte != EOF && byte == getc(expected)) byte = getc(found);
    *same = byte == EOF && !ferror(found);
    fclose(expected);
    return status;
}

Status table_is_ours(Journal *journal, TableKind kind, bool *ours) {
    const char *path = table_path(journal->plan, kind);
    FILE *found = fopen(path, "rb");
    *ours = !found && errno == ENOENT;
    if (!found) return STATUS_OK;
    Table table = {journal, kind};
    Status status = measure_list_gather(&table.measures, journal);
    /* It may have been saved before a later run brought another measure. */
    size_t headers = journal->is_foreign ? 0 : table.measures.names.count + 1;
    for (size_t fewer = 0; status == STATUS_OK && !*ours && fewer < headers; fewer++) {
        table.columns = table.measures.names.count - fewer;
        status = begins_as(&table, found, ours);
    }
    measure_list_free(&table.measures);
    fclose(found);
    return status;
}
