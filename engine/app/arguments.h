/* The command line, parsed. Its strings point into argv. */
#pragma once
#include "app/picture.h"
#include "script/scene.h"

typedef enum {
    COMMAND_WINDOW,
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_LIST,
    COMMAND_SWEEP,
    COMMAND_NEW,
    COMMAND_BENCH,
    COMMAND_HELP,
    COMMAND_VERSION
} AppCommand;

#define JOURNAL_ENDING ".journal" /* after the name of a sweep's table */

enum { MAX_PLOT_FILES = 64 };

/* How a run becomes one number: a measure's last value, its mean or its peak, or the step at which the run ended. */
typedef enum { SUMMARY_END, SUMMARY_MEAN, SUMMARY_PEAK, SUMMARY_STOP, SUMMARY_COUNT } RunSummary;

extern const char *const SUMMARY_NAMES[SUMMARY_COUNT];

typedef struct {
    ARRAY(Setting) varied;
    int64_t repeats, every;
    ARRAY(const char *) measures;
    const char *out, *series, *chart, *against;
    RunSummary summary;
    bool overwrite, progress, records;
} SweepArguments;

typedef struct {
    AppCommand command, topic; /* the topic is the command that --help came with */
    const char *scene, *csv, *png, *out, *save, *load;
    int64_t steps, most_agents;
    Framing framing;
    bool json, has_seed, show_ir;
    SceneOptions options;
    ARRAY(Setting) settings;
    ARRAY(Setting) plots; /* the name, or NULL for all, and the file */
    SweepArguments sweep;
    double timeout;
} Arguments;

/* Call arguments_free whatever it returns. */
Status arguments_parse(Arguments *arguments, int count, char **words);
void arguments_free(Arguments *arguments);
void arguments_print_help(AppCommand topic);
