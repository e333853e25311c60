#include "sim/species.h"

#include "base/random.h"
#include "sim/properties.h"

#include <assert.h>
#include <string.h>

enum { REORDER_GRAIN = 4096 };

#define EACH_COLUMN(column, species)                                                                                   \
    for (Variable *variable_ = (species)->variables.items,                                                             \
                  *end_ = variable_ ? variable_ + (species)->variables.count : NULL;                                   \
         variable_ != end_; variable_++)                                                                               \
    _Pragma("GCC unroll 4") for (Column *column = variable_->columns; column != variable_->columns + PARTS; column++)

Status species_create(Species **created, const char *name, Value color) {
    Species *species = memory_new(1, sizeof *species);
    if (!species) return FAIL_NO_MEMORY();
    species->max_speed = INFINITY;
    species->body = DEFAULT_BODY;
    species->name = memory_copy_string(name);
    Status status = species->name ? STATUS_OK : FAIL_NO_MEMORY();
    for (int i = 0; i < VAR_FIRST_DECLARED && status == STATUS_OK; i++)
        status = species_declare(species, property_of(i)->name, i == VAR_COLOR ? color : property_of(i)->first);
    if (status != STATUS_OK) {
        species_destroy(species);
        return status;
    }
    species->variables.items[VAR_COLOR].type = TYPE_COLOR;
    *created = species;
    return STATUS_OK;
}

void species_destroy(Species *species) {
    EACH_COLUMN (column, species) {
        memory_free(column->now);
        memory_free(column->next);
    }
    for (size_t i = 0; i < species->variables.count; i++) {
        memory_free(species->variables.items[i].name);
        ARRAY_FREE(species->variables.items[i].objects);
    }
    ARRAY_FREE(species->variables);
    ARRAY_FREE(species->by_id);
    ARRAY_FREE(species->ranks.dead);
    grid_free(&species->grid);
    index_free(&species->lookup);
    nearby_free(&species->nearby);
    cell_lists_free(&species->cells);
    nearest_tree_free(&species->nearest);
    footprints_free(&species->footprints);
    memory_free(species->name);
    memory_free(species);
}

static VariableType type_for(Kind first) {
    switch (first) {
    case KIND_INTEGER:
    case KIND_FLOAT: return TYPE_NUMBER;
    case KIND_VECTOR: return TYPE_VECTOR;
    case KIND_TRUE: return TYPE_BOOLEAN;
    case KIND_STRING: return TYPE_STRING;
    default: return TYPE_ANY;
    }
}

Kinds type_accepts(VariableType type) {
    switch (type) {
    case TYPE_NUMBER: return KINDS(KIND_INTEGER) | KINDS(KIND_FLOAT);
    case TYPE_VECTOR: return KINDS(KIND_VECTOR);
    case TYPE_BOOLEAN: return KINDS(KIND_FALSE) | KINDS(KIND_TRUE);
    case TYPE_STRING: return KINDS(KIND_STRING);
    case TYPE_COLOR: return KINDS(KIND_STRING) | KINDS(KIND_VECTOR);
    default: return KINDS(KIND_COUNT) - 1;
    }
}

static Status note_value(Species *species, int variable, Value value) {
    species_note_kinds(species, variable, KINDS(value_kind(value)));
    return value_kind(value) == KIND_OBJECT ? species_note_object(species, variable, value.x) : STATUS_OK;
}

Status species_declare(Species *species, const char *name, Value first) {
    TRY(ARRAY_RESERVE(species->variables, species->variables.count + 1));
    Variable variable = {.name = memory_copy_string(name), .type = type_for(value_kind(first)), .first = first};
    if (!variable.name) return FAIL_NO_MEMORY();
    if (variable.type == TYPE_NUMBER) variable.first.kind = KIND_FLOAT;
    for (int part = 0; part < PARTS; part++) variable.columns[part].fill = variable.first.part[part];
    species->variables.items[species->variables.count++] = variable;
    return note_value(species, (int)species->variables.count - 1, variable.first);
}

int species_find(const Species *species, const char *name) {
    for (size_t i = VAR_POS; i < species->variables.count; i++)
        if (strcmp(species->variables.items[i].name, name) == 0) return (int)i;
    return -1;
}

static void change_layout(Species *species) {
    if (species->layout) ++*species->layout;
}

void species_note_kinds(Species *species, int variable, Kinds kinds) {
    Kinds *known = &species->variables.items[variable].kinds;
    if (kinds & ~*known) change_layout(species);
    *known |= kinds;
}

Status species_note_object(Species *species, int variable, double object) {
    Variable *noted = &species->variables.items[variable];
    size_t at = 0, count = noted->objects.count;
    if (noted->objects_unknown) return STATUS_OK;
    while (at < count && noted->objects.items[at] < object) at++;
    if (at < count && noted->objects.items[at] == object) return STATUS_OK;
    TRY(ARRAY_PUSH(noted->objects, object));
    memmove(noted->objects.items + at + 1, noted->objects.items + at, (count - at) * sizeof object);
    noted->objects.items[at] = object;
    noted->objects_unknown = isnan(object) || count == VARIABLE_MAX_OBJECTS;
    if (noted->objects_unknown) noted->objects.count = 0;
    change_layout(species);
    return STATUS_OK;
}

/* Keeps the first `kept` rows, and fills the rest. */
static Status resize_column(Column *column, size_t kept, size_t capacity) {
    assert(capacity % BLOCK_ROWS == 0 && kept <= capacity);
    double *now = memory_new_aligned(capacity, sizeof *now), *next = memory_new_aligned(capacity, sizeof *next);
    if (!now || !next) {
        memory_free(now);
        memory_free(next);
        return FAIL_NO_MEMORY();
    }
    for (size_t row = 0; row < capacity; row++) now[row] = row < kept ? column->now[row] : column->fill;
    memory_free(column->now);
    memory_free(column->next);
    column->now = now;
    column->next = next;
    return STATUS_OK;
}

Status species_open_column(Species *species, Column *column) {
    if (column->now) return STATUS_OK;
    change_layout(species);
    return resize_column(column, 0, MAX(species->capacity, BLOCK_ROWS));
}

Value species_get(const Species *species, int variable, size_t row, Copy copy) {
    assert((size_t)variable < species->variables.count);
    const Column *columns = species_column(species, variable, 0);
    Value value;
    for (int part = 0; part < PARTS; part++)
        value.part[part] =
            copy == COPY_NEXT && columns[part].written ? columns[part].next[row] : column_get(&columns[part], row);
    return value;
}

void species_forget_places(Species *species) {
    species->nearby.ready = species->cells.ready = species->footprints.ready = false;
    nearest_tree_forget(&species->nearest);
}

void species_note_move(Species *species, uint32_t row, Vec pos) {
    if (species->footprints.ready)
        footprints_add(&species->footprints, row, pos, species_number(species, VAR_RADIUS, row));
    if (species->nearby.ready) nearby_update(&species->nearby, row, pos);
    if (species->cells.ready) cell_lists_update(&species->cells, row, pos);
    if (nearest_tree_is_ready(&species->nearest)) nearest_tree_update(&species->nearest, row);
}

static void note_place(Species *species, int variable, uint32_t row) {
    Vec pos = species_vec(species, VAR_POS, row);
    if (variable == VAR_POS)
        species_note_move(species, row, pos);
    else
        footprints_add(&species->footprints, row, pos, species_number(species, VAR_RADIUS, row));
}

Status species_set(Species *species, int variable, size_t row, Copy copy, Value value) {
    assert((size_t)variable < species->variables.count && row < species->rows);
    Variable *target = &species->variables.items[variable];
    if (target->type == TYPE_NUMBER) value.kind = KIND_FLOAT;
    TRY(note_value(species, variable, value));
    for (int part = 0; part < PARTS; part++)
        if (bits_of(value.part[part]) != bits_of(target->columns[part].fill))
            TRY(species_open_column(species, &target->columns[part]));
    for (int part = 0; part < PARTS; part++) {
        Column *column = &target->columns[part];
        if (!column->now) continue;
        if (copy == COPY_NEXT && !column->written) {
            memcpy(column->next, column->now, species->rows * sizeof *column->now);
            column->written = true;
        }
        (copy == COPY_NEXT ? column->next : column->now)[row] = value.part[part];
    }
    if (copy == COPY_NOW && (variable == VAR_POS || variable == VAR_RADIUS))
        note_place(species, variable, (uint32_t)row);
    return STATUS_OK;
}

Vec species_heading(const Species *species, size_t row, Copy copy) {
    Vec velocity = value_vec(species_get(species, VAR_VEL, row, copy));
    double speed = vec_length(velocity);
    return speed == 0 ? value_vec(species_get(species, VAR_FACING, row, copy)) : vec_divide(velocity, speed);
}

Status species_set_velocity(Species *species, size_t row, Copy copy, Vec velocity) {
    if (vec_dot(velocity, velocity) == 0)
        TRY(species_set(species, VAR_FACING, row, copy, value_of_vec(species_heading(species, row, copy))));
    return species_set(species, VAR_VEL, row, copy, value_of_vec(velocity));
}

static void swap_copies(Column *column) {
    assert(column->now && column->next);
    double *now = column->now;
    column->now = column->next;
    column->next = now;
}

void species_end_writes(Species *species, bool keep) {
    EACH_COLUMN (column, species) {
        if (column->written && keep) swap_copies(column);
        column->written = false;
    }
}

Status species_add_row(Species *species) {
    if (species->rows == species->capacity) {
        size_t capacity = (species->capacity + species->capacity / 4) / BLOCK_ROWS * BLOCK_ROWS + BLOCK_ROWS;
        EACH_COLUMN (column, species) {
            if (column->now) TRY(resize_column(column, species->rows, capacity));
        }
        species->capacity = capacity;
    }
    size_t row = species->rows++;
    EACH_COLUMN (column, species) {
        if (!column->now) continue;
        assert(!column->written);
        column->now[row] = column->fill;
    }
    return STATUS_OK;
}

void species_remove_row(Species *species, size_t row) {
    assert(row < species->rows && species->living < species->rows);
    species->rows--;
    EACH_COLUMN (column, species) {
        if (column->now) column->now[row] = column->now[species->rows];
    }
}

typedef struct {
    Species *species;
    const uint32_t *order;
} Reordering;

static void permute(double *restrict to, const double *restrict from, const uint32_t *order, size_t begin, size_t end) {
#pragma GCC unroll 4
    for (size_t row = begin; row < end; row++) to[row] = from[order[row]];
}

static void reorder_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Reordering *job = context;
    EACH_COLUMN (column, job->species) {
        if (column->now && !column->written) permute(column->next, column->now, job->order, begin, end);
    }
}

/* A column that holds a rule's writes has no spare copy to sort into. */
static void reorder_written(Column *column, const uint32_t *order, size_t rows, double *spare) {
    double *copies[] = {column->now, column->next};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        permute(spare, copies[i], order, 0, rows);
        memcpy(copies[i], spare, rows * sizeof *spare);
    }
}

Status species_reorder(Species *species, const uint32_t *order, Pool *pool) {
    double *spare = NULL;
    EACH_COLUMN (column, species) {
        if (!column->written) continue;
        if (!spare) spare = memory_new(species->rows, sizeof *spare);
        if (!spare) return FAIL_NO_MEMORY();
        reorder_written(column, order, species->rows, spare);
    }
    memory_free(spare);
    pool_run(pool, species->rows, REORDER_GRAIN, reorder_rows, &(Reordering){species, order});
    EACH_COLUMN (column, species) {
        if (column->now && !column->written) swap_copies(column);
    }
    species->rows_moved = true;
    return STATUS_OK;
}
