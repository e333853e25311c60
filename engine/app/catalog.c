#include "app/catalog.h"

#include "base/files.h"
#include "base/suggest.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *file_name(const Asset *scene) { return strrchr(scene->name, '/') + 1; }

void catalog_name(const Asset *scene, char name[SCENE_NAME_SIZE]) {
    snprintf(name, SCENE_NAME_SIZE, "%.*s", (int)strcspn(file_name(scene), "."), file_name(scene));
}

/* Editors add endings of their own, which file managers then hide. */
static Status check_near_miss(const char *name) {
    char stem[PATH_SIZE];
    const char *dot = strrchr(name, '.');
    snprintf(stem, sizeof stem, "%.*s", dot && strcmp(dot, ".lua") == 0 ? (int)(dot - name) : PATH_SIZE, name);
    const char *ending = files_lua_ending(stem);
    return ending ? FAIL(STATUS_ERROR, "%s: there is no such file. Did you mean '%s%s'?", name, stem, ending)
                  : STATUS_OK;
}

Status catalog_read(const char *name, SceneFile *file) {
    Suggestion suggestion = suggest_begin(name);
    for (size_t i = 0; i < BUILT_IN_SCENES.count; i++) {
        const Asset *scene = &BUILT_IN_SCENES.files[i];
        char built_in[SCENE_NAME_SIZE];
        catalog_name(scene, built_in);
        suggest_offer(&suggestion, built_in);
        if (strcasecmp(name, built_in) != 0 || (strcmp(name, built_in) != 0 && system_is_file(name))) continue;
        *file = (SceneFile){{file_name(scene), scene->data, scene->size}, true, NULL};
        return STATUS_OK;
    }
    Text text;
    Status status = files_read(name, &text);
    *file = (SceneFile){{name, text.bytes, text.size, .is_file = true, text.legacy_line}, false, text.bytes};
    if (status == STATUS_OK || system_is_file(name)) return status;
    TRY(check_near_miss(name));
    if (strpbrk(name, "./")) return status;
    return FAIL(STATUS_USAGE, "there is no built-in scene or file '%s'.%s", name, suggest_text(&suggestion));
}

void catalog_release(SceneFile *file) {
    memory_free(file->owned);
    *file = (SceneFile){0};
}

Status catalog_open(Scene **scene, const char *name, const SceneOptions *options) {
    SceneFile file;
    TRY(catalog_read(name, &file));
    Status status = scene_open(scene, &file.source, options);
    catalog_release(&file);
    return status;
}
