/* What --records prints on standard output, for the interface or another program: one record to a line, with tabs
 * between its fields. docs/experiments.md lists the kinds. */
#pragma once
#include "app/sweep/journal.h"

/* The plan, and the runs that the journal already has. */
Status records_begin(Journal *journal);

void records_doubt(const char *doubt);
void records_run(const Outcome *outcome);
void records_failure(const char *reason);
