/* Statistics of the radii that rules search one species with, from which the next step's cell size is chosen.
 * It holds only counts and maxima, so it comes out the same in any order of searches. */
#pragma once
#include "base/memory.h"
#include "base/random.h"

enum { RADIUS_OCTAVES = 64 };

typedef struct {
    uint64_t searches[RADIUS_OCTAVES];
    double widest[RADIUS_OCTAVES];
    bool listed; /* in its outbox's `searched` */
} RadiusStats;

static inline void radius_stats_add(RadiusStats *radius_stats, double radius, uint64_t searches) {
    int exponent = (int)(bits_of(radius) >> 52 & 0x7ff) - 1023;
    int octave = MIN(MAX(exponent + RADIUS_OCTAVES / 2, 0), RADIUS_OCTAVES - 1);
    radius_stats->searches[octave] += searches;
    radius_stats->widest[octave] = MAX(radius_stats->widest[octave], radius);
}

static inline void radius_stats_merge(RadiusStats *into, const RadiusStats *from) {
    for (int octave = 0; octave < RADIUS_OCTAVES; octave++)
        if (from->searches[octave]) radius_stats_add(into, from->widest[octave], from->searches[octave]);
}

/* The radius that an eighth of the searches reach: wide ones cost the most, but a rare one must not set the cell. */
static inline double radius_stats_typical(const RadiusStats *radius_stats, double otherwise) {
    uint64_t total = 0, wider = 0;
    for (int octave = 0; octave < RADIUS_OCTAVES; octave++) total += radius_stats->searches[octave];
    for (int octave = RADIUS_OCTAVES - 1; octave >= 0 && total; octave--) {
        wider += radius_stats->searches[octave];
        if (wider * 8 >= total) return radius_stats->widest[octave];
    }
    return otherwise;
}
