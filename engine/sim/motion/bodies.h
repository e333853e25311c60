/* The inside of the solver: the agents that take part, sorted by size and then by place. Nothing outlives a step. */
#pragma once
#include "sim/world.h"

#include <stdatomic.h>

/* Each tier holds radii within a factor of four, so that a few giants do not coarsen the grid of the small. */
enum { TIERS = 4 };

/* Bodies are sensed this many at a time. */
enum { BODY_BLOCK = 4 * PROBE_LANES };

/* Contacts are listed this much early, because corrections move bodies after the search. */
#define CONTACT_MARGIN 1.1

typedef struct {
    double pos[3];
    float room; /* how far it can move without meeting a wall or an obstacle */
    float radius, inverse_mass;
    uint32_t species, row;
    uint32_t first_contact;
    uint16_t contacts, worker; /* whose list holds them */
    bool solid, avoids, looks; /* it looks ahead in this step */
} Body;

typedef struct {
    uint32_t species, row;
} Source;

typedef struct {
    Grid grid;
    ARRAY(double) columns[4]; /* x, y, z and id, in the order of `sources` */
    ARRAY(Source) sources;
    uint32_t first; /* its first body */
    double widest;
} Tier;

/* Offsets between neighbours are small, so 32 bits hold them well in a world of any size. */
typedef struct {
    float gap[3];
    float distances[2]; /* the least allowed, by Goal */
    uint32_t other;
} Contact;

/* Stopping bodies from getting nearer changes their velocities. Parting those that overlap already must not, or a
 * squeezed crowd would boil. */
typedef enum { GOAL_NO_NEARER, GOAL_APART } Goal;

typedef struct {
    float by[3];
    float yield; /* inverse mass, scaled so that corrections from many contacts cannot overshoot together */
} Shift;

typedef struct {
    alignas(CACHE_LINE) ARRAY(Contact) contacts;
    Rows touching, moved, ahead;
    Candidates found[TIERS];
} Workspace;

struct Solver {
    World *world;
    Tier tiers[TIERS];
    double fastest, default_speed;
    ARRAY(Body) bodies;
    ARRAY(float) velocity[3], radius; /* by body, for the look-ahead's filter */
    ARRAY(Shift) shifts[2], pushes;   /* now and next; and the part that counts as velocity */
    Rows touching, moved;
    Workspace *workspaces;
    int workers;
    atomic_bool out_of_memory;
};

/* bodies.c */
Status bodies_gather(Solver *solver);

static inline Vec body_position(const Body *body) { return vec(body->pos[0], body->pos[1], body->pos[2]); }
static inline Vec vec_of_floats(const float *parts) { return vec(parts[0], parts[1], parts[2]); }

static inline Vec body_velocity(const Solver *solver, size_t body) {
    return vec(solver->velocity[0].items[body], solver->velocity[1].items[body], solver->velocity[2].items[body]);
}

/* contacts.c */
Status contacts_find(Solver *solver, Workspace *workspace, size_t first, size_t count); /* up to PROBE_LANES bodies */
void contacts_relax(Solver *solver, Goal goal, int most_rounds);

/* Shortens a body's shift to what the walls and obstacles allow. */
void shift_confine(const Solver *solver, const Body *body, Shift *shift);

/* steering.c: up to BODY_BLOCK bodies */
Status steer_bodies(Solver *solver, Workspace *workspace, size_t first, size_t count);

/* look_ahead_simd.c: for each looker in turn, lists the bodies that its course brings near, and where its list ends. */
WIDE_DECLARE(Status, look_ahead, const Solver *solver, const uint32_t *lookers, size_t count, Rows *found,
             uint32_t *ends);
