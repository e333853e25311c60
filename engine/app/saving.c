#include "app/saving.h"

#include "app/catalog.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/os/replace.h"
#include "script/snapshot/snapshot.h"

#include <inttypes.h>
#include <string.h>

Status saving_write(Scene *scene, const char *path) {
    Bytes snapshot;
    TRY(scene_save(scene, &snapshot));
    Status status = replace_file(path, snapshot.items, snapshot.count);
    ARRAY_FREE(snapshot);
    return status;
}

Status saving_read(const char *path, char **bytes, size_t *size) {
    Status status = system_read_start(path, limit_of(LIMIT_MEMORY), bytes, size);
    if (status == STATUS_OK) status = limit_check(LIMIT_MEMORY, (double)*size);
    if (status == STATUS_OK) return status;
    memory_free(*bytes);
    *bytes = NULL;
    return FAIL(status, "%s: cannot read this file: %s", path, status_message());
}

static void note_other_code(const Scene *scene, const Arguments *arguments) {
    SceneFile named = {0};
    SceneSource saved = scene_source(scene);
    bool readable = catalog_read(arguments->scene, &named) == STATUS_OK;
    if (!readable || named.source.size != saved.size || memcmp(named.source.text, saved.text, saved.size) != 0)
        fprintf(stderr, "%s: note: the run goes on with the code in this snapshot, which is not what %s holds now.\n",
                arguments->load, arguments->scene);
    catalog_release(&named);
}

Status saving_resume(Scene **scene, const Arguments *arguments, const SceneOptions *options) {
    char *bytes;
    SceneSource file = {.name = arguments->load};
    TRY(saving_read(file.name, &bytes, &file.size));
    file.text = bytes;
    const char *home = arguments->scene && system_is_file(arguments->scene) ? arguments->scene : file.name;
    char folder[PATH_SIZE];
    Status status = scene_restore(scene, &file, (Restoring){files_folder_of(home, folder) ? folder : NULL}, options);
    memory_free(bytes);
    TRY(status);
    int64_t seed = scene_world(*scene)->seed;
    if (arguments->has_seed && seed != options->seed) {
        scene_close(*scene);
        return FAIL(STATUS_USAGE, "%s goes on with its own seed, %" PRId64 ". Leave out --seed.", file.name, seed);
    }
    if (arguments->scene) note_other_code(*scene, arguments);
    return STATUS_OK;
}
