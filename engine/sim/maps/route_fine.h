/* The ways of a guide whose cells are wider than the bodies that follow it, as on a large plan with narrow doors. The
 * lattice cannot tell a door there from a slit. So more points are set along the obstacles, just a body's radius away,
 * and every leg between points is tried with the whole body. For flat worlds that do not wrap. */
#pragma once
#include "sim/maps/route_guide.h"

/* Gives a drawn guide its fine ways, if they lead to a place that it could only squeeze into, or missed. */
Status fine_ways_draw(Guide *guide, CancelFlag *cancel, double map_cell);
void fine_ways_free(FineWays *ways);

/* False if the body cannot get from there to a goal. */
bool fine_ways_find(const Guide *guide, Vec pos, Way *way);
