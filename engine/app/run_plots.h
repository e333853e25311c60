/* `run --plot [NAME=]FILE`: keeps the measures while a scene runs, and draws its plots and histograms at the end.
 * Its memory is bounded: a very long run keeps every second step, then every fourth, and so on, and always the last. */
#pragma once
#include "app/arguments.h"

/* All zeros until it is opened. */
typedef struct {
    const Arguments *arguments;
    Scene *scene;
    ARRAY(double) samples;
    size_t columns;
    int64_t first_step, stride;
} RunPlots;

/* Refuses a wrong name or kind of file before any step is taken. */
Status run_plots_open(RunPlots *plots, Scene *scene, const Arguments *arguments);

/* Call after each step. */
Status run_plots_add(RunPlots *plots);
Status run_plots_write(RunPlots *plots);
void run_plots_close(RunPlots *plots);
