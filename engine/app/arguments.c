#include "app/arguments.h"

#include "app/limit_options.h"
#include "base/os/system.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/typed.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_STEPS = 600 };
enum { WINDOW = 1 << COMMAND_WINDOW, RUN = 1 << COMMAND_RUN, SWEEP = 1 << COMMAND_SWEEP, BENCH = 1 << COMMAND_BENCH };
enum { CHECK = 1 << COMMAND_CHECK, SCENES = WINDOW | RUN | SWEEP | CHECK, ANY = ~0 };

typedef enum {
    STEPS,
    SEED,
    THREADS,
    SET,
    INTERPRET,
    INDEX,
    CSV,
    PNG,
    PLOT,
    SIZE,
    VIEW,
    SAVE,
    LOAD,
    JSON,
    IR,
    VARY,
    REPEATS,
    OUT,
    SERIES,
    EVERY,
    CHART,
    MEASURE,
    AGAINST,
    SUMMARY,
    RECORDS,
    OVERWRITE,
    PROGRESS,
    CONFINED,
    TIMEOUT,
    AGENTS,
    HELP,
    VERSION,
    OPTION_COUNT
} Option;

static const struct {
    const char *name, *value;
    int commands;
    const char *help;
} OPTIONS[OPTION_COUNT] = {
    [STEPS] = {"--steps", "N", RUN | SWEEP | CHECK, "how many steps to run (default 600, and 1 for check)"},
    [SEED] = {"--seed", "N", SCENES | BENCH, "the same seed gives the same run (default 1)"},
    [THREADS] = {"--threads", "N", SCENES | BENCH, "how many threads to use (default: every core)"},
    [SET] = {"--set", "NAME=VALUE", SCENES, "give a parameter a value; may be repeated"},
    [INTERPRET] = {"--interpret", NULL, WINDOW | RUN | SWEEP, "do not compile the rules; slower, with the same result"},
    [INDEX] = {"--index", "NAME", SCENES | BENCH, "brute, grid (default), tiles, tree, dbscan or dbscan-grid"},
    [CSV] = {"--csv", "FILE", RUN, "write the measures of every step; - is standard output"},
    [PNG] = {"--png", "FILE", RUN, "write a picture of the last step"},
    [PLOT] = {"--plot", "[NAME=]FILE", RUN, "draw a plot or histogram, or all of them, as a PNG; may be repeated"},
    [SIZE] = {"--size", "WIDTHxHEIGHT", RUN, "the picture's size in pixels"},
    [VIEW] = {"--view", "ZOOM[,X,Y[,Z]]", RUN, "magnify the picture, around a position"},
    [SAVE] = {"--save", "FILE", RUN, "write a snapshot of the last step"},
    [LOAD] = {"--load", "FILE", WINDOW | RUN, "go on from a snapshot, which holds its own scene and seed"},
    [JSON] = {"--json", NULL, RUN, "print the summary as one JSON object"},
    [IR] = {"--ir", NULL, CHECK, "also print the operations that each rule is compiled to"},
    [VARY] = {"--vary", "NAME=VALUES", SWEEP, "sweep over a range from:to:step, or a list a,b,c; may be repeated"},
    [REPEATS] = {"--repeats", "N", SWEEP, "how many seeds to run for each combination (default 1)"},
    [OUT] = {"--out", "PATH", SWEEP | BENCH, "the sweep's table (default runs.csv), or bench's folder (throng-bench)"},
    [SERIES] = {"--series", "FILE", SWEEP, "also write every run's measures over time"},
    [EVERY] = {"--every", "N", SWEEP, "steps between the rows of --series (default 1)"},
    [CHART] = {"--chart", "FILE", SWEEP, "also draw a measure's mean and spread, as a PNG"},
    [MEASURE] = {"--measure", "NAME", SWEEP, "a measure to chart (default: the first); may be repeated"},
    [AGAINST] = {"--against", "NAME", SWEEP, "the chart's x axis: a varied parameter (default: the first), or time"},
    [SUMMARY] = {"--summary", "KIND", SWEEP, "chart each run's end (default), mean or peak, or the step of its stop"},
    [RECORDS] = {"--records", NULL, SWEEP, "print lines of fields for another program, in place of words"},
    [OVERWRITE] = {"--overwrite", NULL, SWEEP, "start the sweep afresh, replacing its files"},
    [CONFINED] = {"--confined", NULL, SWEEP, "no parameter's value opens a file outside the scene's folder"},
    [PROGRESS] = {"--progress", NULL, SWEEP, "without a terminal, report progress twice a second, not every ten"},
    [AGENTS] = {"--agents", "N", BENCH, "the most agents that bench tries (default 1000000)"},
    [TIMEOUT] = {"--timeout", "SECONDS", SWEEP, "as under Limits; in a sweep the default is 60"},
    [HELP] = {"--help", NULL, ANY, "show this text"},
    [VERSION] = {"--version", NULL, ANY, "show the version"},
};

static const char *const COMMANDS[] = {
    [COMMAND_RUN] = "run", [COMMAND_CHECK] = "check", [COMMAND_LIST] = "list", [COMMAND_SWEEP] = "sweep",
    [COMMAND_NEW] = "new", [COMMAND_BENCH] = "bench", [COMMAND_HELP] = "help"};

const char *const SUMMARY_NAMES[SUMMARY_COUNT] = {"end", "mean", "peak", "stop"};

void arguments_print_help(AppCommand topic) {
    puts("Throng: a sandbox for emergent behaviour.\n\n"
         "  throng [SCENE]        open the window\n"
         "  throng run SCENE      run without a window, and print a summary\n"
         "  throng check SCENE    look for errors, and say which rules compile\n"
         "  throng sweep SCENE    run it many times, with varied parameters and seeds\n"
         "  throng new NAME       start a scene of your own in NAME.lua\n"
         "  throng bench          time the spatial indexes, and chart how they scale\n"
         "  throng list           name the built-in scenes\n\n"
         "SCENE is a built-in name, or the path of a Lua file.\n");
    bool all = topic == COMMAND_WINDOW || topic == COMMAND_HELP;
    printf(all ? "Options:\n" : "Options of %s:\n", COMMANDS[topic]);
    for (int i = 0; i < OPTION_COUNT; i++)
        if (all || OPTIONS[i].commands >> topic & 1)
            printf("  %s %-*s %s\n", OPTIONS[i].name, 20 - (int)strlen(OPTIONS[i].name),
                   OPTIONS[i].value ? OPTIONS[i].value : "", OPTIONS[i].help);
    if (all || SCENES >> topic & 1) limit_options_print_help();
    puts("\nExit status: 0, 1 for an error in a scene or file, 2 for wrong usage.");
}

static Status parse_integer(Option option, const char *text, int64_t least, int64_t most, int64_t *value) {
    TypedNumber number;
    const char *name = OPTIONS[option].name;
    bool read = typed_number(text, &number) == STATUS_OK;
    if (!read || !number.is_whole || number.whole < least || number.whole > most)
        return FAIL(STATUS_USAGE, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'.%s%s", name, least,
                    most, text, *number.doubt ? " " : "", number.doubt);
    if (*number.doubt) text_printf_line(stderr, "note: for %s, %s", name, number.doubt);
    *value = number.whole;
    return STATUS_OK;
}

static char *trim(char *text) {
    text += strspn(text, " ");
    for (size_t size = strlen(text); size && text[size - 1] == ' ';) text[--size] = '\0';
    return text;
}

static char *lower_case(char *text) {
    for (char *at = text; *at; at++) *at = (char)tolower((unsigned char)*at);
    return text;
}

/* The words that are still to be read. */
typedef struct {
    char **next, **end;
} Unread;

static char *next_word(Unread *words) { return words->next < words->end ? *words->next++ : NULL; }

/* Takes "= value" or "=value", as a shell passes them when a space stood before the sign. */
static char *take_after_equals(Unread *words) {
    if (words->next == words->end || **words->next != '=') return NULL;
    char *value = next_word(words) + 1;
    return *value ? value : next_word(words);
}

/* After "name=", a word is the value unless it could be the scene or an option, since a value may be empty. */
static bool value_follows(const Arguments *arguments, const Unread *words) {
    const char *word = words->next < words->end ? *words->next : NULL;
    return word && (isdigit((unsigned char)word[word[0] == '-']) ? !system_is_file(word) || arguments->scene
                                                                 : word[0] != '-' && arguments->scene);
}

static Status add_setting(Arguments *arguments, Option option, char *text, Unread *words) {
    char *equals = strchr(text, '='), *value = equals ? equals + 1 : take_after_equals(words);
    if (!value || text + strspn(text, " ") == equals)
        return FAIL(STATUS_USAGE, "%s takes %s, not '%s'.", OPTIONS[option].name, OPTIONS[option].value, text);
    if (equals && equals[-1] == ' ') value = trim(value);
    if (equals) *equals = '\0';
    if (!*value && value_follows(arguments, words)) value = next_word(words);
    Setting setting = {trim(text), value};
    if (option == VARY) return ARRAY_PUSH(arguments->sweep.varied, setting);
    TRY(ARRAY_PUSH(arguments->settings, setting));
    arguments->options.settings = arguments->settings.items;
    arguments->options.setting_count = arguments->settings.count;
    return STATUS_OK;
}

static Status add_plot(Arguments *arguments, char *text) {
    if (arguments->plots.count == MAX_PLOT_FILES)
        return FAIL(STATUS_USAGE, "--plot can be given %d times.", MAX_PLOT_FILES);
    char *equals = strchr(text, '=');
    if (!equals) return ARRAY_PUSH(arguments->plots, (Setting){NULL, text});
    *equals = '\0';
    return ARRAY_PUSH(arguments->plots, (Setting){*text ? trim(text) : NULL, trim(equals + 1)});
}

static Status parse_summary(const char *name, RunSummary *summary) {
    for (*summary = SUMMARY_END; *summary < SUMMARY_COUNT; ++*summary)
        if (strcmp(name, SUMMARY_NAMES[*summary]) == 0) return STATUS_OK;
    return FAIL(STATUS_USAGE, "--summary takes end, mean, peak or stop, not '%s'.", name);
}

static Status apply_option(Arguments *arguments, Option option, char *value, Unread *words) {
    static const SceneOptions NOTHING_TYPED;
    int64_t threads;
    switch (option) {
    case STEPS: return parse_integer(option, value, 0, INT64_MAX, &arguments->steps);
    case SEED:
        arguments->has_seed = true;
        return parse_integer(option, value, INT64_MIN, INT64_MAX, &arguments->options.seed);
    case THREADS:
        TRY(parse_integer(option, value, 1, POOL_MAX_WORKERS, &threads));
        arguments->options.threads = (int)threads;
        break;
    case SET:
    case VARY: return add_setting(arguments, option, value, words);
    case INDEX: arguments->options.index = lower_case(value); return index_kind_named(value, &(IndexKind){0});
    case INTERPRET: arguments->options.interpret = true; break;
    case CSV: arguments->csv = value; break;
    case PNG: arguments->png = value; break;
    case PLOT: return add_plot(arguments, value);
    case SIZE: return framing_set_size(&arguments->framing, value);
    case VIEW: return framing_set_view(&arguments->framing, value);
    case SAVE: arguments->save = value; break;
    case LOAD: arguments->load = value; break;
    case IR: arguments->show_ir = true; break;
    case JSON: arguments->json = true; break;
    case REPEATS: return parse_integer(option, value, 1, INT64_MAX, &arguments->sweep.repeats);
    case EVERY: return parse_integer(option, value, 1, INT64_MAX, &arguments->sweep.every);
    case OUT: arguments->out = arguments->sweep.out = value; break;
    case AGENTS: return parse_integer(option, value, 30, 1000000, &arguments->most_agents);
    case SERIES: arguments->sweep.series = value; break;
    case CHART: arguments->sweep.chart = value; break;
    case MEASURE: return ARRAY_PUSH(arguments->sweep.measures, value);
    case AGAINST: arguments->sweep.against = value; break;
    case SUMMARY: return parse_summary(lower_case(value), &arguments->sweep.summary);
    case RECORDS: arguments->sweep.records = true; break;
    case OVERWRITE: arguments->sweep.overwrite = true; break;
    case CONFINED: arguments->options.typed = &NOTHING_TYPED; break;
    case PROGRESS: arguments->sweep.progress = true; break;
    case TIMEOUT: return limit_option_parse(LIMIT_TIME, value, &arguments->timeout);
    default: arguments->command = option == HELP ? COMMAND_HELP : COMMAND_VERSION;
    }
    return STATUS_OK;
}

/* The value in "--name=value", "--name value" or "--name = value". `attached` is what followed an = in its own word. */
static char *take_value(char *attached, Unread *words) {
    char *value = attached ? attached : take_after_equals(words);
    bool follows = !value || (!*value && words->next < words->end && isdigit((unsigned char)**words->next));
    return follows ? next_word(words) : value;
}

static Status parse_option(Arguments *arguments, Unread *words) {
    char *word = next_word(words), *value = strchr(word, '=');
    if (value) *value++ = '\0';
    word = trim(word);
    Suggestion suggestion = suggest_begin(word);
    Option option = strcmp(word, "-h") == 0 ? HELP : STEPS;
    for (; option < OPTION_COUNT && strcmp(word, "-h") != 0 && strcmp(word, OPTIONS[option].name) != 0; option++)
        suggest_offer(&suggestion, OPTIONS[option].name);
    Limit limit = limit_option_find(word, &suggestion);
    bool is_own = option < OPTION_COUNT && OPTIONS[option].commands >> arguments->command & 1;
    if (limit < LIMIT_COUNT && !is_own) return limit_option_apply(limit, take_value(value, words));
    if (option == OPTION_COUNT)
        return FAIL(STATUS_USAGE, "there is no option '%s'.%s", word, suggest_text(&suggestion));
    if (!is_own)
        return FAIL(STATUS_USAGE, "%s is an option of 'throng %s'.", word,
                    OPTIONS[option].commands & RUN     ? "run"
                    : OPTIONS[option].commands & SWEEP ? "sweep"
                    : OPTIONS[option].commands & CHECK ? "check"
                                                       : "bench");
    if (!OPTIONS[option].value && value) return FAIL(STATUS_USAGE, "%s takes no value.", word);
    value = OPTIONS[option].value ? take_value(value, words) : word;
    if (!value) return FAIL(STATUS_USAGE, "%s needs a value: %s %s.", word, word, OPTIONS[option].value);
    return apply_option(arguments, option, value, words);
}

static Status parse_scene(Arguments *arguments, const char *word) {
    if (arguments->scene && arguments->command == COMMAND_WINDOW) {
        Suggestion suggestion = suggest_begin(arguments->scene);
        for (size_t i = COMMAND_RUN; i < COUNT_OF(COMMANDS); i++) suggest_offer(&suggestion, COMMANDS[i]);
        return FAIL(STATUS_USAGE, "there is no command '%s'.%s", arguments->scene, suggest_text(&suggestion));
    }
    if (arguments->scene || arguments->command == COMMAND_LIST || arguments->command == COMMAND_BENCH)
        return FAIL(STATUS_USAGE, "'%s' is one word too many.", word);
    const char *ending = strrchr(word, '.');
    bool loads = OPTIONS[LOAD].commands >> arguments->command & 1 && ending && strcmp(ending, ".throng") == 0;
    *(loads ? &arguments->load : &arguments->scene) = word;
    return STATUS_OK;
}

Status arguments_parse(Arguments *arguments, int count, char **words) {
    *arguments = (Arguments){.steps = DEFAULT_STEPS,
                             .most_agents = INT64_MAX,
                             .options.seed = 1,
                             .sweep = {.repeats = 1, .out = "runs.csv"}};
    for (size_t i = COMMAND_RUN; i < COUNT_OF(COMMANDS) && count > 1; i++)
        if (strcmp(words[1], COMMANDS[i]) == 0) arguments->command = (AppCommand)i;
    arguments->topic = arguments->command;
    if (arguments->command == COMMAND_CHECK) arguments->steps = 1;
    Unread rest = {words + (arguments->command == COMMAND_WINDOW ? 1 : 2), words + count};
    while (rest.next < rest.end && arguments->command < COMMAND_HELP)
        TRY(**rest.next == '-' ? parse_option(arguments, &rest) : parse_scene(arguments, next_word(&rest)));
    if (arguments->command == COMMAND_NEW && !arguments->scene)
        return FAIL(STATUS_USAGE, "new needs a name, as in 'throng new fish'.");
    if ((SCENES & ~WINDOW) >> arguments->command & 1 && !arguments->scene && !arguments->load)
        return FAIL(STATUS_USAGE, "%s needs a scene, as in 'throng %s flock'.", words[1], words[1]);
    return STATUS_OK;
}

void arguments_free(Arguments *arguments) {
    ARRAY_FREE(arguments->settings);
    ARRAY_FREE(arguments->plots);
    ARRAY_FREE(arguments->sweep.varied);
    ARRAY_FREE(arguments->sweep.measures);
}
