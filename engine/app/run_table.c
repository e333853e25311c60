#define _GNU_SOURCE
#include "app/run_table.h"

#include "app/destinations.h"
#include "app/sampling.h"
#include "base/csv.h"
#include "base/os/replace.h"
#include "base/os/writing.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static Status take_values(RunTable *table) {
    for (size_t i = 0; i < table->count; i++) TRY(sampling_read(table->scene, i, &table->values[i]));
    return STATUS_OK;
}

static void write_header(FILE *file, const RunTable *table) {
    csv_measure_names(&(Csv){file}, table->names, table->count);
}

static void write_row(FILE *file, const RunTable *table) {
    const World *world = scene_world(table->scene);
    csv_measure_row(&(Csv){file}, world->steps, world_time(world), table->values, table->count);
}

/* Whether the replaced file has, at this place, the line that `write` gives. If so, it is left after that line. */
static bool has_line(const RunTable *table, long place, void (*write)(FILE *file, const RunTable *table)) {
    char *line = NULL;
    size_t size = 0, same = 0;
    FILE *memory = open_memstream(&line, &size);
    if (!memory) return false;
    write(memory, table);
    if (fclose(memory) == 0 && fseek(table->replaced, place, SEEK_SET) == 0)
        for (int byte; same < size && (byte = getc(table->replaced)) != EOF;) {
            if (byte == '\r') continue;
            if (byte != (unsigned char)line[same]) break;
            same++;
        }
    free(line);
    return size && same == size;
}

static Status not_ours(const RunTable *table, const char *why) {
    return FAIL(STATUS_ERROR, "%s: the run cannot go on in this table, because %s. Choose another file.", table->path,
                why);
}

/* The scene may have gained measures since the table began. */
static Status match_header(RunTable *table) {
    for (; !has_line(table, 0, write_header); table->count--)
        if (!table->count)
            return not_ours(
                table, "its header is not as this run writes it: the measures differ, or another program saved it");
    table->kept = ftell(table->replaced);
    return STATUS_OK;
}

typedef struct {
    int64_t last_kept, last; /* steps, or -1 */
    bool has_present;
} EarlierRows;

/* A last line without an end was cut short. */
static Status scan_rows(RunTable *table, EarlierRows *rows) {
    int64_t present = scene_world(table->scene)->steps;
    char *line = NULL;
    size_t capacity = 0;
    bool ours = true;
    for (ssize_t size; ours && (size = getline(&line, &capacity, table->replaced)) > 0 && line[size - 1] == '\n';) {
        if (!line[strspn(line, ", \r\n")]) continue;
        int64_t step = strtoll(line, NULL, 10);
        ours = isdigit((unsigned char)line[0]) && step > rows->last;
        rows->last = step;
        rows->has_present |= step == present;
        if (step >= present) continue;
        rows->last_kept = step;
        table->kept = ftell(table->replaced);
    }
    free(line);
    return ours ? STATUS_OK : not_ours(table, "its rows are not steps in order");
}

static Status keep_earlier_rows(RunTable *table, const Arguments *arguments) {
    int64_t present = scene_world(table->scene)->steps;
    EarlierRows rows = {-1, -1};
    TRY(scan_rows(table, &rows));
    const char *path = table->path;
    if (rows.last > present)
        text_printf_line(stderr, "%s: note: its rows after the snapshot, up to step %" PRId64 ", are replaced.", path,
                         rows.last);
    if (rows.last_kept >= 0 && rows.last_kept < present - 1)
        text_printf_line(stderr, "%s: note: it has no rows between the steps %" PRId64 " and %" PRId64 ".", path,
                         rows.last_kept, present);
    if (rows.has_present && rows.last_kept >= 0 && !arguments->settings.count &&
        !has_line(table, table->kept, write_row))
        text_printf_line(stderr, "%s: note: its rows before step %" PRId64 " are kept, but seem to be of another run.",
                         path, present);
    return STATUS_OK;
}

static Status copy_replaced(FILE *file, void *context) {
    const RunTable *table = context;
    char block[1 << 16];
    rewind(table->replaced);
    for (size_t left = (size_t)table->kept, size; (size = fread(block, 1, MIN(left, sizeof block), table->replaced));
         left -= size)
        fwrite(block, 1, size, file);
    return ferror(table->replaced) ? FAIL(STATUS_ERROR, "%s: cannot read this file.", table->path) : STATUS_OK;
}

static Status write_start(FILE *file, void *context) {
    const RunTable *table = context;
    if (table->kept) TRY(copy_replaced(file, context));
    if (!table->kept) write_header(file, table);
    write_row(file, table);
    return STATUS_OK;
}

static Status flush(const RunTable *table) {
    return fflush(table->file) == 0 && !ferror(table->file) ? STATUS_OK : file_cannot_write(table->path);
}

Status run_table_open(RunTable *table, Scene *scene, const Arguments *arguments) {
    size_t count = scene_measure_count(scene);
    *table = (RunTable){arguments->csv, scene, .names = memory_new(count, sizeof *table->names),
                        .values = memory_new(count, sizeof *table->values), .count = count};
    if (!table->names || !table->values) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++) table->names[i] = scene_measure_name(scene, i);
    TRY(take_values(table));
    if (destinations_csv_is_stdout(arguments)) {
        table->file = stdout;
        table->path = "standard output";
        write_start(stdout, table);
        return flush(table);
    }
    if (system_is_file(table->path)) table->replaced = fopen(table->path, "rb");
    if (arguments->load && table->replaced && getc(table->replaced) != EOF) {
        TRY(match_header(table));
        TRY(keep_earlier_rows(table, arguments));
    }
    return replace_file_to_append(table->path, write_start, table, &table->file);
}

Status run_table_add(RunTable *table) {
    TRY(take_values(table));
    write_row(table->file, table);
    return flush(table);
}

Status run_table_undo(RunTable *table) {
    if (!table->file || !table->replaced) return STATUS_OK;
    table->kept = LONG_MAX;
    return replace_file_with(table->path, copy_replaced, table);
}

Status run_table_close(RunTable *table) {
    bool closed = !table->file || table->file == stdout || fclose(table->file) == 0;
    Status status = closed ? STATUS_OK : file_cannot_write(table->path);
    if (table->replaced) fclose(table->replaced);
    memory_free(table->names);
    memory_free(table->values);
    return status;
}
