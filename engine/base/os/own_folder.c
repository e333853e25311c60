#define _GNU_SOURCE
#include "base/os/own_folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool own_folder_find(char folder[PATH_SIZE]) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    bool chosen = state && state[0] == '/';
    if (!chosen && (!home || !home[0])) return false;
    if (snprintf(folder, PATH_SIZE, chosen ? "%s/throng/" : "%s/.local/state/throng/", chosen ? state : home) >=
        PATH_SIZE)
        return false;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, 0700);
        *slash = '/';
    }
    return access(folder, W_OK) == 0;
}

bool own_folder_lock(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) return false;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) return true;
    close(file);
    return false;
}
