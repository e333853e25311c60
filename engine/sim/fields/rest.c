#include "sim/fields/rest.h"

#include <string.h>

static size_t block_count(const Field *field) { return (field->lattice->cells + FIELD_BLOCK - 1) / FIELD_BLOCK; }

void rest_begin(Field *field) {
    uint8_t *blocks = field->blocks;
    for (size_t i = 0, count = block_count(field); i < count; i++)
        blocks[i] = (uint8_t)((blocks[i] & BLOCK_CHANGED) | (blocks[i] & BLOCK_RESTLESS ? BLOCK_AWAKE : 0));
    field->rests = true;
}

static void wake_cells(Field *field, int64_t first, int64_t last) {
    for (int64_t block = first / FIELD_BLOCK; block <= last / FIELD_BLOCK; block++) field->blocks[block] |= BLOCK_AWAKE;
}

/* As if every axis wrapped, which at worst wakes too many. */
static void wake_in_line(Field *field, int64_t line, int64_t first, int64_t last) {
    int64_t length = field->lattice->count[0], start = line * length;
    wake_cells(field, start + MAX(first, 0), start + MIN(last, length - 1));
    if (first < 0) wake_cells(field, start + MAX(first + length, 0), start + length - 1);
    if (last >= length) wake_cells(field, start, start + MIN(last - length, length - 1));
}

static int64_t wrapped(int64_t index, int64_t count) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every axis has at least one cell */
    return index >= 0 && index < count ? index : (index % count + count) % count;
}

static void wake_around(Field *field, size_t block, int64_t reach) {
    const uint32_t *count = field->lattice->count;
    int64_t end = MIN((int64_t)(block + 1) * FIELD_BLOCK, field->lattice->cells), depth = count[2] > 1 ? reach : 0;
    for (int64_t cell = (int64_t)block * FIELD_BLOCK, run; cell < end; cell += run) {
        int64_t line = cell / count[0], x = cell % count[0], y = line % count[1], z = line / count[1];
        run = MIN(end - cell, count[0] - x);
        for (int64_t dz = -depth; dz <= depth; dz++)
            for (int64_t dy = -reach; dy <= reach; dy++)
                wake_in_line(field, wrapped(z + dz, count[2]) * count[1] + wrapped(y + dy, count[1]), x - reach,
                             x + run - 1 + reach);
    }
}

void rest_wake_near_changes(Field *field, const Field *source, uint32_t reach) {
    size_t count = block_count(source), changed = 0;
    for (size_t i = 0; i < count; i++) changed += source->blocks[i] & BLOCK_CHANGED;
    /* With so many changes, few blocks would be left to rest. */
    if (source->all_changed || changed > count / 4 * 3 + 1 || (changed && source->lattice != field->lattice))
        rest_wake_all(field);
    for (size_t i = 0; i < count && changed && field->rests; i++)
        if (source->blocks[i] & BLOCK_CHANGED) wake_around(field, i, reach);
}

void rest_forget_changes(Field *field) {
    uint8_t *blocks = field->blocks;
    for (size_t i = 0, count = block_count(field); i < count; i++) blocks[i] &= (uint8_t)~BLOCK_CHANGED;
    field->all_changed = false;
}

void rest_commit(Field *field) {
    size_t cells = field->lattice->cells;
    for (size_t first = 0; first < cells; first += FIELD_BLOCK) {
        size_t size = MIN(cells - first, FIELD_BLOCK) * sizeof *field->values;
        /* Bits are compared, because a rule can tell 0 from -0. */
        if (rest_skips(field, first) || memcmp((const void *)(field->values + first), field->spare + first, size) == 0)
            continue;
        if (field->rests) memcpy(field->values + first, field->spare + first, size);
        field_cell_changed(field, (uint32_t)first);
    }
    bool all_changed = field->all_changed;
    if (!field->rests) field_swap(field);
    field->all_changed = all_changed;
    field->rests = false;
}
