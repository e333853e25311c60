#include "session/messages.h"

#include "script/errors.h"
#include "script/libraries.h"
#include "session/capture/inspect.h"

#include <assert.h>

static const char *const HANDLERS[] = {
    [COMMAND_RELOAD] = "reloaded", [COMMAND_PARAM] = "param", [COMMAND_MESSAGE] = "handle"};

/* The script answers with a tone and a line for the console, and then whether it only looked. */
static void deliver(Scene *scene, void *context) {
    Delivery *delivery = context;
    const Command *command = &delivery->command;
    lua_State *lua = scene->lua;
    tell_inspector(lua, delivery->inspected);
    push_script_function(lua, "scene.session.messages", HANDLERS[command->kind]);
    lua_pushlstring(lua, command->text, command->text_size);
    lua_pushstring(lua, command->name);
    lua_call(lua, 2, 3);
    delivery->only_looked = lua_toboolean(lua, -1);
    size_t size;
    const char *line = lua_tolstring(lua, -2, &size);
    if (line && delivery->answer) delivery->answer(delivery->context, lua_tostring(lua, -3)[0], line, size);
    world_bury(scene->world);
}

Status messages_deliver(Scene *scene, Delivery *delivery) {
    assert(delivery->command.kind < COUNT_OF(HANDLERS) && HANDLERS[delivery->command.kind]);
    return script_protect(scene, MODE_SEQUENCE, deliver, delivery);
}
