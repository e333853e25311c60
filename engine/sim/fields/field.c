#include "sim/fields/field.h"

#include "base/limits.h"
#include "sim/fields/deposits.h"
#include "sim/fields/diffusion.h"
#include "sim/world.h"

static Status check_size(const World *world, const char *name, double cell) {
    double wanted = 1, taken = 0;
    for (int a = 0; a < 3; a++) wanted *= lattice_count_along(&world->space, a, cell);
    for (size_t i = 0; i < world->fields.list.count; i++) taken += world_field(world, i)->lattice->cells;
    double most = MIN(limit_of(LIMIT_CELLS), MAX_FIELD_CELLS);
    if (wanted + taken <= most) return STATUS_OK;
    return FAIL_AS(STATUS_LIMIT, taken > 0 ? "limit/fields" : "limit/field", name, wanted, most,
                   LIMITS[LIMIT_CELLS].flag);
}

static Status share_lattice(World *world, double cell, Lattice **lattice) {
    Fields *fields = &world->fields;
    for (size_t i = 0; i < fields->lattices.count; i++) {
        *lattice = fields->lattices.items[i];
        bool same = true;
        for (int a = 0; a < 3; a++) same &= (*lattice)->count[a] == lattice_count_along(&world->space, a, cell);
        if (same) return STATUS_OK;
    }
    TRY(ARRAY_RESERVE(fields->lattices, fields->lattices.count + 1));
    TRY(lattice_create(lattice, &world->space, &world->obstacles, cell));
    (*lattice)->index = (uint32_t)fields->lattices.count;
    return ARRAY_PUSH(fields->lattices, *lattice);
}

static void field_destroy(Field *field) {
    memory_free(field->name);
    memory_free(field->values);
    memory_free(field->spare);
    memory_free(field->blocks);
    memory_free(field);
}

Status world_add_field(World *world, const char *name, double cell, Field **added) {
    Lattice *lattice;
    TRY(check_size(world, name, cell));
    TRY(share_lattice(world, cell, &lattice));
    TRY(ARRAY_RESERVE(world->fields.list, world->fields.list.count + 1));
    Field *field = memory_new(1, sizeof *field);
    if (!field) return FAIL_NO_MEMORY();
    /* A compiled rule writes whole blocks. */
    size_t room = (size_t)lattice->cells + BLOCK_ROWS;
    *field = (Field){.name = memory_copy_string(name),
                     .index = (uint32_t)world->fields.list.count,
                     .lattice = lattice,
                     .cell = cell,
                     .values = memory_new(room, sizeof(double)),
                     .spare = memory_new(room, sizeof(double)),
                     .blocks = memory_new(room / FIELD_BLOCK, 1)};
    if (!field->name || !field->values || !field->spare || !field->blocks) {
        field_destroy(field);
        return FAIL_NO_MEMORY();
    }
    *added = field;
    return ARRAY_PUSH(world->fields.list, field);
}

void fields_free(Fields *fields) {
    for (size_t i = 0; i < fields->list.count; i++) field_destroy(fields->list.items[i]);
    for (size_t i = 0; i < fields->lattices.count; i++) lattice_destroy(fields->lattices.items[i]);
    ARRAY_FREE(fields->list);
    ARRAY_FREE(fields->lattices);
}

void fields_refresh(Fields *fields) {
    for (size_t i = 0; i < fields->lattices.count; i++) lattice_refresh(fields->lattices.items[i]);
}

Status fields_advance(World *world) {
    TRY(deposits_deliver(world));
    for (size_t i = 0; i < world->fields.list.count; i++) TRY(field_spread_and_fade(world_field(world, i), world));
    return STATUS_OK;
}

void field_swap(Field *field) {
    double *old = field->values;
    field->values = field->spare;
    field->spare = old;
    field->values[field->lattice->cells] = 0;
    field_changed(field);
}

void field_set(Field *field, uint32_t cell, double value) {
    if (cell == field->lattice->cells || bits_of(field->values[cell]) == bits_of(value)) return;
    field->values[cell] = value;
    field_cell_changed(field, cell);
}

/* By halves, so that rounding stays small however many cells there are. */
static double add_up(const double *values, size_t count) {
    if (count > 256) return add_up(values, count / 2) + add_up(values + count / 2, count - count / 2);
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t n = 0; n < 4; n++) sums[n] += values[i + n];
    for (; i < count; i++) sums[0] += values[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double field_extreme(Field *field, bool greatest) {
    if (isnan(field->least)) {
        field->least = field->greatest = field->values[0];
        for (size_t i = 1; i < field->lattice->cells; i++) {
            field->least = MIN(field->least, field->values[i]);
            field->greatest = MAX(field->greatest, field->values[i]);
        }
    }
    return greatest ? field->greatest : field->least;
}

double field_sum(Field *field) {
    if (isnan(field->sum)) field->sum = add_up(field->values, field->lattice->cells);
    return field->sum;
}

Vec field_gradient(const Field *field, uint32_t cell) {
    const Lattice *lattice = field->lattice;
    Vec slope = {0};
    for (int a = 0; a < lattice->space.dims && cell != lattice->cells; a++) {
        bool back = lattice_is_open(lattice, cell, a, -1), forth = lattice_is_open(lattice, cell, a, 1);
        double low = field->values[back ? lattice_beside(lattice, cell, a, -1) : cell];
        double high = field->values[forth ? lattice_beside(lattice, cell, a, 1) : cell];
        slope.axis[a] = (high - low) / (lattice->side.axis[a] * (back && forth ? 2 : 1));
    }
    return slope;
}

/* Where these moves lead, taken in any order that passes only open faces; otherwise the outside cell. */
static uint32_t reach(const Lattice *lattice, uint32_t cell, const int moves[3]) {
    if (!moves[0] && !moves[1] && !moves[2]) return cell;
    for (int a = 0; a < 3; a++) {
        if (!moves[a] || !lattice_is_open(lattice, cell, a, moves[a])) continue;
        int rest[3] = {moves[0], moves[1], moves[2]};
        rest[a] = 0;
        uint32_t end = reach(lattice, lattice_beside(lattice, cell, a, moves[a]), rest);
        if (end != lattice->cells) return end;
    }
    return lattice->cells;
}

static double three_from(const double *middle) { return middle[-1] + middle[0] + middle[1]; }

double field_around(const Field *field, uint32_t cell) {
    const Lattice *lattice = field->lattice;
    if (cell == lattice->cells) return 0;
    int depth = lattice->space.dims == 3;
    if (!(lattice->flags[cell] & CELL_BORDER)) {
        const double *here = field->values + cell;
        size_t row = lattice->stride[1];
        double sum = three_from(here - row) + (here[-1] + here[1]) + three_from(here + row);
        for (int side = 0; side < 2 * depth; side++) {
            const double *layer = side ? here + lattice->stride[2] : here - lattice->stride[2];
            sum += three_from(layer - row) + three_from(layer) + three_from(layer + row);
        }
        return sum;
    }
    double sum = 0;
    for (int z = -depth; z <= depth; z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++)
                if (x || y || z) sum += field->values[reach(lattice, cell, (int[]){x, y, z})];
    return sum;
}

double field_beside(const Field *field, uint32_t cell) {
    const Lattice *lattice = field->lattice;
    double sum = 0;
    for (int a = 0; a < lattice->space.dims && cell != lattice->cells; a++)
        for (int direction = -1; direction <= 1; direction += 2)
            if (lattice_is_open(lattice, cell, a, direction))
                sum += field->values[lattice_beside(lattice, cell, a, direction)];
    return sum;
}

double field_count(const Field *field, double value) {
    size_t count = 0;
    for (size_t i = 0; i < field->lattice->cells; i++) count += field->values[i] == value;
    return (double)count;
}

double field_count_cached(Field *field, double value) {
    for (size_t i = 0; i < MIN(field->counted, FIELD_COUNTS_KEPT); i++)
        if (field->counts[i].value == value) return field->counts[i].cells;
    size_t at = field->counted++ % FIELD_COUNTS_KEPT;
    field->counts[at].value = value;
    return field->counts[at].cells = field_count(field, value);
}
