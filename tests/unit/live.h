/* Drives a watched scene as the window does, by commands and frames alone. */
#pragma once
#include "base/assets.h"
#include "session/live.h"
#include "unit.h"
#include "wire/frame.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Live *live;
    Packet *packet;
    const Frame *frame;
    char text[MESSAGE_SIZE];
} Viewer;

static inline void apply(Viewer *viewer, Command command) {
    Packet *packet;
    if (command.text && !command.text_size) command.text_size = strlen(command.text);
    assert_int_equal(command_pack(&command, &packet), STATUS_OK);
    assert_int_equal(command_unpack(packet, &command), STATUS_OK);
    live_apply(viewer->live, &command);
    packet_free(packet);
}

/* The frame that shows every command so far. */
static inline const Frame *look(Viewer *viewer) {
    apply(viewer, (Command){COMMAND_READY});
    apply(viewer, (Command){COMMAND_PLAY});
    packet_free(viewer->packet);
    viewer->packet = live_frame(viewer->live);
    assert_non_null(viewer->packet);
    assert_int_equal(frame_unpack(viewer->packet, &viewer->frame), STATUS_OK);
    return viewer->frame;
}

static inline const char *section_text(Viewer *viewer, Section section) {
    int size = (int)frame_count(viewer->frame, section);
    snprintf(viewer->text, sizeof viewer->text, "%.*s", size, (const char *)frame_items(viewer->frame, section));
    return viewer->text;
}

static inline void assert_no_fault(Viewer *viewer) {
    look(viewer);
    assert_string_equal(section_text(viewer, SECTION_FAULT), "");
}

static inline void assert_fault(Viewer *viewer, Fault fault, const char *words) {
    look(viewer);
    if (!strstr(section_text(viewer, SECTION_FAULT), words)) fail_msg("expected '%s' in '%s'", words, viewer->text);
    assert_int_equal(viewer->frame->fault, fault);
}

static inline void open_scene(Viewer *viewer, const char *source) {
    *viewer = (Viewer){0};
    assert_int_equal(live_create(&viewer->live, &(SceneOptions){.threads = 1}), STATUS_OK);
    apply(viewer, (Command){COMMAND_OPEN, 1, .name = "scene.lua", .text = source});
    assert_no_fault(viewer);
}

static inline void close_scene(Viewer *viewer) {
    live_destroy(viewer->live);
    packet_free(viewer->packet);
}

static inline void step(Viewer *viewer, int steps) {
    while (steps--) apply(viewer, (Command){COMMAND_STEP});
}

extern const Assets SCENE_SCRIPTS;

static inline lua_State *lua_with_codec(void) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    assert_int_equal(luaL_dostring(lua, assets_find(&SCENE_SCRIPTS, "scripts/wire/codec.lua")->data), LUA_OK);
    lua_setglobal(lua, "codec");
    return lua;
}

/* Sends a table, written in Lua and encoded by the interface's own codec. */
static inline void tell(Viewer *viewer, const char *table) {
    lua_State *lua = lua_with_codec();
    assert_int_equal(luaL_dostring(lua, lua_pushfstring(lua, "return codec.encode(%s)", table)), LUA_OK);
    Command command = {COMMAND_MESSAGE};
    command.text = lua_tolstring(lua, -1, &command.text_size);
    apply(viewer, command);
    lua_close(lua);
}

/* The value of an expression about `report`, as text. */
static inline const char *reported(Viewer *viewer, const char *expression) {
    const Frame *frame = look(viewer);
    lua_State *lua = lua_with_codec();
    lua_pushlstring(lua, frame_items(frame, SECTION_REPORT), frame_count(frame, SECTION_REPORT));
    lua_setglobal(lua, "bytes");
    (void)luaL_dostring(lua, lua_pushfstring(lua, "local report = codec.decode(bytes) return %s", expression));
    snprintf(viewer->text, sizeof viewer->text, "%s", luaL_tolstring(lua, -1, NULL));
    lua_close(lua);
    return viewer->text;
}

/* What the console answers, after its letter for the tone: "r" for a result. */
static inline const char *ask(Viewer *viewer, const char *code) {
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "{ kind = 'console', text = [==[%s]==] }", code);
    look(viewer);
    tell(viewer, message);
    look(viewer);
    return section_text(viewer, SECTION_PRINTED);
}
