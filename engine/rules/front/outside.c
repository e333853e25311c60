#include "rules/front/outside.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/sequence/lower.h"
#include "rules/tables/lua_layout.h"

#include <stdlib.h>

enum { MAX_MAPPED_TABLES = 32, MAX_MISFITS = 2 };

typedef struct {
    Compiler *c;
    Speculation speculation;
    ARRAY(double) objects;
} Survey;

static int rising(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static Objects sorted_objects(double *items, size_t count) {
    size_t kept = 0;
    if (count) qsort(items, count, sizeof *items, rising);
    for (size_t i = 0; i < count; i++)
        if (!kept || items[kept - 1] != items[i]) items[kept++] = items[i];
    return (Objects){items, kept, false};
}

/* The parts that may change without another compilation. A zero z, an agent's species and an object may not. */
static unsigned loose_parts(const Compiler *c, Value value) {
    switch (value_kind(value)) {
    case KIND_FALSE:
    case KIND_TRUE: return c->pin_switches ? 0 : 1U << PART_KIND;
    case KIND_STRING: return c->pin_switches ? 0 : 1U << PART_X;
    case KIND_INTEGER:
    case KIND_FLOAT: return 1U << PART_X;
    case KIND_VECTOR: return 1U << PART_X | 1U << PART_Y | (bits_of(value.z) ? 1U << PART_Z : 0);
    case KIND_AGENT:
    case KIND_LARGE: return 1U << PART_X | 1U << PART_Y;
    default: return 0;
    }
}

static void widen_shape(Speculation *speculation, const Speculation *other) {
    speculation->type.kinds |= other->type.kinds;
    speculation->type.big |= other->type.big;
    speculation->varies |= other->varies;
    for (int part = 0; part < PARTS; part++) {
        if (!(other->seen >> part & 1)) continue;
        if (speculation->seen >> part & 1 && bits_of(speculation->fixed.part[part]) != bits_of(other->fixed.part[part]))
            speculation->varies |= 1U << part;
        speculation->fixed.part[part] = other->fixed.part[part];
    }
    speculation->seen |= other->seen;
}

static void survey_value(void *context, Value key, Value value) {
    (void)key;
    Survey *survey = context;
    Speculation speculation = {
        .type.kinds = KINDS(value_kind(value)), .fixed = value, .varies = loose_parts(survey->c, value)};
    if (speculation.varies & 1U << PART_KIND) speculation.type.kinds = BOOLEANS;
    speculation.type.big = value.kind == KIND_INTEGER && fabs(value.x) >= SMALL_INTEGERS;
    for (int part = 0; part < PARTS; part++)
        speculation.seen |= (kinds_using(part) & speculation.type.kinds ? 1U : 0) << part;
    widen_shape(&survey->speculation, &speculation);
    if (value.kind == KIND_OBJECT) PUSH(survey->c, survey->objects, value.x);
}

static MapKey fetch_name(Fetch wanted) {
    MapKey name = map_key(wanted.from.x, value_kind(wanted.key), wanted.key.x);
    uint64_t arguments = 0;
    for (int part = 0; part < PARTS; part++)
        arguments = hash_combine(hash_combine(arguments, bits_of(wanted.argument.part[part])),
                                 bits_of(wanted.extra.part[part]));
    name.kind += (uint64_t)wanted.kind << 8 | arguments << 16;
    return name;
}

static int observation_of(Compiler *c, Fetch wanted) {
    MapKey name = fetch_name(wanted);
    int number;
    must(c, feedback_find(c->result->feedback, hash_combine(hash_combine(name.table, name.kind), name.bits), &number));
    return number;
}

bool keeps_changing(Compiler *c, Fetch wanted) {
    if (c->sequence && is_read_in_place(c, &wanted)) return true;
    int number = observation_of(c, wanted);
    return c->result->feedback->items[number].misfits >= MAX_MISFITS;
}

static bool finds_data(Compiler *c, const Survey *survey) {
    return survey->objects.count == 1 && is_data(c, survey->objects.items[0]);
}

static size_t find_fetch(Compiler *c, Fetch wanted) {
    Fetches *fetches = &c->result->fetches;
    MapKey name = fetch_name(wanted);
    Value known = value_map_get(&c->result->fetch_numbers, name);
    if (known.kind != KIND_NIL) return (size_t)known.x;

    Survey survey = {.c = c};
    wanted.failed = !fetch_visit(c->host, &wanted, survey_value, &survey);
    wanted.speculation = survey.speculation;
    wanted.speculation.type.objects = sorted_objects(survey.objects.items, survey.objects.count);
    wanted.observation = observation_of(c, wanted);
    wanted.loose = wanted.kind <= FETCH_FIELD && finds_data(c, &survey) && keeps_changing(c, wanted) &&
                   lua_layout_matches(c->host->lua);
    if (wanted.loose) {
        wanted.speculation.type.objects = (Objects){.unknown = true};
        wanted.speculation.varies |= 1U << PART_X;
        c->result->uses_lua_tables = true;
    }
    must(c, value_map_set(&c->result->fetch_numbers, name, value_of(KIND_INTEGER, (double)fetches->list.count)));
    must(c, ARRAY_PUSH(fetches->list, wanted));
    return fetches->list.count - 1;
}

static Sym fetch_failed(Compiler *c, FetchKind kind) {
    if (kind == FETCH_CALL) return abandon(c);
    refuse(c, "it reads a name that does not exist, or a table with an __index or __len function");
}

Sym fetch(Compiler *c, FetchKind kind, Value from, Value key, Value argument) {
    return fetch_wanted(c, (Fetch){kind, from, key, argument});
}

Sym fetch_wanted(Compiler *c, Fetch wanted) {
    Sym changing;
    if ((c->sequence ? read_changing : read_counter)(c, &wanted, &changing)) return changing;
    size_t number = find_fetch(c, wanted);
    Fetch found = c->result->fetches.list.items[number];
    if (found.failed) return fetch_failed(c, wanted.kind);
    Node *parts[PARTS];
    for (int part = 0; part < PARTS; part++) parts[part] = emit(c, (Node){.op = OP_INPUT, .a = (int)number, .b = part});
    return from_stored(c, sym_of_speculation(c, &found.speculation, parts));
}

bool pin(Compiler *c, Sym sym, Value *value) {
    const Node *x = sym.part[PART_X];
    if (x->op == OP_INPUT && (sym.type.kinds == KINDS(KIND_STRING) || sym.type.kinds == KINDS(KIND_INTEGER))) {
        Speculation *speculation = &c->result->fetches.list.items[x->a].speculation;
        if (speculation->type.kinds == sym.type.kinds) {
            speculation->varies = 0;
            sym = sym_constant(c, speculation->fixed);
        }
    }
    return sym_known(sym, value);
}

bool is_fetchable(Compiler *c, Sym table) {
    return !is_unlisted(table) && !c->changes_tables && candidates(c, table).count <= MAX_MAPPED_TABLES;
}

/* A few small tables that stay as they are give exact types, and their look-ups can be lifted out of loops. */
static bool is_worth_mapping(Compiler *c, Objects tables, Fetch wanted) {
    size_t capacity = 0;
    for (size_t i = 0; i < tables.count; i++) {
        wanted.from = value_of(KIND_OBJECT, tables.items[i]);
        Thing thing = identify(c, tables.items[i]);
        if (!thing.is_table || keeps_changing(c, wanted)) return false;
        if (wanted.kind != FETCH_CONTENTS) continue;
        c->host->push(c->host->lua, wanted.from);
        capacity += table_capacity(lua_topointer(c->host->lua, -1));
        lua_pop(c->host->lua, 1);
        if (thing.has_metatable || capacity > MAX_FETCHED_CAPACITY) return false;
    }
    return true;
}

Sym look_up(Compiler *c, Sym table, Sym key) {
    if (c->sequence) note_table_searched(c, table);
    Fetch wanted = {.kind = FETCH_CONTENTS};
    if (sym_known(key, &wanted.key))
        wanted.kind = FETCH_FIELD;
    else
        wanted.key = (Value){0};
    if (!is_fetchable(c, table) || is_unlisted(key) || !is_worth_mapping(c, candidates(c, table), wanted))
        return index_lua_table(c, table, key);
    Objects tables = candidates(c, table);
    Survey all = {.c = c};
    for (size_t i = 0; i < tables.count; i++) {
        wanted.from = value_of(KIND_OBJECT, tables.items[i]);
        size_t number = find_fetch(c, wanted);
        Fetch *found = &c->result->fetches.list.items[number];
        if (found->failed) return fetch_failed(c, wanted.kind);
        found->mapped = true;
        widen_shape(&all.speculation, &found->speculation);
        for (size_t n = 0; n < found->speculation.type.objects.count; n++)
            PUSH(c, all.objects, found->speculation.type.objects.items[n]);
    }
    all.speculation.type.objects = sorted_objects(all.objects.items, all.objects.count);
    Node *found = emit(c, (Node){.op = OP_ROUTINE,
                                 .routine = &ROUTINE_LOOK_UP,
                                 .in = {table.part[PART_X], sym_kind(c, key), key.part[PART_X]}});
    return from_stored(c, sym_of_speculation(c, &all.speculation, found->out));
}

Thing identify(Compiler *c, double object) {
    c->host->push(c->host->lua, value_of(KIND_OBJECT, object));
    Thing thing = c->host->identify(c->host->lua, -1);
    lua_pop(c->host->lua, 1);
    return thing;
}

Objects candidates(Compiler *c, Sym sym) {
    if (is_constant(sym.part[PART_X])) return (Objects){&sym.part[PART_X]->number, 1, false};
    return sym.type.objects.unknown ? observed_objects(c, sym, false) : sym.type.objects;
}

bool is_data(Compiler *c, double object) {
    Thing thing = identify(c, object);
    return thing.is_table && thing.kind == THING_OTHER;
}

const char *string_text(Compiler *c, Value string) {
    c->host->push(c->host->lua, string);
    const char *text = lua_tostring(c->host->lua, -1);
    lua_pop(c->host->lua, 1);
    return text;
}

Value string_value(Compiler *c, const char *text) {
    lua_pushstring(c->host->lua, text);
    Value value = c->host->read(c->host->lua, -1);
    lua_pop(c->host->lua, 1);
    return value;
}
