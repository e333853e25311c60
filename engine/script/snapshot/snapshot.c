/* The outline of a snapshot: its envelope, and its sections in the order in which they are written and read. */
#include "script/errors.h"
#include "script/explain.h"
#include "script/kinds.h"
#include "script/libraries.h"
#include "script/snapshot/chunks.h"
#include "script/snapshot/parts.h"

#include <inttypes.h>
#include <string.h>

/* The first byte and the line ending show a transfer that took it for text. */
static const char MAGIC[] = "\x89THRONG\n";
enum { WORD = 8, AT_SIZE = 2 * WORD, ENVELOPE = 4 * WORD, FEW_CHUNK_BYTES = 1 << 17 };

void insist(Loader *loader, bool condition, const char *otherwise) {
    if (condition && !loader->in.failed) return;
    script_error(loader->lua, "this snapshot is damaged: in its section '%s', %s.", loader->section,
                 loader->in.failed ? "the end is missing" : otherwise);
}

size_t take_below(Loader *loader, uint64_t limit) {
    uint64_t count = take_count(&loader->in);
    insist(loader, count < limit, "a number is too large");
    return (size_t)count;
}

size_t take_length(Loader *loader) { return take_below(loader, loader->in.size); }

int64_t take_counter(Loader *loader) {
    uint64_t count = take_count(&loader->in);
    insist(loader, (double)count < EXACT_INTEGERS / 2, "a number is too large");
    return (int64_t)count;
}

const char *take_string(Loader *loader) {
    Span text = take_text(&loader->in);
    insist(loader, true, "");
    return lua_pushlstring(loader->lua, text.data, text.size);
}

static void save_source(Saver *saver) {
    SceneSource source = scene_source(saver->scene);
    put_name(&saver->out, source.name);
    put_text(&saver->out, source.text, source.size);
}

static void load_source(Loader *loader) {
    SceneSource source = {.name = take_string(loader)};
    source.text = take_string(loader);
    source.size = lua_rawlen(loader->lua, -1);
    script_check(loader->lua, scene_keep_source(loader->scene, &source));
    push_table(loader->lua, TABLE_SOURCES);
    lua_pushfstring(loader->lua, "@%s", source.name);
    lua_pushvalue(loader->lua, -3);
    lua_rawset(loader->lua, -3);
}

static void call_declarations(lua_State *lua, const char *function, int arguments, int results) {
    push_module(lua, "scene.declarations");
    lua_getfield(lua, -1, function);
    lua_remove(lua, -2);
    lua_insert(lua, -1 - arguments);
    lua_call(lua, arguments, results);
}

static void save_declarations(Saver *saver) {
    lua_State *lua = saver->lua;
    call_declarations(lua, "list", 0, 2);
    int handles = lua_gettop(lua), records = handles - 1;
    put_count(&saver->out, lua_rawlen(lua, records));
    for (lua_Integer i = 1; lua_rawgeti(lua, records, i) != LUA_TNIL; i++, lua_settop(lua, handles)) {
        lua_getfield(lua, handles + 1, "format");
        saver->format = MAX(saver->format, (uint64_t)lua_tointeger(lua, -1));
        lua_getfield(lua, handles + 1, "name");
        lua_getfield(lua, handles + 1, "kind");
        saver->root = lua_pushfstring(lua, "the %s '%s'", lua_tostring(lua, -1), luaL_optstring(lua, -2, ""));
        put_count(&saver->out, lua_rawgeti(lua, handles, i) == LUA_TNIL ? 0 : add_handle(saver, -1));
        put_lua(saver, handles + 1);
    }
}

static void load_declarations(Loader *loader) {
    lua_State *lua = loader->lua;
    int top = lua_gettop(lua);
    for (size_t left = take_length(loader); left; left--, lua_settop(lua, top)) {
        size_t handle = take_below(loader, loader->objects.count);
        take_lua(loader);
        insist(loader, lua_istable(lua, -1), "a declaration is not a table");
        call_declarations(lua, "repeat_one", 1, 1);
        if (handle) bind_handle(loader, handle);
    }
    lua_pushboolean(lua, loader->how.own_params);
    call_declarations(lua, "finish", 1, 0);
}

static void save_modules(Saver *saver) {
    lua_State *lua = saver->lua;
    push_table(lua, TABLE_REQUIRED);
    int name = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, name - 1); lua_settop(lua, name)) {
        saver->root = lua_pushfstring(lua, "require(\"%s\")", lua_tostring(lua, name));
        put_name(&saver->out, lua_tostring(lua, name));
        put_lua(saver, name + 1);
    }
}

static void load_modules(Loader *loader) {
    push_table(loader->lua, TABLE_REQUIRED);
    while (loader->in.size) {
        take_string(loader);
        take_lua(loader);
        lua_rawset(loader->lua, -3);
    }
}

static void save_links(Saver *saver) { put_raw(&saver->out, saver->links.items, saver->links.count); }

/* The first few hold what the others refer to, so they are saved last. */
enum { SAVED_LAST = 3 };
static const SnapshotSection OPENING[] = {
    {"chunks", save_chunks, load_chunks}, {"objects", save_objects, load_objects},
    {"links", save_links, load_links},    {"declarations", save_declarations, load_declarations},
    {"clock", save_clock, load_clock},
};
static const SnapshotSection CLOSING[] = {{"modules", save_modules, load_modules},
                                          {"source", save_source, load_source}};

/* In the order of loading, with those of the world's kinds in the middle. NULL after the last. */
static const SnapshotSection *section_at(size_t place) {
    if (place < COUNT_OF(OPENING)) return &OPENING[place];
    place -= COUNT_OF(OPENING);
    for (size_t i = 0; i < WORLD_KIND_COUNT; i++)
        if (WORLD_KINDS[i].section.name && place-- == 0) return &WORLD_KINDS[i].section;
    return place < COUNT_OF(CLOSING) ? &CLOSING[place] : NULL;
}

static void push_work_tables(lua_State *lua) {
    while (lua_gettop(lua) < AT_END - 1) lua_newtable(lua);
}

static void save_section(Saver *saver, const SnapshotSection *section) {
    saver->root = "";
    put_name(&saver->out, section->name);
    size_t size_at = saver->out.count;
    put_word(&saver->out, 0);
    section->save(saver);
    patch_word(&saver->out, size_at, saver->out.count - size_at - WORD);
    lua_settop(saver->lua, AT_END - 1);
}

static void save_sections(Scene *scene, void *context) {
    Saver *saver = context;
    push_work_tables(scene->lua);
    for (size_t i = SAVED_LAST; section_at(i); i++) save_section(saver, section_at(i));
    /* Writing the objects is what finds the links and the chunks. */
    for (size_t i = 1; i <= SAVED_LAST; i++) save_section(saver, &OPENING[i % SAVED_LAST]);
    if (saver->surveying) keep_found_chunks(scene->lua);
}

static Status save(Scene *scene, Bytes *snapshot, bool surveying) {
    Saver saver = {.scene = scene, .lua = scene->lua, .format = 1, .surveying = surveying};
    saver.out.failed = saver.links.failed = surveying;
    put_raw(&saver.out, MAGIC, WORD);
    put_word(&saver.out, 0);
    put_word(&saver.out, 0);
    Status status = script_protect(scene, MODE_WATCHING, save_sections, &saver);
    patch_word(&saver.out, WORD, saver.format);
    patch_word(&saver.out, AT_SIZE, saver.out.count + WORD);
    put_word(&saver.out, span_checksum((Span){saver.out.items, saver.out.count}));
    if (status == STATUS_OK && !surveying && (saver.out.failed || saver.links.failed)) {
        status = FAIL_NO_MEMORY();
        status_place(scene->name, 0);
    }
    ARRAY_FREE(saver.links);
    ARRAY_FREE(saver.met);
    if (status != STATUS_OK) ARRAY_FREE(saver.out);
    *snapshot = saver.out;
    return status;
}

Status scene_save(Scene *scene, Bytes *snapshot) { return save(scene, snapshot, false); }

Status forget_unused_chunks(Scene *scene) {
    if (scene->chunk_bytes < scene->chunk_bytes_kept * 2 + FEW_CHUNK_BYTES) return STATUS_OK;
    Status status = save(scene, &(Bytes){0}, true);
    scene->chunk_bytes_kept = scene->chunk_bytes;
    return status;
}

/* Takes the next section's name and body off the front. */
static Span take_section(Span *sections, Span *body) {
    Span name = take_text(sections);
    *body = take_span(sections, take_word(sections));
    return name;
}

static bool find_section(Span sections, const char *name, Span *body) {
    while (sections.size)
        if (span_is(take_section(&sections, body), name)) return true;
    return false;
}

static void load_sections(Scene *scene, void *context) {
    Loader *loader = context;
    loader->scene = scene;
    loader->lua = scene->lua;
    if (loader->how.folder && !(scene->folder = memory_copy_string(loader->how.folder)))
        script_check(scene->lua, FAIL_NO_MEMORY());
    open_libraries(scene);
    push_work_tables(scene->lua);
    for (size_t i = 0; section_at(i); i++, lua_settop(scene->lua, AT_END - 1)) {
        loader->section = section_at(i)->name;
        insist(loader, find_section(loader->sections, loader->section, &loader->in), "everything is missing");
        section_at(i)->load(loader);
        insist(loader, !loader->in.size, "something is left over");
    }
    note_unsteady_code(scene->lua);
}

static Status check_section_names(Span sections) {
    for (Span body; sections.size;) {
        Span name = take_section(&sections, &body);
        bool known = false;
        for (size_t i = 0; section_at(i); i++) known = known || span_is(name, section_at(i)->name);
        if (sections.failed || !known) return FAIL(STATUS_ERROR, "this snapshot is damaged: a section is unknown.");
    }
    return STATUS_OK;
}

static Status open_envelope(Span whole, Span *sections) {
    if (!whole.size) return FAIL(STATUS_ERROR, "this file is empty, so it is not a snapshot.");
    if (memcmp(whole.data, MAGIC, MIN(whole.size, WORD)) != 0)
        return FAIL(STATUS_ERROR, "this is not a snapshot. 'throng run SCENE --save FILE' makes one.");
    if (whole.size < ENVELOPE) return FAIL(STATUS_ERROR, "this snapshot is cut short: only its first bytes are left.");
    Span rest = whole;
    take_word(&rest);
    uint64_t format = take_word(&rest), size = take_word(&rest);
    if (format > SNAPSHOT_FORMAT)
        return FAIL(STATUS_ERROR,
                    "this snapshot is of format %" PRIu64 ", from a newer Throng. This one reads up to format %d.",
                    format, SNAPSHOT_FORMAT);
    if (size > whole.size)
        return FAIL(STATUS_ERROR, "this snapshot is cut short: it has %zu of its %" PRIu64 " bytes.", whole.size, size);
    *sections = take_span(&rest, rest.size - WORD);
    if (!format || size != whole.size || take_word(&rest) != span_checksum(take_span(&whole, whole.size - WORD)))
        return FAIL(STATUS_ERROR, "this snapshot was altered or damaged after it was saved: its checksum is wrong.");
    return check_section_names(*sections);
}

Status scene_restore(Scene **scene, const SceneSource *file, Restoring how, const SceneOptions *options) {
    Loader loader = {.how = how};
    *scene = NULL;
    Status status = open_envelope((Span){file->text, file->size}, &loader.sections);
    if (status != STATUS_OK) status_place(file->name, 0);
    TRY(status);
    status = scene_open_with(scene, &(SceneSource){.name = file->name}, options, load_sections, &loader);
    ARRAY_FREE(loader.objects);
    ARRAY_FREE(loader.waiting);
    return status;
}
