#include "gfx/raster/text.h"

#include "base/assets.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "gfx/raster/system_fonts.h"

#include <SDL_ttf.h>
#include <math.h>

extern const Assets FONT_ASSETS;

enum { OVERSIZE = 4, LARGEST_SIZE = 256, ATLAS_SLOTS = 8192, REPLACEMENT = 0xfffd };

static const double CAPITAL_HEIGHT = 0.727;

static const char *const FACE_FILES[FACE_COUNT] = {"assets/fonts/Inter-Regular.otf", "assets/fonts/Inter-SemiBold.otf",
                                                   "assets/fonts/JetBrainsMono-Regular.ttf"};

/* Fonts for letters that the built-in ones lack. */
enum { MAX_SYSTEM_FACES = 16 };

typedef struct {
    uint64_t key; /* 0 for a free slot */
    float advance;
    int left, top, width, height; /* from the pen on the baseline */
    uint8_t *coverage;            /* OVERSIZE pictures, each a little further right */
} Glyph;

struct Typesetter {
    TTF_Font *faces[FACE_COUNT], *system_faces[MAX_SYSTEM_FACES];
    size_t system_face_count;
    SystemFonts *system_fonts;
    Glyph atlas[ATLAS_SLOTS];
    size_t glyph_count;
    Arena pictures;
    uint8_t weight[OVERSIZE * OVERSIZE * 255 / 16 + 1];
};

Status typesetter_create(Typesetter **typesetter) {
    if (TTF_Init() != 0) return FAIL(STATUS_ERROR, "cannot start the font library: %s", TTF_GetError());
    Typesetter *made = *typesetter = memory_new(1, sizeof *made);
    if (!made) {
        TTF_Quit();
        return FAIL_NO_MEMORY();
    }
    /* Blending ignores gamma, which makes thin strokes look weak. This gives some of their weight back. */
    for (size_t i = 0; i < COUNT_OF(made->weight); i++) made->weight[i] = (uint8_t)(pow((double)i / 255, 0.82) * 255.5);
    for (int face = 0; face < FACE_COUNT; face++) {
        const Asset *file = assets_find(&FONT_ASSETS, FACE_FILES[face]);
        made->faces[face] = TTF_OpenFontRW(SDL_RWFromConstMem(file->data, (int)file->size), 1, 12);
        if (!made->faces[face]) return FAIL(STATUS_ERROR, "cannot read %s: %s", file->name, TTF_GetError());
        TTF_SetFontHinting(made->faces[face], TTF_HINTING_NONE);
    }
    return STATUS_OK;
}

void typesetter_destroy(Typesetter *typesetter) {
    if (!typesetter) return;
    for (int face = 0; face < FACE_COUNT; face++) TTF_CloseFont(typesetter->faces[face]);
    for (size_t i = 0; i < typesetter->system_face_count; i++) TTF_CloseFont(typesetter->system_faces[i]);
    system_fonts_close(typesetter->system_fonts);
    arena_free(&typesetter->pictures);
    memory_free(typesetter);
    TTF_Quit();
}

static TTF_Font *face_with(Typesetter *typesetter, Face face, uint32_t code) {
    if (TTF_GlyphIsProvided32(typesetter->faces[face], code)) return typesetter->faces[face];
    for (size_t i = 0; i < typesetter->system_face_count; i++)
        if (TTF_GlyphIsProvided32(typesetter->system_faces[i], code)) return typesetter->system_faces[i];
    if (!typesetter->system_fonts) typesetter->system_fonts = system_fonts_open();
    int index = 0;
    const char *path = system_font_for(typesetter->system_fonts, code, &index);
    bool has_room = typesetter->system_face_count < MAX_SYSTEM_FACES;
    TTF_Font *opened = path && has_room ? TTF_OpenFontIndex(path, 12, index) : NULL;
    if (!opened) return typesetter->faces[face];
    return typesetter->system_faces[typesetter->system_face_count++] = opened;
}

static unsigned block_sum(const SDL_Surface *large, int left, int top) {
    unsigned sum = 0;
    for (int y = MAX(top, 0); y < MIN(top + OVERSIZE, large->h); y++)
        for (int x = MAX(left, 0); x < MIN(left + OVERSIZE, large->w); x++)
            sum += ((const uint8_t *)large->pixels)[y * large->pitch + x];
    return sum;
}

static int divide_down(int number) { return (int)floor((double)number / OVERSIZE); }

/* A glyph that cannot be rendered stays blank. */
static void render_glyph(Typesetter *typesetter, Glyph *glyph, TTF_Font *face, int large_size, uint32_t code) {
    int min_x, max_x, min_y, max_y, advance;
    if (TTF_SetFontSize(face, large_size) != 0) return;
    if (TTF_GlyphMetrics32(face, code, &min_x, &max_x, &min_y, &max_y, &advance) != 0) return;
    glyph->advance = (float)advance / OVERSIZE;
    SDL_Surface *large =
        TTF_RenderGlyph32_Shaded(face, code, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    if (!large) return;
    int pen_x = MAX(-min_x, 0), pen_y = MAX(TTF_FontAscent(face), max_y);
    glyph->left = divide_down(min_x);
    glyph->top = divide_down(-max_y);
    int width = divide_down(max_x + 2 * OVERSIZE - 2) - glyph->left;
    int height = divide_down(OVERSIZE - 1 - min_y) - glyph->top;
    uint8_t *next = glyph->coverage = arena_new(&typesetter->pictures, (size_t)width * height + 1, OVERSIZE);
    if (next) {
        glyph->width = width;
        glyph->height = height;
        for (int shift = 0; shift < OVERSIZE; shift++)
            for (int y = glyph->top; y < glyph->top + height; y++)
                for (int x = glyph->left; x < glyph->left + width; x++)
                    *next++ =
                        typesetter->weight[block_sum(large, pen_x + x * OVERSIZE - shift, pen_y + y * OVERSIZE) / 16];
    }
    SDL_FreeSurface(large);
}

static const Glyph *find_glyph(Typesetter *typesetter, Font font, uint32_t code) {
    if (typesetter->glyph_count > ATLAS_SLOTS / 2) {
        memset(typesetter->atlas, 0, sizeof typesetter->atlas);
        arena_free(&typesetter->pictures);
        typesetter->glyph_count = 0;
    }
    int large_size = (int)(clamp(font.size, 1, LARGEST_SIZE) * OVERSIZE + 0.5);
    uint64_t key = (uint64_t)large_size << 40 | (uint64_t)font.face << 32 | code;
    for (size_t slot = hash_mix(key);; slot++) {
        Glyph *glyph = &typesetter->atlas[slot % ATLAS_SLOTS];
        if (glyph->key == key) return glyph;
        if (glyph->key) continue;
        glyph->key = key;
        typesetter->glyph_count++;
        render_glyph(typesetter, glyph, face_with(typesetter, font.face, code), large_size, code);
        return glyph;
    }
}

static uint32_t next_code(const char **text, const char *end) {
    int32_t character = text_next(text, end);
    return character == NOT_UTF8 ? REPLACEMENT : (uint32_t)MAX(character, ' ');
}

double text_width(Typesetter *typesetter, Font font, const char *text, size_t size) {
    double width = 0;
    for (const char *end = text + size; text < end;)
        width += find_glyph(typesetter, font, next_code(&text, end))->advance;
    return width;
}

static void paint_glyph(Canvas *canvas, const Glyph *glyph, double pen, double baseline, Color color) {
    double fine = floor(pen * OVERSIZE + 0.5), whole = floor(fine / OVERSIZE);
    double left = whole + glyph->left, top = baseline + glyph->top;
    Area area = canvas_touched(canvas, left, top, left + glyph->width, top + glyph->height);
    if (area.left == area.right || area.top == area.bottom) return;
    const uint8_t *picture = glyph->coverage + (size_t)(fine - whole * OVERSIZE) * glyph->width * glyph->height;
    Pixel pixel = pixel_of(color);
    unsigned opacity = opacity_of(color);
    for (int y = area.top; y < area.bottom; y++) {
        const uint8_t *levels = picture + (size_t)(y - (int)top) * glyph->width + (area.left - (int)left);
        Pixel *row = canvas_row(canvas, y) + area.left;
        for (int x = 0; x < area.right - area.left; x++)
            row[x] = pixel_mix(row[x], pixel, (levels[x] * opacity + 255) >> 8);
    }
}

double text_paint(Typesetter *typesetter, Canvas *canvas, Font font, Point at, const char *text, size_t size,
                  Color color) {
    double baseline = round(at.y + font.size * CAPITAL_HEIGHT / 2);
    bool in_view = at.y + font.size > canvas->clip.top && at.y - font.size < canvas->clip.bottom;
    for (const char *end = text + size; text < end;) {
        const Glyph *glyph = find_glyph(typesetter, font, next_code(&text, end));
        if (in_view) paint_glyph(canvas, glyph, at.x, baseline, color);
        at.x += glyph->advance;
    }
    return at.x;
}
