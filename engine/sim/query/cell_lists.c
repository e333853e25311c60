#include "sim/query/cell_lists.h"

#include "sim/query/search.h"

#include <float.h>
#include <string.h>

enum {
    MAX_CELLS = 1 << 30,
    FEW_CELLS = 1 << 14, /* each has a bucket, however few the agents */
    BUCKETS_PER_ROW = 16,
    MAX_CANDIDATES = 48, /* a search that meets more is better off with cells of its own size */
};
#define MAX_RADIUS 1.5

void cell_lists_free(CellLists *lists) {
    ARRAY_FREE(lists->heads);
    ARRAY_FREE(lists->entries);
}

static inline uint32_t index_along(const CellLists *lists, int axis, double x) {
    return MIN((uint32_t)(int32_t)x, lists->count[axis] - 1);
}

static inline uint32_t cell_at(const CellLists *lists, Vec pos) {
    uint32_t line = index_along(lists, 2, pos.z) * lists->count[1] + index_along(lists, 1, pos.y);
    return line * lists->count[0] + index_along(lists, 0, pos.x);
}

static inline uint32_t *head_of(const CellLists *lists, uint32_t cell) {
    return &lists->heads.items[(cell + (cell >> lists->bits) * 0x9e3779b1U) & (lists->heads.count - 1)];
}

static inline void unlink_row(CellLists *lists, uint32_t row) {
    CellEntry *entries = lists->entries.items, entry = entries[row];
    *(entry.previous == NO_ROW ? head_of(lists, entry.cell) : &entries[entry.previous].next) = entry.next;
    if (entry.next != NO_ROW) entries[entry.next].previous = entry.previous;
    entries[row].cell = NO_ROW;
}

static inline void link_row(CellLists *lists, uint32_t row, uint32_t cell) {
    uint32_t *head = head_of(lists, cell);
    lists->entries.items[row] = (CellEntry){cell, NO_ROW, *head};
    if (*head != NO_ROW) lists->entries.items[*head].previous = row;
    *head = row;
}

void cell_lists_update(CellLists *lists, uint32_t row, Vec pos) {
    if (!lists->ready) return;
    if (row == lists->entries.count && row < lists->entries.capacity)
        lists->entries.items[lists->entries.count++].cell = NO_ROW;
    lists->ready = row < lists->entries.count;
    if (!lists->ready) return;
    uint32_t cell = cell_at(lists, pos), before = lists->entries.items[row].cell;
    if (cell == before) return;
    if (before != NO_ROW) unlink_row(lists, row);
    link_row(lists, row, cell);
}

static double count_cells(const Space *space) {
    double cells = 1;
    for (int a = 0; a < 3; a++) cells *= MAX(floor(space->size.axis[a]), 1);
    return cells;
}

bool cell_lists_never_share_buckets(const Space *space) { return count_cells(space) <= FEW_CELLS; }

/* Leaves them unready in a world of too many cells. */
static Status build(const World *world, Species *species) {
    CellLists *lists = &species->cells;
    double cells = count_cells(&world->space);
    if (cells > MAX_CELLS) return STATUS_OK;
    for (int a = 0; a < 3; a++) lists->count[a] = (uint32_t)MAX(world->space.size.axis[a], 1);
    double wanted = MIN(cells, MAX((double)species->rows * BUCKETS_PER_ROW, FEW_CELLS));
    for (lists->bits = 0; (double)((size_t)1 << lists->bits) < wanted;) lists->bits++;
    TRY(ARRAY_RESERVE(lists->heads, (size_t)1 << lists->bits));
    TRY(ARRAY_RESERVE(lists->entries, species->rows * 2 + BLOCK_ROWS));
    lists->heads.count = (size_t)1 << lists->bits;
    lists->entries.count = species->rows;
    memset(lists->heads.items, 0xff, lists->heads.count * sizeof *lists->heads.items);
    for (uint32_t row = 0; row < species->rows; row++)
        link_row(lists, row, cell_at(lists, species_vec(species, VAR_POS, row)));
    lists->ready = true;
    return STATUS_OK;
}

/* Adds up to `most` in all, and drops the dead and those who are away as it meets them. */
static inline void collect(const World *world, Species *species, uint32_t cell, size_t most, Rows *rows) {
    CellLists *lists = &species->cells;
    bool all_present = species->living == species->rows && !species->away_while;
    for (uint32_t row = *head_of(lists, cell); row != NO_ROW && rows->count < most;
         row = lists->entries.items[row].next) {
        if (lists->entries.items[row].cell != cell) continue;
        if (all_present || world_row_is_present(world, species, row))
            rows->items[rows->count++] = row;
        else
            unlink_row(lists, row);
    }
}

Status cell_lists_at(const World *world, Species *species, Vec pos, Rows *rows, bool *served) {
    if (!species->cells.ready) TRY(build(world, species));
    *served = species->cells.ready;
    rows->count = 0;
    TRY(ARRAY_RESERVE(*rows, species->rows + 1));
    if (*served) collect(world, species, cell_at(&species->cells, pos), SIZE_MAX, rows);
    return STATUS_OK;
}

static inline uint32_t wrapped(const CellLists *lists, int axis, uint32_t index) {
    return index < lists->count[axis] ? index : index - lists->count[axis];
}

/* Leaves every row within the radius, among others, unless the lists do not serve. */
static Status collect_near(const World *world, const Search *search, Rows *rows, bool *served) {
    const Space *space = &world->space;
    const CellLists *lists = &search->species->cells;
    *served = false;
    if (search->radius > MAX_RADIUS) return STATUS_OK;
    if (!lists->ready) TRY(build(world, search->species));
    if (!lists->ready) return STATUS_OK;
    uint32_t first[3] = {0}, last[3] = {0};
    for (int a = 0; a < space->dims; a++) {
        double size = space->size.axis[a], reach = search->radius + size * 4 * DBL_EPSILON;
        double low = search->center.axis[a] - reach, high = search->center.axis[a] + reach;
        if (2 * reach + 3 > size) return STATUS_OK;
        first[a] = index_along(lists, a, low >= 0 ? low : space->wraps[a] ? low + size : 0);
        last[a] = index_along(lists, a, high < size ? high : space->wraps[a] ? high - size : size);
        if (last[a] < first[a]) last[a] += lists->count[a];
    }
    rows->count = 0;
    TRY(ARRAY_RESERVE(*rows, MAX_CANDIDATES));
    for (uint32_t z = first[2]; z <= last[2]; z++)
        for (uint32_t y = first[1]; y <= last[1]; y++) {
            uint32_t line = (wrapped(lists, 2, z) * lists->count[1] + wrapped(lists, 1, y)) * lists->count[0];
            for (uint32_t x = first[0]; x <= last[0]; x++)
                collect(world, search->species, line + wrapped(lists, 0, x), MAX_CANDIDATES, rows);
        }
    *served = rows->count < MAX_CANDIDATES;
    return STATUS_OK;
}

Status cell_lists_within(const World *world, const Search *search, Candidates *found) {
    Rows *rows = &found->rows;
    bool served;
    TRY(collect_near(world, search, rows, &served));
    if (!served) return search_within(world, search, found);
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t row = rows->items[i];
        if (row != search->skip && sqrt(search_square_distance(world, search, row)) <= search->radius)
            rows->items[kept++] = row;
    }
    rows->count = kept;
    rows_sort_by_id(rows->items, kept, species_points(search->species).ids);
    return STATUS_OK;
}

Status cell_lists_nearest(const World *world, const Search *search, Candidates *found, uint32_t *nearest) {
    bool served;
    TRY(collect_near(world, search, &found->rows, &served));
    if (!served) return search_nearest(world, search, found, nearest);
    const double *ids = species_column(search->species, VAR_ID, PART_X)->now;
    double least = search->radius;
    *nearest = NO_ROW;
    for (size_t i = 0; i < found->rows.count; i++) {
        uint32_t row = found->rows.items[i];
        double distance = sqrt(search_square_distance(world, search, row));
        if (row == search->skip || distance > least) continue;
        if (distance < least || *nearest == NO_ROW || ids[row] < ids[*nearest]) *nearest = row;
        least = distance;
    }
    return STATUS_OK;
}
