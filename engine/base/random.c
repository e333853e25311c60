#include "base/random.h"

#include "base/maths.h"

#include <math.h>

enum { FEW_EVENTS = 16 };

static double above_zero(Random *random) { return 1 - random_next(random); }

/* After Box and Muller (1958). */
static double normal(Random *random) {
    double length = sqrt(-2 * maths_log(above_zero(random)));
    return length * maths_cos(2 * PI * random_next(random));
}

/* After Marsaglia and Tsang (2000). */
double random_gamma(Random *random, double shape) {
    double factor = shape < 1 ? maths_pow(above_zero(random), 1 / shape) : 1;
    double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3, c = 1 / (3 * sqrt(d));
    for (;;) {
        double x = normal(random), root = 1 + c * x, v = root * root * root;
        if (v > 0 && maths_log(above_zero(random)) < x * x / 2 + d * (1 - v + maths_log(v))) return d * v * factor;
    }
}

/* The middle one of n even draws has a beta distribution, and which side of p it lies on settles half of the trials.
 * This and the next are from Knuth, The Art of Computer Programming, 3.4.1 F. */
double random_binomial(Random *random, double trials, double chance) {
    double successes = 0;
    while (trials > FEW_EVENTS && chance > 0 && chance < 1) {
        double rank = floor(trials / 2) + 1, below = random_gamma(random, rank);
        double middle = below / (below + random_gamma(random, trials + 1 - rank));
        if (middle >= chance) {
            trials = rank - 1;
            chance /= middle;
        } else {
            successes += rank;
            trials -= rank;
            chance = (chance - middle) / (1 - middle);
        }
    }
    if (chance <= 0 || chance >= 1) return chance <= 0 ? successes : successes + trials;
    for (int i = 0; i < (int)trials; i++) successes += random_next(random) < chance;
    return successes;
}

/* The time of the n-th event has a gamma distribution, so most of the events are passed in one draw. */
double random_poisson(Random *random, double mean) {
    double events = 0;
    while (mean > FEW_EVENTS) {
        double passed = floor(mean * 7 / 8), time = random_gamma(random, passed);
        if (time >= mean) return events + random_binomial(random, passed - 1, mean / time);
        events += passed;
        mean -= time;
    }
    double least = maths_exp(-mean), product = random_next(random);
    while (product > least) {
        product *= random_next(random);
        events++;
    }
    return events;
}
