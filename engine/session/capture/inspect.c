#include "session/capture/inspect.h"

#include "script/api/agent.h"
#include "script/api/field_library.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "sim/motion/avoidance.h"
#include "sim/query/search.h"
#include "sim/rule_phase.h"

enum { MAX_FORECASTS = 32 };

Agent find_living_agent(const World *world, int64_t id) {
    for (size_t i = 0; id && i < world->species.count; i++) {
        const Species *species = world_species(world, i);
        for (size_t n = 0; n < species->by_id.count; n++) {
            Agent agent = species->by_id.items[n];
            if ((uint32_t)agent.id == (uint32_t)id && world_alive(world, agent)) return agent;
        }
    }
    return (Agent){0};
}

void tell_inspector(lua_State *lua, Agent inspected) {
    push_module(lua, "scene.session.inspector");
    if (inspected.id)
        push_agent(lua, inspected);
    else
        lua_pushnil(lua);
    lua_setfield(lua, -2, "agent");
    lua_pop(lua, 1);
}

static bool is_inspected(const Audience *audience, Agent agent) {
    EACH_VIEWER (viewer, audience)
        if (viewer->inspected.id == agent.id) return true;
    return false;
}

bool inspects_species(const void *audience, const Species *species) {
    EACH_VIEWER (viewer, (const Audience *)audience)
        if (viewer->inspected.id && viewer->inspected.species == species->index &&
            world_alive(viewer->scene->world, viewer->inspected))
            return true;
    return false;
}

void spy_on_method(lua_State *lua, Agent agent, int name) {
    const Scene *scene = scene_of(lua);
    if (scene->mode == MODE_WATCHING || agent.id != scene->self.id || !is_inspected(scene->observer.context, agent))
        return;
    push_script_function(lua, "scene.session.senses", "spy");
    lua_insert(lua, -2);
    lua_pushvalue(lua, name);
    lua_call(lua, 2, 1);
}

static void rehearse(Scene *scene, void *unused) {
    scene->self = served_viewer(scene)->inspected;
    scene->rule_random = (Random){hash_combine(world_step_key(scene->world), (uint64_t)scene->self.id), 0};
    push_script_function(scene->lua, "scene.session.senses", "rehearse");
    push_agent(scene->lua, scene->self);
    lua_call(scene->lua, 1, 0);
}

static Status rehearse_if_harmless(Viewer *viewer) {
    Scene *scene = viewer->scene;
    World *world = scene->world;
    RuleReport report;
    TRY(scene_rule_report(scene, viewer->inspected.species, &report));
    if (report.mode != RULE_COMPILED || report.may_change_lua ||
        scene->species.items[viewer->inspected.species].order != ORDER_TOGETHER)
        return STATUS_OK;
    bool stopped = world->stopped;
    scene->rule_phases++;
    Status status = rule_phase_begin(world);
    /* An error here is the next step's to report. */
    if (status == STATUS_OK) (void)script_protect(scene, MODE_RULE, rehearse, NULL);
    rule_phase_end_species(world, world_species(world, viewer->inspected.species), false);
    rule_phase_end(world, false);
    scene->self = (Agent){0};
    world->stopped = stopped;
    return status;
}

static void draw_senses(Scene *scene, void *unused) {
    push_script_function(scene->lua, "scene.session.senses", "draw");
    push_agent(scene->lua, served_viewer(scene)->inspected);
    lua_call(scene->lua, 1, 0);
}

Status capture_senses(Viewer *viewer) {
    if (!viewer->inspected.id || !world_alive(viewer->scene->world, viewer->inspected)) return STATUS_OK;
    TRY(rehearse_if_harmless(viewer));
    viewer->marks_into = SECTION_SENSES;
    Status status = script_protect(viewer->scene, MODE_WATCHING, draw_senses, NULL);
    viewer->marks_into = SECTION_COUNT;
    return status;
}

/* (agent or nil) */
static int engine_inspect(lua_State *lua) {
    const Agent *agent = to_agent(lua, 1);
    Viewer *viewer = served_viewer(scene_of(lua));
    if (viewer) viewer->inspected = agent ? *agent : (Agent){0};
    return 0;
}

/* (the low bits of an id, as a frame has them) */
static int engine_find_agent(lua_State *lua) {
    Agent agent = find_living_agent(scene_of(lua)->world, luaL_checkinteger(lua, 1));
    if (agent.id) push_agent(lua, agent);
    return agent.id != 0;
}

/* (agent): its species' place in the order of declaration */
static int engine_species_number(lua_State *lua) {
    lua_pushinteger(lua, check_self(lua, "species_number").species + 1);
    return 1;
}

/* (agent): a list of the collisions that it foresees, each { time, normal, correction, other } */
static int engine_forecast(lua_State *lua) {
    Forecast forecasts[MAX_FORECASTS];
    World *world = scene_of(lua)->world;
    script_check(lua, obstacles_prepare(&world->obstacles));
    size_t count = avoidance_forecast(world, check_self(lua, "forecast"), forecasts, MAX_FORECASTS);
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_newtable(lua);
        lua_pushnumber(lua, forecasts[i].collision.time);
        lua_setfield(lua, -2, "time");
        push_vec(lua, forecasts[i].collision.normal);
        lua_setfield(lua, -2, "normal");
        push_vec(lua, forecasts[i].collision.correction);
        lua_setfield(lua, -2, "correction");
        if (forecasts[i].other.id) {
            push_agent(lua, forecasts[i].other);
            lua_setfield(lua, -2, "other");
        }
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* (field): its greatest value, or 0 */
static int engine_field_peak(lua_State *lua) {
    const Field *field = to_field(lua, 1);
    double peak = 0;
    for (size_t i = 0; i < field->lattice->cells; i++) peak = MAX(peak, field->values[i]);
    lua_pushnumber(lua, peak);
    return 1;
}

void open_inspection(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"field_peak", engine_field_peak}, {"find_agent", engine_find_agent},         {"forecast", engine_forecast},
        {"inspect", engine_inspect},       {"species_number", engine_species_number}, {NULL, NULL},
    };
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", FUNCTIONS);
    lua_pop(lua, 1);
}
