/* One step of a scene: rules together, motion, and then everything that acts in sequence. */
#pragma once
#include "script/state.h"

/* Replaces the table on top with its function of this name. Returns false, and pushes nothing, if it has none. */
bool push_callback(lua_State *lua, const char *owner, const char *name);

/* The same for a species' step. */
bool push_step(Scene *scene, const Species *species);

/* Compiles the step on top of the stack, if it can and may. */
bool prepare_rule(Scene *scene, Rule *rule);

/* Runs a prepared rule. Returns false if it gave up. */
bool run_compiled(Scene *scene, Rule *rule);

/* Calls scene[name](dt) if the scene defines it. */
void call_scene_function(Scene *scene, const char *name, bool with_dt);
