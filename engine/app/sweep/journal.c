#include "app/sweep/journal.h"

#include "base/os/writing.h"
#include "base/random.h"

#include <errno.h>
#include <inttypes.h>

enum { HEADING_SIZE = 64 };

typedef struct {
    uint64_t size, checksum;
} Entry;

static uint64_t checksum(const Journal *journal, const Outcome *outcome, size_t size) {
    return hash_bytes(journal->plan->fingerprint, (const char *)outcome, size);
}

static void make_heading(const Journal *journal, char heading[HEADING_SIZE]) {
    snprintf(heading, HEADING_SIZE, "Throng sweep journal 1 %016" PRIx64 "\n", journal->plan->fingerprint);
}

/* Sets `latest` to the entry at that place, or to NULL if it is cut short or damaged. */
static Status read_entry(Journal *journal, long place, long file_size) {
    memory_free(journal->latest);
    journal->latest = NULL;
    Entry entry;
    if (fseek(journal->file, place, SEEK_SET) != 0 || fread(&entry, sizeof entry, 1, journal->file) != 1 ||
        entry.size < sizeof(Outcome) || entry.size > (uint64_t)(file_size - place))
        return STATUS_OK;
    Outcome *outcome = memory_new(entry.size, 1);
    if (!outcome) return FAIL_NO_MEMORY();
    bool whole = fread(outcome, entry.size, 1, journal->file) == 1 && outcome->run < journal->plan->runs &&
                 checksum(journal, outcome, entry.size) == entry.checksum;
    if (whole) journal->latest = outcome;
    if (!whole) memory_free(outcome);
    return STATUS_OK;
}

static void note_entry(Journal *journal, const Outcome *outcome) {
    journal->done += !journal_has(journal, outcome->run);
    journal->places[outcome->run] = journal->end;
    journal->end += (long)(sizeof(Entry) + outcome->size);
}

static Status read_entries(Journal *journal) {
    char ours[HEADING_SIZE], found[HEADING_SIZE] = "";
    make_heading(journal, ours);
    fseek(journal->file, 0, SEEK_END);
    long size = ftell(journal->file);
    rewind(journal->file);
    if (!fgets(found, sizeof found, journal->file) || strcmp(found, ours) != 0) {
        journal->is_foreign = size > (long)strlen(ours);
        return STATUS_OK;
    }
    for (journal->end = (long)strlen(ours);; note_entry(journal, journal->latest)) {
        TRY(read_entry(journal, journal->end, size));
        if (!journal->latest) return STATUS_OK;
    }
}

Status journal_open(Journal *journal, const Plan *plan) {
    const char *table = plan->arguments->sweep.out;
    size_t size = strlen(table) + sizeof JOURNAL_ENDING;
    *journal = (Journal){plan, memory_new(size, 1), .places = memory_new(plan->runs, sizeof *journal->places)};
    if (!journal->path || !journal->places) return FAIL_NO_MEMORY();
    snprintf(journal->path, size, "%s" JOURNAL_ENDING, table);
    journal->file = file_open_to_update(journal->path);
    if (!journal->file) return FAIL(STATUS_ERROR, "%s: cannot write there: %s", table, strerror(errno));
    if (file_lock(journal->file)) return read_entries(journal);
    fclose(journal->file);
    journal->file = NULL;
    return FAIL(STATUS_ERROR, "%s: another sweep is writing this table now.", table);
}

void journal_close(Journal *journal) {
    if (journal->file && fseek(journal->file, 0, SEEK_END) == 0 && ftell(journal->file) == 0) remove(journal->path);
    if (journal->file) fclose(journal->file);
    memory_free(journal->path);
    memory_free(journal->places);
    memory_free(journal->latest);
}

static void forget_all(Journal *journal) {
    memset(journal->places, 0, journal->plan->runs * sizeof *journal->places);
    journal->done = 0;
}

void journal_disown(Journal *journal) {
    forget_all(journal);
    journal->end = 0;
    journal->is_foreign = true;
}

Status journal_restart(Journal *journal) {
    char heading[HEADING_SIZE];
    make_heading(journal, heading);
    forget_all(journal);
    journal->is_foreign = false;
    journal->end = (long)strlen(heading);
    rewind(journal->file);
    bool written = file_empty(journal->file) && fputs(heading, journal->file) >= 0 && fflush(journal->file) == 0;
    return written ? STATUS_OK : file_cannot_write(journal->path);
}

Status journal_add(Journal *journal, const Outcome *outcome) {
    Entry entry = {outcome->size, checksum(journal, outcome, outcome->size)};
    if (fseek(journal->file, journal->end, SEEK_SET) != 0 || fwrite(&entry, sizeof entry, 1, journal->file) != 1 ||
        fwrite(outcome, outcome->size, 1, journal->file) != 1 || fflush(journal->file) != 0)
        return file_cannot_write(journal->path);
    note_entry(journal, outcome);
    return STATUS_OK;
}

void journal_forget(Journal *journal, size_t run) {
    journal->done -= journal_has(journal, run);
    journal->places[run] = 0;
}

Status journal_read(Journal *journal, size_t run, const Outcome **outcome) {
    TRY(read_entry(journal, journal->places[run], journal->end));
    *outcome = journal->latest;
    return *outcome ? STATUS_OK : FAIL(STATUS_ERROR, "%s: this file was changed during the sweep.", journal->path);
}
