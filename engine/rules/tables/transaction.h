/* A compiled rule's use of Lua's own tables, from its beginning to its commit or rollback. Nothing is copied, so the
 * cost follows what the rule touches. Lua must not run in between.
 *
 * The x of such a table is its object number, or else a negative *handle*: its address, or a *draft*, which is a table
 * that the rule has made and Lua has not yet. Handles become numbers at the commit.
 *
 * A number or a boolean replaces another in place, with an entry in the undo log. Any other change needs Lua, so it
 * waits in a list for the commit, and the worker's heap shows it to the agent meanwhile.
 *
 * The interpreter takes agents in order of id, and each sees what earlier ones did to tables. So a rule that changes
 * tables *claims* each that it touches, and gives up if one agent changes a table that another touches. */
#pragma once
#include "rules/host.h"
#include "rules/runtime/worker.h"
#include "rules/tables/feedback.h"
#include "rules/tables/lua_layout.h"

typedef struct {
    LuaSlot *slot;
    LuaSlot old;
} Undo;

typedef struct {
    double table;
    Value key, value;
    bool is_shift; /* then these are its first and last index */
} Change;

typedef struct {
    int array_size, hash_size; /* as its constructor has them */
    size_t first;              /* its list, in the log's `items` */
    uint32_t count, capacity;
    bool has_changes;
} Draft;

/* An object that only Lua can give a number. */
typedef struct {
    LuaSlot object;
    LuaTable *found_in; /* or NULL */
    int site;           /* where agents chose it, or -1 */
} Unnumbered;

typedef struct {
    _Atomic(const LuaTable *) table;
    _Atomic uint64_t state;
} Claim;

/* One worker's part. */
typedef struct TableLog {
    alignas(CACHE_LINE) struct Transaction *transaction;
    ARRAY(Undo) undo;
    ARRAY(Change) changes;
    ARRAY(Draft) drafts;
    ARRAY(Value) items;
    ARRAY(Unnumbered) unnumbered;
    bool block_wants_numbers; /* its block stopped only for that, so others may go on and find more */
    const Place *deferred;    /* where one such block stopped */
    Claim *recent[LANES];     /* the last that each lane looked for, or NULL */
    size_t first_value;       /* those before it in the worker's outbox are from other runs */
    size_t first_draft;       /* among those of all workers, at the commit */
} TableLog;

typedef enum { META_INDEX, META_NEWINDEX, META_LEN, META_EQ, META_MODE, META_METATABLE, META_COUNT } Metafield;

/* All zeros is one that has not begun. */
typedef struct Transaction {
    const Host *host;
    Feedback *feedback;
    const LuaTable *objects, *numbers, *agents;
    LuaSlot metafields[META_COUNT];
    TableLog *logs;
    int log_count;
    bool makes_claims;
    Claim *claims;
    size_t claim_capacity;
    _Atomic bool claims_full, met_new_kind;
} Transaction;

static inline double address_handle(const void *table) { return -(double)(uintptr_t)table; }

/* An address is even, and a draft's handle odd. */
static inline bool is_draft(double x) { return x < 0 && (uint64_t)-x & 1; }
static inline double draft_handle(size_t log, size_t draft) {
    return -(double)(((uint64_t)draft * POOL_MAX_WORKERS + log) * 2 + 1);
}
static inline size_t draft_log(double handle) { return (size_t)((uint64_t)-handle / 2 % POOL_MAX_WORKERS); }
static inline size_t draft_number(double handle) { return (size_t)((uint64_t)-handle / 2 / POOL_MAX_WORKERS); }

static inline LuaSlot address_slot(double handle) {
    return (LuaSlot){{.object = (void *)(uintptr_t)-handle}, SLOT_TABLE};
}

/* transaction.c, for the thread that owns the Lua state. These may raise Lua's error for want of memory. */

/* Only code that changes tables on many lanes needs claims. `lanes` is how many there are in all. */
Status transaction_begin(Transaction *transaction, const Host *host, Feedback *feedback, bool makes_claims,
                         size_t lanes);

/* Whether the worker whose block has just stopped may go on. The run then gives up only at its end. */
bool table_log_defers(TableLog *log, const Place *place);
void transaction_end_run(const Transaction *transaction, Batch *batch);
void transaction_roll_back(Transaction *transaction);

/* After a rollback: takes in what the run stopped for, if anything, and says what would take it further. */
typedef enum { RETRY_NOT, RETRY_RUN, RETRY_COMPILE } Retry;
Status transaction_learn(Transaction *transaction, int attempt, Retry *retry);

/* Also turns handles into numbers in what the rule wrote to the species' columns and the world's outboxes. */
void transaction_commit(Transaction *transaction, Species *species);

/* The same for other places: `find` is to pass the x of each object that the code has stored to `visit`. */
typedef void HandleVisitor(void *commit, double *object);
typedef void HandleFinder(void *context, HandleVisitor *visit, void *commit);
void transaction_commit_with(Transaction *transaction, HandleFinder *find, void *context);
void transaction_free(Transaction *transaction);

/* access.c, for workers. Each returns false to give up. Values are as columns store them. */

bool lua_table_get(Worker *worker, Mask lane, double table, Kind key_kind, double key, Value *value);
bool lua_table_set(Worker *worker, Mask lane, double table, Value key, Value value);
/* Each item from `first` on takes the value of its neighbour towards `last`, which keeps its own. */
bool lua_table_shift(Worker *worker, Mask lane, double table, int64_t first, int64_t last);
bool lua_table_length(Worker *worker, Mask lane, double table, double *length);
bool lua_table_new(Worker *worker, int array_size, int hash_size, double *table);
bool lua_table_has_metafield(const Transaction *transaction, double table, Metafield name);

/* The same for any two x of one object, and negative just for a table. */
double object_identity(const Transaction *transaction, double object);

/* Stops the run, so that the site can be compiled for this object too. */
bool observe_object(Worker *worker, int site, double object);

/* Before the run: claims a table for all agents to read, or for none to touch. */
void claim_beforehand(Transaction *transaction, const LuaTable *table, bool readable);
