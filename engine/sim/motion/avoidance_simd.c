/* Judges encounters: when the two would meet, and what the one that looks should do about it. */
#include "sim/motion/avoidance.h"

/* The least sidestep, as a share of the head-on speed. Without one, a head-on pair would never part. */
#define SIDESTEP_NUDGE 0.3F
#define BRAKE_NUDGE 0.02F

typedef struct {
    Floats x, y, z;
} Vectors;

INLINE Vectors load(float (*parts)[ENCOUNTERS], size_t i) {
    return (Vectors){FLOATS_AT(parts[0] + i), FLOATS_AT(parts[1] + i), FLOATS_AT(parts[2] + i)};
}

INLINE void store_where(Ints mask, Vectors v, float (*parts)[ENCOUNTERS], size_t i) {
    FLOATS_AT(parts[0] + i) = floats_where(mask, v.x);
    FLOATS_AT(parts[1] + i) = floats_where(mask, v.y);
    FLOATS_AT(parts[2] + i) = floats_where(mask, v.z);
}

INLINE Floats dot(Vectors a, Vectors b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE Vectors scaled(Vectors a, Floats k) { return (Vectors){a.x * k, a.y * k, a.z * k}; }
INLINE Vectors minus_scaled(Vectors a, Vectors b, Floats k) {
    return (Vectors){a.x - b.x * k, a.y - b.y * k, a.z - b.z * k};
}

INLINE Vectors either(Ints mask, Vectors yes, Vectors no) {
    return (Vectors){floats_select(mask, yes.x, no.x), floats_select(mask, yes.y, no.y),
                     floats_select(mask, yes.z, no.z)};
}

/* The two of a pair see opposite closing velocities, so they get opposite sides: each keeps to its own right. */
INLINE Vectors side_of(Vectors closing) {
    return either((closing.x == 0) & (closing.y == 0), (Vectors){closing.z}, (Vectors){closing.y, -closing.x});
}

/* The displacement's part along the tangent; or, for those that brake, along the normal. */
INLINE Vectors evasion(Vectors closing, Vectors normal, Ints brakes) {
    Floats head_on = dot(closing, normal);
    Floats nudge = head_on * floats_select(brakes, floats_all(BRAKE_NUDGE), floats_all(SIDESTEP_NUDGE));
    Vectors tangent = minus_scaled(closing, normal, head_on);
    Floats square = dot(tangent, tangent);
    Vectors side = either(square > head_on * head_on * 1e-10F, tangent, side_of(closing));
    Vectors way = either(square < nudge * nudge, scaled(side, nudge / floats_sqrt(dot(side, side))),
                         either(brakes, (Vectors){{0}}, tangent));
    return minus_scaled(way, normal, floats_where(brakes, head_on));
}

/* From 1 now to 0 at the horizon. A sidestep's curve is steeper than the paper's exp(-t^2 / horizon), with which
 * two crossing groups turn aside together and take a seventh longer. With a still steeper one they react too late. */
INLINE Floats imminence(Floats share, Ints brakes) {
    Floats left = 1 - share;
    return floats_select(brakes, left, left * left * left);
}

void WIDE_NAME(encounters_judge)(Encounters *list) {
    for (size_t i = 0; i < list->count; i += FLOATS) {
        Vectors offset = load(list->offset, i), closing = load(list->closing, i);
        Floats touch = FLOATS_AT(list->touch + i), space = touch * PERSONAL_SPACE;
        Floats square = dot(offset, offset), clear = square - space * space, nearing = dot(offset, closing);
        Floats discriminant = nearing * nearing - dot(closing, closing) * clear,
               ahead = dot(offset, load(list->looker, i));
        Ints converging = (nearing > 0) & (discriminant > 0), too_near = (clear < 0) & (square > 0);
        Ints seen = ahead * floats_abs(ahead) >= FLOATS_AT(list->looker[LOOK_VIEW] + i) * square;
        Ints brakes = FLOATS_AT(list->looker[LOOK_BRAKES] + i) > 0;

        /* This form of the root survives a closing speed near zero. */
        Floats time = floats_where(~too_near, clear / (nearing + floats_sqrt(floats_abs(discriminant))));
        Floats share = time / FLOATS_AT(list->looker[LOOK_HORIZON] + i);
        Floats distance = floats_select(too_near, floats_sqrt(square), space);
        Vectors normal = scaled(minus_scaled(offset, closing, time), 1 / distance);
        Floats weight = FLOATS_AT(list->looker[LOOK_WEIGHT] + i) * imminence(share, brakes);
        Vectors correction = either(converging, scaled(evasion(closing, normal, brakes), weight), (Vectors){{0}});
        Floats intrusion = floats_min((space - distance) / (space - touch), floats_all(1));
        correction = minus_scaled(correction, normal, FLOATS_AT(list->looker[LOOK_SHYNESS] + i) * intrusion);

        Ints matters = (converging | too_near) & seen & (share < 1) & (dot(correction, correction) < INFINITY);
        FLOATS_AT(list->time + i) = floats_select(matters, time, floats_all(-1));
        store_where(matters, normal, list->normal, i);
        store_where(matters, correction, list->correction, i);
    }
}
