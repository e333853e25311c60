/* A page cannot read the computer's fonts. */
#include "gfx/raster/system_fonts.h"

#include <stddef.h>

SystemFonts *system_fonts_open(void) { return NULL; }
void system_fonts_close(SystemFonts *fonts) {}
const char *system_font_for(const SystemFonts *fonts, uint32_t code, int *index) { return NULL; }
