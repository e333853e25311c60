/* Vectors as scenes see them. The rule compiler repeats each formula operation for operation
 * (rules/builtins/lower_vec.c). Scaling keeps a zero z at exactly +0, which lets a compiled 2D rule drop the third
 * component. */
#pragma once
#include <math.h>
#include <stdbool.h>

typedef union {
    struct {
        double x, y, z;
    };
    double axis[3];
} Vec;

static inline Vec vec(double x, double y, double z) { return (Vec){{x, y, z}}; }
static inline Vec vec_add(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec vec_sub(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec vec_scale(Vec a, double k) { return vec(a.x * k, a.y * k, a.z == 0 ? 0 : a.z * k); }
static inline Vec vec_divide(Vec a, double k) { return vec(a.x / k, a.y / k, a.z == 0 ? 0 : a.z / k); }
static inline Vec vec_add_scaled(Vec a, Vec b, double k) { return vec(a.x + b.x * k, a.y + b.y * k, a.z + b.z * k); }
static inline double vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vec_length(Vec a) { return sqrt(vec_dot(a, a)); }
static inline bool vec_equal(Vec a, Vec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

/* What == means to a scene. Lua takes any object to equal itself, so a part that is NaN must equal another that is. */
static inline bool vec_alike(Vec a, Vec b) {
    for (int i = 0; i < 3; i++)
        if (a.axis[i] != b.axis[i] && !(isnan(a.axis[i]) && isnan(b.axis[i]))) return false;
    return true;
}

static inline bool vec_is_finite(Vec a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }

static inline Vec vec_cross(Vec a, Vec b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline Vec vec_unit(Vec a) {
    double length = vec_length(a);
    return length == 0 ? vec(0, 0, 0) : vec_divide(a, length);
}

static inline Vec vec_with_length(Vec a, double length) { return vec_scale(vec_unit(a), length); }
static inline Vec vec_limit(Vec a, double most) { return most < vec_length(a) ? vec_with_length(a, most) : a; }

/* Turns about the z axis. */
static inline Vec vec_rotate(Vec a, double cosine, double sine) {
    return vec(a.x * cosine - a.y * sine, a.x * sine + a.y * cosine, a.z);
}
