/* A sweep's charts: each chosen measure's mean and standard deviation over the repeats, against a parameter or against
 * time. Each combination of the other varied parameters is a line. Failed runs are left out, and each point knows how
 * many runs it holds. */
#pragma once
#include "app/sweep/journal.h"

/* What can be known to be wrong before any run. */
Status spread_check(const Plan *plan);

/* The journal must hold every run. */
Status spread_write_chart(Journal *journal);
