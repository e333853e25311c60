#include "sim/obstacles/obstacle_tree.h"

#include <assert.h>

enum { MAX_LOOSE = 8, TREE_RATIO = 4, MAX_LAPS = 3 };

static void drop_removed(Obstacles *obstacles, size_t from) {
    size_t kept = from;
    for (size_t i = from; i < obstacles->pieces.count; i++)
        if (obstacles->pieces.items[i].kind != PIECE_REMOVED)
            obstacles->pieces.items[kept++] = obstacles->pieces.items[i];
    obstacles->removed -= obstacles->pieces.count - kept;
    obstacles->pieces.count = kept;
}

static void loosen_last_tree(Obstacles *obstacles) {
    PieceTree *last = &obstacles->trees[--obstacles->tree_count];
    obstacles->indexed = last->first;
    box_tree_free(&last->boxes);
}

static Status index_loose(Obstacles *obstacles) {
    assert(obstacles->tree_count < COUNT_OF(obstacles->trees));
    PieceTree *tree = &obstacles->trees[obstacles->tree_count];
    Piece *pieces = obstacles->pieces.items + obstacles->indexed;
    size_t count = obstacles->pieces.count - obstacles->indexed;
    Bounds *bounds = memory_new(count, sizeof *bounds);
    if (!bounds) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++) bounds[i] = piece_bounds(&pieces[i]);
    Status status = box_tree_build(&tree->boxes, bounds, count);
    memory_free(bounds);
    TRY(status);
    for (uint32_t place = 0; place < count; place++) pieces[tree->boxes.order.items[place]].place = place;
    tree->first = obstacles->indexed;
    obstacles->indexed = obstacles->pieces.count;
    if (!obstacles->tree_count++) obstacles->bounds = tree->boxes.nodes.items->bounds;
    return STATUS_OK;
}

/* A few new pieces stay outside the trees. More get a tree of their own, which takes in every tree that is not much
 * larger (Bentley and Saxe, 1980). So a piece is indexed again only a few times, however the adding is spread out. */
Status obstacles_prepare(Obstacles *obstacles) {
    if (obstacles->removed) drop_removed(obstacles, obstacles->indexed);
    bool sparse = obstacles->removed * 2 > obstacles->indexed;
    if (obstacles->pieces.count - obstacles->indexed <= MAX_LOOSE && !sparse) return STATUS_OK;
    while (obstacles->tree_count) {
        size_t last = obstacles->trees[obstacles->tree_count - 1].boxes.order.count;
        if (!sparse && last > (obstacles->pieces.count - obstacles->indexed) * TREE_RATIO) break;
        loosen_last_tree(obstacles);
    }
    drop_removed(obstacles, obstacles->indexed);
    return obstacles->pieces.count > obstacles->indexed ? index_loose(obstacles) : STATUS_OK;
}

void obstacles_retire_piece(Obstacles *obstacles, size_t index) {
    Piece *piece = &obstacles->pieces.items[index];
    piece->kind = PIECE_REMOVED;
    obstacles->removed++;
    if (index >= obstacles->indexed) return;
    PieceTree *tree = &obstacles->trees[obstacles->tree_count - 1];
    while (tree->first > index) tree--;
    box_tree_retire(&tree->boxes, piece->place);
}

typedef struct {
    Visit *visit;
    Vec from, inverse; /* of the direction, or 0 */
    double margin;
    int dims;
    bool still; /* it has no direction */
} Descent;

static inline bool is_near(const Descent *descent, const Bounds *bounds) {
    double radius = descent->visit->radius + descent->margin, squared = 0;
    for (int a = 0; a < descent->dims; a++) {
        double from = descent->from.axis[a], gap = MAX(bounds->low.axis[a] - from, from - bounds->high.axis[a]);
        squared += gap > 0 ? gap * gap : 0;
    }
    return squared <= radius * radius;
}

static inline bool meets(const Descent *descent, const Bounds *bounds) {
    if (descent->still) return is_near(descent, bounds);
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

static void descend(const BoxTree *tree, const Piece *pieces, const Descent *descent) {
    uint32_t waiting[BOX_TREE_DEEPEST];
    waiting[0] = 0;
    for (int count = 1; count > 0;) {
        uint32_t index = waiting[--count];
        const BoxNode *node = &tree->nodes.items[index];
        if (!node->live || !meets(descent, &node->bounds)) continue;
        for (uint32_t i = 0; i < node->count; i++) visit_piece(descent, &pieces[tree->order.items[node->first + i]]);
        if (node->count) continue;
        /* The nearer child goes first, so that the visit shrinks early. */
        bool second = descent->from.axis[node->axis] > tree->nodes.items[node->first].bounds.low.axis[node->axis];
        waiting[count++] = second ? index + 1 : node->first;
        waiting[count++] = second ? node->first : index + 1;
    }
}

static void visit_from(const Obstacles *obstacles, Descent *descent, Vec from) {
    const Piece *pieces = obstacles->pieces.items;
    descent->from = from;
    if (!meets(descent, &obstacles->bounds)) return;
    for (size_t i = obstacles->indexed; i < obstacles->pieces.count; i++) visit_piece(descent, &pieces[i]);
    for (size_t i = 0; i < obstacles->tree_count; i++)
        descend(&obstacles->trees[i].boxes, pieces + obstacles->trees[i].first, descent);
}

void obstacles_visit(const Obstacles *obstacles, Visit *visit) {
    if (!obstacles->list.count) return;
    const Space *space = &obstacles->space;
    Descent descent = {visit, .margin = obstacles_skin(space), .dims = space->dims};
    descent.still = vec_equal(visit->direction, vec(0, 0, 0));
    int first[3] = {0}, last[3] = {0};
    for (int a = 0; a < space->dims; a++) {
        double along = visit->direction.axis[a];
        descent.inverse.axis[a] = fabs(along) > 1e-100 ? 1 / along : 0;
    }
    /* The asker's own side of the edges goes first, and mostly shrinks the visit so far that no other is left. */
    visit_from(obstacles, &descent, vec_add(visit->from, vec(0, 0, 0)));
    for (int a = 0; a < space->dims; a++) {
        if (!space->wraps[a]) continue;
        double along = visit->direction.axis[a], size = space->size.axis[a];
        double radius = visit->radius + descent.margin;
        double low = visit->from.axis[a] + MIN(along, 0) * visit->reach - radius;
        double high = visit->from.axis[a] + MAX(along, 0) * visit->reach + radius;
        while (first[a] > -MAX_LAPS && high + (first[a] - 1) * size >= obstacles->bounds.low.axis[a]) first[a]--;
        while (last[a] < MAX_LAPS && low + (last[a] + 1) * size <= obstacles->bounds.high.axis[a]) last[a]++;
    }
    for (int z = first[2]; z <= last[2]; z++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int x = first[0]; x <= last[0]; x++) {
                Vec lap = vec(x * space->size.x, y * space->size.y, z * space->size.z);
                if (x || y || z) visit_from(obstacles, &descent, vec_add(visit->from, lap));
            }
}
