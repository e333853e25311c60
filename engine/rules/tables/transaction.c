#include "rules/tables/transaction.h"

#include <lauxlib.h>
#include <string.h>

enum { MIN_CLAIMS = 256, ATTEMPTS_BEFORE_WHOLE_TABLES = 3 };

#define EACH_LOG(log, transaction)                                                                                     \
    for (TableLog *log = (transaction)->logs; log && log < (transaction)->logs + (transaction)->log_count; log++)

/* Lua keeps the names of its metamethods for good, and the engine's own metatables hold "__metatable". */
static void find_metafields(Transaction *transaction) {
    static const char *const NAMES[META_COUNT] = {"__index", "__newindex", "__len", "__eq", "__mode", "__metatable"};
    lua_State *lua = transaction->host->lua;
    lua_createtable(lua, 1, 0);
    for (int name = 0, bridge = lua_gettop(lua); name < META_COUNT; name++) {
        lua_pushstring(lua, NAMES[name]);
        transaction->metafields[name] = slot_from_top(lua, bridge);
    }
    lua_pop(lua, 1);
}

static void find_registers(Transaction *transaction) {
    lua_State *lua = transaction->host->lua;
    transaction->host->push_registers(lua);
    transaction->objects = lua_topointer(lua, -3);
    transaction->numbers = lua_topointer(lua, -2);
    transaction->agents = lua_topointer(lua, -1);
    lua_pop(lua, 3);
}

static Status clear_claims(Transaction *transaction, size_t lanes) {
    size_t capacity = MAX(transaction->claim_capacity * (transaction->claims_full ? 4 : 1), MIN_CLAIMS);
    while (capacity < lanes * 4) capacity *= 2;
    if (capacity == transaction->claim_capacity) {
        memset(transaction->claims, 0, capacity * sizeof *transaction->claims);
        return STATUS_OK;
    }
    memory_free(transaction->claims);
    transaction->claims = memory_new(capacity, sizeof *transaction->claims);
    transaction->claim_capacity = transaction->claims ? capacity : 0;
    return transaction->claims ? STATUS_OK : FAIL_NO_MEMORY();
}

Status transaction_begin(Transaction *transaction, const Host *host, Feedback *feedback, bool makes_claims,
                         size_t lanes) {
    transaction->host = host;
    transaction->feedback = feedback;
    transaction->makes_claims = makes_claims;
    find_registers(transaction);
    if (!transaction->logs) {
        find_metafields(transaction);
        transaction->log_count = pool_workers(host->world->runtime.pool);
        transaction->logs = memory_new_aligned((size_t)transaction->log_count, sizeof *transaction->logs);
        if (!transaction->logs) return FAIL_NO_MEMORY();
    }
    EACH_LOG(log, transaction) {
        log->transaction = transaction;
        log->undo.count = log->changes.count = log->drafts.count = log->items.count = log->unnumbered.count = 0;
        log->block_wants_numbers = false;
        log->deferred = NULL;
        log->first_value = host->world->runtime.outboxes[log - transaction->logs].values.count;
        memset((void *)log->recent, 0, sizeof log->recent);
    }
    if (makes_claims) TRY(clear_claims(transaction, lanes));
    transaction->claims_full = transaction->met_new_kind = false;
    return STATUS_OK;
}

bool table_log_defers(TableLog *log, const Place *place) {
    if (!log->block_wants_numbers) return false;
    log->block_wants_numbers = false;
    log->deferred = place;
    return true;
}

void transaction_end_run(const Transaction *transaction, Batch *batch) {
    EACH_LOG(log, transaction) {
        if (batch->gave_up || !log->deferred) continue;
        batch->gave_up = log->deferred;
        batch->reason = "it keeps finding new strings or functions in tables";
    }
}

void transaction_roll_back(Transaction *transaction) {
    EACH_LOG(log, transaction)
    while (log->undo.count) {
        const Undo *undo = &log->undo.items[--log->undo.count];
        slot_set(undo->slot, undo->old);
    }
}

static double number_slot(const Host *host, int bridge, LuaSlot slot) {
    push_slot(host->lua, bridge, slot);
    double number = host->read(host->lua, -1).x;
    lua_pop(host->lua, 1);
    return number;
}

/* A rule that goes through a list of strings would otherwise need a run for each. */
static void number_contents(const Host *host, int bridge, LuaTable *table) {
    lua_State *lua = host->lua;
    push_slot(lua, bridge, (LuaSlot){{.object = table}, SLOT_TABLE});
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (!lua_istable(lua, -1)) host->read(lua, -1);
    lua_pop(lua, 1);
}

Status transaction_learn(Transaction *transaction, int attempt, Retry *retry) {
    const Host *host = transaction->host;
    *retry = transaction->met_new_kind ? RETRY_COMPILE : transaction->claims_full ? RETRY_RUN : RETRY_NOT;
    lua_createtable(host->lua, 1, 0);
    int bridge = lua_gettop(host->lua);
    Status status = STATUS_OK;
    EACH_LOG(log, transaction)
    for (size_t i = 0; i < log->unnumbered.count && status == STATUS_OK; i++) {
        Unnumbered wanted = log->unnumbered.items[i];
        if (wanted.found_in && attempt >= ATTEMPTS_BEFORE_WHOLE_TABLES &&
            slot_is_nil(table_find_hashed(transaction->numbers, wanted.object)))
            number_contents(host, bridge, wanted.found_in);
        double number = number_slot(host, bridge, wanted.object);
        if (wanted.site >= 0) status = feedback_add_object(&transaction->feedback->items[wanted.site], number);
        *retry = MAX(*retry, wanted.site >= 0 ? RETRY_COMPILE : RETRY_RUN);
    }
    lua_pop(host->lua, 1);
    return status;
}

typedef struct {
    const Transaction *transaction;
    lua_State *lua;
    int bridge, kept; /* on the stack. `kept` lists the drafts' tables, and then others that must stay alive. */
    lua_Integer kept_count;
} Commit;

static bool is_handle(Value value) { return value.kind == KIND_OBJECT && value.x < 0; }

static void push_stored(const Commit *commit, Value value) {
    if (!is_handle(value)) {
        commit->transaction->host->push(commit->lua, value);
    } else if (is_draft(value.x)) {
        size_t draft = commit->transaction->logs[draft_log(value.x)].first_draft + draft_number(value.x);
        lua_rawgeti(commit->lua, commit->kept, (lua_Integer)draft + 1);
    } else {
        push_slot(commit->lua, commit->bridge, address_slot(value.x));
    }
}

/* Each gets the room that Lua would have given it, on which # depends once it has gaps. */
static void make_tables(Commit *commit, TableLog *log) {
    log->first_draft = (size_t)commit->kept_count;
    for (size_t i = 0; i < log->drafts.count; i++) {
        const Draft *draft = &log->drafts.items[i];
        int size = draft->array_size;
        if (draft->count > (uint32_t)size)
            for (size = 1; (uint32_t)size < draft->count;) size *= 2;
        lua_createtable(commit->lua, size, draft->hash_size);
        lua_rawseti(commit->lua, commit->kept, ++commit->kept_count);
    }
}

static void fill_tables(const Commit *commit, const TableLog *log) {
    for (size_t i = 0; i < log->drafts.count; i++) {
        const Draft *draft = &log->drafts.items[i];
        lua_rawgeti(commit->lua, commit->kept, (lua_Integer)(log->first_draft + i) + 1);
        for (uint32_t item = 0; item < draft->count; item++) {
            push_stored(commit, log->items.items[draft->first + item]);
            lua_rawseti(commit->lua, -2, item + 1);
        }
        lua_pop(commit->lua, 1);
    }
}

static double number_handle(const Commit *commit, double handle) {
    push_stored(commit, value_of(KIND_OBJECT, handle));
    double number = commit->transaction->host->read(commit->lua, -1).x;
    lua_pop(commit->lua, 1);
    return number;
}

static void number_columns(const Commit *commit, Species *species) {
    for (int variable = 0; variable < (int)species->variables.count; variable++) {
        const Column *x = species_column(species, variable, PART_X);
        if (!x->written || !(species->variables.items[variable].kinds & KINDS(KIND_OBJECT))) continue;
        for (size_t row = 0; row < species->rows; row++)
            if (x->next[row] < 0 && is_handle(species_get(species, variable, row, COPY_NEXT)))
                x->next[row] = number_handle(commit, x->next[row]);
    }
}

static void number_outbox(const Commit *commit, const TableLog *log) {
    const Transaction *transaction = commit->transaction;
    const Outbox *outbox = &transaction->host->world->runtime.outboxes[log - transaction->logs];
    for (size_t i = log->first_value; i < outbox->values.count; i++)
        if (is_handle(outbox->values.items[i]))
            outbox->values.items[i].x = number_handle(commit, outbox->values.items[i].x);
}

/* One change may drop the last reference to a table that a later one needs. */
static void keep_alive(Commit *commit, const TableLog *log) {
    double last = 0;
    for (size_t i = 0; i < log->changes.count; i++) {
        const Change *change = &log->changes.items[i];
        const Value values[] = {value_of(KIND_OBJECT, change->table), change->key, change->value};
        for (size_t n = 0; n < COUNT_OF(values); n++) {
            if (!is_handle(values[n]) || is_draft(values[n].x) || values[n].x == last) continue;
            last = values[n].x;
            push_stored(commit, values[n]);
            lua_rawseti(commit->lua, commit->kept, ++commit->kept_count);
        }
    }
}

static void shift_items(lua_State *lua, lua_Integer first, lua_Integer last) {
    for (lua_Integer at = first, step = first < last ? 1 : -1; at != last; at += step) {
        lua_rawgeti(lua, -1, at + step);
        lua_rawseti(lua, -2, at);
    }
}

static void apply_changes(const Commit *commit, const TableLog *log) {
    for (size_t i = 0; i < log->changes.count; i++) {
        const Change *change = &log->changes.items[i];
        push_stored(commit, value_of(KIND_OBJECT, change->table));
        if (change->is_shift) {
            shift_items(commit->lua, (lua_Integer)change->key.x, (lua_Integer)change->value.x);
        } else {
            push_stored(commit, change->key);
            push_stored(commit, change->value);
            lua_rawset(commit->lua, -3);
        }
        lua_pop(commit->lua, 1);
    }
}

static void number_in_place(void *commit, double *object) {
    if (*object < 0) *object = number_handle(commit, *object);
}

static void number_rules_writes(void *species, HandleVisitor *unused, void *context) {
    const Commit *commit = context;
    number_columns(commit, species);
    EACH_LOG(log, commit->transaction) number_outbox(commit, log);
}

void transaction_commit(Transaction *transaction, Species *species) {
    transaction_commit_with(transaction, number_rules_writes, species);
}

void transaction_commit_with(Transaction *transaction, HandleFinder *find, void *context) {
    lua_State *lua = transaction->host->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_createtable(lua, 1, 0);
    lua_newtable(lua);
    Commit commit = {transaction, lua, lua_gettop(lua) - 1, lua_gettop(lua)};
    EACH_LOG(log, transaction) make_tables(&commit, log);
    EACH_LOG(log, transaction) fill_tables(&commit, log);
    find(context, number_in_place, &commit);
    EACH_LOG(log, transaction) keep_alive(&commit, log);
    EACH_LOG(log, transaction) apply_changes(&commit, log);
    lua_pop(lua, 2);
}

void transaction_free(Transaction *transaction) {
    EACH_LOG(log, transaction) {
        ARRAY_FREE(log->undo);
        ARRAY_FREE(log->changes);
        ARRAY_FREE(log->drafts);
        ARRAY_FREE(log->items);
        ARRAY_FREE(log->unnumbered);
    }
    memory_free(transaction->logs);
    memory_free(transaction->claims);
}
