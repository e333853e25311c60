#include "base/files.h"
#include "script/apply.h"
#include "script/errors.h"
#include "script/explain.h"
#include "script/host.h"
#include "script/libraries.h"
#include "script/notes.h"
#include "script/sandbox/sandbox.h"
#include "script/sequence/calls.h"
#include "script/step.h"

static void call_params(Scene *scene, const char *function) {
    push_module(scene->lua, "scene.api.params");
    lua_getfield(scene->lua, -1, function);
    lua_call(scene->lua, 0, 0);
    lua_pop(scene->lua, 1);
}

static void load(Scene *scene, void *context) {
    const SceneSource *source = context;
    lua_State *lua = scene->lua;
    open_libraries(scene);
    script_check(lua, scene_keep_source(scene, source));
    note_encoding(scene, source->name, source->legacy_line);
    lua_pushlstring(lua, source->text, source->size);
    run_file(lua, source->name);
    lua_pop(lua, 1);
    check_callbacks(lua);
    call_params(scene, "check_settings");
    if (!scene->options.skip_setup) call_setup(scene);
    call_params(scene, "start");
    note_unsteady_code(lua);
    world_bury(scene->world);
}

static Status start(Scene *scene, const SceneSource *source) {
    int threads = scene->options.threads ? scene->options.threads : MIN(system_cores(), POOL_MAX_WORKERS);
    TRY(world_create(&scene->world, scene->options.seed, threads));
    scene->name = memory_copy_string(source->name);
    if (!scene->name) return FAIL_NO_MEMORY();
    char folder[PATH_SIZE];
    if (source->is_file && files_folder_of(source->name, folder) && !(scene->folder = memory_copy_string(folder)))
        return FAIL_NO_MEMORY();
    TRY(guard_open(scene));
    scene->host = host_of(scene);
    return STATUS_OK;
}

Status scene_open_with(Scene **opened, const SceneSource *source, const SceneOptions *options,
                       void (*fill)(Scene *scene, void *context), void *context) {
    Scene *scene = memory_new(1, sizeof *scene);
    if (!scene) return FAIL_NO_MEMORY();
    scene->options = *options;
    Status status = start(scene, source);
    if (status == STATUS_OK) status = script_protect(scene, MODE_SEQUENCE, fill, context);
    if (status == STATUS_OK && options->index) status = index_kind_named(options->index, &scene->world->index.kind);
    if (status != STATUS_OK) scene_close(scene);
    *opened = status == STATUS_OK ? scene : NULL;
    return status;
}

Status scene_open(Scene **opened, const SceneSource *source, const SceneOptions *options) {
    return scene_open_with(opened, source, options, load, (void *)source);
}

Status scene_keep_source(Scene *scene, const SceneSource *source) {
    char *name = memory_copy_string(source->name), *text = name ? memory_new(source->size + 1, 1) : NULL;
    if (!text) {
        memory_free(name);
        return FAIL_NO_MEMORY();
    }
    if (source->size) memcpy(text, source->text, source->size);
    memory_free(scene->name);
    memory_free(scene->source);
    scene->name = name;
    scene->source = text;
    scene->source_size = source->size;
    return STATUS_OK;
}

SceneSource scene_source(const Scene *scene) {
    return (SceneSource){scene->name, scene->source, scene->source_size, .is_file = scene->folder != NULL};
}

void scene_close(Scene *scene) {
    if (!scene) return;
    scene->mode = MODE_WATCHING;
    scene->random = &scene->watching_random;
    guard_close(scene);
    free_sequences(scene);
    for (size_t i = 0; i < scene->species.count; i++) rule_destroy(scene->species.items[i].rule);
    for (size_t i = 0; i < scene->fields.count; i++) {
        rule_destroy(scene->fields.items[i].rule);
        memory_free(scene->fields.items[i].label);
    }
    for (size_t i = 0; i < scene->measures.count; i++) memory_free(scene->measures.items[i].name);
    world_destroy(scene->world);
    ARRAY_FREE(scene->species);
    ARRAY_FREE(scene->fields);
    ARRAY_FREE(scene->measures);
    forget_applied(scene);
    ARRAY_FREE(scene->ordered);
    ARRAY_FREE(scene->players);
    ARRAY_FREE(scene->turns);
    ARRAY_FREE(scene->found.rows);
    ARRAY_FREE(scene->free_numbers);
    memory_free(scene->name);
    memory_free(scene->folder);
    memory_free(scene->source);
    memory_free(scene->title);
    memory_free(scene->about);
    memory_free(scene);
}

World *scene_world(Scene *scene) { return scene->world; }
const char *scene_title(const Scene *scene) { return scene->title ? scene->title : ""; }
const char *scene_about(const Scene *scene) { return scene->about ? scene->about : ""; }
size_t scene_measure_count(const Scene *scene) { return scene->measures.count; }
const char *scene_measure_name(const Scene *scene, size_t measure) { return scene->measures.items[measure].name; }

typedef struct {
    size_t measure;
    double value;
} Reading;

static void take_reading(Scene *scene, void *context) {
    Reading *reading = context;
    lua_State *lua = scene->lua;
    Measure *measure = &scene->measures.items[reading->measure];
    /* A measure's random numbers must not depend on how often it was read before. */
    scene->watching_random = (Random){hash_combine(~world_step_key(scene->world), reading->measure), 0};
    lua_rawgeti(lua, LUA_REGISTRYINDEX, measure->function);
    if (call_once_compiled(scene, &measure->sequence, CALLS_MEASURE, &reading->value)) return;
    lua_pushvalue(lua, 1);
    lua_call(lua, 0, 1);
    int type = lua_type(lua, 2);
    if (type != LUA_TNUMBER && type != LUA_TBOOLEAN && type != LUA_TNIL)
        script_error_in(lua, 1, "the measure '%s' must return a number, not %s.", measure->name, describe(lua, 2));
    reading->value = type == LUA_TNUMBER ? lua_tonumber(lua, 2)
                     : type == LUA_TNIL  ? NAN
                                         : (double)lua_toboolean(lua, 2);
}

Status scene_measure(Scene *scene, size_t measure, double *value) {
    Reading reading = {measure, 0};
    TRY(script_protect(scene, MODE_WATCHING, take_reading, &reading));
    *value = reading.value;
    return STATUS_OK;
}
