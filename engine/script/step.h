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

/* Runs the function on top as a together rule, for the agents below an id. */
void interpret_agents(Scene *scene, const Species *species, int64_t below_id);

/* The calls that one phase of rules asked for, as places in the runtime's list. */
typedef struct {
    size_t begin, end;
    size_t count_before, values_before;
} Laters;

/* Carries out the deaths and births that the latest phase asked for. Its calls then wait for run_laters. */
Laters deliver_requests(lua_State *lua);
void run_laters(lua_State *lua, Laters laters);

/* Call once the interpreter has taken a step in the rule's place, to tell the user why. */
void note_interpreted(Scene *scene, Rule *rule);

void tell_slowness(Scene *scene, const Diagnostic *reason); /* which may be NULL */

/* Calls scene.setup, if there is one. */
void call_setup(Scene *scene);
