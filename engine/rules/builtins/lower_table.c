#include "rules/builtins/lower_table.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/lower_vec.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/sequence/lower.h"

enum { SITES = 64, MAX_FIELDS = 1000, MAX_PINNED_LENGTH = 12 };

static int site_at(Compiler *c, int pc) {
    Site site = {c->frame->function, pc};
    for (size_t i = 0; i < c->sites.count; i++)
        if (c->sites.items[i].function == site.function && c->sites.items[i].pc == pc) return (int)i % SITES;
    return PUSH(c, c->sites, site) % SITES;
}

Sym new_table(Compiler *c, int pc, int array_size, int hash_size) {
    uint64_t site = (uint64_t)1 << site_at(c, pc);
    if (c->lasting_sites & site) return new_lua_table(c, array_size, hash_size);
    Sym table = sym_special(c, KIND_SPLIT_TABLE, c->split_tables++);
    if (c->heap_sites & site) {
        table = sym_special(c, KIND_HEAP_TABLE, 0);
        table.part[PART_X] = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_NEW_TABLE});
    }
    table.type.sites = site;
    return table;
}

static bool same_key(Value a, Value b) {
    return map_keys_equal(map_key(0, value_kind(a), a.x), map_key(0, value_kind(b), b.x));
}

static int field_cell(Compiler *c, Sym table, Sym key) {
    TableField field = {.table = table.number};
    if (!sym_known(key, &field.key) || key.type.kinds == KINDS(KIND_NIL) || isnan(field.key.x) ||
        c->fields.count > MAX_FIELDS)
        move_to_heap(c, table.type.sites);
    for (size_t i = 0; i < c->fields.count; i++)
        if (c->fields.items[i].table == field.table && same_key(c->fields.items[i].key, field.key))
            return c->first_cells.count + (int)i;
    return c->first_cells.count + PUSH(c, c->fields, field);
}

static Value heap_key(Sym key) {
    Value name;
    return key.type.kinds == KINDS(KIND_STRING) && sym_known(key, &name) ? name : value_of(KIND_NIL, 0);
}

static void add_shape(Compiler *c, Speculation *speculation, const Speculation *other) {
    Node *unknown = c->graph.block, *parts[PARTS] = {unknown, unknown, unknown, unknown};
    speculation_add(c, speculation, sym_of_speculation(c, other, parts));
}

static Sym heap_get(Compiler *c, Sym table, Sym key) {
    Value name = heap_key(key);
    bool any_name = name.kind == KIND_NIL && key.type.kinds & KINDS(KIND_STRING);
    Speculation speculation = {0};
    speculation_add(c, &speculation, sym_nil(c));
    for (size_t i = 0; i < c->heap_fields.count; i++) {
        const HeapField *field = &c->heap_fields.items[i];
        if (table.type.sites >> field->site & 1 &&
            (any_name || field->key.kind == KIND_NIL || same_key(field->key, name)))
            add_shape(c, &speculation, &field->speculation);
    }
    key = with_identity(c, key, false);
    Node *found = emit(c, (Node){.op = OP_ROUTINE,
                                 .routine = &ROUTINE_TABLE_GET,
                                 .in = {table.part[PART_X], sym_kind(c, key), key.part[PART_X]}});
    return sym_of_speculation(c, &speculation, found->out);
}

static Speculation *heap_shape(Compiler *c, int site, Value key) {
    for (size_t i = 0; i < c->heap_fields.count; i++)
        if (c->heap_fields.items[i].site == site && same_key(c->heap_fields.items[i].key, key))
            return &c->heap_fields.items[i].speculation;
    int added = PUSH(c, c->heap_fields, (HeapField){site, key});
    return &c->heap_fields.items[added].speculation;
}

static void heap_set(Compiler *c, Sym table, Sym key, Sym value) {
    if (usable(c, value).type.kinds & KINDS(KIND_SPLIT_TABLE)) move_to_heap(c, value.type.sites);
    if (value.type.kinds & OWN_FUNCTIONS) refuse(c, "it keeps a function or an iterator that it makes in a list");
    for (int site = 0; site < SITES; site++)
        if (table.type.sites >> site & 1)
            c->heap_changed |= speculation_add(c, heap_shape(c, site, heap_key(key)), value);
    key = with_identity(c, key, false);
    emit(c, (Node){.op = OP_ROUTINE,
                   .routine = &ROUTINE_TABLE_SET,
                   .in = {table.part[PART_X], sym_kind(c, key), key.part[PART_X], sym_kind(c, value),
                          value.part[PART_X], value.part[PART_Y], value.part[PART_Z]}});
}

/* A vector is a key by its identity, which the machine does not have. */
static Sym table_key(Compiler *c, Sym key) {
    if (usable(c, key).type.kinds == KINDS(KIND_VECTOR)) refuse(c, "it uses a vector as a table's key");
    if (key.type.kinds & (OWN_TABLES | OWN_FUNCTIONS)) refuse(c, "it uses a table or a function of its own as a key");
    return to_stored(c, expect(c, key, ~(KINDS(KIND_VECTOR) | KINDS(KIND_LARGE))));
}

/* With one lane, choosing among a few numbers or vectors costs less than looking one up. */
static Sym choose_item(Compiler *c, Sym table, Sym key) {
    double count = is_fetchable(c, table) ? known_items(c, table, MAX_PINNED_LENGTH) : 0;
    if (count < 1 || count > MAX_PINNED_LENGTH) return look_up(c, table, key);
    Node *place = key.part[PART_X];
    Sym chosen = index_value(c, table, sym_integer(c, constant(c, 1), false));
    for (int i = 2; i <= count; i++) {
        Sym item = index_value(c, table, sym_integer(c, constant(c, i), false));
        chosen = sym_select(c, compare(c, OP_EQUAL, place, constant(c, i)), item, chosen);
    }
    if (chosen.type.kinds & ~(NUMBERS | KINDS(KIND_VECTOR))) return look_up(c, table, key);
    Node *listed = mask_and(c, compare(c, OP_LESS_EQUAL, constant(c, 1), place),
                            compare(c, OP_LESS_EQUAL, place, constant(c, count)));
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, listed)) case_leave(c, &cases, one(c, chosen));
    if (case_enter(c, &cases, c->graph.every)) case_leave(c, &cases, one(c, look_up(c, table, key)));
    return nth(c, cases_end(c, &cases), 0);
}

static Sym index_outside(Compiler *c, Sym table, Sym key) {
    Value from, name;
    bool known = key.type.kinds == KINDS(KIND_STRING) ? pin(c, key, &name) : sym_known(key, &name);
    if (known && sym_known(table, &from)) return fetch(c, FETCH_FIELD, from, name, (Value){0});
    if (c->sequence && key.type.kinds == KINDS(KIND_INTEGER) && sym_known(table, &from) && is_data(c, from.x) &&
        !identify(c, from.x).has_metatable)
        return choose_item(c, table, key);
    return look_up(c, table, known ? sym_constant(c, name) : key);
}

static Value member_name(Compiler *c, Sym key) {
    Value name;
    if (!pin(c, key, &name) || name.kind != KIND_STRING)
        refuse(c, "it picks an agent's variable by a name that varies");
    return name;
}

static Sym index_one_kind(Compiler *c, Sym object, Sym key) {
    switch (__builtin_ctz(object.type.kinds)) {
    case KIND_VECTOR: return vector_index(c, object, member_name(c, key));
    case KIND_AGENT: return agent_index(c, object, member_name(c, key));
    case KIND_OBJECT: return index_outside(c, object, table_key(c, key));
    case KIND_HEAP_TABLE: return heap_get(c, object, table_key(c, key));
    default: return nth(c, c->cells, field_cell(c, object, table_key(c, key)));
    }
}

Sym index_value(Compiler *c, Sym object, Sym key) {
    if (usable(c, object).type.kinds == KINDS(KIND_STRING)) return cannot_compile(c, "a string's method");
    Kinds indexable = KINDS(KIND_VECTOR) | KINDS(KIND_AGENT) | KINDS(KIND_OBJECT) | OWN_TABLES;
    object = expect(c, object, indexable);
    if (!reachable(c)) return sym_nil(c);
    if (__builtin_popcount(object.type.kinds) == 1) return index_one_kind(c, object, usable(c, key));
    Cases cases = cases_begin(c);
    for (Kinds left = object.type.kinds; left; left &= left - 1)
        if (case_enter(c, &cases, left & (left - 1) ? is_kind(c, object, left & -left) : c->graph.every))
            case_leave(c, &cases, one(c, index_one_kind(c, narrowed(object, left & -left), usable(c, key))));
    return nth(c, cases_end(c, &cases), 0);
}

Sym changeable_table(Compiler *c, Sym table) {
    if (usable(c, table).type.kinds & OWN_TABLES) make_lasting(c, table.type.sites);
    table = expect(c, table, KINDS(KIND_OBJECT));
    if (reachable(c) && c->sequence)
        note_table_changed(c, table);
    else if (reachable(c) && is_constant(table.part[PART_X]))
        refuse(c, "it changes a table that all agents share");
    return table;
}

static void assign_object(Compiler *c, Sym object, Sym key, Sym value) {
    Fetch target = {FETCH_FIELD};
    if (sym_known(object, &target.from) && identify(c, target.from.x).is_table && sym_known(key, &target.key) &&
        target.key.kind == KIND_STRING) {
        assign_outside(c, target, string_text(c, target.key), value);
        return;
    }
    object = changeable_table(c, object);
    if (reachable(c)) assign_lua_table(c, object, table_key(c, key), value);
}

void assign_index(Compiler *c, Sym object, Sym key, Sym value) {
    if (usable(c, object).type.kinds & KINDS(KIND_OBJECT)) {
        assign_object(c, object, key, value);
        return;
    }
    if (object.type.kinds & KINDS(KIND_AGENT)) {
        agent_assign(c, object, member_name(c, usable(c, key)), value);
        return;
    }
    object = expect(c, object, OWN_TABLES);
    if (!reachable(c)) return;
    if (object.type.kinds == KINDS(KIND_HEAP_TABLE))
        heap_set(c, object, table_key(c, key), value);
    else
        cell_set(c, field_cell(c, object, table_key(c, key)), value);
}

double known_items(Compiler *c, Sym table, int most) {
    Value object;
    if (usable(c, table).type.kinds != KINDS(KIND_SPLIT_TABLE) &&
        !(table.type.kinds == KINDS(KIND_OBJECT) && sym_known(table, &object)))
        return INFINITY;
    for (int count = 0; count <= most; count++) {
        if (table.type.kinds == KINDS(KIND_OBJECT) &&
            keeps_changing(c, (Fetch){FETCH_FIELD, object, value_of(KIND_INTEGER, count + 1)}))
            break;
        Kinds kinds = index_value(c, table, sym_integer(c, constant(c, count + 1), false)).type.kinds;
        if (kinds == KINDS(KIND_NIL)) return count;
    }
    return INFINITY;
}

/* Only a table whose whole-number keys are certainly 1 to n has a length that its history cannot affect. */
static Sym split_length(Compiler *c, Sym table) {
    int count = 0;
    double highest = 0;
    for (size_t i = 0; i < c->fields.count; i++) {
        TableField field = c->fields.items[i];
        Kinds kinds = nth(c, c->cells, c->first_cells.count + (int)i).type.kinds;
        if (field.table != table.number || !(KINDS(value_kind(field.key)) & NUMBERS) || kinds == KINDS(KIND_NIL))
            continue;
        if (kinds & (KINDS(KIND_NIL) | KINDS(KIND_UNUSABLE)) || field.key.x < 1 || field.key.x != floor(field.key.x))
            move_to_heap(c, table.type.sites);
        count++;
        highest = MAX(highest, field.key.x);
    }
    if (highest != count) move_to_heap(c, table.type.sites);
    return sym_integer(c, constant(c, count), false);
}

static Sym outside_length(Compiler *c, double table) {
    Fetch wanted = {FETCH_LENGTH, value_of(KIND_OBJECT, table)};
    Sym length = fetch_wanted(c, wanted);
    const Node *x = length.part[PART_X];
    Value count;
    /* A short list's length is worth a constant, so that loops over it unroll. */
    if (x->op == OP_INPUT && c->result->fetches.list.items[x->a].speculation.fixed.x <= MAX_PINNED_LENGTH &&
        !keeps_changing(c, wanted) && pin(c, length, &count))
        return sym_constant(c, count);
    return length;
}

Sym length_of(Compiler *c, Sym object) {
    if (usable(c, object).type.kinds == KINDS(KIND_STRING)) return cannot_compile(c, "a string's length");
    object = expect(c, object, OWN_TABLES | KINDS(KIND_OBJECT));
    if (!reachable(c)) return sym_nil(c);
    if (object.type.kinds == KINDS(KIND_SPLIT_TABLE)) return split_length(c, object);
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, is_kind(c, object, KINDS(KIND_HEAP_TABLE)))) {
        Node length = {.op = OP_ROUTINE, .routine = &ROUTINE_TABLE_LENGTH, .in = {object.part[PART_X]}};
        case_leave(c, &cases, one(c, sym_integer(c, emit(c, length), false)));
    }
    bool outside = object.type.kinds & KINDS(KIND_OBJECT);
    bool fetched = outside && (is_constant(object.part[PART_X]) || is_fetchable(c, object));
    if (outside && !fetched && case_enter(c, &cases, c->graph.every))
        case_leave(c, &cases, one(c, lua_table_length_of(c, object)));
    Objects tables = fetched ? candidates(c, object) : (Objects){0};
    for (size_t i = 0; i < tables.count; i++)
        if (case_enter(c, &cases, case_mask(c, object.part[PART_X], tables.items[i], i, tables.count)))
            case_leave(c, &cases, one(c, outside_length(c, tables.items[i])));
    return nth(c, cases_end(c, &cases), 0);
}
