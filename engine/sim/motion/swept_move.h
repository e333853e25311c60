/* Moves one agent among the walls and obstacles. Every move that motion makes goes through here, or is shorter than
 * swept_move_room allows, and that is why no agent ever passes through anything. */
#pragma once
#include "sim/world.h"

/* `radius` is how far it keeps from surfaces: its own if it is solid, and otherwise 0. */
typedef struct {
    Vec pos, vel;
    double radius;
} Mover;

/* Goes as far as it can and slides with the rest, losing the velocity that points into what it meets.
 * The position may end past a wrapping edge. */
void swept_move(const World *world, Mover *mover, Vec move);

/* The same, after first easing away from the surfaces that it overlaps, which gives it no speed. */
void swept_move_from_rest(const World *world, Mover *mover, Vec move);

/* How far it could go in any direction without touching anything, up to `most`. */
double swept_move_room(const World *world, Vec pos, double radius, double most);

/* Moves a point that is inside an obstacle to the nearest free place. Returns false if it needs one and none exists. */
bool swept_move_escape(const World *world, Vec *pos);

static inline Mover mover_at(const Species *species, size_t row) {
    return (Mover){species_vec(species, VAR_POS, row), species_vec(species, VAR_VEL, row),
                   species->body.solid ? species_number(species, VAR_RADIUS, row) : 0};
}

/* Writes its position and velocity back, and keeps its heading if it has stopped. Threads may do so for different rows.
 */
void swept_move_arrive(const World *world, Species *species, size_t row, const Mover *mover);
