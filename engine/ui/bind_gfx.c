/* native.gfx: figures, text, pictures and the world. */
#include "gfx/raster/image.h"
#include "gfx/raster/paint.h"
#include "ui/bindings.h"

Canvas *ui_canvas(lua_State *L) {
    if (!ui_of(L)->canvas) luaL_error(L, "there is nothing to draw on between frames");
    return ui_of(L)->canvas;
}

static Color color_at(lua_State *L, int at) { return (Color)luaL_checkinteger(L, at); }

/* The far corner of the box x, y, width, height. */
static Point far_corner(lua_State *L, int at) {
    return (Point){ui_pixels(L, at) + ui_pixels(L, at + 2), ui_pixels(L, at + 1) + ui_pixels(L, at + 3)};
}

static Font font_at(lua_State *L, int at) {
    static const char *const FACES[] = {"regular", "bold", "mono", NULL};
    return (Font){(Face)luaL_checkoption(L, at, NULL, FACES), ui_pixels(L, at + 1)};
}

static int gfx_style(lua_State *L) {
    Look *look = &ui_of(L)->stage.look;
    *look = lua_toboolean(L, 1) ? LOOK_LIGHT : LOOK_DARK;
    look->scale = luaL_checknumber(L, 2);
    return 0;
}

static int gfx_clip(lua_State *L) {
    Canvas *canvas = ui_canvas(L);
    Point min = ui_point(L, 1), max = far_corner(L, 1);
    canvas->clip = canvas_area(canvas);
    canvas->clip = canvas_touched(canvas, round(min.x), round(min.y), round(max.x), round(max.y));
    return 0;
}

static int gfx_box(lua_State *L) {
    paint_box(ui_canvas(L), ui_point(L, 1), far_corner(L, 1), lua_isnoneornil(L, 6) ? 0 : ui_pixels(L, 6),
              color_at(L, 5));
    return 0;
}

static int gfx_disc(lua_State *L) {
    paint_disc(ui_canvas(L), ui_point(L, 1), ui_pixels(L, 3), color_at(L, 4));
    return 0;
}

/* Reads a list of x, y, x, y... */
static const Point *points_at(lua_State *L, int at, size_t *count) {
    Stage *stage = &ui_of(L)->stage;
    luaL_checktype(L, at, LUA_TTABLE);
    *count = lua_rawlen(L, at) / 2;
    ui_check(L, ARRAY_RESERVE(stage->outline, *count));
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, at, (lua_Integer)i * 2 + 1);
        lua_rawgeti(L, at, (lua_Integer)i * 2 + 2);
        stage->outline.items[i] = ui_point(L, -2);
        lua_pop(L, 2);
    }
    return stage->outline.items;
}

static int gfx_lines(lua_State *L) {
    size_t count;
    const Point *points = points_at(L, 1, &count);
    for (size_t i = 1; i < count; i++)
        paint_line(ui_canvas(L), points[i - 1], points[i], ui_pixels(L, 2), color_at(L, 3));
    return 0;
}

static int gfx_polygon(lua_State *L) {
    size_t count;
    const Point *points = points_at(L, 1, &count);
    paint_polygon(ui_canvas(L), points, count, color_at(L, 2));
    return 0;
}

static int gfx_text(lua_State *L) {
    Stage *stage = &ui_of(L)->stage;
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    double end = text_paint(stage->typesetter, ui_canvas(L), font_at(L, 5), ui_point(L, 2), text, size, color_at(L, 4));
    lua_pushnumber(L, end / stage->look.scale);
    return 1;
}

static int gfx_text_width(lua_State *L) {
    Stage *stage = &ui_of(L)->stage;
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    lua_pushnumber(L, text_width(stage->typesetter, font_at(L, 2), text, size) / stage->look.scale);
    return 1;
}

static int gfx_image(lua_State *L) {
    const Asset *file = assets_find(&UI_ASSETS, luaL_checkstring(L, 1));
    if (!file) return 0;
    Canvas *image = &ui_of(L)->images[file - UI_ASSETS.files];
    if (!image->pixels) ui_check(L, image_read_png(image, file->data, file->size));
    ui_check(L, image_stretch(ui_canvas(L), (Image){image->pixels, image->width, image->height}, ui_point(L, 2),
                              far_corner(L, 2), FILTER_LINEAR));
    lua_pushboolean(L, true);
    return 1;
}

static int gfx_world(lua_State *L) {
    Ui *ui = ui_of(L);
    ui->progress = luaL_checknumber(L, 1);
    ui_check(L, stage_draw(&ui->stage, ui_canvas(L), ui->frame, ui->progress));
    return 0;
}

static int gfx_save(lua_State *L) {
    Ui *ui = ui_of(L);
    const char *path = luaL_checkstring(L, 1);
    Point size = ui_point(L, 2);
    luaL_checktype(L, 4, LUA_TFUNCTION);
    lua_settop(L, 4);
    Canvas picture = {0}, *screen = ui->canvas;
    ui_check(L, canvas_resize(&picture, (int)round(size.x), (int)round(size.y)));
    ui->canvas = &picture;
    bool drawn = lua_pcall(L, 0, 0, 0) == LUA_OK;
    ui->canvas = screen;
    Status status = drawn ? image_write_png(&picture, path) : STATUS_OK;
    canvas_free(&picture);
    if (!drawn) return lua_error(L);
    lua_pushboolean(L, status == STATUS_OK);
    lua_pushstring(L, status_message());
    return 2;
}

const luaL_Reg GFX_BINDINGS[] = {
    {"style", gfx_style}, {"clip", gfx_clip},       {"box", gfx_box},   {"disc", gfx_disc},
    {"lines", gfx_lines}, {"polygon", gfx_polygon}, {"text", gfx_text}, {"text_width", gfx_text_width},
    {"image", gfx_image}, {"world", gfx_world},     {"save", gfx_save}, {NULL, NULL},
};
