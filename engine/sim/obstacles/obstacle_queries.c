/* What is here, what is nearest, and what is in the way. */
#include "sim/obstacles/obstacle_tree.h"

/* A ball may graze a surface by this share of its radius, so that the joints of a flat wall do not catch it. */
#define GIVE 0x1p-9

typedef struct {
    Visit visit;
    const Obstacles *obstacles;
    const Piece *piece; /* the best so far */
    double rank;        /* by which it won */
    Vec from;           /* whence it was seen */
    Hit hit;
    double give;
} Question;

/* A piece may be met at one distance over two wrapping edges. The lower side then wins, by z, y and x. */
static bool wins_tie(const Question *question, const Piece *piece, Vec from) {
    if (piece != question->piece) return piece < question->piece;
    int axis = 2;
    while (axis && from.axis[axis] == question->from.axis[axis]) axis--;
    return from.axis[axis] < question->from.axis[axis];
}

static bool offer(Question *question, const Piece *piece, Vec from, double rank, double distance, Vec normal) {
    if (question->piece && (rank > question->rank || (rank == question->rank && !wins_tie(question, piece, from))))
        return false;
    question->from = from;
    question->piece = piece;
    question->rank = rank;
    question->hit = (Hit){piece->owner, distance, vec_add(normal, vec(0, 0, 0))};
    return true;
}

static bool polygon_holds(const Obstacle *polygon, Vec pos) {
    bool inside = false;
    RingSearch search = ring_search(polygon->index, pos);
    for (uint32_t ring; ring_search_next(&search, &ring);) inside = !inside;
    return inside;
}

static double height_at(const Obstacle *map, Vec size, Vec pos) {
    size_t columns = map->columns, rows = map->point_count / columns;
    double x = clamp_coordinate(pos.x / size.x, 1) * (double)(columns - 1);
    double y = clamp_coordinate(pos.y / size.y, 1) * (double)(rows - 1);
    size_t column = MIN((size_t)x, columns - 2), row = MIN((size_t)y, rows - 2);
    const Vec *near = map->points + row * columns + column, *far = near + columns;
    x -= (double)column;
    y -= (double)row;
    return x >= y ? near[0].z + x * (near[1].z - near[0].z) + y * (far[1].z - near[1].z)
                  : near[0].z + y * (far[0].z - near[0].z) + x * (far[1].z - far[0].z);
}

static bool holds(const Obstacles *obstacles, const Piece *piece, Vec pos) {
    if (piece->kind != PIECE_INTERIOR) return piece_gap(piece, pos).distance <= 0;
    const Obstacle *owner = obstacles_find(obstacles, piece->owner);
    if (owner->kind == OBSTACLE_POLYGON) return polygon_holds(owner, pos);
    return pos.z >= 0 && pos.z <= height_at(owner, obstacles->space.size, pos);
}

static void visit_at(Visit *visit, const Piece *piece, Vec from) {
    Question *question = (Question *)visit;
    if (holds(question->obstacles, piece, from)) offer(question, piece, from, 0, 0, vec(0, 0, 0));
}

int64_t obstacles_at(const Obstacles *obstacles, Vec pos) {
    Question question = {{pos, .visit = visit_at}, obstacles};
    obstacles_visit(obstacles, &question.visit);
    return question.hit.id;
}

static void visit_nearest(Visit *visit, const Piece *piece, Vec from) {
    Gap gap = piece_gap(piece, from);
    double distance = MAX(gap.distance, 0);
    if (distance <= visit->radius && offer((Question *)visit, piece, from, distance, distance, gap.normal))
        visit->radius = distance;
}

/* Searches stay finite, and a ray goes round a wrapping world only about twice. */
static double bounded(const Obstacles *obstacles, double reach) {
    const Space *space = &obstacles->space;
    for (int a = 0; a < space->dims; a++)
        if (space->wraps[a] && reach > space->size.axis[a]) return MIN(reach, 2 * vec_length(space->size));
    return MIN(reach, 1e30);
}

Hit obstacles_nearest(const Obstacles *obstacles, Vec pos, double reach) {
    Question question = {{pos, .radius = bounded(obstacles, reach), .visit = visit_nearest}, obstacles};
    obstacles_visit(obstacles, &question.visit);
    return question.hit;
}

static void visit_ray(Visit *visit, const Piece *piece, Vec from) {
    Question *question = (Question *)visit;
    Gap gap = piece_gap(piece, from);
    if (gap.distance == INFINITY) return;
    double tolerance = obstacles_skin(&question->obstacles->space) * 0x1p-11;
    double gone =
        gap.distance < 0 ? 0 : piece_approach(piece, from, visit->direction, visit->reach, 0, tolerance, &gap);
    if (gone <= visit->reach && offer(question, piece, from, gone, gone, gap.normal)) visit->reach = gone;
}

static void visit_ball(Visit *visit, const Piece *piece, Vec from) {
    Question *question = (Question *)visit;
    Gap gap = piece_gap(piece, from);
    if (gap.distance == INFINITY) return;
    /* However hard it is squeezed, it never gives up the last of its skin. */
    double floor = MIN(gap.distance, obstacles_skin(&question->obstacles->space) / 2), give = question->give;
    double level = MAX(MIN(visit->radius, gap.distance) - give, floor);
    double gone = piece_approach(piece, from, visit->direction, visit->reach, level, give / 4, &gap);
    if (gone > visit->reach) return;
    double closing = -vec_dot(gap.normal, visit->direction), touched = gone - (level + give - gap.distance) / closing;
    if (offer(question, piece, from, gone, touched > 0 ? touched : 0, gap.normal)) visit->reach = gone;
}

/* In open ground most rays end here, before any division. */
static bool is_out_of_reach(const Obstacles *obstacles, Vec from, double reach) {
    const Space *space = &obstacles->space;
    reach = reach * 1.001 + 4 * obstacles_skin(space);
    bool out = false;
    for (int a = 0; a < space->dims; a++)
        if (!space->wraps[a])
            out |= (from.axis[a] + reach < obstacles->bounds.low.axis[a]) |
                   (from.axis[a] - reach > obstacles->bounds.high.axis[a]);
    return out;
}

Hit obstacles_cast(const Obstacles *obstacles, Vec from, Vec direction, double reach, double radius) {
    if (is_out_of_reach(obstacles, from, reach + radius)) return (Hit){0};
    direction = vec_unit(space_flatten(&obstacles->space, direction));
    if (!obstacles->list.count || !(vec_dot(direction, direction) > 0)) return (Hit){0};
    Question question = {{from, direction, bounded(obstacles, reach), radius, radius > 0 ? visit_ball : visit_ray},
                         obstacles,
                         .give = MIN(radius, reach) * GIVE};
    obstacles_visit(obstacles, &question.visit);
    return question.hit;
}
