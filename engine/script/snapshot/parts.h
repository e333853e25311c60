/* What the files of this folder share. They run within script_protect, and report faults by raising Lua errors.
 *
 * A snapshot knows a release only by its public API. What the built-in scripts keep is made again by repeating the
 * scene's declarations; built-in functions and tables go by their public names; and a closure is the text of its chunk,
 * the number of its prototype in that text, and its upvalues. */
#pragma once
#include "script/snapshot/snapshot.h"
#include "script/state.h"

typedef enum { TAG_NIL, TAG_FALSE, TAG_TRUE, TAG_INTEGER, TAG_FLOAT, TAG_FLAT, TAG_VECTOR, TAG_AGENT, TAG_OBJECT } Tag;
typedef enum {
    OBJECT_STRING,
    OBJECT_TABLE,
    OBJECT_FUNCTION,
    OBJECT_CELL,
    OBJECT_NAMED,
    OBJECT_VECTOR,
    OBJECT_HANDLE
} ObjectKind;
typedef enum { LINK_ENTRY, LINK_METATABLE, LINK_UPVALUE, LINK_CONTENT, LINK_PRINTED } LinkKind;

/* Tables that stay at the bottom of the Lua stack while saving or loading. Objects are numbered from 1. */
enum {
    AT_OBJECTS = 1, /* from number to object; a cell is its content when saving, and a closure over it when loading */
    AT_NUMBERS,     /* saving: and back */
    AT_LABELS,      /* saving: the key or the name under which each object was first met */
    AT_PROTOTYPES,  /* what has been worked out about the chunks */
    AT_CHUNKS,      /* those that the snapshot holds */
    AT_END,
};

typedef struct {
    ObjectKind kind;
    uint32_t owner; /* the object in which it was first met, or 0 */
} Met;

typedef struct {
    Scene *scene;
    lua_State *lua;
    Bytes out, links;
    uint64_t format; /* whatever saves something that is not in format 1 raises this */
    ARRAY(Met) met;
    const char *root; /* what is being saved, to name the objects that have no owner */
    bool surveying;   /* only to learn which chunks are in use, so what cannot be saved is passed over */
} Saver;

typedef struct {
    Span rest;     /* the links, from this one on */
    uint32_t next; /* the next that waits for the same thing, counted from 1 */
} Waiting;

typedef struct {
    ObjectKind kind;
    uint32_t waiting; /* the first link that waits for this handle, counted from 1 */
} Slated;

typedef struct {
    Scene *scene;
    lua_State *lua;
    Span sections, in;
    Restoring how;
    const char *section;
    ARRAY(Slated) objects; /* the links of objects[0] wait for the agents */
    ARRAY(Waiting) waiting;
    bool has_agents;
} Loader;

typedef struct {
    const char *name;
    void (*save)(Saver *saver);
    void (*load)(Loader *loader);
} SnapshotSection;

/* snapshot.c */

/* Raises unless the condition holds and nothing was read past the section's end. */
void insist(Loader *loader, bool condition, const char *otherwise);

/* A count of items that follow, each of a byte or more; and a count that is below a limit. */
size_t take_length(Loader *loader);
size_t take_below(Loader *loader, uint64_t limit);
int64_t take_counter(Loader *loader);    /* one that a run may go on raising */
const char *take_string(Loader *loader); /* pushes it */

/* save_heap.c */
void put_lua(Saver *saver, int index);
void put_value(Saver *saver, Value value);

/* Gives the table at `index` a number as something that a declaration made. */
uint32_t add_handle(Saver *saver, int index);

/* Follows the objects met so far to all that they reach, and fills saver->links meanwhile. */
void save_objects(Saver *saver);

/* load_heap.c */
void load_objects(Loader *loader);
void load_links(Loader *loader);

/* Takes the handle on top as this object, and makes the links that waited for it. */
void bind_handle(Loader *loader, size_t object);
void finish_links(Loader *loader);
void take_lua(Loader *loader); /* pushes it */
Value take_value(Loader *loader);

/* agents.c */
void save_clock(Saver *saver);
void load_clock(Loader *loader);
void save_agents(Saver *saver);
void load_agents(Loader *loader);

/* The agent of that id, living or dead. */
Agent find_agent(Loader *loader, uint64_t species, uint64_t id);

/* fields.c */
void save_fields(Saver *saver);
void load_fields(Loader *loader);

/* obstacles.c */
void save_obstacles(Saver *saver);
void load_obstacles(Loader *loader);

/* chunks.c */

/* Finds where the Lua function at `index` came from, and adds that to AT_CHUNKS. False if its text is not known. */
bool find_prototype(lua_State *lua, int index, lua_Integer *chunk, lua_Integer *prototype);
void save_chunks(Saver *saver);
void load_chunks(Loader *loader);

/* Pushes a new closure, whose upvalues the caller must replace. */
void push_closure(Loader *loader, size_t chunk, size_t prototype);

/* Forgets every chunk but those in AT_CHUNKS. */
void keep_found_chunks(lua_State *lua);

/* prototypes.c */

/* Pushes a string that is the same for two Lua functions if they have one prototype. */
void push_fingerprint(lua_State *lua, int index);

/* Replaces the main function on top with a list of the fingerprints of it and all within it, in the text's order. */
void list_fingerprints(lua_State *lua);

/* Replaces the fingerprint on top, which this process made, with a function that returns closures of it. */
void make_factory(lua_State *lua);

/* names.c: each pushes nil if there is none. */
void push_public_name(lua_State *lua, int index);
void push_public_value(lua_State *lua, Span name);

/* What a public table held before the scene ran. Its metatable then is at the key `true`, as false if it had none. */
void push_pristine(lua_State *lua, int index);

/* Like lua_getmetatable, but pushes nil for none. */
static inline void push_metatable(lua_State *lua, int index) {
    if (!lua_getmetatable(lua, index)) lua_pushnil(lua);
}
