/* `throng check` and `throng list`. */
#include "app/catalog.h"
#include "app/commands.h"
#include "base/text.h"
#include "rules/ir/print.h"
#include "session/picture.h"

#include <stdio.h>

static void print_diagnostic(const Diagnostic *note) {
    text_printf_line(stdout, "%s", diagnostic_words(note, (char[MESSAGE_SIZE]){0}));
}

static void print_note(void *unused, const char *line, size_t size) { text_show_line(stdout, line, size); }

static Status report_rules(Scene *scene, bool show_ir) {
    for (size_t i = 0; i < scene_rule_count(scene); i++) {
        RuleReport report;
        TRY(scene_rule_report(scene, i, &report));
        if (report.mode == RULE_NONE) continue;
        text_printf_line(stdout, "%s: step is %s", scene_rule_name(scene, i),
                         report.mode == RULE_COMPILED ? "compiled" : "interpreted");
        if (report.slow_note) print_diagnostic(report.slow_note);
        for (size_t remark = 0; remark < report.remark_count; remark++) print_diagnostic(&report.remarks[remark]);
        if (show_ir && report.ir) ir_print(stdout, report.ir);
    }
    return STATUS_OK;
}

/* One step finds most errors that loading does not. */
static Status check_scene(Scene *scene, bool show_ir) {
    TRY(scene_step(scene));
    TRY(scene_try_watchers(scene, scene_try_picture));
    TRY(scene_note_slips(scene));
    TRY(report_rules(scene, show_ir));
    puts("No errors in loading, setup and the first step.");
    return STATUS_OK;
}

Status command_check(const Arguments *arguments) {
    Scene *scene;
    SceneOptions options = arguments->options;
    options.note = print_note;
    TRY(catalog_open(&scene, arguments->scene, &options));
    Status status = check_scene(scene, arguments->show_ir);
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
