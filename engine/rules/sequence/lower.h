/* What the compiler does differently for code in sequence. Everything that it reads of the world is read when the code
 * comes to it, and everything that it changes is changed at once. */
#pragma once
#include "rules/builtins/lower_agent.h"
#include "rules/front/loops.h"
#include "rules/runtime/fetch.h"

/* lower_call.c */

/* Compiles one call of the plan's kind. */
void compile_sequence(Compiler *c);
Node *stream_key(Compiler *c);

/* If the refusal is only for a branch, starts again, to give up there. Call decline_if_refused at each instruction. */
void note_refusal(Compiler *c, const char *reason, bool is_local);
void decline_if_refused(Compiler *c);

/* Call as a loop's turn begins, so that the tables of earlier turns do not pile up. */
void empty_heap_if_unused(Compiler *c);

/* The count of random draws so far, for a routine that draws; and what that leaves it at. */
Node *draws_so_far(Compiler *c);
void set_draws(Compiler *c, Node *draws);

/* A builtin that only reads, called as the code comes to it. */
Sym ask_now(Compiler *c, Fetch question);
Sym ask_for(Compiler *c, Fetch question, Kinds kinds); /* without trying it first. It gives up on other kinds. */

/* Gives up here, for a reason that is told to the user. Refuses instead if every call would come here. */
Sym decline(Compiler *c, const char *format, ...) PRINTF_LIKE(2, 3);

/* lower_held.c: Lua's variables and tables */

/* Held variables are cells, after the count of draws. */
void load_held(Compiler *c);
void store_held(Compiler *c);

/* False if a fetch before the run will do, because the code cannot change its result. */
bool read_changing(Compiler *c, const Fetch *wanted, Sym *value);
bool is_read_in_place(Compiler *c, const Fetch *wanted);
void assign_held(Compiler *c, Fetch target, const char *name, Sym value);

/* Call before a change to a table, or a look into it by a key that varies. */
void note_table_changed(Compiler *c, Sym table);
void note_table_searched(Compiler *c, Sym table);

/* lower_change.c */

/* Gives up in a measure. Returns whether the code is still reachable. */
bool may_change_world(Compiler *c);

/* The value has been checked, and is in its stored form. */
void write_variable(Compiler *c, Target target, int variable, Sym value);
Syms kill_now(Compiler *c, Syms arguments);
Syms call_later_now(Compiler *c, Syms arguments);
Syms hatch_now(Compiler *c, Syms arguments);

/* lower_lists.c */

Node *is_alive_now(Compiler *c, Sym agent);
Sym count_living(Compiler *c, Sym species);

/* Adds a routine that fills the iterator's list with those of one species. Its first inputs are the centre. */
void fill_list_now(Compiler *c, const Iterator *iterator, Node routine);

/* For the agent that a loop has come to: the way to it, and whether it still lives. */
Syms visit_listed(Compiler *c, const Iterator *iterator, size_t species, Node *row);
