/* Four pixels at a time. Their even and odd channels are split into 16-bit lanes, which leaves room to multiply. */
#pragma once
#include "gfx/raster/canvas.h"

typedef uint32_t Quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint16_t QuadLanes __attribute__((vector_size(16)));

enum { QUAD = 4 };

#define QUAD_AT(pointer) (*(Quad *)(pointer))

static inline Quad quad_all(uint32_t value) { return (Quad){value, value, value, value}; }
static inline QuadLanes quad_even(Quad pixels) { return (QuadLanes)pixels & 0xff; }
static inline QuadLanes quad_odd(Quad pixels) { return (QuadLanes)pixels >> 8; }

/* From lanes that hold 256 times their channel. */
static inline Quad quad_join(QuadLanes even, QuadLanes odd) { return (Quad)(even >> 8 | (odd & 0xff00)); }

/* Each pixel times its own amount, from 0 to OPAQUE. */
static inline Quad quad_scale(Quad pixels, Quad amounts) {
    QuadLanes both = (QuadLanes)(amounts | amounts << 16);
    return quad_join(quad_even(pixels) * both, quad_odd(pixels) * both);
}

/* As pixel_mix. */
static inline Quad quad_mix(Quad under, Quad over, Quad amounts) {
    QuadLanes taken = (QuadLanes)(amounts | amounts << 16), kept = OPAQUE - taken;
    return quad_join(quad_even(under) * kept + quad_even(over) * taken + 0x80,
                     quad_odd(under) * kept + quad_odd(over) * taken + 0x80);
}

static inline Quad quad_over(Quad under, Quad over) { return over + quad_scale(under, OPAQUE - (over >> 24)); }
