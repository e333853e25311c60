#include "script/apply.h"
#include "base/os/system.h"
#include "script/api/binding.h"
#include "script/api/field_library.h"
#include "script/api/species_library.h"
#include "script/cell_rules.h"
#include "script/errors.h"
#include "script/step.h"
#include "script/values.h"
#include "sim/fields/deposits.h"
#include "sim/fields/rest.h"
#include "sim/rule_phase.h"

#include <string.h>

/* More are kept only until the next sweep. */
enum { MAX_KEPT = 256 };

typedef struct {
    Species *species;
    Field *field; /* one of the two */
    Value function;
    Rule *rule; /* once it has been tried */
} Application;

void forget_applied(Scene *scene) {
    for (size_t i = 0; i < scene->applied.count; i++) {
        rule_destroy(scene->applied.items[i].rule);
        memory_free(scene->applied.items[i].label);
    }
    ARRAY_FREE(scene->applied);
}

void reset_applied(Scene *scene) {
    if (scene->applied.count > MAX_KEPT) forget_applied(scene);
    for (size_t i = 0; i < scene->applied.count; i++) rule_reset(scene->applied.items[i].rule);
}

typedef struct {
    luaL_Buffer buffer;
    bool begun;
} Dump;

/* The buffer begins late, because lua_dump wants the function on top. */
static int add_to_dump(lua_State *lua, const void *bytes, size_t size, void *context) {
    Dump *dump = context;
    if (!dump->begun) luaL_buffinit(lua, &dump->buffer);
    dump->begun = true;
    luaL_addlstring(&dump->buffer, bytes, size);
    return 0;
}

static bool is_label_taken(const Scene *scene, const char *label) {
    for (size_t i = 0; i < scene->applied.count; i++)
        if (strcmp(scene->applied.items[i].label, label) == 0) return true;
    return false;
}

static char *new_label(Scene *scene, const Application *application, int function) {
    lua_State *lua = scene->lua;
    lua_Debug about;
    lua_pushvalue(lua, function);
    lua_getinfo(lua, ">S", &about);
    const char *owner = application->field ? application->field->name : application->species->name;
    const char *label = lua_pushfstring(lua, "%s (applied, line %d)", owner, about.linedefined);
    if (is_label_taken(scene, label))
        label = lua_pushfstring(lua, "%s (applied, line %d, no. %d)", owner, about.linedefined,
                                (int)scene->applied.count + 1);
    return memory_copy_string(label);
}

/* With the function's code at `code`, and the function below it. */
static void add_applied(Scene *scene, const Application *application, int code) {
    lua_State *lua = scene->lua;
    size_t size;
    const char *bytes = lua_tolstring(lua, code, &size);
    push_table(lua, TABLE_APPLIED);
    if (script_check_outcome(lua, luaL_loadbufferx(lua, bytes, size, "=apply", "b")) != LUA_OK) lua_error(lua);
    lua_rawseti(lua, -2, (lua_Integer)scene->applied.count + 1);
    script_check(lua, ARRAY_RESERVE(scene->applied, scene->applied.count + 1));
    AppliedRule applied = {.label = new_label(scene, application, code - 1)};
    Status status = !applied.label       ? FAIL_NO_MEMORY()
                    : application->field ? rule_create_for_field(&applied.rule, &scene->host, application->field)
                                         : rule_create(&applied.rule, &scene->host, application->species);
    if (status != STATUS_OK) memory_free(applied.label);
    script_check(lua, status);
    scene->applied.items[scene->applied.count++] = applied;
}

/* A function written in the call is a new one each time. So what is compiled is a stand-in with the same code, which
 * takes on its upvalues. Pushes that above the Lua function on top. */
static AppliedRule *push_stand_in(Scene *scene, const Application *application) {
    lua_State *lua = scene->lua;
    int function = lua_gettop(lua), code = function + 1, key = function + 2, table = function + 3;
    if (!scene->applied.count) {
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, scene->tables[TABLE_APPLIED]);
    }
    Dump dump = {.begun = false};
    lua_dump(lua, add_to_dump, &dump, false);
    luaL_pushresult(&dump.buffer);
    lua_pushinteger(lua, application->field ? ~(lua_Integer)application->field->index : application->species->index);
    lua_pushvalue(lua, code);
    lua_concat(lua, 2);
    push_table(lua, TABLE_APPLIED);
    lua_pushvalue(lua, key);
    size_t number = lua_rawget(lua, table) == LUA_TNIL ? scene->applied.count : (size_t)lua_tointeger(lua, -1);
    if (number == scene->applied.count) {
        add_applied(scene, application, code);
        lua_pushvalue(lua, key);
        lua_pushinteger(lua, (lua_Integer)number);
        lua_rawset(lua, table);
    }
    lua_rawgeti(lua, table, (lua_Integer)number + 1);
    lua_replace(lua, code);
    lua_settop(lua, code);
    for (int n = 1; lua_upvalueid(lua, function, n); n++) lua_upvaluejoin(lua, code, n, function, n);
    return &scene->applied.items[number];
}

/* Returns whether the function on top ran compiled, to the end. */
static bool try_compiled(Scene *scene, Application *application) {
    if (lua_iscfunction(scene->lua, -1)) return false;
    AppliedRule *applied = push_stand_in(scene, application);
    application->rule = applied->rule;
    bool compiled = prepare_rule(scene, applied->rule);
    lua_pop(scene->lua, 1);
    bool finished = compiled && run_compiled(scene, applied->rule);
    applied->gave_up = compiled && !finished;
    return finished;
}

static void run_for_agents(Scene *scene, void *context) {
    Application *application = context;
    push_value(scene->lua, application->function);
    if (application->species->rows && !try_compiled(scene, application)) {
        rule_phase_end_species(scene->world, application->species, false);
        interpret_agents(scene, application->species, INT64_MAX);
        if (application->rule) note_interpreted(scene, application->rule);
    }
    rule_phase_end_species(scene->world, application->species, true);
}

static void run_for_cells(Scene *scene, void *context) {
    Application *application = context;
    push_value(scene->lua, application->function);
    if (!try_compiled(scene, application)) {
        deposits_end_rule(scene->world, false);
        interpret_cells(scene, application->field);
        if (application->rule) note_interpreted(scene, application->rule);
    }
    deposits_end_rule(scene->world, true);
}

static Status run_phase(Scene *scene, Application *application) {
    World *world = scene->world;
    Agent outer = scene->self;
    scene->self = (Agent){0};
    scene->rule_phases++;
    Status status = rule_phase_begin_applied(world);
    if (status == STATUS_OK)
        status = script_protect(scene, MODE_RULE, application->field ? run_for_cells : run_for_agents, application);
    rule_phase_end(world, status == STATUS_OK && !application->field);
    scene->self = outer;
    TRY(status);
    if (application->field) rest_commit(application->field);
    return deposits_deliver(world);
}

static int apply(lua_State *lua, Application application) {
    Scene *scene = scene_of(lua);
    if (scene->mode == MODE_RULE) SCRIPT_FAIL(lua, "api/apply-in-rule");
    require_sequence(lua, "apply a rule");
    if (!lua_isfunction(lua, 2)) SCRIPT_FAIL(lua, "api/apply-without-function", described(lua, 2));
    if (!lua_checkstack(scene->lua, LUA_MINSTACK)) script_halt(lua, FAIL_NO_MEMORY());
    application.function = read_value(lua, 2);
    double began = system_seconds();
    Status status = run_phase(scene, &application);
    scene->sequence_seconds[SEQUENCE_APPLIED] += system_seconds() - began;
    if (status != STATUS_OK) script_poll(lua, NULL);
    script_check(lua, status);
    run_laters(lua, deliver_requests(lua));
    return 0;
}

static int species_apply(lua_State *lua) {
    Species *species = to_species(lua, 1);
    if (!species) SCRIPT_FAIL(lua, "api/species-colon", "apply");
    return apply(lua, (Application){.species = species});
}

static int field_apply(lua_State *lua) { return apply(lua, (Application){.field = check_field(lua, "apply")}); }

void open_apply(lua_State *lua) {
    static const Builtin SPECIES[] = {{"apply", .binding = species_apply, .arguments = 2}, {NULL}};
    static const Builtin FIELD[] = {{"apply", .binding = field_apply, .arguments = 2}, {NULL}};
    push_table(lua, TABLE_SPECIES_META);
    lua_getfield(lua, -1, "__index");
    define_builtins(lua, "Species", SPECIES);
    push_table(lua, TABLE_ENGINE);
    lua_getfield(lua, -1, "field_methods");
    define_builtins(lua, "Field", FIELD);
    lua_pop(lua, 4);
}
