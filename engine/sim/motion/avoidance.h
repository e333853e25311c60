/* Look-ahead avoidance, after Weiss, Litteneker, Jiang and Terzopoulos, "Position-Based Multi-Agent Dynamics for
 * Real-Time Crowd Simulation" (2017). Undoing a collision one step after it happens takes a displacement; "brake"
 * applies its part along the normal now, and "sidestep" the rest, both more strongly the sooner the collision is. */
#pragma once
#include "sim/world.h"

/* Agents aim to pass this many times further apart than touching, and drift apart when they are nearer. Otherwise two
 * that have been squeezed together would walk on shoulder to shoulder, and a crowd would bump 2.6 times as often. */
#define PERSONAL_SPACE 1.08F

enum { ENCOUNTERS = 64 };

/* What an agent brings to each of its encounters. It sees an offset whose dot product with x, y, z, squared but with
 * its sign, is at least `view` times the offset's own square. */
enum { LOOK_X, LOOK_Y, LOOK_Z, LOOK_VIEW, LOOK_HORIZON, LOOK_WEIGHT, LOOK_BRAKES, LOOK_SHYNESS, LOOK_PARTS };

typedef struct {
    float parts[LOOK_PARTS];
    float vel[3];
} Looker;

/* Pairs of an agent and something that it may run into, to be judged a vector at a time. */
typedef struct {
    size_t count;
    float looker[LOOK_PARTS][ENCOUNTERS];
    float offset[3][ENCOUNTERS], closing[3][ENCOUNTERS], touch[ENCOUNTERS];
    /* The verdict. The time is negative, and the correction to the velocity zero, if there is nothing to avoid. */
    float time[ENCOUNTERS], normal[3][ENCOUNTERS], correction[3][ENCOUNTERS];
} Encounters;

/* The share of the displacement that one step applies to an imminent collision, and the share of its speed with which
 * an agent leaves another's personal space. Tuned on meeting.lua and crowd_bench.lua in tests/scenes. */
#define BRAKE_STIFFNESS 0.7F
#define SIDESTEP_STIFFNESS 0.155F
#define SHYNESS 0.16F

static inline Looker looker_at(const Species *species, size_t row, Vec vel) {
    const BodyOptions *options = &species->body;
    float x = (float)vel.x, y = (float)vel.y, z = (float)vel.z, square = x * x + y * y + z * z;
    float view = (float)(options->view_cos * fabs(options->view_cos)), interval = (float)options->look_every;
    bool brakes = options->avoid == AVOID_BRAKE;
    Looker looker = {{x, y, z, [LOOK_VIEW] = view * square, [LOOK_HORIZON] = (float)options->horizon,
                      [LOOK_WEIGHT] = MIN((brakes ? BRAKE_STIFFNESS : SIDESTEP_STIFFNESS) * interval, 1.5F),
                      [LOOK_BRAKES] = brakes, [LOOK_SHYNESS] = SHYNESS * sqrtf(square) * MIN(interval, 4)},
                     {x, y, z}};
    if (square > 0) return looker;
    for (int a = 0; a < 3; a++) looker.parts[a] = (float)species_vec(species, VAR_FACING, row).axis[a];
    looker.parts[LOOK_VIEW] = view;
    return looker;
}

/* `offset` leads to the other, and `touch` is the sum of their radii. There must be room. */
static inline void encounters_add(Encounters *list, const Looker *looker, Vec offset, Vec other_vel, float touch) {
    size_t i = list->count++;
#pragma GCC unroll 8
    for (int part = 0; part < LOOK_PARTS; part++) list->looker[part][i] = looker->parts[part];
#pragma GCC unroll 3
    for (int a = 0; a < 3; a++) {
        list->offset[a][i] = (float)offset.axis[a];
        list->closing[a][i] = looker->vel[a] - (float)other_vel.axis[a];
    }
    list->touch[i] = touch;
}

/* Adds the first obstacle on the agent's course, if there is one. */
bool encounters_add_obstacle(Encounters *list, const Looker *looker, const World *world, Vec pos, double radius);

WIDE_DECLARE(void, encounters_judge, Encounters *list);

/* The part of a correction that falls to an agent. One that does not avoid leaves it all to the other. */
static inline float avoidance_share(float inverse_mass, float other_inverse_mass, bool other_avoids) {
    return other_avoids ? inverse_mass / (inverse_mass + other_inverse_mass) : 1;
}

static inline float inverse_mass_at(const Species *species, size_t row) {
    return 1 / (float)MIN(MAX(species_number(species, VAR_MASS, row), 1e-15), 1e15);
}

typedef struct {
    double time;
    Vec normal;     /* from the agent to what it would meet */
    Vec correction; /* to its velocity */
} Collision;

typedef struct {
    Agent other; /* with an id of 0 for an obstacle */
    Collision collision;
} Forecast;

/* For the inspector: the collisions that an agent foresees now, with its own share of each correction, by trying
 * everyone. Returns how many it wrote. */
size_t avoidance_forecast(World *world, Agent agent, Forecast *forecasts, size_t most);
