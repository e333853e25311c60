#include "gfx/raster/system_fonts.h"

#include "base/memory.h"

#include <fontconfig/fontconfig.h>

struct SystemFonts {
    FcConfig *config;
    FcFontSet *preferred;
};

SystemFonts *system_fonts_open(void) {
    SystemFonts *fonts = memory_new(1, sizeof *fonts);
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif:color=false");
    if (fonts && wanted && (fonts->config = FcInitLoadConfigAndFonts())) {
        FcConfigSubstitute(fonts->config, wanted, FcMatchPattern);
        FcDefaultSubstitute(wanted);
        fonts->preferred = FcFontSort(fonts->config, wanted, FcTrue, NULL, &(FcResult){FcResultMatch});
    }
    if (wanted) FcPatternDestroy(wanted);
    return fonts;
}

void system_fonts_close(SystemFonts *fonts) {
    if (!fonts) return;
    if (fonts->preferred) FcFontSetDestroy(fonts->preferred);
    if (fonts->config) FcConfigDestroy(fonts->config);
    memory_free(fonts);
}

const char *system_font_for(const SystemFonts *fonts, uint32_t code, int *index) {
    for (int i = 0; fonts && fonts->preferred && i < fonts->preferred->nfont; i++) {
        const FcPattern *font = fonts->preferred->fonts[i];
        FcCharSet *letters;
        FcBool outline;
        FcChar8 *path;
        if (FcPatternGetCharSet(font, FC_CHARSET, 0, &letters) == FcResultMatch && FcCharSetHasChar(letters, code) &&
            FcPatternGetBool(font, FC_OUTLINE, 0, &outline) == FcResultMatch && outline &&
            FcPatternGetInteger(font, FC_INDEX, 0, index) == FcResultMatch &&
            FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch)
            return (const char *)path;
    }
    return NULL;
}
