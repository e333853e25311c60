/* Look-ahead avoidance, after Weiss, Litteneker, Jiang and Terzopoulos, "Position-Based Multi-Agent Dynamics for
 * Real-Time Crowd Simulation" (2017). Undoing a collision one step after it happens takes a displacement; "brake"
 * applies its part along the normal now, and "sidestep" the rest, both more strongly the sooner the collision is. */
#pragma once
#include "sim/world.h"

/* Agents aim to pass this many times further apart than touching, and drift apart when they are nearer. Otherwise two
 * that have been squeezed together would walk on shoulder to shoulder. */
#define PERSONAL_SPACE 1.08

/* An agent as it looks ahead. */
typedef struct {
    const BodyOptions *options;
    Vec pos, vel, heading;
    double radius;
} Looker;

typedef struct {
    double time;
    Vec normal;     /* from the agent to what it would meet */
    Vec correction; /* to its velocity, if it takes the whole share */
} Collision;

Looker looker_at(const Species *species, size_t row);

/* Whether they will touch within the horizon. `offset` leads to the other, and `touch` is the sum of their radii. */
bool foresee_agent(const Looker *looker, Vec offset, Vec other_vel, double touch, Collision *collision);
bool foresee_obstacle(const World *world, const Looker *looker, Collision *collision);

/* The part of a correction that falls to an agent. One that does not avoid leaves it all to the other. */
static inline double avoidance_share(double inverse_mass, double other_inverse_mass, bool other_avoids) {
    return other_avoids ? inverse_mass / (inverse_mass + other_inverse_mass) : 1;
}

typedef struct {
    Agent other; /* with an id of 0 for an obstacle */
    Collision collision;
} Forecast;

/* For the inspector: the collisions that an agent foresees now, with its own share of each correction, by trying
 * everyone. Returns how many it wrote. */
size_t avoidance_forecast(World *world, Agent agent, Forecast *forecasts, size_t most);
