#include "session/reload.h"
#include "script/apply.h"
#include "script/explain.h"

#include "script/api/species_declaration.h"
#include "script/api/species_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/sandbox/sandbox.h"
#include "script/sequence/calls.h"
#include "script/snapshot/chunks.h"
#include "script/snapshot/parts.h"

#include <string.h>

static Status compare_species(const Species *running, const Species *wanted) {
    for (size_t i = VAR_FIRST_DECLARED; i < wanted->variables.count; i++) {
        const Variable *variable = &wanted->variables.items[i];
        int known = species_find(running, variable->name);
        if (known >= 0 && running->variables.items[known].type != variable->type)
            return FAIL(STATUS_ERROR, "%s %s's %s now holds another kind of value.", article_for(wanted->name),
                        wanted->name, variable->name);
    }
    return STATUS_OK;
}

static Status compare_worlds(const World *running, const World *wanted) {
    if (!vec_equal(running->space.size, wanted->space.size)) return FAIL(STATUS_ERROR, "the world's size has changed.");
    if (memcmp(running->space.wraps, wanted->space.wraps, sizeof wanted->space.wraps) != 0)
        return FAIL(STATUS_ERROR, "the world's edges have changed.");
    if (running->dt != wanted->dt) return FAIL(STATUS_ERROR, "the world's dt has changed.");
    if (wanted->last_id) return FAIL(STATUS_ERROR, "the file makes agents outside scene.setup.");
    for (size_t i = 0; i < running->species.count; i++)
        for (size_t n = 0; n < wanted->species.count; n++)
            if (strcmp(world_species(running, i)->name, world_species(wanted, n)->name) == 0)
                TRY(compare_species(world_species(running, i), world_species(wanted, n)));
    return STATUS_OK;
}

static Status try_alone(const Scene *scene, const SceneSource *source, SceneOptions options, Fault *fault) {
    options.threads = 1;
    options.skip_setup = options.forgiving = true;
    options.print = options.slow_note = NULL;
    Scene *trial;
    *fault = FAULT_RELOAD;
    TRY(scene_open(&trial, source, &options));
    *fault = FAULT_RESTART;
    Status status = compare_worlds(scene->world, trial->world);
    scene_close(trial);
    return status;
}

/* Upvalues: the file's name, its bytes, and whether it may print. It draws the random numbers that it first drew. */
static int run_again(lua_State *lua) {
    Scene *scene = scene_of(lua);
    const char *name = lua_tostring(lua, lua_upvalueindex(1));
    Random random = scene->world->random;
    SceneOptions options = scene->options;
    scene->world->random.draws = 0;
    if (!lua_toboolean(lua, lua_upvalueindex(3))) scene->options.print = NULL;
    lua_pushvalue(lua, lua_upvalueindex(2));
    run_file(lua, name);
    scene->world->random = random;
    scene->options = options;
    push_table(lua, TABLE_SOURCES);
    const char *chunk_name = lua_pushfstring(lua, "@%s", name);
    lua_getfield(lua, -2, chunk_name);
    lua_insert(lua, -2);
    return 2;
}

/* Rules are compiled for every object that a variable has ever held, and old code must not be among them. */
static Status forget_old_objects(Species *species, int index) {
    Variable *variable = &species->variables.items[index];
    variable->objects.count = 0;
    variable->objects_unknown = false;
    for (size_t row = 0; row <= species->rows && variable->kinds & KINDS(KIND_OBJECT); row++) {
        Value value = row < species->rows ? species_get(species, index, row, COPY_NOW) : variable->first;
        if (value_kind(value) == KIND_OBJECT) TRY(species_note_object(species, index, value.x));
    }
    return STATUS_OK;
}

static void push_runner(lua_State *lua, SceneSource source, bool may_print) {
    lua_pushstring(lua, source.name);
    lua_pushlstring(lua, source.text, source.size);
    lua_pushboolean(lua, may_print);
    lua_pushcclosure(lua, run_again, 3);
}

static void take_over(Scene *scene, void *context) {
    const SceneSource *source = context;
    lua_State *lua = scene->lua;
    push_script_function(lua, "scene.reload.reload", "take_over");
    push_runner(lua, scene_source(scene), false);
    push_runner(lua, *source, true);
    lua_call(lua, 2, 0);

    for (size_t i = 0; i < scene->species.count; i++) {
        Species *species = world_species(scene->world, i);
        for (int variable = VAR_FIRST_DECLARED; variable < (int)species->variables.count; variable++)
            script_check(lua, forget_old_objects(species, variable));
        rule_reset(scene->species.items[i].rule);
    }
    for (size_t i = 0; i < scene->fields.count; i++) rule_reset(scene->fields.items[i].rule);
    reset_sequences(scene);
    forget_applied(scene);
    /* The old functions have numbers, which hold on to them until the next sweep. */
    scene->sweep_at = 1;
    script_check(lua, scene_keep_source(scene, source));
    note_unsteady_code(lua);
}

Status reload_scene(Scene *scene, const SceneSource *source, const SceneOptions *options, Fault *fault) {
    TRY(try_alone(scene, source, *options, fault));
    Status status = script_protect(scene, MODE_SEQUENCE, take_over, (void *)source);
    if (status == STATUS_OK) status = forget_unused_chunks(scene);
    /* A reason that has no line needs no file. */
    Diagnostic reason = *status_diagnostic();
    if (status == STATUS_OK || reason.place.line || strcmp(reason.place.file, scene->name) != 0) return status;
    reason.place.file[0] = '\0';
    status_set_diagnostic(&reason);
    return status;
}

/* (text, chunk's name): for each function in it, a function that makes one, whose upvalues must then be replaced */
static int engine_prototypes(lua_State *lua) {
    size_t size;
    const char *text = luaL_checklstring(lua, 1, &size);
    if (luaL_loadbufferx(lua, text, size, luaL_checkstring(lua, 2), "t") != LUA_OK) return lua_error(lua);
    list_fingerprints(lua);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(lua, -1); i++) {
        lua_rawgeti(lua, -1, i);
        make_factory(lua);
        lua_rawseti(lua, -2, i);
    }
    return 1;
}

static int engine_forget_measures(lua_State *lua) {
    Scene *scene = scene_of(lua);
    for (size_t i = 0; i < scene->measures.count; i++) {
        luaL_unref(lua, LUA_REGISTRYINDEX, scene->measures.items[i].function);
        sequence_destroy(scene->measures.items[i].sequence);
        memory_free(scene->measures.items[i].name);
    }
    scene->measures.count = 0;
    return 0;
}

/* (species): the names of those that may hold a table or a function */
static int engine_variables_with_objects(lua_State *lua) {
    const Species *species = to_species(lua, 1);
    lua_newtable(lua);
    for (size_t i = VAR_FIRST_DECLARED; i < species->variables.count; i++) {
        if (!(species->variables.items[i].kinds & KINDS(KIND_OBJECT))) continue;
        lua_pushstring(lua, species->variables.items[i].name);
        lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    }
    return 1;
}

void open_reloading(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"change_variables", engine_change_variables},
        {"forget_measures", engine_forget_measures},
        {"prototypes", engine_prototypes},
        {"variables_with_objects", engine_variables_with_objects},
        {NULL, NULL},
    };
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", FUNCTIONS);
    lua_pop(lua, 1);
}
