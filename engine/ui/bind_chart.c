/* native.chart: scripts/ui/annotations/chart.lua describes the tables that these read. */
#include "gfx/chart.h"
#include "ui/bindings.h"

#include <assert.h>

/* These read a field of the table on top of the stack. Texts last as long as their tables. */
static const char *text_of(lua_State *L, const char *name, size_t *size) {
    const char *text = lua_getfield(L, -1, name) == LUA_TSTRING ? lua_tolstring(L, -1, size) : NULL;
    lua_pop(L, 1);
    return text;
}

static bool has(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    bool truth = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return truth;
}

static double number_of(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

/* Memory that the table at `keep` holds on to, so that an error leaks nothing. */
static void *new_block(lua_State *L, int keep, size_t count, size_t size) {
    void *block = lua_newuserdatauv(L, count * size, 0);
    lua_rawsetp(L, keep, block);
    return block;
}

static Color color_from(const char *text) {
    Color color;
    return text && color_parse(text, &color) ? color : 0;
}

static ChartAxis read_axis(lua_State *L, int keep, const char *name) {
    lua_getfield(L, -1, name);
    ChartAxis axis = {text_of(L, "label", NULL), has(L, "log"),
                      .whole = has(L, "whole"),  .has_min = has(L, "min"),
                      .has_max = has(L, "max"),  .min = number_of(L, "min"),
                      .max = number_of(L, "max")};
    axis.name_count = lua_getfield(L, -1, "names") == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
    const char **names = new_block(L, keep, axis.name_count, sizeof *names);
    for (size_t i = 0; i < axis.name_count; i++, lua_pop(L, 1))
        names[i] = lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    axis.names = names;
    lua_pop(L, 2);
    return axis;
}

static ChartLine read_line(lua_State *L) {
    static const char *const STYLES[] = {"marked", "curve", "earlier", "bars", NULL};
    size_t size = 0;
    const void *points = text_of(L, "points", &size);
    assert((uintptr_t)points % _Alignof(ChartPoint) == 0);
    lua_getfield(L, -1, "style");
    ChartStyle style = (ChartStyle)luaL_checkoption(L, -1, NULL, STYLES);
    lua_pop(L, 1);
    return (ChartLine){
        text_of(L, "name", NULL), points, size / sizeof(ChartPoint), style, color_from(text_of(L, "color", NULL)),
        number_of(L, "bar_width")};
}

/* Pops it. */
static Chart read_chart(lua_State *L, int keep) {
    luaL_checktype(L, -1, LUA_TTABLE);
    Chart chart = {text_of(L, "title", NULL), text_of(L, "subtitle", NULL)};
    chart.x = read_axis(L, keep, "x");
    chart.y = read_axis(L, keep, "y");
    chart.line_count = lua_getfield(L, -1, "lines") == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
    ChartLine *lines = new_block(L, keep, chart.line_count, sizeof *lines);
    for (size_t i = 0; i < chart.line_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        lines[i] = read_line(L);
    }
    chart.lines = lines;
    lua_pop(L, 2);
    return chart;
}

static ChartSurface surface_of(lua_State *L, int size_at) {
    Stage *stage = &ui_of(L)->stage;
    return (ChartSurface){ui_canvas(L), stage->typesetter, stage->look.light, ui_pixels(L, size_at)};
}

static void push_scale(lua_State *L, const ChartScale *scale) {
    lua_createtable(L, 0, 5);
    ui_put_number(L, "from", scale->from / ui_of(L)->stage.look.scale);
    ui_put_number(L, "to", scale->to / ui_of(L)->stage.look.scale);
    ui_put_number(L, "low", scale->low);
    ui_put_number(L, "high", scale->high);
    ui_put_flag(L, "log", scale->axis->logarithmic);
}

static int chart_draw(lua_State *L) {
    ChartSurface surface = surface_of(L, 6);
    Point min = ui_point(L, 2), size = ui_point(L, 4);
    lua_newtable(L);
    lua_pushvalue(L, 1);
    Chart chart = read_chart(L, lua_gettop(L) - 1);
    ChartPlace place = chart_paint(&chart, &surface, min, (Point){min.x + size.x, min.y + size.y});
    push_scale(L, &place.x);
    push_scale(L, &place.y);
    return 2;
}

static int chart_key(lua_State *L) {
    ChartSurface surface = surface_of(L, 5);
    Point from = ui_point(L, 1);
    chart_paint_key(&surface, from, (Point){from.x + ui_pixels(L, 3), from.y}, color_from(lua_tostring(L, 4)));
    return 0;
}

static int chart_save(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_newtable(L);
    int keep = lua_gettop(L);
    size_t count = lua_rawlen(L, 2);
    Chart *charts = new_block(L, keep, count, sizeof *charts);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        charts[i] = read_chart(L, keep);
    }
    lua_pushboolean(L, charts_write_png(charts, count, path) == STATUS_OK);
    lua_pushstring(L, status_message());
    return 2;
}

const luaL_Reg CHART_BINDINGS[] = {{"draw", chart_draw}, {"key", chart_key}, {"save", chart_save}, {NULL, NULL}};
