/* Moves one agent among the walls and obstacles. Every move that motion makes goes through here, or is shorter than
 * travel_room allows, and that is why no agent ever passes through anything. */
#pragma once
#include "sim/world.h"

/* `radius` is how far it keeps from surfaces: its own if it is solid, and otherwise 0. */
typedef struct {
    Vec pos, vel;
    double radius;
} Traveller;

/* Goes as far as it can and slides with the rest, losing the velocity that points into what it meets.
 * The position may end past a wrapping edge. */
void travel(const World *world, Traveller *traveller, Vec move);

/* The same, after first easing away from the surfaces that it overlaps, which gives it no speed. */
void travel_from_rest(const World *world, Traveller *traveller, Vec move);

/* How far it could go in any direction without touching anything, up to `most`. */
double travel_room(const World *world, Vec pos, double radius, double most);

/* Moves a point that is inside an obstacle to the nearest free place. Returns false if it needs one and none exists. */
bool travel_escape(const World *world, Vec *pos);

static inline Traveller traveller_at(const Species *species, size_t row) {
    return (Traveller){species_vec(species, VAR_POS, row), species_vec(species, VAR_VEL, row),
                       species->body.solid ? species_number(species, VAR_RADIUS, row) : 0};
}

/* Writes its position and velocity back, and keeps its heading if it has stopped. Threads may do so for different rows.
 */
void travel_arrive(const World *world, Species *species, size_t row, const Traveller *traveller);
