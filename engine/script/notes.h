/* Notes: what the user should know about a scene that still runs. They never change the run. */
#pragma once
#include "script/state.h"

/* Hands it to the options' `note`, or else in words to their `print`. */
void give_note(const Scene *scene, const Diagnostic *note);

/* Whether no note with this code has been given in this run. From then on, one counts as given. */
bool claim_note(lua_State *lua, const char *code);

/* Those that a snapshot remembers, a bit for each. */
uint64_t notes_claimed(lua_State *lua);
void claim_notes(lua_State *lua, uint64_t bits);

/* Tells the user, once in a run, about what the scene's own code has just called. Takes a code and its arguments. */
#define SCRIPT_NOTE(lua, ...) script_note_coded(lua, MESSAGE(__VA_ARGS__))
void script_note_coded(lua_State *lua, const MessageArgument *message);

/* A one-off note about the innermost line of the scene's own code, each time. */
void script_note_always(lua_State *lua, const char *text);

/* For a file that was not UTF-8 from this line on. With a line of 0 it does nothing. */
void note_encoding(const Scene *scene, const char *file, int line);

/* Gives the built-in scripts engine.note. */
void open_notes(lua_State *lua);
