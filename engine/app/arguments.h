/* The command line, parsed. Its strings point into argv. */
#pragma once
#include "app/picture.h"
#include "script/scene.h"

typedef enum { COMMAND_WINDOW, COMMAND_RUN, COMMAND_CHECK, COMMAND_LIST, COMMAND_HELP, COMMAND_VERSION } AppCommand;

typedef struct {
    AppCommand command;
    const char *scene, *csv, *png;
    int64_t steps;
    bool json;
    Framing framing;
    SceneOptions options;
    ARRAY(Setting) settings;
} Arguments;

/* Call arguments_free whatever it returns. */
Status arguments_parse(Arguments *arguments, int count, char **words);
void arguments_free(Arguments *arguments);
void arguments_print_help(void);
