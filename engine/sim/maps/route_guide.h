/* A route's guide: a lattice of stations, each of which knows the farthest point of its way that it can see, its aim.
 * An aim is a goal or another station, so ways bend only at corners (as in Lazy Theta*: Nash, Koenig and Tovey, 2010).
 *
 * Ways keep a clearance from obstacles. They squeeze through anything narrower only if they must, because such a step
 * costs far more than its length. */
#pragma once
#include "base/os/cancel.h"
#include "sim/maps/route.h"

typedef struct FineWays FineWays;

typedef struct {
    int32_t target;  /* a station, or -1 - the number of a goal */
    int16_t laps[3]; /* how many times round the world it is from here, on axes that wrap */
} Aim;

typedef enum {
    ROOM_UNKNOWN,
    ROOM_NONE,  /* it is on a surface */
    ROOM_TIGHT, /* within the clearance of one */
    ROOM_SOME,
    ROOM_OPEN, /* the clearance holds as far as its neighbours */
} Room;

typedef enum { STAGE_UNSEEN, STAGE_HOPED, STAGE_CHECKED, STAGE_SETTLED } Stage;

typedef struct {
    double cost, distance;
    Aim aim;
    uint8_t room, stage;
    bool squeezes;
} Station;

struct Guide {
    const Obstacles *obstacles;
    uint64_t version; /* of the obstacles */
    double radius;    /* of those it is drawn for */
    Space space;
    Vec first, spacing;
    int count[3];
    double clearance, hair; /* a hair is too short to matter, and well above the obstacles' rounding */
    ARRAY(Vec) goals;       /* those that are not inside obstacles */
    FineWays *fine;         /* or NULL; see route_fine.h */
    size_t station_count;
    Station stations[];
};

/* How many stations the route's guide would have. */
double guide_size(const World *world, const Route *route);
Status guide_draw(World *world, const Route *route, double radius, Guide **guide);
void guide_free(Guide *guide);

static inline Status guide_check_cancel(CancelFlag *cancel) {
    return cancel_requested(cancel) ? FAIL(STATUS_LIMIT, "finding this route took too long.") : STATUS_OK;
}

/* A station by its place along each axis, which may be past a wrapping edge. Returns false if there is none. */
static inline bool guide_find(const Guide *guide, const int place[3], Aim *found) {
    *found = (Aim){0};
    for (int a = 2; a >= 0; a--) {
        int at = place[a], count = guide->count[a];
        if (at < 0 || at >= count) {
            if (!guide->space.wraps[a]) return false;
            found->laps[a] = (int16_t)(at < 0 ? (at + 1) / count - 1 : at / count);
            at -= found->laps[a] * count;
        }
        found->target = found->target * count + at;
    }
    return true;
}

static inline void guide_place(const Guide *guide, int32_t station, int place[3]) {
    place[0] = station % guide->count[0];
    place[1] = station / guide->count[0] % guide->count[1];
    place[2] = station / guide->count[0] / guide->count[1];
}

static inline Vec guide_position(const Guide *guide, Aim aim) {
    int place[3] = {0};
    Vec pos = aim.target < 0 ? guide->goals.items[-1 - aim.target] : guide->first;
    if (aim.target >= 0) guide_place(guide, aim.target, place);
    for (int a = 0; a < 3; a++)
        pos.axis[a] += place[a] * guide->spacing.axis[a] + aim.laps[a] * guide->space.size.axis[a];
    return pos;
}

/* The aim of a station, as seen from where `station` is. */
static inline Aim guide_beyond(const Guide *guide, Aim station) {
    Aim aim = guide->stations[station.target].aim;
    for (int a = 0; a < 3; a++) aim.laps[a] = (int16_t)(aim.laps[a] + station.laps[a]);
    return aim;
}

static inline double guide_cost(const Guide *guide, Aim aim) {
    return aim.target < 0 ? 0 : guide->stations[aim.target].cost;
}

static inline double guide_distance(const Guide *guide, Aim aim) {
    return aim.target < 0 ? 0 : guide->stations[aim.target].distance;
}

/* Whether the way on from there squeezes anywhere. */
static inline bool guide_squeezes_after(const Guide *guide, Aim aim) {
    return guide_cost(guide, aim) > guide_distance(guide, aim) + guide->spacing.x;
}

/* The place of the station just below a position on every axis. */
static inline void guide_place_below(const Guide *guide, Vec pos, int place[3]) {
    for (int a = 0; a < 3; a++) {
        double at = a < guide->space.dims ? floor((pos.axis[a] - guide->first.axis[a]) / guide->spacing.axis[a]) : 0;
        place[a] = (int)MAX(-4, MIN(at, guide->count[a] + 4));
    }
}

/* Whether a ball gets from one point to within `short_by` of another. Either may lie past a wrapping edge. */
static inline bool guide_is_clear(const Guide *guide, Vec from, Vec to, double radius, double short_by) {
    Vec way = vec_sub(to, from);
    double reach = vec_length(way) - short_by;
    return reach <= 0 || !obstacles_cast(guide->obstacles, space_place(&guide->space, from), way, reach, radius).id;
}

enum { GUIDE_MAX_AROUND = 4 * 4 * 4 };

/* Lists the stations from `below` under a place to `above` over it, on every axis, and returns how many. */
int guide_around(const Guide *guide, const int place[3], int below, int above, Aim found[GUIDE_MAX_AROUND]);

/* A way on from some point. */
typedef struct {
    double cost;
    Aim aim, station; /* the station nearby that it is, or that suggested it */
    bool squeezes;
} Option;

/* Removes the cheapest from a list that is not empty. */
Option options_take_best(Option *options, int *count);
