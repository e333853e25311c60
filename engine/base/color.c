#include "base/color.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SERIES_LENGTH = 7 };

/* The series comes first. It is the palette of Okabe and Ito, "Color Universal Design" (2008). */
static const struct {
    const char *name;
    uint32_t rgb;
} NAMED[] = {
    {"sky", 0x56b4e9},    {"orange", 0xe69f00},  {"teal", 0x009e73},   {"pink", 0xcc79a7},      {"yellow", 0xf0e442},
    {"rust", 0xd55e00},   {"navy", 0x0072b2},    {"red", 0xe5484d},    {"green", 0x46b860},     {"blue", 0x3e8bff},
    {"white", 0xffffff},  {"black", 0x000000},   {"gray", 0x8b9098},   {"grey", 0x8b9098},      {"brown", 0x9a6a44},
    {"purple", 0x9b5de5}, {"violet", 0xb592ff},  {"cyan", 0x35d4e8},   {"magenta", 0xe84fd0},   {"lime", 0xa4e434},
    {"gold", 0xffc53d},   {"silver", 0xc4c8ce},  {"tan", 0xd2b48c},    {"turquoise", 0x40e0d0}, {"olive", 0x8a8f2e},
    {"maroon", 0x9c2a3a}, {"crimson", 0xdc143c}, {"indigo", 0x5b5bd6}, {"coral", 0xff7f50},     {"beige", 0xeadfc8},
};

static bool parse_hex(const char *digits, Color *color) {
    size_t length = strlen(digits);
    if (strspn(digits, "0123456789abcdefABCDEF") != length || (length != 3 && length != 6 && length != 8)) return false;
    uint32_t value = (uint32_t)strtoul(digits, NULL, 16);
    if (length == 3) value = ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf)) * 0x11;
    *color = length == 8 ? value : value << 8 | 0xff;
    return true;
}

bool color_parse(const char *text, Color *color) {
    if (text[0] == '#') return parse_hex(text + 1, color);
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (strcmp(text, NAMED[i].name) == 0) {
            *color = NAMED[i].rgb << 8 | 0xff;
            return true;
        }
    return false;
}

static uint32_t channel(double level) { return level > 0 ? (uint32_t)(MIN(level, 1) * 255.999) : 0; }

Color color_from_rgb(double red, double green, double blue) {
    return channel(red) << 24 | channel(green) << 16 | channel(blue) << 8 | 0xff;
}

const char *color_series_name(unsigned n) { return NAMED[n % SERIES_LENGTH].name; }

void color_offer_names(Suggestion *suggestion) {
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) suggest_offer(suggestion, NAMED[i].name);
}
