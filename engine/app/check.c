/* `throng check` and `throng list`. */
#include "app/catalog.h"
#include "app/commands.h"
#include "base/os/system.h"
#include "base/text.h"
#include "rules/ir/print.h"
#include "session/picture.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_diagnostic(const Diagnostic *note) {
    text_printf_line(stdout, "%s", diagnostic_words(note, (char[MESSAGE_SIZE]){0}));
}

static void print_note(void *unused, const char *line, size_t size) { text_show_line(stdout, line, size); }

static void print_backend(const char *rule, const char *backend) {
    if (strcmp(backend, "batch") == 0 || strcmp(backend, "reference") == 0)
        text_printf_line(stdout, "%s: it runs on the %s machine, without machine code", rule, backend);
    else
        text_printf_line(stdout, "%s: it runs as machine code (%s)", rule, backend);
}

static void print_details(const char *name, const RuleReport *report, bool show_ir) {
    if (report->slow_note) print_diagnostic(report->slow_note);
    for (size_t i = 0; i < report->remark_count; i++) print_diagnostic(&report->remarks[i]);
    if (report->backend) print_backend(name, report->backend);
    if (show_ir && report->ir) ir_print(stdout, report->ir);
}

static Status report_rules(Scene *scene, bool show_ir) {
    for (size_t i = 0; i < scene_rule_count(scene); i++) {
        RuleReport report;
        TRY(scene_rule_report(scene, i, &report));
        if (report.mode == RULE_NONE) continue;
        text_printf_line(stdout, "%s: step is %s", scene_rule_name(scene, i),
                         report.mode == RULE_COMPILED ? "compiled" : "interpreted");
        if (report.compiled_steps && report.interpreted_steps)
            text_printf_line(stdout, "%s: it was interpreted in %" PRId64 " of %" PRId64 " steps",
                             scene_rule_name(scene, i), report.interpreted_steps,
                             report.compiled_steps + report.interpreted_steps);
        print_details(scene_rule_name(scene, i), &report, show_ir);
    }
    return STATUS_OK;
}

typedef struct {
    double all, measures, applied_in_setup;
} Seconds;

static const char *mode_in_words(const RuleReport *report) {
    return report->mode == RULE_COMPILED ? "compiled"
           : report->too_short           ? "too short to gain by compiling"
                                         : "interpreted";
}

static void report_share(const char *what, const char *how, double seconds, const Seconds *spent) {
    if (seconds > 0) printf("%s: %s%sin %.0f%% of the time\n", what, how, *how ? ", " : "", 100 * seconds / spent->all);
}

/* Such code is often too cheap to matter, so its reason is no note, and stands under its share of the time. */
static void print_part_details(const char *name, RuleReport report, bool show_ir) {
    if (report.slow_note) {
        Diagnostic reason = *report.slow_note;
        reason.is_note = false;
        text_printf_line(stdout, "  %s", diagnostic_words(&reason, (char[MESSAGE_SIZE]){0}));
    }
    report.slow_note = NULL;
    print_details(name, &report, show_ir);
}

static void report_part(const char *what, const RuleReport *report, double seconds, const Seconds *spent,
                        bool show_ir) {
    report_share(what, mode_in_words(report), seconds, spent);
    print_part_details(what, *report, show_ir);
}

static Status report_sequence(Scene *scene, const Seconds *spent, bool show_ir) {
    RuleReport report;
    report_share("applied rules", "", scene_sequence_seconds(scene, SEQUENCE_APPLIED) - spent->applied_in_setup, spent);
    report_share("births by hatch", "", scene_sequence_seconds(scene, SEQUENCE_BIRTHS), spent);
    report_share("steps with an order", "", scene_sequence_seconds(scene, SEQUENCE_TURNS), spent);
    TRY(scene_laters_report(scene, &report));
    report_part("later calls", &report, scene_sequence_seconds(scene, SEQUENCE_LATERS), spent, show_ir);
    TRY(scene_update_report(scene, &report));
    report_part("scene.update", &report, scene_sequence_seconds(scene, SEQUENCE_UPDATE), spent, show_ir);
    report_share("measures", "", spent->measures, spent);
    for (size_t i = 0; i < scene_measure_count(scene); i++) {
        TRY(scene_measure_report(scene, i, &report));
        if (!report.too_short)
            text_printf_line(stdout, "measure '%s': %s", scene_measure_name(scene, i), mode_in_words(&report));
        report.backend = NULL;
        print_part_details("", report, show_ir && !report.too_short);
    }
    return STATUS_OK;
}

/* It takes the measures after each step, as the window does. One step finds most errors that loading does not. */
static Status take_step(Scene *scene, bool is_first, Seconds *spent) {
    double began = system_seconds();
    TRY(scene_step(scene));
    spent->all += system_seconds() - began;
    if (is_first) TRY(scene_try_watchers(scene, scene_try_picture));
    for (size_t i = 0; i < scene_measure_count(scene); i++) {
        began = system_seconds();
        TRY(scene_measure(scene, i, &(double){0}));
        double seconds = system_seconds() - began;
        spent->measures += seconds;
        spent->all += seconds;
    }
    return STATUS_OK;
}

static Status check_scene(Scene *scene, int64_t steps, bool show_ir) {
    Seconds spent = {.applied_in_setup = scene_sequence_seconds(scene, SEQUENCE_APPLIED)};
    int64_t taken = 0;
    for (; taken < steps && !(taken && scene_world(scene)->stopped); taken++) TRY(take_step(scene, !taken, &spent));
    TRY(scene_note_slips(scene));
    TRY(report_rules(scene, show_ir));
    TRY(report_sequence(scene, &spent, show_ir));
    if (taken > 1)
        printf("No errors in loading, setup and %" PRId64 " steps.\n", taken);
    else
        puts(taken ? "No errors in loading, setup and the first step." : "No errors in loading and setup.");
    return STATUS_OK;
}

Status command_check(const Arguments *arguments) {
    Scene *scene;
    SceneOptions options = arguments->options;
    options.note = print_note;
    TRY(catalog_open(&scene, arguments->scene, &options));
    Status status = check_scene(scene, arguments->steps, arguments->show_ir);
    scene_close(scene);
    return status;
}

Status command_list(void) {
    for (size_t i = 0; i < BUILT_IN_SCENES.count; i++) {
        char name[SCENE_NAME_SIZE];
        Scene *scene;
        catalog_name(&BUILT_IN_SCENES.files[i], name);
        TRY(catalog_open(&scene, name, &(SceneOptions){.threads = 1, .skip_setup = true}));
        printf("%-12s %s\n", name, scene_title(scene));
        scene_close(scene);
    }
    return STATUS_OK;
}
