/* Files compiled into the program by throng_embed in cmake/Embed.cmake. */
#pragma once
#include <stddef.h>

typedef struct {
    const char *name; /* its path in the project, such as "scenes/flock.lua" */
    const char *data; /* followed by a zero byte */
    size_t size;
} Asset;

typedef struct {
    const Asset *files; /* sorted by name */
    size_t count;
} Assets;

/* NULL if there is none of that name. */
const Asset *assets_find(const Assets *assets, const char *name);
