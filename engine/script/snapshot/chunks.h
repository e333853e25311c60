/* The text of the code that a scene has loaded. TABLE_CHUNKS maps a chunk's name to the set of texts loaded under it.
 *
 * While saving, AT_PROTOTYPES maps each name that has been looked into to true, and each fingerprint from it to a
 * Place. While loading, it maps each chunk's number to a list of its fingerprints, which become factories when used. */
#pragma once
#include "script/state.h"

/* Keeps the text at `index`, so that closures from it can be saved. */
void remember_chunk(lua_State *lua, const char *name, int index);

/* Frees the texts that no closure comes from any more, once there are many. Call between steps. */
Status forget_unused_chunks(Scene *scene);
