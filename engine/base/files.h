/* Reads users' text files, within the limit on their size, and decoded (text.h). Messages start with the file's name.
 * Bindings read what a scene asks for with push_file (script/sandbox/sandbox.h), which chooses between these. */
#pragma once
#include "base/os/system.h"
#include "base/text.h"

/* Hears of each file that this thread reads here; `bytes` is NULL if it is missing or unreadable. If it fails, so does
 * the reading. NULL ends it. */
typedef Status FileObserver(void *context, const char *path, const Text *bytes);
void files_observe(FileObserver *observer, void *context);

/* For a path that the user gave. */
Status files_read(const char *path, Text *text);

/* The same in two parts, for a file that may not be text. Decoding replaces the bytes, and frees them if it fails. */
Status files_read_stored(const char *path, Text *bytes);
Status files_decode(const char *name, Text *file);

/* The stored bytes for a name that a scene gave: only an ordinary file in `folder` or below, wherever links and ".."
 * lead. */
Status files_read_inside(const char *folder, const char *name, Text *text);

/* The folder that holds a file, with links resolved. Returns false if it is not an ordinary file. */
bool files_folder_of(const char *path, char folder[PATH_SIZE]);

/* Looks for STEM.lua, and for the names that editors give it instead, such as STEM.lua.txt. Returns that ending, or
 * NULL if there is no such file. */
const char *files_lua_ending(const char *stem);
