/* Elementary functions that give the same bits on every platform, which the C library's do not.
 * They are within a few units in the last place. sin, cos and tan lose accuracy past a million radians, and pow in
 * proportion to the logarithm of its result. */
#pragma once

#define PI 3.141592653589793

double maths_sin(double x);
double maths_cos(double x);
double maths_tan(double x);
double maths_asin(double x);
double maths_acos(double x);
double maths_atan(double y, double x);
double maths_exp(double x);
double maths_log(double x);
double maths_log_base(double x, double base);
double maths_sinh(double x);
double maths_cosh(double x);
double maths_tanh(double x);

/* Lua's `^` calls this too, in place of the C library's pow: see cmake/Lua.cmake. */
double maths_pow(double x, double y);

/* The sine or cosine of an angle, or 0 if only the rounding of the angle keeps it from that. */
double maths_exact_at_quarters(double value, double angle);

/* The largest number whose square root is at most `length`, so that comparing squares is exact. -1 if there is none. */
double maths_square_limit(double length);
