/* A tally of the radii that rules search one species with, from which the next step's cell size is chosen.
 * It holds only counts and maxima, so it comes out the same in any order of searches. */
#pragma once
#include "base/memory.h"
#include "base/random.h"

enum { DEMAND_OCTAVES = 64 };

typedef struct {
    uint64_t searches[DEMAND_OCTAVES];
    double widest[DEMAND_OCTAVES];
} Demand;

static inline void demand_add(Demand *demand, double radius, uint64_t searches) {
    int exponent = (int)(bits_of(radius) >> 52 & 0x7ff) - 1023;
    int octave = MIN(MAX(exponent + DEMAND_OCTAVES / 2, 0), DEMAND_OCTAVES - 1);
    demand->searches[octave] += searches;
    demand->widest[octave] = MAX(demand->widest[octave], radius);
}

static inline void demand_merge(Demand *into, const Demand *from) {
    for (int octave = 0; octave < DEMAND_OCTAVES; octave++)
        if (from->searches[octave]) demand_add(into, from->widest[octave], from->searches[octave]);
}

/* The radius that an eighth of the searches reach: wide ones cost the most, but a rare one must not set the cell. */
static inline double demand_radius(const Demand *demand, double otherwise) {
    uint64_t total = 0, wider = 0;
    for (int octave = 0; octave < DEMAND_OCTAVES; octave++) total += demand->searches[octave];
    for (int octave = DEMAND_OCTAVES - 1; octave >= 0 && total; octave--) {
        wider += demand->searches[octave];
        if (wider * 8 >= total) return demand->widest[octave];
    }
    return otherwise;
}
