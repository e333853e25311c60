#include "app/sweep/table.h"

#include "app/output.h"
#include "base/os/replace.h"

#include <errno.h>
#include <inttypes.h>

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

static bool is_own_column(const Table *table, const char *name) {
    static const char *const OWN[][3] = {{"seed", "steps", "error"}, {"seed", "step", "time"}};
    for (size_t i = 0; i < COUNT_OF(OWN[0]); i++)
        if (strcmp(name, OWN[table->kind][i]) == 0) return true;
    return false;
}

/* No two columns may share a name, or a reader would silently keep one of them. */
static void write_name(FILE *file, const char *name, bool taken, const char *kind) {
    char qualified[MESSAGE_SIZE];
    snprintf(qualified, sizeof qualified, "%s (%s)", name, kind);
    write_csv_text(file, taken ? qualified : name);
}

static void write_header(FILE *file, const Table *table) {
    const Plan *plan = table->journal->plan;
    for (size_t i = 0; i < plan->axis_count; i++) {
        write_name(file, plan->axes[i].name, is_own_column(table, plan->axes[i].name), "parameter");
        fputc(',', file);
    }
    fputs(table->kind == TABLE_OF_RUNS ? "seed,steps" : "seed,step,time", file);
    for (size_t i = 0; i < table->columns; i++) {
        const char *name = table->measures.names.items[i];
        bool taken = is_own_column(table, name);
        for (size_t j = 0; j < plan->axis_count; j++) taken |= strcmp(name, plan->axes[j].name) == 0;
        fputc(',', file);
        write_name(file, name, taken, "measure");
    }
    fputs(table->kind == TABLE_OF_RUNS ? ",error\n" : "\n", file);
}

static void begin_row(FILE *file, const Plan *plan, size_t run, int64_t step) {
    for (size_t i = 0; i < plan->axis_count; i++) {
        const char *value = axis_value(&plan->axes[i], run);
        bool is_number = !value[strspn(value, "+-.0123456789eE")];
        if (is_number) fputs(value, file);
        if (!is_number) write_csv_text(file, value);
        fputc(',', file);
    }
    fprintf(file, "%" PRId64 ",%" PRId64, plan_seed(plan, run), step);
}

static void write_measures(FILE *file, const Table *table, const Outcome *outcome, const double *values, size_t count) {
    for (size_t i = 0; i < table->columns; i++) {
        int found = outcome_find(outcome, table->measures.names.items[i]);
        fputc(',', file);
        if (found >= 0 && (size_t)found < count) write_number(file, values[found], "");
    }
}

static void write_run(FILE *file, const Table *table, const Outcome *outcome) {
    begin_row(file, table->journal->plan, outcome->run, outcome->steps);
    write_measures(file, table, outcome, outcome->numbers, outcome->measure_count);
    fputc(',', file);
    write_csv_text(file, outcome_error(outcome));
    fputc('\n', file);
}

static void write_samples(FILE *file, const Table *table, const Outcome *outcome) {
    for (size_t i = 0; i < outcome->sample_count; i++) {
        const double *sample = outcome_sample(outcome, i);
        begin_row(file, table->journal->plan, outcome->run, (int64_t)sample[0]);
        fprintf(file, ",%.12g", sample[0] * outcome->dt);
        write_measures(file, table, outcome, sample + 1, outcome->sampled_count);
        fputc('\n', file);
    }
}

static Status write_table(FILE *file, void *context) {
    const Table *table = context;
    write_header(file, table);
    for (size_t run = 0; run < table->measures.runs; run++) {
        const Outcome *outcome;
        TRY(journal_read(table->journal, run, &outcome));
        (table->kind == TABLE_OF_RUNS ? write_run : write_samples)(file, table, outcome);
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
