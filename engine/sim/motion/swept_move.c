#include "sim/motion/swept_move.h"

#include "base/maths.h"
#include "sim/obstacles/obstacle_tree.h"

enum { MAX_SLIDES = 5, ESCAPE_WAYS = 48 };

static double wall_margin(const Space *space, int axis, double radius) {
    return MIN(radius, space->size.axis[axis] / 2);
}

/* One that is already too near a wall may stay there, but not go nearer. */
static double stop_at_walls(const Space *space, int axis, const Mover *mover, double to) {
    double margin = wall_margin(space, axis, mover->radius), from = mover->pos.axis[axis];
    double low = MIN(margin, from), high = MAX(space->size.axis[axis] - margin, from);
    return space->wraps[axis] ? to : MIN(MAX(to, low), high);
}

static void swept_move_in_the_open(const Space *space, Mover *mover, Vec move) {
    for (int a = 0; a < space->dims; a++) {
        double to = mover->pos.axis[a] + move.axis[a];
        mover->pos.axis[a] = stop_at_walls(space, a, mover, to);
        if (mover->pos.axis[a] != to) mover->vel.axis[a] = 0;
    }
}

/* The share of the move that is free. If that is not all of it, sets the normal of what stops it. */
static double free_share(const World *world, const Mover *mover, Vec move, Vec *normal) {
    double share = 1, length = vec_length(move);
    for (int a = 0; a < world->space.dims; a++) {
        double from = mover->pos.axis[a], to = from + move.axis[a];
        double stop = stop_at_walls(&world->space, a, mover, to);
        if (stop == to || (stop - from) / move.axis[a] >= share) continue;
        share = (stop - from) / move.axis[a];
        *normal = vec(0, 0, 0);
        normal->axis[a] = stop > to ? 1 : -1;
    }
    double radius = MAX(mover->radius, obstacles_skin(&world->space));
    Hit hit = obstacles_cast(&world->obstacles, mover->pos, move, length * share, radius);
    if (!hit.id) return share;
    *normal = hit.normal;
    return MIN(hit.distance / length, 1 - 0x1p-53);
}

/* Along one surface; or, if that leads back into the one before, along the crease between them. */
static Vec slide(Vec v, Vec normal, Vec before) {
    v = vec_add_scaled(v, normal, -MIN(vec_dot(v, normal), 0));
    if (vec_dot(v, before) >= 0 || vec_dot(normal, before) > 0.999) return v;
    Vec crease = vec_unit(vec_cross(normal, before));
    return vec_add_scaled(vec(0, 0, 0), crease, vec_dot(v, crease));
}

/* Nothing crosses the world more than once in a step, so every search is short. */
static Vec within_one_lap(const Space *space, Vec move) {
    double laps = 1;
    for (int a = 0; a < space->dims; a++) laps = MAX(laps, fabs(move.axis[a]) / space->size.axis[a]);
    return laps > 1 ? vec_divide(move, laps) : move;
}

void swept_move(const World *world, Mover *mover, Vec move) {
    if (!world->obstacles.list.count) {
        swept_move_in_the_open(&world->space, mover, move);
        return;
    }
    move = within_one_lap(&world->space, move);
    Vec normal = {0};
    for (int i = 0; i < MAX_SLIDES && vec_dot(move, move) > 0; i++) {
        Vec before = normal;
        double share = free_share(world, mover, move, &normal);
        for (int a = 0; a < world->space.dims; a++)
            mover->pos.axis[a] = stop_at_walls(&world->space, a, mover, mover->pos.axis[a] + move.axis[a] * share);
        if (share == 1) return;
        move = slide(vec_scale(move, 1 - share), normal, before);
        mover->vel = slide(mover->vel, normal, before);
    }
}

/* The greatest push each way along each axis, which does not depend on the order in which surfaces are found. */
typedef struct {
    Visit visit;
    double radius;
    Bounds pushes;
    bool crowded; /* a surface is within the visit's radius */
} Pressure;

static void press(Pressure *pressure, Vec push) {
    pressure->pushes = bounds_union(pressure->pushes, (Bounds){push, push});
}

static void feel_piece(Visit *visit, const Piece *piece, Vec from) {
    Pressure *pressure = (Pressure *)visit;
    Gap gap = piece_gap(piece, from);
    pressure->crowded |= gap.distance <= visit->radius;
    if (gap.distance < pressure->radius * (1 - 0x1p-12))
        press(pressure, vec_scale(gap.normal, pressure->radius - MAX(gap.distance, 0)));
}

void swept_move_from_rest(const World *world, Mover *mover, Vec move) {
    const Space *space = &world->space;
    Vec pos = mover->pos, ease = {0};
    Pressure pressure = {{pos, .visit = feel_piece}, MAX(mover->radius, obstacles_skin(space))};
    pressure.visit.radius = pressure.radius + fabs(move.x) + fabs(move.y) + fabs(move.z);
    obstacles_visit(&world->obstacles, &pressure.visit);
    for (int a = 0; a < space->dims; a++) {
        double margin = wall_margin(space, a, mover->radius);
        double *low = &pressure.pushes.low.axis[a], *high = &pressure.pushes.high.axis[a];
        if (!space->wraps[a]) {
            *high = MAX(*high, margin - pos.axis[a]);
            *low = MIN(*low, space->size.axis[a] - margin - pos.axis[a]);
        }
        /* Squeezed from both sides, it settles in the middle. */
        ease.axis[a] = *low < 0 && *high > 0 ? (*low + *high) / 2 : *low + *high;
    }
    if (vec_dot(ease, ease) > 0) {
        Mover eased = *mover;
        swept_move(world, &eased, ease);
        mover->pos = eased.pos;
    } else if (!pressure.crowded) {
        swept_move_in_the_open(space, mover, move);
        return;
    }
    swept_move(world, mover, move);
}

double swept_move_room(const World *world, Vec pos, double radius, double most) {
    const Space *space = &world->space;
    for (int a = 0; a < space->dims; a++)
        if (!space->wraps[a]) most = MIN(most, MIN(pos.axis[a], space->size.axis[a] - pos.axis[a]) - radius);
    if (most <= 0 || !world->obstacles.list.count) return MAX(most, 0);
    radius = MAX(radius, obstacles_skin(space));
    Hit hit = obstacles_nearest(&world->obstacles, pos, radius + most);
    return hit.id ? MAX(hit.distance - radius, 0) : most;
}

typedef struct {
    Visit visit;
    int64_t owner;
    const Piece *piece;
    double depth;
    Vec way;
} Exit;

static void find_exit(Visit *visit, const Piece *piece, Vec from) {
    Exit *exit = (Exit *)visit;
    if (piece->owner != exit->owner) return;
    Gap gap = piece_gap(piece, from);
    double depth = fabs(gap.distance);
    if (depth > exit->depth || (depth == exit->depth && (!exit->piece || piece > exit->piece))) return;
    exit->piece = piece;
    exit->depth = visit->radius = depth;
    exit->way = gap.distance > 0 ? vec_sub(vec(0, 0, 0), gap.normal) : gap.normal;
}

static bool try_place(const World *world, Vec *pos, Vec way, double distance) {
    Vec to = vec_add_scaled(*pos, way, distance), placed = space_place(&world->space, to);
    for (int a = 0; a < world->space.dims; a++)
        if (!world->space.wraps[a] && placed.axis[a] != to.axis[a]) return false;
    if (obstacles_at(&world->obstacles, placed)) return false;
    *pos = placed;
    return true;
}

/* Evenly round a circle, or along a golden spiral over a sphere. */
static Vec escape_way(int i, int dims) {
    double rise = dims == 3 ? 1 - (2 * i + 1.) / ESCAPE_WAYS : 0, level = sqrt(1 - rise * rise);
    double angle = dims == 3 ? i * PI * (3 - sqrt(5)) : i * 2 * PI / ESCAPE_WAYS;
    return vec(maths_cos(angle) * level, maths_sin(angle) * level, rise);
}

bool swept_move_escape(const World *world, Vec *pos) {
    double span = vec_length(world->space.size), skin = obstacles_skin(&world->space);
    Exit exit = {{*pos, .radius = span, .visit = find_exit}, obstacles_at(&world->obstacles, *pos), .depth = INFINITY};
    if (!exit.owner) return true;
    obstacles_visit(&world->obstacles, &exit.visit);
    if (exit.depth > span) return false;
    if (try_place(world, pos, exit.way, exit.depth + skin)) return true;
    /* The nearest way leads into a wall or another obstacle, so look round in widening rings. */
    Vec ways[ESCAPE_WAYS];
    for (int i = 0; i < ESCAPE_WAYS; i++) ways[i] = escape_way(i, world->space.dims);
    double distance = MAX(exit.depth, span * 0x1p-16);
    while (distance < span) {
        for (int i = 0; i < ESCAPE_WAYS; i++)
            if (try_place(world, pos, ways[i], distance)) return true;
        distance *= 1.125;
    }
    return false;
}

static inline void write_vec(Species *species, int variable, size_t row, Vec v) {
    Column *x = species_column(species, variable, PART_X);
    x[0].now[row] = v.x;
    x[1].now[row] = v.y;
    if (x[2].now) x[2].now[row] = v.z;
}

void swept_move_arrive(const World *world, Species *species, size_t row, const Mover *mover) {
    Vec pos = space_place(&world->space, mover->pos);
    if (vec_dot(mover->vel, mover->vel) == 0)
        write_vec(species, VAR_FACING, row, species_heading(species, row, COPY_NOW));
    write_vec(species, VAR_POS, row, pos);
    write_vec(species, VAR_VEL, row, mover->vel);
}
