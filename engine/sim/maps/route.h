/* Routes: the shortest way from anywhere to the nearest of some goals, round the obstacles, at any angle.
 *
 * A route is only its goals and options. Its guide is a function of those and the obstacles, so it is drawn when it is
 * needed, and may be dropped at any time without changing a run. */
#pragma once
#include "sim/obstacles/obstacles.h"

typedef struct World World;
typedef struct Guide Guide;

typedef struct {
    ARRAY(Vec) goals;
    double radius; /* of those who follow it; if negative, that of the smallest solid species */
    double cell;   /* of the guide, or 0 to choose one */
    Guide *guide;
    bool aimed_anew;   /* since the guide was drawn */
    bool drawn_before; /* and dropped */
    int64_t last_use;  /* the step */
} Route;

#define NO_ROUTE SIZE_MAX

/* All zeros is an empty list. */
typedef struct {
    ARRAY(Route) list;
    ARRAY(size_t) vacant; /* places in the list that a new route may take */
    size_t held;          /* how many were in use at the last sweep */
    ARRAY(size_t) guided; /* the routes that have guides */
    size_t stations;      /* in all of those */
} Routes;

/* The new route has no goals yet. */
Status routes_add(World *world, double radius, double cell, size_t *index);
Status route_aim(World *world, size_t route, const Vec *goals, size_t count);
void routes_free(Routes *routes);

/* A sweep is told which places of the list are still held, and lets new routes have the others. */
bool routes_need_sweep(const Routes *routes);
Status routes_sweep(Routes *routes, const bool *held);

/* Call before asking. It holds until the obstacles change, or until a later step: when guides take much memory, those
 * longest unused are dropped. If `alone`, no other route needs to stay prepared. */
Status route_prepare(World *world, size_t route, bool alone);

typedef struct {
    double distance; /* infinite if no goal can be reached */
    Vec direction;   /* of unit length; zero then, and at a goal */
} Way;

/* For a finite position. Any number of threads may ask at once. */
Way route_way(const World *world, size_t route, Vec pos);
