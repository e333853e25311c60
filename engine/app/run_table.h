/* `--csv`: a row for each step. Each goes out whole and at once, so however the run ends, the file has all that was
 * measured. A run that goes on from a snapshot keeps the rows before it, so that every step is there once. */
#pragma once
#include "app/arguments.h"

typedef struct {
    const char *path;
    Scene *scene;
    FILE *file;
    FILE *replaced; /* the file that had this name before, or NULL */
    long kept;      /* how many of its bytes the table begins with */
    const char **names;
    double *values;
    size_t count; /* the measures that existed when the table began */
} RunTable;

/* Writes the header and the present step. Call run_table_close whatever it returns. */
Status run_table_open(RunTable *table, Scene *scene, const Arguments *arguments);
Status run_table_add(RunTable *table);

/* Puts back the file that the table replaced, for when the scene turns out to read it. */
Status run_table_undo(RunTable *table);

Status run_table_close(RunTable *table);
