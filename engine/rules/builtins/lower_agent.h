/* Agents' properties and variables. Each rule here repeats one in script/api/agent.c. */
#pragma once
#include "rules/front/path_state.h"

void load_self(Compiler *c);
void store_self(Compiler *c);
Sym sym_self(Compiler *c);
int draws_cell(const Compiler *c);
Node *own_random_key(Compiler *c);
Sym from_stored(Compiler *c, Sym sym);
Sym to_stored(Compiler *c, Sym sym);
Node *is_present(Compiler *c, Sym agent); /* it has not been buried */
Sym expect_present(Compiler *c, Sym agent);
void expect_self(Compiler *c, Sym agent);
Node *safe_row(Compiler *c, Node *row, size_t species);
Sym agent_variable(Compiler *c, Sym agent, size_t species, int variable);
Sym placed_in_world(Compiler *c, Sym pos); /* as space_place does */
Sym agent_position(Compiler *c, Sym agent);
Sym agent_index(Compiler *c, Sym agent, Value key);
void agent_assign(Compiler *c, Sym agent, Value key, Sym value);

/* An agent that is being changed: in a together rule, its own. */
typedef struct {
    Sym agent;
    size_t species;
} Target;

/* For a variable, the heading or the speed. */
void assign_member(Compiler *c, Target target, int member, Sym value);

/* Records that the variable may come to hold the value. */
void note_stored(Compiler *c, Species *species, int variable, Sym value);

/* Runs the statement that follows once for each species that x may be, with its number in `species`. */
#define EACH_SPECIES(c, cases, x, number)                                                                              \
    for (size_t number = first_species(x); number < end_species(c, x); number++)                                       \
        if (case_enter(c, cases, species_mask(c, x, number)))
size_t first_species(const Node *x);
size_t end_species(const Compiler *c, const Node *x);
Node *species_mask(Compiler *c, Node *x, size_t species);

/* Sets a value, in its stored form, of the call or birth that was last begun. */
void post_value(Compiler *c, int place, Sym value);
