/* A species' or a field's step, compiled. This is the rules layer's door.
 *
 * A compiled rule has no effects but its writes to the next copy of its columns, to the outboxes and, in a transaction,
 * to Lua's tables and counters. It never reports an error itself. When an agent meets anything unusual it gives up; the
 * caller then drops what it did and runs the interpreter, which either succeeds or raises the very error that it always
 * would. */
#pragma once
#include "rules/host.h"

typedef struct Rule Rule;

Status rule_create(Rule **rule, const Host *host, Species *species);

/* Its lanes are the field's cells, and it leaves their new values in the field's `spare`. */
Status rule_create_for_field(Rule **rule, const Host *host, Field *field);
void rule_destroy(Rule *rule);

/* Forgets the program, and with it every object number. */
void rule_reset(Rule *rule);

/* Fetches the upvalues, globals and parameters that `step` reads, and compiles it again if their types have changed. */
Status rule_prepare(Rule *rule, Value step, bool *compiled);

/* Lets the next run of a field's prepared rule skip the cells that rest. See resting.h for `continues`. */
Status rule_choose_cells(Rule *rule, bool continues);

/* Runs a prepared rule for every agent, unless it gives up, as it also does when the world's cancel flag is set. */
Status rule_run(Rule *rule, bool *finished);

/* The file and line at which that run gave up; "" if there are none. */
const char *rule_gave_up_at(const Rule *rule, int *line);

/* Why the rule did not compile or gave up, or NULL. */
const Diagnostic *rule_slow_note(const Rule *rule);

enum { GIVE_UPS_WORTH_A_NOTE = 3 };

/* How its steps have gone since its function was last replaced. */
typedef struct {
    int64_t compiled_steps, interpreted_steps;
    Diagnostic last_reason; /* for the latest that was interpreted */
} RuleHistory;

const RuleHistory *rule_history(const Rule *rule);

/* Call once the interpreter has taken a step without an error, in place of a rule that was refused or gave up. Gives
 * the reason if the user should now hear it: when it is a new one, and the step was not a rare exception. */
const Diagnostic *rule_was_interpreted(Rule *rule);

/* Whether a prepared rule might change Lua's variables or tables. */
bool rule_may_change_lua(const Rule *rule);

/* What runs a rule that has compiled, as backend.h names it. */
const char *rule_backend(const Rule *rule);

/* What a prepared rule was compiled to, or NULL. It lasts until the rule is next prepared or reset. */
const struct Ir *rule_ir(const Rule *rule);

/* Notes on anything else that its author should know. */
const Diagnostic *rule_remarks(const Rule *rule, size_t *count);
