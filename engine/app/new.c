/* `throng new`: a starter scene, and beside it what lua-language-server needs for completion and hover help. */
#include "app/commands.h"
#include "base/assets.h"
#include "base/os/system.h"
#include "base/os/writing.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

extern const Assets STARTER_FILES;

enum { LONGEST_NAME = PATH_SIZE - 256 };

static const char ANNOTATIONS[] = "scripts/annotations/", LIBRARY[] = ".throng";
static const char SETTINGS[] =
    "{\n  \"runtime.version\": \"Lua 5.4\",\n"
    "  \"runtime.builtin\": { \"io\": \"disable\", \"os\": \"disable\", \"debug\": \"disable\" },\n"
    "  \"workspace.library\": [\".throng\"],\n"
    "  \"diagnostics.disable\": [\"duplicate-set-field\"],\n" /* each scene has its setup */
    "  \"workspace.checkThirdParty\": \"Disable\"\n}\n";

/* Leaves a file that exists as it is. */
static Status create(const char *path, const char *text, bool *created) {
    FILE *file = fopen(path, "wx");
    *created = file != NULL;
    if (!file && errno == EEXIST) return STATUS_OK;
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written) return STATUS_OK;
    Status status = FAIL(STATUS_ERROR, "%s: cannot write this file: %s", path, strerror(errno));
    if (*created) remove(path);
    return status;
}

static Status prepare_editor(const char *folder) {
    char path[PATH_SIZE];
    bool created;
    snprintf(path, sizeof path, "%s%s", folder, LIBRARY);
    TRY(file_make_folder(path));
    for (const Asset *file = STARTER_FILES.files; file < STARTER_FILES.files + STARTER_FILES.count; file++) {
        if (strncmp(file->name, ANNOTATIONS, strlen(ANNOTATIONS)) != 0) continue;
        snprintf(path, sizeof path, "%s%s/%s", folder, LIBRARY, file->name + strlen(ANNOTATIONS));
        TRY(create(path, file->data, &created));
    }
    snprintf(path, sizeof path, "%s.luarc.json", folder);
    TRY(create(path, SETTINGS, &created));
    if (created) puts("An editor with lua-language-server will complete and explain Throng's words in that folder.");
    if (!created) printf("%s was there already. For completion, its workspace.library needs \"%s\".\n", path, LIBRARY);
    return STATUS_OK;
}

Status command_new(const char *name) {
    const char *slash = strrchr(name, '/'), *stem = slash ? slash + 1 : name;
    size_t size = strlen(name), stem_size = strlen(stem);
    bool has_ending = stem_size >= 4 && strcasecmp(name + size - 4, ".lua") == 0;
    if (stem_size == (has_ending ? 4 : 0) || size > LONGEST_NAME)
        return FAIL(STATUS_USAGE, "'%.80s' is no name for a scene. Try 'throng new fish'.", name);
    char path[PATH_SIZE], folder[PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", name, has_ending ? "" : ".lua");
    snprintf(folder, sizeof folder, "%.*s", (int)(stem - name), name);
    bool created;
    TRY(create(path, assets_find(&STARTER_FILES, "scripts/starter.lua")->data, &created));
    if (!created)
        return FAIL(STATUS_ERROR, "%s: this file exists already, and stays as it is. Choose another name.", path);
    printf(strchr(path, ' ') ? "Wrote %s. Open it with: throng \"%s\"\n" : "Wrote %s. Open it with: throng %s\n", path,
           path);
    return prepare_editor(folder);
}
