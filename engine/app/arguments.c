#include "app/arguments.h"

#include "base/suggest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEPS = 600 };
enum { WINDOW = 1 << COMMAND_WINDOW, RUN = 1 << COMMAND_RUN, SCENES = WINDOW | RUN | 1 << COMMAND_CHECK, ANY = ~0 };

typedef enum {
    STEPS,
    SEED,
    THREADS,
    SET,
    INTERPRET,
    INDEX,
    CSV,
    PNG,
    SIZE,
    VIEW,
    JSON,
    HELP,
    VERSION,
    OPTION_COUNT
} Option;

static const struct {
    const char *name, *value;
    int commands;
    const char *help;
} OPTIONS[OPTION_COUNT] = {
    [STEPS] = {"--steps", "N", RUN, "how many steps to run (default 600)"},
    [SEED] = {"--seed", "N", SCENES, "the same seed gives the same run (default 1)"},
    [THREADS] = {"--threads", "N", SCENES, "how many threads to use (default: every core)"},
    [SET] = {"--set", "NAME=VALUE", SCENES, "give a parameter a value; may be repeated"},
    [INTERPRET] = {"--interpret", NULL, WINDOW | RUN, "do not compile the rules; slower, with the same result"},
    [INDEX] = {"--index", "NAME", SCENES, "the spatial index: grid"},
    [CSV] = {"--csv", "FILE", RUN, "write the measures of every step"},
    [PNG] = {"--png", "FILE", RUN, "write a picture of the last step"},
    [SIZE] = {"--size", "WIDTHxHEIGHT", RUN, "the picture's size in pixels"},
    [VIEW] = {"--view", "ZOOM[,X,Y[,Z]]", RUN, "magnify the picture, around a position"},
    [JSON] = {"--json", NULL, RUN, "print the summary as one JSON object"},
    [HELP] = {"--help", NULL, ANY, "show this text"},
    [VERSION] = {"--version", NULL, ANY, "show the version"},
};

static const char *const COMMANDS[] = {
    [COMMAND_RUN] = "run", [COMMAND_CHECK] = "check", [COMMAND_LIST] = "list", "help"};

void arguments_print_help(void) {
    puts("Throng: a sandbox for emergent behaviour.\n\n"
         "  throng [SCENE]        open the window\n"
         "  throng run SCENE      run without a window, and print a summary\n"
         "  throng check SCENE    look for errors, and say which rules compile\n"
         "  throng list           name the built-in scenes\n\n"
         "SCENE is a built-in name, or the path of a Lua file.\n\nOptions:");
    for (int i = 0; i < OPTION_COUNT; i++)
        printf("  %s %-*s %s\n", OPTIONS[i].name, 20 - (int)strlen(OPTIONS[i].name),
               OPTIONS[i].value ? OPTIONS[i].value : "", OPTIONS[i].help);
    puts("\nExit status: 0, 1 for an error in a scene or file, 2 for wrong usage.");
}

static Status parse_integer(Option option, const char *text, int64_t least, int64_t most, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end > text && !*end && !errno && *value >= least && *value <= most) return STATUS_OK;
    return FAIL(STATUS_USAGE, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'.",
                OPTIONS[option].name, least, most, text);
}

static Status add_setting(Arguments *arguments, char *text) {
    char *equals = strchr(text, '=');
    if (!equals || equals == text) return FAIL(STATUS_USAGE, "--set takes NAME=VALUE, not '%s'.", text);
    *equals = '\0';
    TRY(ARRAY_PUSH(arguments->settings, (Setting){text, equals + 1}));
    arguments->options.settings = arguments->settings.items;
    arguments->options.setting_count = arguments->settings.count;
    return STATUS_OK;
}

static Status check_index(const char *name) {
    Suggestion suggestion = suggest_begin(name);
    suggest_offer(&suggestion, "grid");
    return strcmp(name, "grid") == 0 ? STATUS_OK
                                     : FAIL(STATUS_USAGE, "there is no index '%s'.%s", name, suggest_text(&suggestion));
}

static Status apply_option(Arguments *arguments, Option option, char *value) {
    int64_t threads;
    switch (option) {
    case STEPS: return parse_integer(option, value, 0, INT64_MAX, &arguments->steps);
    case SEED: return parse_integer(option, value, INT64_MIN, INT64_MAX, &arguments->options.seed);
    case THREADS:
        TRY(parse_integer(option, value, 1, POOL_MAX_WORKERS, &threads));
        arguments->options.threads = (int)threads;
        break;
    case SET: return add_setting(arguments, value);
    case INDEX: return check_index(value);
    case INTERPRET: arguments->options.interpret = true; break;
    case CSV: arguments->csv = value; break;
    case PNG: arguments->png = value; break;
    case SIZE: return framing_set_size(&arguments->framing, value);
    case VIEW: return framing_set_view(&arguments->framing, value);
    case JSON: arguments->json = true; break;
    default: arguments->command = option == HELP ? COMMAND_HELP : COMMAND_VERSION;
    }
    return STATUS_OK;
}

/* Takes "--name value" or "--name=value", and moves *at past what it took. */
static Status parse_option(Arguments *arguments, int count, char **words, int *at) {
    char *word = words[*at], *value = strchr(word, '=');
    if (value) *value++ = '\0';
    Suggestion suggestion = suggest_begin(word);
    Option option = strcmp(word, "-h") == 0 ? HELP : STEPS;
    for (; option < OPTION_COUNT && strcmp(word, "-h") != 0 && strcmp(word, OPTIONS[option].name) != 0; option++)
        suggest_offer(&suggestion, OPTIONS[option].name);
    if (option == OPTION_COUNT)
        return FAIL(STATUS_USAGE, "there is no option '%s'.%s", word, suggest_text(&suggestion));
    if (!(OPTIONS[option].commands >> arguments->command & 1))
        return FAIL(STATUS_USAGE, "%s is an option of 'throng run'.", word);
    if (!OPTIONS[option].value && value) return FAIL(STATUS_USAGE, "%s takes no value.", word);
    if (OPTIONS[option].value && !value) {
        if (++*at == count) return FAIL(STATUS_USAGE, "%s needs a value: %s %s.", word, word, OPTIONS[option].value);
        value = words[*at];
    }
    return apply_option(arguments, option, value ? value : word);
}

static Status parse_scene(Arguments *arguments, const char *word) {
    if (arguments->scene && arguments->command == COMMAND_WINDOW) {
        Suggestion suggestion = suggest_begin(arguments->scene);
        for (size_t i = COMMAND_RUN; i < COUNT_OF(COMMANDS); i++) suggest_offer(&suggestion, COMMANDS[i]);
        return FAIL(STATUS_USAGE, "there is no command '%s'.%s", arguments->scene, suggest_text(&suggestion));
    }
    if (arguments->scene || arguments->command == COMMAND_LIST)
        return FAIL(STATUS_USAGE, "'%s' is one word too many.", word);
    arguments->scene = word;
    return STATUS_OK;
}

Status arguments_parse(Arguments *arguments, int count, char **words) {
    *arguments = (Arguments){.steps = DEFAULT_STEPS, .options.seed = 1};
    for (size_t i = COMMAND_RUN; i < COUNT_OF(COMMANDS) && count > 1; i++)
        if (strcmp(words[1], COMMANDS[i]) == 0) arguments->command = (AppCommand)i;
    for (int at = arguments->command == COMMAND_WINDOW ? 1 : 2; at < count && arguments->command < COMMAND_HELP; at++)
        TRY(words[at][0] == '-' ? parse_option(arguments, count, words, &at) : parse_scene(arguments, words[at]));
    if ((arguments->command == COMMAND_RUN || arguments->command == COMMAND_CHECK) && !arguments->scene)
        return FAIL(STATUS_USAGE, "%s needs a scene, as in 'throng %s flock'.", words[1], words[1]);
    return STATUS_OK;
}

void arguments_free(Arguments *arguments) { ARRAY_FREE(arguments->settings); }
