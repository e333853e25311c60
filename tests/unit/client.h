/* Drives a watched scene as the window does, by commands and frames alone. */
#pragma once
#include "base/assets.h"
#include "session/session.h"
#include "unit.h"
#include "wire/frame.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Session *session;
    Sender sender;
    Viewer *viewer;
    Packet *packet;
    const Frame *frame;
    char text[MESSAGE_SIZE];
} Client;

static inline void apply(Client *client, Command command) {
    Packet *packet;
    command.sender = client->sender;
    if (command.text && !command.text_size) command.text_size = strlen(command.text);
    assert_int_equal(command_pack(&command, &packet), STATUS_OK);
    assert_int_equal(command_unpack(packet, &command), STATUS_OK);
    session_apply(client->session, &command);
    packet_free(packet);
}

/* The frame that shows every command so far. */
static inline const Frame *look(Client *client) {
    apply(client, (Command){COMMAND_READY});
    apply(client, (Command){COMMAND_PLAY});
    packet_free(client->packet);
    client->packet = session_frame(client->session, client->viewer);
    assert_non_null(client->packet);
    assert_int_equal(frame_unpack(client->packet, &client->frame), STATUS_OK);
    return client->frame;
}

static inline const char *section_text(Client *client, Section section) {
    int size = (int)frame_count(client->frame, section);
    snprintf(client->text, sizeof client->text, "%.*s", size, (const char *)frame_items(client->frame, section));
    return client->text;
}

static inline const char *fault_words(Client *client) {
    Diagnostic reason;
    if (!frame_count(client->frame, SECTION_FAULT)) return section_text(client, SECTION_FAULT);
    assert_true(diagnostic_unpack(frame_items(client->frame, SECTION_FAULT), frame_count(client->frame, SECTION_FAULT),
                                  &reason));
    return diagnostic_words(&reason, client->text);
}

static inline void assert_no_fault(Client *client) {
    look(client);
    assert_string_equal(fault_words(client), "");
}

static inline void assert_fault(Client *client, Fault fault, const char *words) {
    look(client);
    if (!strstr(fault_words(client), words)) fail_msg("expected '%s' in '%s'", words, client->text);
    assert_int_equal(client->frame->fault, fault);
}

static inline void open_scene(Client *client, const char *source) {
    *client = (Client){0};
    assert_int_equal(session_create(&client->session, &(SceneOptions){.threads = 1}), STATUS_OK);
    assert_int_equal(session_join(client->session, SENDER_LOCAL, &client->viewer), STATUS_OK);
    apply(client, (Command){COMMAND_OPEN, 1, .name = "scene.lua", .text = source});
    assert_no_fault(client);
}

static inline void close_scene(Client *client) {
    session_destroy(client->session);
    packet_free(client->packet);
}

static inline void step(Client *client, int steps) {
    while (steps--) apply(client, (Command){COMMAND_STEP});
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
static inline void tell(Client *client, const char *table) {
    lua_State *lua = lua_with_codec();
    assert_int_equal(luaL_dostring(lua, lua_pushfstring(lua, "return codec.encode(%s)", table)), LUA_OK);
    Command command = {COMMAND_MESSAGE};
    command.text = lua_tolstring(lua, -1, &command.text_size);
    apply(client, command);
    lua_close(lua);
}

/* The value of an expression about `report`, as text. */
static inline const char *reported(Client *client, const char *expression) {
    const Frame *frame = look(client);
    lua_State *lua = lua_with_codec();
    lua_pushlstring(lua, frame_items(frame, SECTION_REPORT), frame_count(frame, SECTION_REPORT));
    lua_setglobal(lua, "bytes");
    (void)luaL_dostring(lua, lua_pushfstring(lua, "local report = codec.decode(bytes) return %s", expression));
    snprintf(client->text, sizeof client->text, "%s", luaL_tolstring(lua, -1, NULL));
    lua_close(lua);
    return client->text;
}

/* What the console answers, after its letter for the tone: "r" for a result. */
static inline const char *ask(Client *client, const char *code) {
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "{ kind = 'console', text = [==[%s]==] }", code);
    look(client);
    tell(client, message);
    look(client);
    return section_text(client, SECTION_PRINTED);
}
