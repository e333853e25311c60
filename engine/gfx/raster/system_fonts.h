/* The fonts that are installed on this computer, for letters that the built-in ones lack. */
#pragma once
#include <stdint.h>

typedef struct SystemFonts SystemFonts;

/* Takes milliseconds, so call it when the first letter is missed. Gives NULL if there are none to be had. */
SystemFonts *system_fonts_open(void);
void system_fonts_close(SystemFonts *fonts);

/* The file of the plain font that the system prefers for a letter, and the face's index in it; or NULL if none has it.
 */
const char *system_font_for(const SystemFonts *fonts, uint32_t code, int *index);
