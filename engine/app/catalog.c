#include "app/catalog.h"

#include "base/suggest.h"
#include "base/system.h"

#include <stdio.h>
#include <string.h>

static const char *file_name(const Asset *scene) { return strrchr(scene->name, '/') + 1; }

void catalog_name(const Asset *scene, char name[SCENE_NAME_SIZE]) {
    snprintf(name, SCENE_NAME_SIZE, "%.*s", (int)strcspn(file_name(scene), "."), file_name(scene));
}

Status catalog_read(const char *name, SceneFile *file) {
    Suggestion suggestion = suggest_begin(name);
    for (size_t i = 0; i < BUILT_IN_SCENES.count; i++) {
        const Asset *scene = &BUILT_IN_SCENES.files[i];
        char built_in[SCENE_NAME_SIZE];
        catalog_name(scene, built_in);
        suggest_offer(&suggestion, built_in);
        if (strcmp(name, built_in) != 0) continue;
        *file = (SceneFile){{file_name(scene), scene->data, scene->size}, true, NULL};
        return STATUS_OK;
    }
    *file = (SceneFile){.source.name = name};
    Status status = system_read_file(name, &file->owned, &file->source.size);
    file->source.text = file->owned;
    if (status == STATUS_OK || strpbrk(name, "./")) return status;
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
