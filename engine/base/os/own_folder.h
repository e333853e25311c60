/* The folder in which Throng keeps what must outlast a window, such as unsaved code. */
#pragma once
#include "base/os/system.h"

/* $XDG_STATE_HOME/throng/ or ~/.local/state/throng/, with the slash. Makes it if need be; false if that fails. */
bool own_folder_find(char folder[PATH_SIZE]);

/* Takes the lock of this path until the process ends, however it ends. False if it has been taken. */
bool own_folder_lock(const char *path);
