/* Letters that the built-in fonts lack come from the system's. */
#include "gfx/raster/system_fonts.h"
#include "gfx/raster/text.h"
#include "unit.h"

#include <string.h>

static double width_of(Typesetter *typesetter, const char *text) {
    return text_width(typesetter, (Font){.size = 40}, text, strlen(text));
}

TEST(hebrew_letters_have_their_own_widths) {
    SystemFonts *fonts = system_fonts_open();
    bool installed = system_font_for(fonts, 0x5e9, &(int){0});
    assert_null(system_font_for(fonts, 0x10ffff, &(int){0}));
    system_fonts_close(fonts);
    if (!installed) skip();
    Typesetter *typesetter;
    assert_int_equal(typesetter_create(&typesetter), STATUS_OK);
    /* Shin is far wider than vav, and the boxes that stand for missing letters are all alike. */
    assert_true(width_of(typesetter, "\u05e9") > 1.5 * width_of(typesetter, "\u05d5"));
    typesetter_destroy(typesetter);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(hebrew_letters_have_their_own_widths)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
