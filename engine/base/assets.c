#include "base/assets.h"

#include <string.h>

const Asset *assets_find(const Assets *assets, const char *name) {
    for (size_t i = 0; i < assets->count; i++)
        if (strcmp(assets->files[i].name, name) == 0) return &assets->files[i];
    return NULL;
}
