#include "app/sweep/inputs.h"

#include "app/destinations.h"
#include "base/files.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 16, PATH_AT = HASH_DIGITS + 1, IN_FOLDER = '/', AS_TYPED = ':' };

/* A file that is missing counts too, since a scene may do without it. A pipe cannot be read again, so it does not. */
static uint64_t hash_of(const char *path, const Text *bytes) {
    return bytes && system_is_file(path) ? hash_bytes(0, bytes->bytes, bytes->size) | 1 : 0;
}

/* The first entry that is the same from this offset on. */
static const char *find(const Bytes *list, const char *entry, size_t from) {
    for (size_t at = 0; at < list->count; at += strlen(list->items + at) + 1)
        if (strcmp(list->items + at + from, entry + from) == 0) return list->items + at;
    return NULL;
}

static Status add(Bytes *list, const char *entry) {
    put_raw(list, entry, strlen(entry) + 1);
    return list->failed ? FAIL_NO_MEMORY() : STATUS_OK;
}

Status inputs_record(void *context, const char *path, const Text *bytes) {
    Inputs *inputs = context;
    const char *folder = inputs->plan->folder;
    size_t size = strlen(folder);
    bool inside = size && strncmp(path, folder, size) == 0 && path[size] == '/';
    char entry[PATH_AT + PATH_SIZE];
    snprintf(entry, sizeof entry, "%016" PRIx64 "%c%s", hash_of(path, bytes), inside ? IN_FOLDER : AS_TYPED,
             inside ? path + size + 1 : path);
    return find(&inputs->list, entry, 0) ? STATUS_OK : add(&inputs->list, entry);
}

static Status check_file(const Plan *plan, const char *entry, bool *same) {
    char path[2 * PATH_SIZE];
    bool inside = entry[HASH_DIGITS] == IN_FOLDER;
    snprintf(path, sizeof path, "%s%s%s", inside ? plan->folder : "", inside ? "/" : "", entry + PATH_AT);
    TRY(destinations_check_input(plan->arguments, path));
    Text bytes = {0};
    bool read = system_is_file(path) && files_read_stored(path, &bytes) == STATUS_OK;
    *same = hash_of(path, read ? &bytes : NULL) == strtoull(entry, NULL, 16);
    memory_free(bytes.bytes);
    return STATUS_OK;
}

Status inputs_review(Inputs *reviewed, Span list, const char **changed) {
    *changed = NULL;
    for (const char *entry = list.data; entry < list.data + list.size && !*changed; entry += strlen(entry) + 1) {
        const char *known = find(&reviewed->list, entry, HASH_DIGITS);
        bool same = known && strcmp(known, entry) == 0;
        if (!known) TRY(check_file(reviewed->plan, entry, &same));
        if (!known && same) TRY(add(&reviewed->list, entry));
        if (!same) *changed = entry + PATH_AT;
    }
    return STATUS_OK;
}
