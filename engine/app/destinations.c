#include "app/destinations.h"

#include "base/os/writing.h"

#include <string.h>
#include <strings.h>

enum { MOST = 4 + MAX_PLOT_FILES };

typedef struct {
    const char *option, *path;
} Destination;

typedef struct {
    Destination items[MOST];
    size_t count;
    char journal[PATH_SIZE];
} Destinations;

static void add(Destinations *list, const char *option, const char *path) {
    if (path) list->items[list->count++] = (Destination){option, path};
}

static void gather(Destinations *list, const Arguments *arguments) {
    list->count = 0;
    if (arguments->command == COMMAND_SWEEP) {
        snprintf(list->journal, sizeof list->journal, "%s%s", arguments->sweep.out, JOURNAL_ENDING);
        add(list, "--out", arguments->sweep.out);
        add(list, "--series", arguments->sweep.series);
        add(list, "--chart", arguments->sweep.chart);
        add(list, "the journal", list->journal);
        return;
    }
    if (arguments->csv && strcmp(arguments->csv, "-") != 0) add(list, "--csv", arguments->csv);
    add(list, "--png", arguments->png);
    add(list, "--save", arguments->save);
    for (size_t i = 0; i < arguments->plots.count; i++) add(list, "--plot", arguments->plots.items[i].value);
}

static Status would_replace(const Destination *output, const char *input) {
    return FAIL(STATUS_USAGE, "%s %s would replace %s. Choose another name.", output->option, output->path, input);
}

static bool ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, ending) == 0;
}

/* A picture may have no ending, or one that means nothing, as temporary files do. */
static bool names_other_format(const char *path) {
    static const char *const ENDINGS[] = {"avi", "avif",   "bmp", "csv",  "eps",  "gif", "heic",
                                          "ico", "jpeg",   "jpg", "json", "mov",  "mp4", "pdf",
                                          "svg", "throng", "tif", "tiff", "webm", "webp"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (ends_in(path, ENDINGS[i])) return true;
    return false;
}

static Status check_name(const Arguments *arguments, const Destination *output) {
    const char *path = output->path;
    if (!*path) return FAIL(STATUS_USAGE, "a file's name cannot be empty.");
    if (strcmp(path, "-") == 0)
        return FAIL(STATUS_USAGE, "%s needs a file's name. Only --csv can write to standard output, as '-'.",
                    output->option);
    if (ends_in(path, "lua"))
        return FAIL(STATUS_USAGE, "%s does not write Lua, and must not replace a scene such as '%s'.", output->option,
                    path);
    if (path == arguments->png && names_other_format(path))
        return FAIL(STATUS_USAGE, "--png writes only PNG pictures, which '%s' would not look like. Name it '%.*s.png'.",
                    path, (int)(strrchr(path, '.') - path), path);
    return STATUS_OK;
}

Status destinations_check(const Arguments *arguments) {
    Destinations list;
    gather(&list, arguments);
    for (const Destination *output = list.items; output < list.items + list.count; output++) {
        TRY(check_name(arguments, output));
        if (arguments->load && output->path != arguments->save && file_is_same(output->path, arguments->load))
            return would_replace(output, "the snapshot that the run goes on from");
        for (const Destination *other = list.items; other < output; other++)
            if (file_is_same(output->path, other->path))
                return FAIL(STATUS_USAGE, "%s %s and %s %s are one file, named for two different outputs.",
                            other->option, other->path, output->option, output->path);
    }
    return STATUS_OK;
}

Status destinations_check_input(const Arguments *arguments, const char *path) {
    Destinations list;
    gather(&list, arguments);
    for (const Destination *output = list.items; output < list.items + list.count; output++)
        if (file_is_same(output->path, path)) return would_replace(output, "the scene, or a file that it reads");
    return STATUS_OK;
}

bool destinations_csv_is_stdout(const Arguments *arguments) {
    const char *path = arguments->csv;
    return path && (strcmp(path, "-") == 0 || (system_is_file(path) && file_is_stream(path, stdout)));
}
