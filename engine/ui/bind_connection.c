/* native.connection: commands to the simulation, and frames from it. */
#include "ui/bindings.h"
#include "wire/command.h"

#include <string.h>

static int connection_renew(lua_State *L) {
    const Connection *connection = &ui_of(L)->options.connection;
    ui_check(L, connection->renew(connection->context));
    return 0;
}

static int connection_can_stop(lua_State *L) {
    lua_pushboolean(L, ui_of(L)->options.connection.stop != NULL);
    return 1;
}

static int connection_stop(lua_State *L) {
    const Connection *connection = &ui_of(L)->options.connection;
    if (connection->stop) connection->stop(connection->context);
    return 0;
}

static void put_string(lua_State *L, const char *name, const char *text) { ui_put_text(L, name, text, strlen(text)); }

/* This is where a diagnostic from the simulation is put into words. Pushes nil for bytes that are not one. */
static void push_diagnostic(lua_State *L, const void *bytes, size_t size) {
    Diagnostic diagnostic;
    if (!diagnostic_unpack(bytes, size, &diagnostic)) {
        lua_pushnil(L);
        return;
    }
    char words[MESSAGE_SIZE];
    lua_createtable(L, 0, 5);
    put_string(L, "code", message_code(&diagnostic.message));
    put_string(L, "file", diagnostic.place.file);
    if (diagnostic.place.line > 0) ui_put_integer(L, "line", diagnostic.place.line);
    put_string(L, "words", diagnostic_words(&diagnostic, words));
    diagnostic.place = (SourceLine){0};
    put_string(L, "brief", diagnostic_words(&diagnostic, words));
}

static int connection_diagnostic(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    push_diagnostic(L, bytes, size);
    return 1;
}

static int connection_stuck(lua_State *L) {
    const Connection *connection = &ui_of(L)->options.connection;
    const Diagnostic *reason = connection->stuck ? connection->stuck(connection->context) : NULL;
    push_diagnostic(L, reason, reason ? sizeof *reason : 0);
    return 1;
}

static int connection_forget(lua_State *L) {
    ui_of(L)->frame = NULL;
    return 0;
}

static int connection_send(lua_State *L) {
    static const char *const KINDS[] = {"setting", "open", "reload", "param", "message", "play", "step",
                                        "view",    "show", "ready",  "seek",  "save",    "load", NULL};
    Command command = {.kind = (CommandKind)luaL_checkoption(L, 1, NULL, KINDS)};
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_getfield(L, 2, "name");
    command.name = lua_tostring(L, -1);
    lua_getfield(L, 2, "text");
    command.text = lua_tolstring(L, -1, &command.text_size);
    lua_getfield(L, 2, "whole");
    command.whole = lua_tointeger(L, -1);
    for (int i = 0; i < COMMAND_NUMBERS; i++) {
        lua_geti(L, 2, i + 1);
        command.numbers[i] = lua_tonumber(L, -1);
    }
    Packet *packet;
    ui_check(L, command_pack(&command, &packet));
    const Connection *connection = &ui_of(L)->options.connection;
    connection->send(connection->context, packet);
    return 0;
}

static void put_section(lua_State *L, const char *name, const Frame *frame, Section section, size_t item_size) {
    ui_put_text(L, name, frame_items(frame, section), frame_count(frame, section) * item_size);
}

static void put_timeline(lua_State *L, const Frame *frame) {
    ui_put_integer(L, "seed", frame->seed);
    ui_put_integer(L, "saved_step", frame->saved_step);
    ui_put_integer(L, "first_step", frame->first_step);
    ui_put_integer(L, "last_step", frame->last_step);
    ui_put_flag(L, "seeking", frame->seeking);
    ui_put_flag(L, "earlier_code", frame->earlier_code);
    put_section(L, "timeline_note", frame, SECTION_TIMELINE, 1);
    put_section(L, "snapshot", frame, SECTION_SNAPSHOT, 1);
    put_section(L, "source", frame, SECTION_SOURCE, 1);
}

static void push_frame(lua_State *L, const Frame *frame, double sent_at) {
    static const char *const FAULTS[] = {NULL, "run", "reload", "usage", "restart"};
    lua_createtable(L, 0, 16);
    ui_put_integer(L, "dimensions", frame->dimensions);
    ui_put_integer(L, "steps", frame->steps);
    ui_put_integer(L, "agents", frame->agents);
    ui_put_integer(L, "commands", (int64_t)frame->commands);
    ui_put_number(L, "extent", vec_length(vec_sub(frame->max, frame->min)));
    ui_put_number(L, "time", frame->time);
    ui_put_number(L, "glide", frame->glide);
    ui_put_number(L, "sent_at", sent_at);
    ui_put_flag(L, "stopped", frame->stopped);
    if (frame->fault != FAULT_NONE && frame->fault < COUNT_OF(FAULTS))
        ui_put_text(L, "fault", FAULTS[frame->fault], strlen(FAULTS[frame->fault]));
    push_diagnostic(L, frame_items(frame, SECTION_FAULT), frame_count(frame, SECTION_FAULT));
    lua_setfield(L, -2, "reason");
    put_section(L, "printed", frame, SECTION_PRINTED, 1);
    put_section(L, "report", frame, SECTION_REPORT, 1);
    put_section(L, "samples", frame, SECTION_SAMPLES, sizeof(double));
    put_timeline(L, frame);
}

static int connection_receive(lua_State *L) {
    Ui *ui = ui_of(L);
    packet_free(ui->news);
    Packet *packet = ui->news = ui->options.connection.receive(ui->options.connection.context);
    if (!packet) return 0;
    const Frame *frame;
    ui_check(L, frame_unpack(packet, &frame));
    push_frame(L, frame, packet->sent_at);
    if (frame->dimensions > 0) {
        ui->news = ui->packet;
        ui->packet = packet;
        ui->frame = frame;
    }
    return 1;
}

const luaL_Reg CONNECTION_BINDINGS[] = {
    {"renew", connection_renew},     {"forget", connection_forget},         {"send", connection_send},
    {"receive", connection_receive}, {"can_stop", connection_can_stop},     {"stop", connection_stop},
    {"stuck", connection_stuck},     {"diagnostic", connection_diagnostic}, {NULL, NULL},
};
