/* The box that agents live in. Every position lies in [0, size) on an axis that wraps, and in [0, size] otherwise. */
#pragma once
#include "base/memory.h"
#include "base/vec.h"

typedef struct {
    Vec size; /* z is 0 in 2D */
    int dims;
    bool wraps[3];
} Space;

typedef struct {
    Vec low, high;
} Bounds;

static inline Bounds bounds_union(Bounds a, Bounds b) {
    for (int i = 0; i < 3; i++) {
        a.low.axis[i] = MIN(a.low.axis[i], b.low.axis[i]);
        a.high.axis[i] = MAX(a.high.axis[i], b.high.axis[i]);
    }
    return a;
}

static inline double wrap_coordinate(double x, double size) {
    if (x >= 0 && x < size) return x + 0.0;
    x -= size * floor(x / size);
    return x > 0 && x < size ? x : 0;
}

static inline double clamp_coordinate(double x, double size) { return x > 0 ? (x < size ? x : size) : 0; }

/* The shortest form of a difference between coordinates on an axis that wraps. */
static inline double wrap_difference(double difference, double size) {
    return size / 2 < fabs(difference) ? difference - size * floor(difference / size + 0.5) : difference;
}

/* The same for two coordinates that lie in the world, without the division. */
static inline double wrap_gap(double gap, double size) {
    return gap > size / 2 ? gap - size : gap < -size / 2 ? gap + size : gap;
}

/* Brings any finite position into the world. */
static inline Vec space_place(const Space *space, Vec pos) {
#pragma GCC unroll 3
    for (int a = 0; a < 3; a++)
        pos.axis[a] = space->wraps[a] ? wrap_coordinate(pos.axis[a], space->size.axis[a])
                                      : clamp_coordinate(pos.axis[a], space->size.axis[a]);
    return pos;
}

static inline bool space_holds(const Space *space, Vec pos) { return vec_equal(pos, space_place(space, pos)); }

/* The shortest way between any two positions. */
static inline Vec space_offset(const Space *space, Vec from, Vec to) {
    Vec offset = vec_sub(to, from);
    for (int a = 0; a < space->dims; a++)
        if (space->wraps[a]) offset.axis[a] = wrap_difference(offset.axis[a], space->size.axis[a]);
    return offset;
}

/* The shortest way between two positions in the world. */
static inline Vec space_gap(const Space *space, Vec from, Vec to) {
    Vec gap = vec_sub(to, from);
#pragma GCC unroll 3
    for (int a = 0; a < 3; a++)
        if (space->wraps[a]) gap.axis[a] = wrap_gap(gap.axis[a], space->size.axis[a]);
    return gap;
}

static inline Vec space_flatten(const Space *space, Vec v) { return vec(v.x, v.y, space->dims == 3 ? v.z : 0); }
