#include "base/files.h"

#include "base/limits.h"
#include "base/memory.h"

#include <string.h>

static _Thread_local FileObserver *observer;
static _Thread_local void *observer_context;

void files_observe(FileObserver *new_observer, void *context) {
    observer = new_observer;
    observer_context = context;
}

static Status observe(const char *path, const Text *bytes) {
    return observer ? observer(observer_context, path, bytes) : STATUS_OK;
}

/* `path` leads to `real`, perhaps through links. */
static Status read_as(const char *real, const char *path, const char *name, Text *text) {
    char *bytes;
    size_t size;
    *text = (Text){0};
    Status status = system_read_start(real, limit_of(LIMIT_FILE), &bytes, &size);
    if (status == STATUS_OK) status = limit_check(LIMIT_FILE, (double)size);
    if (status != STATUS_OK) {
        memory_free(bytes);
        TRY(observe(path, NULL));
        return FAIL_AT(status, name, 0, "file/unreadable", &status_diagnostic()->message);
    }
    status = observe(path, &(Text){bytes, size});
    if (status == STATUS_OK) *text = (Text){bytes, size};
    if (status != STATUS_OK) memory_free(bytes);
    return status;
}

Status files_decode(const char *name, Text *file) {
    Text stored = *file;
    *file = (Text){0};
    Status status = text_decode(name, stored.bytes, stored.size, file);
    memory_free(stored.bytes);
    return status;
}

Status files_read_stored(const char *path, Text *bytes) { return read_as(path, path, path, bytes); }

Status files_read(const char *path, Text *text) {
    TRY(files_read_stored(path, text));
    return files_decode(path, text);
}

static bool lies_inside(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* Cuts the path back to the part that exists, so that a scene cannot learn which files there are elsewhere. */
static bool leads_inside(const char *folder, const char *whole) {
    char path[PATH_SIZE], real[PATH_SIZE];
    snprintf(path, sizeof path, "%s", whole);
    for (char *slash; !system_real_path(path, real); *slash = '\0')
        if (!(slash = strrchr(path, '/'))) return false;
    return lies_inside(folder, real);
}

Status files_read_inside(const char *folder, const char *name, Text *text) {
    char path[PATH_SIZE], real[PATH_SIZE];
    *text = (Text){0};
    if (snprintf(path, sizeof path, "%s/%s", name[0] == '/' ? "" : folder, name) >= PATH_SIZE)
        return FAIL(STATUS_ERROR, "%.60s...: this name is too long for a file.", name);
    for (char *at = path + strlen(path) - strlen(name); (at = strchr(at, '\\'));) *at = '/';
    bool exists = system_real_path(path, real);
    if (!(exists ? lies_inside(folder, real) : leads_inside(folder, path)))
        return FAIL_AT(STATUS_ERROR, name, 0, "file/outside");
    if (!exists) TRY(observe(path, NULL));
    if (!exists) return FAIL_AT(STATUS_ERROR, name, 0, "file/missing");
    if (!system_is_file(real)) return FAIL_AT(STATUS_ERROR, name, 0, "file/not-a-file");
    return read_as(real, path, name, text);
}

bool files_folder_of(const char *path, char folder[PATH_SIZE]) {
    char given[PATH_SIZE];
    const char *slash = strrchr(path, '/');
    snprintf(given, sizeof given, "%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
    return system_is_file(path) && system_real_path(given, folder);
}

const char *files_lua_ending(const char *stem) {
    static const char *const ENDINGS[] = {".lua", ".LUA", ".Lua", ".lua.txt", ".LUA.TXT", ".LUA.txt", ".lua.lua"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        char path[PATH_SIZE];
        if (snprintf(path, sizeof path, "%s%s", stem, ENDINGS[i]) < PATH_SIZE && system_is_file(path))
            return ENDINGS[i];
    }
    return NULL;
}
