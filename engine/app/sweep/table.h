/* A sweep's CSV files. Each holds the runs up to the first that is missing from the journal, in the plan's order, so
 * its bytes do not depend on who did which run, or when. */
#pragma once
#include "app/sweep/journal.h"

typedef enum { TABLE_OF_RUNS, TABLE_OF_SAMPLES } TableKind;

/* The measures of the runs, in order of first appearance. All zeros is an empty one. */
typedef struct {
    ARRAY(char *) names;
    size_t runs;
} MeasureList;

Status measure_list_gather(MeasureList *list, Journal *journal);
void measure_list_free(MeasureList *list);

/* Replaces the file in one move. */
Status table_save(Journal *journal, TableKind kind);

/* Whether saving would lose nothing: the file is absent, or holds only what this journal has put there. */
Status table_is_ours(Journal *journal, TableKind kind, bool *ours);

const char *table_path(const Plan *plan, TableKind kind);
