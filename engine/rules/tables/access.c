#include "rules/tables/transaction.h"

enum { MAX_PROBES = 64, MAX_INDEX_LINKS = 32, MAX_LOG_ENTRIES = 1 << 25 };

/* A claim's state is 0, or these flags and an owner: a row counted from FIRST_OWNER, all agents or none. */
enum { WRITTEN = 1, HAS_CHANGES = 2, OWNER_SHIFT = 2, OWNER_ALL = 1, OWNER_NONE = 2, FIRST_OWNER = 3 };

static const char SHARED[] = "one agent changes a table that another reads or changes in the same step. Change it in "
                             "self:later, or store a changed copy";
static const char ALIASED[] = "it changes a table through one name, and reads a field of it through another";
static const char METAMETHOD[] = "a table here has a metamethod that cannot be compiled";
static const char TOO_MANY[] = "it makes too many changes to tables in one step";

/* A table, as one agent may use it. */
typedef struct {
    double handle;
    LuaTable *table; /* or else: */
    Draft *draft;
    Claim *claim;
    bool has_changes;
} Opened;

static bool stop(Worker *worker, const char *reason) {
    worker->reason = reason;
    return false;
}

#define LOG(worker, list, ...)                                                                                         \
    (((worker)->tables->list.count < MAX_LOG_ENTRIES &&                                                                \
      ARRAY_PUSH((worker)->tables->list, __VA_ARGS__) == STATUS_OK) ||                                                 \
     stop(worker, TOO_MANY))

static Claim *find_claim(Transaction *transaction, const LuaTable *table) {
    /* Tables that were made together mostly stay together here, which spares the cache. */
    uint64_t address = (uintptr_t)table, at = hash_mix(address >> 12) + (address >> 6 & 63);
    for (uint64_t probes = 0; probes < MAX_PROBES; at += ++probes) {
        Claim *claim = &transaction->claims[at & (transaction->claim_capacity - 1)];
        const LuaTable *known = atomic_load_explicit(&claim->table, memory_order_relaxed);
        if (!known && atomic_compare_exchange_strong(&claim->table, &known, table)) return claim;
        if (known == table) return claim;
    }
    transaction->claims_full = true;
    return NULL;
}

void claim_beforehand(Transaction *transaction, const LuaTable *table, bool readable) {
    Claim *claim = find_claim(transaction, table);
    if (claim) claim->state = readable ? OWNER_ALL << OWNER_SHIFT : OWNER_NONE << OWNER_SHIFT | WRITTEN;
}

static bool take_claim(Worker *worker, Mask lane, Opened *opened, bool writing) {
    Claim *claim = worker->tables->recent[lane];
    if (!claim || atomic_load_explicit(&claim->table, memory_order_relaxed) != opened->table)
        claim = find_claim(worker->tables->transaction, opened->table);
    worker->tables->recent[lane] = opened->claim = claim;
    if (!claim) return stop(worker, TOO_MANY);
    uint64_t self = worker->first_row + lane + FIRST_OWNER, wanted;
    uint64_t state = atomic_load_explicit(&claim->state, memory_order_relaxed);
    do {
        bool is_own = !state || state >> OWNER_SHIFT == self;
        if (!is_own && (writing || state & WRITTEN)) return stop(worker, worker->batch->species ? SHARED : ALIASED);
        wanted = is_own ? state | self << OWNER_SHIFT | (writing ? WRITTEN : 0) : OWNER_ALL << OWNER_SHIFT;
    } while (wanted != state && !atomic_compare_exchange_weak(&claim->state, &state, wanted));
    opened->has_changes = wanted & HAS_CHANGES;
    return true;
}

static inline LuaSlot object_slot(const Transaction *transaction, double object) {
    assert(!is_draft(object));
    return object < 0 ? address_slot(object) : *table_find_integer(transaction->objects, (lua_Integer)object + 1);
}

double object_identity(const Transaction *transaction, double object) {
    if (object < 0) return object;
    LuaSlot slot = object_slot(transaction, object);
    return slot.tag == SLOT_TABLE ? address_handle(slot.as.object) : object;
}

static inline bool open_table(Worker *worker, Mask lane, double x, bool writing, Opened *opened) {
    const Transaction *transaction = worker->tables->transaction;
    if (is_draft(x)) {
        assert(&transaction->logs[draft_log(x)] == worker->tables);
        Draft *draft = &worker->tables->drafts.items[draft_number(x)];
        *opened = (Opened){x, .draft = draft, .has_changes = draft->has_changes};
        return true;
    }
    LuaSlot slot = object_slot(transaction, x);
    if (slot.tag != SLOT_TABLE) return false;
    *opened = (Opened){address_handle(slot.as.object), slot.as.object};
    return !transaction->makes_claims || take_claim(worker, lane, opened, writing);
}

static const LuaSlot *metafield(const Transaction *transaction, const LuaTable *table, Metafield name) {
    const LuaSlot *field = table->metatable ? table_find_hashed(table->metatable, transaction->metafields[name]) : NULL;
    return slot_is_nil(field) ? NULL : field;
}

bool lua_table_has_metafield(const Transaction *transaction, double table, Metafield name) {
    return table < 0 && !is_draft(table) && metafield(transaction, address_slot(table).as.object, name);
}

static inline bool is_whole(Kind kind, double x) {
    return kind == KIND_INTEGER || (kind == KIND_FLOAT && x >= -0x1p63 && x < 0x1p63 && x == (double)(lua_Integer)x);
}

static inline LuaSlot *find_slot(const Transaction *transaction, const LuaTable *table, Kind kind, double x) {
    if (is_whole(kind, x)) return table_find_integer(table, (lua_Integer)x);
    switch (kind) {
    case KIND_FALSE: return table_find_hashed(table, (LuaSlot){.tag = SLOT_FALSE});
    case KIND_TRUE: return table_find_hashed(table, (LuaSlot){.tag = SLOT_TRUE});
    case KIND_FLOAT: return table_find_hashed(table, (LuaSlot){{.number = x}, SLOT_FLOAT});
    case KIND_STRING:
    case KIND_OBJECT: return is_draft(x) ? NULL : table_find_hashed(table, object_slot(transaction, x));
    case KIND_AGENT: {
        /* An agent that has no Lua value is no table's key. */
        const LuaSlot *agent = table_find_integer(transaction->agents, (lua_Integer)x);
        return slot_is_nil(agent) ? NULL : table_find_hashed(table, *agent);
    }
    default: return NULL;
    }
}

static bool read_object(Worker *worker, LuaTable *from, const LuaSlot *slot, Value *value) {
    const Transaction *transaction = worker->tables->transaction;
    /* The collector could take it before the commit. */
    if (metafield(transaction, from, META_MODE)) return stop(worker, METAMETHOD);
    size_t size;
    const void *block = slot->tag == SLOT_USERDATA ? userdata_block(slot, &size) : NULL;
    if (block && transaction->host->unbox(block, size, value)) return true;
    /* Species, fields and routes have metatables, and code is compiled for their numbers. */
    bool is_table = slot->tag == SLOT_TABLE, is_plain = is_table && !((const LuaTable *)slot->as.object)->metatable;
    const LuaSlot *number = is_plain ? NULL : table_find_hashed(transaction->numbers, *slot);
    if (slot_is_nil(number) && !is_table) {
        worker->tables->block_wants_numbers = LOG(worker, unnumbered, (Unnumbered){*slot, from, -1});
        return false;
    }
    bool is_string = slot->tag == SLOT_SHORT_STRING || slot->tag == SLOT_LONG_STRING;
    *value = value_of(is_string ? KIND_STRING : KIND_OBJECT,
                      slot_is_nil(number) ? address_handle(slot->as.object) : (double)number->as.integer);
    return true;
}

static inline bool read_slot(Worker *worker, LuaTable *from, const LuaSlot *slot, Value *value) {
    if (slot_is_nil(slot))
        *value = value_of(KIND_NIL, 0);
    else if (slot->tag == SLOT_FLOAT)
        *value = value_of(KIND_FLOAT, slot->as.number);
    else if (slot->tag == SLOT_INTEGER)
        *value = value_of_integer(slot->as.integer);
    else if (slot->tag == SLOT_FALSE || slot->tag == SLOT_TRUE)
        *value = value_of(slot->tag == SLOT_TRUE ? KIND_TRUE : KIND_FALSE, 0);
    else
        return read_object(worker, from, slot, value);
    return true;
}

static MapKey change_key(const Worker *worker, const Opened *opened, Kind kind, double x) {
    return map_key(opened->handle, kind, kind == KIND_OBJECT ? object_identity(worker->tables->transaction, x) : x);
}

/* No key of a table is this. */
static MapKey length_key(const Opened *opened) { return map_key(opened->handle, KIND_COUNT, 0); }

static inline bool raw_get(Worker *worker, const Opened *opened, Kind kind, double x, Value *value) {
    if (opened->has_changes) {
        const MapEntry *change = map_probe(&worker->heap, change_key(worker, opened, kind, x));
        *value = change->value;
        if (change->age == worker->heap.age) return true;
    }
    if (!opened->draft)
        return read_slot(worker, opened->table, find_slot(worker->tables->transaction, opened->table, kind, x), value);
    bool listed = is_whole(kind, x) && x >= 1 && x <= opened->draft->count;
    *value = listed ? worker->tables->items.items[opened->draft->first + (size_t)x - 1] : value_of(KIND_NIL, 0);
    return true;
}

/* No agent may change a metatable that another's look-up goes by. */
static bool open_metatable(Worker *worker, Mask lane, const LuaTable *table) {
    Opened opened;
    return open_table(worker, lane, address_handle(table->metatable), false, &opened) &&
           (!opened.has_changes || stop(worker, METAMETHOD));
}

bool lua_table_get(Worker *worker, Mask lane, double table, Kind key_kind, double key, Value *value) {
    for (int links = 0; links < MAX_INDEX_LINKS; links++) {
        Opened opened;
        if (!open_table(worker, lane, table, false, &opened) || !raw_get(worker, &opened, key_kind, key, value))
            return false;
        if (value->kind != KIND_NIL || !opened.table || !opened.table->metatable) return true;
        if (!open_metatable(worker, lane, opened.table)) return false;
        const LuaSlot *index = metafield(worker->tables->transaction, opened.table, META_INDEX);
        if (!index) return true;
        if (index->tag != SLOT_TABLE) break;
        table = address_handle(index->as.object);
    }
    return stop(worker, METAMETHOD);
}

static uint32_t raw_length(const Worker *worker, const Opened *opened) {
    if (opened->has_changes) return (uint32_t)value_map_get(&worker->heap, length_key(opened)).x;
    if (opened->draft) return opened->draft->count;
    lua_Integer length;
    return table_length(opened->table, &length) ? (uint32_t)length : HAS_HOLES;
}

static bool lacks_metafields(Worker *worker, Mask lane, const LuaTable *table, unsigned names) {
    if (!table || !table->metatable) return true;
    if (!open_metatable(worker, lane, table)) return false;
    for (int name = 0; name < META_COUNT; name++)
        if (names >> name & 1 && metafield(worker->tables->transaction, table, name)) return stop(worker, METAMETHOD);
    return true;
}

bool lua_table_length(Worker *worker, Mask lane, double table, double *length) {
    Opened opened;
    if (!open_table(worker, lane, table, false, &opened) ||
        !lacks_metafields(worker, lane, opened.table, 1 << META_LEN))
        return false;
    *length = raw_length(worker, &opened);
    return *length != HAS_HOLES || stop(worker, LIST_HAS_GAPS);
}

/* False if Lua would have to collect it. */
static bool to_plain_slot(Value value, LuaSlot *slot) {
    switch (value_kind(value)) {
    case KIND_NIL: *slot = (LuaSlot){.tag = SLOT_NIL}; return true;
    case KIND_FALSE: *slot = (LuaSlot){.tag = SLOT_FALSE}; return true;
    case KIND_TRUE: *slot = (LuaSlot){.tag = SLOT_TRUE}; return true;
    case KIND_INTEGER: *slot = (LuaSlot){{.integer = (lua_Integer)value.x}, SLOT_INTEGER}; return true;
    case KIND_FLOAT: *slot = (LuaSlot){{.number = isnan(value.x) ? NAN : value.x}, SLOT_FLOAT}; return true;
    default: return false;
    }
}

/* An empty node of the hash part is Lua's to fill. */
static LuaSlot *slot_to_replace(const Worker *worker, const LuaTable *table, Value key) {
    LuaSlot *slot = find_slot(worker->tables->transaction, table, value_kind(key), key.x);
    if (!slot_is_nil(slot)) return slot->tag & SLOT_COLLECTABLE ? NULL : slot;
    return is_whole(value_kind(key), key.x) && key.x >= 1 && key.x <= (double)table_array_size(table) ? slot : NULL;
}

static bool set_item(Worker *worker, Draft *draft, size_t index, Value value) {
    TableLog *log = worker->tables;
    if (index == draft->capacity) {
        size_t first = log->items.count, capacity = MAX(MAX(index * 2, 4), (size_t)draft->array_size);
        if (first > MAX_LOG_ENTRIES || ARRAY_RESERVE(log->items, first + capacity) != STATUS_OK)
            return stop(worker, TOO_MANY);
        for (size_t i = 0; i < index; i++) log->items.items[first + i] = log->items.items[draft->first + i];
        log->items.count += capacity;
        draft->first = first;
        draft->capacity = (uint32_t)capacity;
    }
    log->items.items[draft->first + index] = value;
    draft->count += index == draft->count;
    return true;
}

/* Lets the agent see a change that waits for the commit. */
static bool show_change(Worker *worker, Opened *opened, Value key, Value value) {
    uint32_t before = raw_length(worker, opened), length = before;
    if (key.kind == KIND_INTEGER || key.kind == KIND_FLOAT)
        length = length_after(length, key.x, value.kind == KIND_NIL);
    if ((length != before || !opened->has_changes) &&
        value_map_set(&worker->heap, length_key(opened), value_of(KIND_INTEGER, length)) != STATUS_OK)
        return stop(worker, TOO_MANY);
    if (opened->draft)
        opened->draft->has_changes = true;
    else if (opened->claim && !opened->has_changes)
        opened->claim->state |= HAS_CHANGES;
    opened->has_changes = true;
    return value_map_set(&worker->heap, change_key(worker, opened, value_kind(key), key.x), value) == STATUS_OK ||
           stop(worker, TOO_MANY);
}

static inline bool open_to_change(Worker *worker, Mask lane, double table, Opened *opened) {
    const unsigned special = 1 << META_NEWINDEX | 1 << META_MODE | 1 << META_METATABLE;
    if (!open_table(worker, lane, table, true, opened)) return false;
    assert(opened->draft || opened->claim);
    return opened->draft || !opened->table->metatable || lacks_metafields(worker, lane, opened->table, special);
}

typedef enum { SET_FAILED, SET_DONE, SET_NEEDS_LUA } SetOutcome;

static inline SetOutcome set_in_place(Worker *worker, const Opened *opened, Value key, Value value) {
    if (opened->has_changes) return SET_NEEDS_LUA;
    if (opened->draft) {
        bool listed = is_whole(value_kind(key), key.x) && key.x >= 1 && key.x <= opened->draft->count + 1.0;
        if (!listed || value.kind == KIND_NIL) return SET_NEEDS_LUA;
        return set_item(worker, opened->draft, (size_t)key.x - 1, value) ? SET_DONE : SET_FAILED;
    }
    LuaSlot plain, *slot = to_plain_slot(value, &plain) ? slot_to_replace(worker, opened->table, key) : NULL;
    if (!slot) return SET_NEEDS_LUA;
    if (!LOG(worker, undo, (Undo){slot, {slot->as, slot->tag}})) return SET_FAILED;
    slot_set(slot, plain);
    return SET_DONE;
}

bool lua_table_set(Worker *worker, Mask lane, double table, Value key, Value value) {
    Opened opened;
    if (key.kind == KIND_NIL || (key.kind == KIND_FLOAT && isnan(key.x)) ||
        !open_to_change(worker, lane, table, &opened))
        return false;
    SetOutcome outcome = set_in_place(worker, &opened, key, value);
    if (outcome != SET_NEEDS_LUA) return outcome == SET_DONE;
    return show_change(worker, &opened, key, value) && LOG(worker, changes, (Change){opened.handle, key, value});
}

bool lua_table_shift(Worker *worker, Mask lane, double table, int64_t first, int64_t last) {
    Opened opened;
    if (!open_to_change(worker, lane, table, &opened)) return false;
    bool is_logged = false;
    for (int64_t at = first, step = first < last ? 1 : -1; at != last; at += step) {
        Value key = value_of(KIND_INTEGER, (double)at), value;
        if (!raw_get(worker, &opened, KIND_INTEGER, (double)(at + step), &value)) return false;
        if (value.kind == KIND_NIL) return stop(worker, LIST_HAS_GAPS);
        SetOutcome outcome = set_in_place(worker, &opened, key, value);
        if (outcome == SET_DONE) continue;
        if (outcome == SET_FAILED || !show_change(worker, &opened, key, value)) return false;
        if (!is_logged &&
            !LOG(worker, changes, (Change){opened.handle, key, value_of(KIND_INTEGER, (double)last), true}))
            return false;
        is_logged = true;
    }
    return true;
}

bool lua_table_new(Worker *worker, int array_size, int hash_size, double *table) {
    const TableLog *log = worker->tables;
    *table = draft_handle((size_t)(log - log->transaction->logs), log->drafts.count);
    return LOG(worker, drafts, (Draft){array_size, hash_size});
}

bool observe_object(Worker *worker, int site, double object) {
    LuaSlot slot = is_draft(object) ? (LuaSlot){0} : object_slot(worker->tables->transaction, object);
    if (slot_is_nil(&slot) || (slot.tag == SLOT_TABLE && !((const LuaTable *)slot.as.object)->metatable))
        return stop(worker, "a table is used here as a function, a species or a field is");
    return LOG(worker, unnumbered, (Unnumbered){slot, NULL, site}) &&
           stop(worker, "agents keep choosing new functions here");
}
