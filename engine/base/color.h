/* Colours as scenes write them. */
#pragma once
#include "base/suggest.h"

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Color; /* 0xRRGGBBAA */

/* Reads a name, "#rgb", "#rrggbb" or "#rrggbbaa". */
bool color_parse(const char *text, Color *color);

/* Each channel from 0 to 1. */
Color color_from_rgb(double red, double green, double blue);

/* The n-th of a series that stays distinct with the common kinds of colour blindness. */
const char *color_series_name(unsigned n);

void color_offer_names(Suggestion *suggestion);
