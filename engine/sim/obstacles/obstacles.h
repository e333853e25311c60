/* Obstacles: what they are, and what can be asked of them. They wrap round where the world does.
 *
 * Each is cut into convex pieces, which a tree indexes. Answers never depend on the state of that tree, and ties go to
 * the older obstacle. Any number of threads may ask at once; adding, removing and preparing need the world alone. */
#pragma once
#include "base/color.h"
#include "base/memory.h"
#include "sim/obstacles/pieces.h"
#include "sim/obstacles/rings.h"
#include "sim/space.h"

typedef enum {
    OBSTACLE_BALL,    /* one point, and a radius */
    OBSTACLE_BOX,     /* its least and greatest corners; in 3D, one with no height stands through the whole world */
    OBSTACLE_WALL,    /* its ends; in 3D it stands through the whole world, as a polygon does */
    OBSTACLE_POLYGON, /* rings of corners: the outline, and then its holes */
    OBSTACLE_HEIGHTS, /* rows of `columns` points, evenly spread over x and y; solid below them */
} ObstacleKind;

typedef struct {
    ObstacleKind kind;
    int64_t id;
    Color color; /* 0 for the default */
    double radius;
    Vec *points;
    size_t point_count, columns;
    size_t *ring_ends; /* of a polygon: one past each ring's last point */
    size_t ring_count;
    RingIndex *index; /* the list's own, for a polygon */
} Obstacle;

/* A removed obstacle keeps its place in the list for a while. Whoever goes through the list passes it by. */
static inline bool obstacle_is_removed(const Obstacle *obstacle) { return !obstacle->points; }

typedef struct {
    BoxTree boxes;
    size_t first; /* the piece that is its item 0 */
} PieceTree;

typedef struct {
    Space space;
    ARRAY(Obstacle) list; /* in order of id; the last is never a removed one */
    size_t vacant;        /* how many in it are removed */
    int64_t last_id;
    uint64_t version; /* changes whenever the list does */
    bool may_trap;    /* an agent may be inside one: they have changed, or it was put there */

    ARRAY(Piece) pieces; /* in order of their obstacles */
    size_t removed;      /* how many are PIECE_REMOVED */
    size_t indexed;      /* the trees hold this many, and later ones are searched one by one */
    PieceTree trees[16]; /* each has under a quarter of the pieces of the one before */
    size_t tree_count;
    Bounds bounds;
} Obstacles;

/* Checks the shape and adds a copy, which gets the id `last_id`. */
Status obstacles_add(Obstacles *obstacles, const Space *space, const Obstacle *shape);
void obstacles_remove(Obstacles *obstacles, int64_t id);
const Obstacle *obstacles_find(const Obstacles *obstacles, int64_t id); /* or NULL */
void obstacles_free(Obstacles *obstacles);

/* Brings the tree up to date, which only makes the questions below quicker. */
Status obstacles_prepare(Obstacles *obstacles);

typedef struct {
    int64_t id; /* of the obstacle, or 0 for none */
    double distance;
    Vec normal; /* of its surface there, on the asker's side */
} Hit;

/* The id of an obstacle that the point is in or on, or 0. */
int64_t obstacles_at(const Obstacles *obstacles, Vec pos);

/* The nearest surface within reach. */
Hit obstacles_nearest(const Obstacles *obstacles, Vec pos, double reach);

/* With the direction towards the surface in place of its normal. */
static inline Hit hit_facing(Hit hit) { return (Hit){hit.id, hit.distance, vec_sub(vec(0, 0, 0), hit.normal)}; }

/* How far a ball of this radius, which may be 0, gets along a direction of any length. The world's walls do not count.
 * A ball that already overlaps a surface is stopped by it only if it would go deeper. */
Hit obstacles_cast(const Obstacles *obstacles, Vec from, Vec direction, double reach, double radius);

/* Whether the straight way between two points meets one. `to` may lie past a wrapping edge. */
static inline bool obstacles_block(const Obstacles *obstacles, Vec from, Vec to) {
    Vec way = vec_sub(to, from);
    return obstacles_cast(obstacles, from, way, vec_length(way), 0).id != 0;
}

/* The gap that even a point keeps from every surface: far above rounding error, and far below anything visible. */
static inline double obstacles_skin(const Space *space) {
    return MAX(MAX(space->size.x, space->size.y), space->size.z) * 0x1p-36;
}
