/* Shares the calls of code in sequence between its compiled form (rules/sequence/sequence.h) and the interpreter. */
#pragma once
#include "script/state.h"

/* The one that is kept at `home`, which it makes on first use. NULL if the scene is only to be interpreted. */
Sequence *sequence_at(Scene *scene, Sequence **home);

/* Runs what it can compiled, and gives the number of the next call that the interpreter must make. False when all
 * have been made. `sequence` may be NULL. */
bool next_interpreted_call(lua_State *lua, Sequence *sequence, const Calls *calls, Progress *progress, size_t *number);

/* For the function on top of the stack, which stays there. Returns false if the interpreter must call it. */
bool call_once_compiled(Scene *scene, Sequence **home, CallKind kind, double *result);

/* Tells the user why the interpreter has taken the turns of a step, if that is news. */
void note_interpreted_turns(Scene *scene, Sequence *sequence);

/* Their function is on top of the stack, unless they are later calls. */
void describe_sequence(Scene *scene, Sequence **home, Calls calls, RuleReport *report);

/* For when object numbers are given out afresh. */
void reset_sequences(Scene *scene);
void free_sequences(Scene *scene);
