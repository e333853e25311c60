/* The files that a sweep's runs have read: modules, maps and data. They belong to a run's identity as the scene's text
 * does. A run lists each as a text: a hash of its bytes, whether its path starts at the scene's folder, and the path.
 * So a folder that is moved or copied is judged by its own files. */
#pragma once
#include "app/sweep/plan.h"
#include "base/bytes.h"
#include "base/text.h"

/* Free its list with ARRAY_FREE. */
typedef struct {
    const Plan *plan;
    Bytes list;
} Inputs;

/* A FileObserver for one run. */
Status inputs_record(void *inputs, const char *path, const Text *bytes);

/* Compares a run's list with the files as they are, and with the lists reviewed before. It fails if one of them is an
 * output of the sweep. *changed is the path of one that differs, which lasts as long as `list`, or NULL. */
Status inputs_review(Inputs *reviewed, Span list, const char **changed);
