/* The engine's part of a frame's report. scripts/scene/session/report.lua adds the scene's part, and encodes it. */
#include "script/errors.h"
#include "script/libraries.h"
#include "session/capture/capture.h"
#include "session/capture/inspect.h"

#include <inttypes.h>
#include <stdio.h>

static void put_text(lua_State *lua, const char *name, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, name);
}

static void put_seconds(lua_State *lua, const char *name, double seconds) {
    lua_pushnumber(lua, seconds);
    lua_setfield(lua, -2, name);
}

static void append(lua_State *lua) { lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1); }

static void push_timing(lua_State *lua, const Viewer *viewer, const StepTimes *times) {
    lua_newtable(lua);
    put_seconds(lua, "step", times->whole);
    put_seconds(lua, "frame", viewer->frame_seconds);
    put_seconds(lua, "dt", viewer->scene->world->dt);
    lua_newtable(lua);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        lua_newtable(lua);
        put_text(lua, "name", PHASE_NAMES[phase]);
        put_seconds(lua, "seconds", times->phases[phase]);
        append(lua);
    }
    lua_setfield(lua, -2, "phases");
}

static void append_note(lua_State *lua, const Diagnostic *note) {
    lua_pushlstring(lua, (const char *)note, sizeof *note);
    append(lua);
}

static void push_rules(Scene *scene) {
    lua_State *lua = scene->lua;
    lua_newtable(lua);
    for (size_t i = 0; i < scene_rule_count(scene); i++) {
        RuleReport report;
        if (scene_rule_report(scene, i, &report) != STATUS_OK || report.mode == RULE_NONE) continue;
        lua_newtable(lua);
        put_text(lua, "species", scene_rule_name(scene, i));
        lua_pushboolean(lua, report.mode == RULE_COMPILED);
        lua_setfield(lua, -2, "compiled");
        if (report.backend) put_text(lua, "backend", report.backend);
        lua_pushboolean(lua, report.may_change_lua);
        lua_setfield(lua, -2, "changes_lua");
        lua_newtable(lua);
        if (report.slow_note) append_note(lua, report.slow_note);
        for (size_t remark = 0; remark < report.remark_count; remark++) append_note(lua, &report.remarks[remark]);
        lua_setfield(lua, -2, "notes");
        append(lua);
    }
}

static void put_hash(Scene *scene) {
    uint64_t hash;
    char text[17];
    script_check(scene->lua, scene_hash(scene, &hash));
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    put_text(scene->lua, "hash", text);
}

typedef struct {
    const StepTimes *times;
    bool at_rest;
} Reporting;

static void add_report(Scene *scene, void *context) {
    const Reporting *reporting = context;
    lua_State *lua = scene->lua;
    Viewer *viewer = served_viewer(scene);
    push_script_function(lua, "scene.session.report", "encode");
    lua_newtable(lua);
    put_text(lua, "title", scene_title(scene));
    put_text(lua, "about", scene_about(scene));
    if (reporting->at_rest && viewer->extras & EXTRA_HASH) put_hash(scene);
    push_timing(lua, viewer, reporting->times);
    lua_setfield(lua, -2, "timing");
    push_rules(scene);
    lua_setfield(lua, -2, "rules");
    lua_newtable(lua);
    for (size_t i = 0; i < scene_measure_count(scene); i++) {
        lua_pushstring(lua, scene_measure_name(scene, i));
        append(lua);
    }
    lua_setfield(lua, -2, "measures");

    lua_pushinteger(lua, viewer->inspected.id);
    lua_call(lua, 2, 1);
    size_t size;
    const char *bytes = lua_tolstring(lua, -1, &size);
    script_check(lua, draft_append(&viewer->draft, SECTION_REPORT, bytes, size));
}

static void compute_panels(Scene *scene, void *unused) {
    scene->watching_random = (Random){~world_step_key(scene->world), 0};
    tell_inspector(scene->lua, served_viewer(scene)->inspected);
    push_script_function(scene->lua, "scene.session.report", "compute");
    lua_call(scene->lua, 0, 0);
}

Status capture_panels(Viewer *viewer) { return script_protect(viewer->scene, MODE_WATCHING, compute_panels, NULL); }

Status capture_report(Viewer *viewer, const StepTimes *times, bool at_rest) {
    return script_protect(viewer->scene, MODE_WATCHING, add_report, &(Reporting){times, at_rest});
}
