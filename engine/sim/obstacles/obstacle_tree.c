#include "sim/obstacles/obstacle_tree.h"

enum { LEAF = 3, MAX_LOOSE = 8, DEEPEST = 40, MAX_LAPS = 3 };

static double middle_of(Bounds bounds, int axis) {
    return MAX(bounds.low.axis[axis], -1e30) + MIN(bounds.high.axis[axis], 1e30);
}

/* Quickselect: afterwards none before `rank` is further along the axis than any from there on. */
static void split_at(uint32_t *order, ptrdiff_t count, ptrdiff_t rank, const Bounds *bounds, int axis) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = middle_of(bounds[order[(low + high) / 2]], axis);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (middle_of(bounds[order[left]], axis) < pivot) left++;
            while (middle_of(bounds[order[right]], axis) > pivot) right--;
            if (left > right) break;
            uint32_t moved = order[left];
            order[left++] = order[right];
            order[right--] = moved;
        }
        if (right < rank) low = left;
        if (rank < left) high = right;
    }
}

static void grow(Obstacles *obstacles, const Bounds *bounds, uint32_t first, uint32_t count) {
    uint32_t *order = obstacles->order.items + first;
    ObstacleNode *node = &obstacles->nodes.items[obstacles->nodes.count++];
    *node = (ObstacleNode){bounds[order[0]], first, count};
    Bounds middles = {vec(INFINITY, INFINITY, INFINITY), vec(-INFINITY, -INFINITY, -INFINITY)};
    for (uint32_t i = 0; i < count; i++) {
        Bounds own = bounds[order[i]];
        Vec middle = vec(middle_of(own, 0), middle_of(own, 1), middle_of(own, 2));
        node->bounds = bounds_union(node->bounds, own);
        middles = bounds_union(middles, (Bounds){middle, middle});
    }
    if (count <= LEAF) return;
    Vec spread = vec_sub(middles.high, middles.low);
    node->axis = spread.x >= spread.y ? 0 : 1;
    /* Pieces with no floor have no useful middle in z. */
    if (spread.z > spread.axis[node->axis] && node->bounds.low.z > -INFINITY) node->axis = 2;
    split_at(order, count, count / 2, bounds, node->axis);
    grow(obstacles, bounds, first, count / 2);
    node->first = (uint32_t)obstacles->nodes.count;
    node->count = 0;
    grow(obstacles, bounds, first + count / 2, count - count / 2);
}

static void drop_removed(Obstacles *obstacles, size_t from) {
    size_t kept = from;
    for (size_t i = from; i < obstacles->pieces.count; i++)
        if (obstacles->pieces.items[i].kind != PIECE_REMOVED)
            obstacles->pieces.items[kept++] = obstacles->pieces.items[i];
    obstacles->removed -= obstacles->pieces.count - kept;
    obstacles->pieces.count = kept;
}

/* A few new pieces stay outside the tree, so moving one obstacle does not rebuild the tree of a whole map. */
Status obstacles_prepare(Obstacles *obstacles) {
    if (obstacles->removed) drop_removed(obstacles, obstacles->indexed);
    if (obstacles->pieces.count - obstacles->indexed <= MAX_LOOSE && obstacles->removed * 2 <= obstacles->indexed)
        return STATUS_OK;
    obstacles->indexed = obstacles->nodes.count = 0;
    drop_removed(obstacles, 0);
    size_t count = obstacles->pieces.count;
    if (!count) return STATUS_OK;
    TRY(ARRAY_RESERVE(obstacles->order, count));
    TRY(ARRAY_RESERVE(obstacles->nodes, count));
    Bounds *bounds = memory_new(count, sizeof *bounds);
    if (!bounds) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++) {
        bounds[i] = piece_bounds(&obstacles->pieces.items[i]);
        obstacles->order.items[i] = (uint32_t)i;
    }
    grow(obstacles, bounds, 0, (uint32_t)count);
    memory_free(bounds);
    obstacles->indexed = count;
    obstacles->bounds = obstacles->nodes.items->bounds;
    return STATUS_OK;
}

typedef struct {
    Visit *visit;
    Vec from, inverse; /* of the direction, or 0 */
    double margin;
    int dims;
} Descent;

static inline bool meets(const Descent *descent, const Bounds *bounds) {
    double radius = descent->visit->radius + descent->margin, enter = 0,
           leave = descent->visit->reach + descent->margin;
    for (int a = 0; a < descent->dims; a++) {
        double low = bounds->low.axis[a] - radius - descent->from.axis[a];
        double high = bounds->high.axis[a] + radius - descent->from.axis[a], inverse = descent->inverse.axis[a];
        if (inverse == 0) {
            if (low > 0 || high < 0) return false;
        } else {
            enter = MAX(enter, MIN(low * inverse, high * inverse));
            leave = MIN(leave, MAX(low * inverse, high * inverse));
        }
    }
    return enter <= leave;
}

static void visit_piece(const Descent *descent, const Piece *piece) {
    if (piece->kind == PIECE_REMOVED) return;
    Bounds bounds = piece_bounds(piece);
    if (meets(descent, &bounds)) descent->visit->visit(descent->visit, piece, descent->from);
}

static void descend(const Obstacles *obstacles, const Descent *descent) {
    const Piece *pieces = obstacles->pieces.items;
    for (size_t i = obstacles->indexed; i < obstacles->pieces.count; i++) visit_piece(descent, &pieces[i]);
    uint32_t waiting[DEEPEST];
    waiting[0] = 0;
    for (int count = obstacles->indexed > 0; count > 0;) {
        uint32_t index = waiting[--count];
        const ObstacleNode *node = &obstacles->nodes.items[index];
        if (!meets(descent, &node->bounds)) continue;
        for (uint32_t i = 0; i < node->count; i++)
            visit_piece(descent, &pieces[obstacles->order.items[node->first + i]]);
        if (node->count) continue;
        /* The nearer child goes first, so that the visit shrinks early. */
        bool second = descent->from.axis[node->axis] > obstacles->nodes.items[node->first].bounds.low.axis[node->axis];
        waiting[count++] = second ? index + 1 : node->first;
        waiting[count++] = second ? node->first : index + 1;
    }
}

void obstacles_visit(const Obstacles *obstacles, Visit *visit) {
    if (!obstacles->list.count) return;
    const Space *space = &obstacles->space;
    Descent descent = {visit, .margin = obstacles_skin(space), .dims = space->dims};
    int first[3] = {0}, last[3] = {0};
    for (int a = 0; a < space->dims; a++) {
        double along = visit->direction.axis[a], size = space->size.axis[a];
        descent.inverse.axis[a] = fabs(along) > 1e-100 ? 1 / along : 0;
        if (!space->wraps[a]) continue;
        double radius = visit->radius + descent.margin;
        double low = visit->from.axis[a] + MIN(along, 0) * visit->reach - radius;
        double high = visit->from.axis[a] + MAX(along, 0) * visit->reach + radius;
        while (first[a] > -MAX_LAPS && high + (first[a] - 1) * size >= obstacles->bounds.low.axis[a]) first[a]--;
        while (last[a] < MAX_LAPS && low + (last[a] + 1) * size <= obstacles->bounds.high.axis[a]) last[a]++;
    }
    for (int z = first[2]; z <= last[2]; z++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int x = first[0]; x <= last[0]; x++) {
                descent.from = vec_add(visit->from, vec(x * space->size.x, y * space->size.y, z * space->size.z));
                if (meets(&descent, &obstacles->bounds)) descend(obstacles, &descent);
            }
}
