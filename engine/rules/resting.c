#include "rules/resting.h"

#include "rules/builtins/lower_builtin.h"
#include "rules/builtins/routines/routines.h"
#include "sim/fields/rest.h"

static bool reads_field(const Routine *routine) {
    return routine == &ROUTINE_FIELD_GET || routine == &ROUTINE_FIELD_AROUND || routine == &ROUTINE_FIELD_BESIDE ||
           routine == &ROUTINE_FIELD_GRADIENT;
}

/* A routine that is not known here keeps every block awake. */
static bool is_accounted_for(const Routine *routine) {
    static const Routine *const KNOWN[] = {
        &ROUTINE_FIND_CELL, &ROUTINE_WHICH_FIELD,  &ROUTINE_STORE_CELL, &ROUTINE_RESTLESS,   &ROUTINE_FIELD_ADD,
        &ROUTINE_FIELD_SET, &ROUTINE_RANDOM,       &ROUTINE_LOOK_UP,    &ROUTINE_NEW_TABLE,  &ROUTINE_TABLE_GET,
        &ROUTINE_TABLE_SET, &ROUTINE_TABLE_LENGTH, &ROUTINE_OWN_CELL,   &ROUTINE_RANDOM_KEY,
    };
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (routine == KNOWN[i]) return true;
    return reads_field(routine) || routine_reads_only_arguments(routine);
}

/* Returns false if the program may depend on anything but fields and its inputs. */
static bool find_reach(const Ir *ir, uint32_t *reach) {
    bool looks_aside = false, looks_around = false;
    for (const IrInstruction *at = ir->code; at < ir->code + ir->length; at++) {
        if (at->op == OP_GATHER || at->op == OP_OFFSET) return false;
        if (at->op != OP_ROUTINE) continue;
        if (!is_accounted_for(at->routine)) return false;
        looks_aside |= at->routine == &ROUTINE_FIND_CELL;
        looks_around |= reads_field(at->routine) && at->routine != &ROUTINE_FIELD_GET;
    }
    /* Beside an obstacle, a position may belong to the next cell. */
    *reach = (looks_aside ? REST_REACH + (ir->world->obstacles.list.count > 0) : 0) + looks_around;
    return true;
}

static bool may_read(const Ir *ir, const Field *field) {
    for (const IrInstruction *at = ir->code; at < ir->code + ir->length; at++) {
        if (at->op != OP_ROUTINE || !reads_field(at->routine)) continue;
        const IrInstruction *which = ir_maker(ir, at->in[0]);
        if (which->op != OP_CONSTANT || which->number == field->index) return true;
    }
    return false;
}

/* Replaces the remembered inputs, one word after another. */
typedef struct {
    Resting *resting;
    size_t at;
    bool same;
} Comparison;

static Status compare_word(Comparison *comparison, uint64_t word) {
    Resting *resting = comparison->resting;
    if (comparison->at == resting->inputs.count) TRY(ARRAY_PUSH(resting->inputs, ~word));
    comparison->same &= resting->inputs.items[comparison->at] == word;
    resting->inputs.items[comparison->at++] = word;
    return STATUS_OK;
}

static Status compare_value(Comparison *comparison, Value value) {
    for (int part = 0; part < PARTS; part++) TRY(compare_word(comparison, bits_of(value.part[part])));
    return STATUS_OK;
}

static Status compare_inputs(Comparison *comparison, const Fetches *fetches) {
    for (size_t i = 0; i < fetches->list.count; i++)
        if (!fetches->list.items[i].mapped && !fetches->list.items[i].failed)
            TRY(compare_value(comparison, fetches->inputs.items[i]));
    const ValueMap *tables = &fetches->tables;
    TRY(compare_word(comparison, tables->count));
    for (size_t i = 0; i < tables->capacity && tables->count; i++) {
        const MapEntry *entry = &tables->entries[i];
        if (entry->age != tables->age) continue;
        TRY(compare_word(comparison, entry->key.table));
        TRY(compare_word(comparison, entry->key.kind));
        TRY(compare_word(comparison, entry->key.bits));
        TRY(compare_value(comparison, entry->value));
    }
    return STATUS_OK;
}

Status resting_plan(Resting *resting, const Ir *ir, const Fetches *fetches, Field *field, bool continues) {
    const World *world = ir->world;
    Comparison comparison = {resting, .same = continues && resting->known};
    uint32_t reach;
    resting->known = false;
    if (!find_reach(ir, &reach)) return STATUS_OK;
    TRY(compare_word(&comparison, world->obstacles.version));
    TRY(compare_inputs(&comparison, fetches));
    resting->known = true;
    rest_begin(field);
    if (!comparison.same) rest_wake_all(field);
    for (size_t i = 0; i < world->fields.list.count && field->rests; i++)
        if (i == field->index || may_read(ir, world_field(world, i)))
            rest_wake_near_changes(field, world_field(world, i), reach);
    return STATUS_OK;
}
