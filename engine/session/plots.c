#include "session/plots.h"

#include "script/errors.h"
#include "script/libraries.h"

#include <stdio.h>

/* These read a field of the table on top of the stack. */
static void read_text(lua_State *lua, const char *field, char text[PLOT_NAME_SIZE]) {
    snprintf(text, PLOT_NAME_SIZE, "%s", lua_getfield(lua, -1, field) == LUA_TSTRING ? lua_tostring(lua, -1) : "");
    lua_pop(lua, 1);
}

static double read_number(lua_State *lua, const char *field) {
    double number = lua_getfield(lua, -1, field) == LUA_TNUMBER ? lua_tonumber(lua, -1) : NAN;
    lua_pop(lua, 1);
    return number;
}

static size_t read_column(lua_State *lua) { return (size_t)fmax(read_number(lua, "column") - 1, 0); }

static void read_curve(lua_State *lua, PlotCurve *curve) {
    char color[PLOT_NAME_SIZE];
    read_text(lua, "name", curve->name);
    read_text(lua, "color", color);
    color_parse(color, &curve->color);
    curve->column = read_column(lua);
}

static void read_axis(lua_State *lua, const char *field, PlotAxis *axis) {
    lua_getfield(lua, -1, field);
    read_text(lua, "label", axis->label);
    axis->column = read_column(lua);
    axis->min = read_number(lua, "min");
    axis->max = read_number(lua, "max");
    lua_getfield(lua, -1, "log");
    axis->logarithmic = lua_toboolean(lua, -1);
    lua_pop(lua, 2);
}

/* Pushes the list. */
static size_t list_length(lua_State *lua, const char *field, size_t most) {
    size_t length = lua_getfield(lua, -1, field) == LUA_TTABLE ? lua_rawlen(lua, -1) : 0;
    return MIN(length, most);
}

static void read_plot(lua_State *lua, Plot *plot) {
    read_text(lua, "name", plot->name);
    read_axis(lua, "x", &plot->x);
    read_axis(lua, "y", &plot->y);
    plot->curve_count = list_length(lua, "curves", PLOT_MAX_CURVES);
    for (size_t i = 0; i < plot->curve_count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        read_curve(lua, &plot->curves[i]);
    }
    lua_pop(lua, 1);
    plot->bin_count = list_length(lua, "counts", PLOT_MAX_BINS);
    for (size_t i = 0; i < plot->bin_count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        plot->counts[i] = lua_tonumber(lua, -1);
    }
    lua_pop(lua, 1);
}

typedef struct {
    const char *name;
    Plots *plots;
} Request;

static void read_plots(Scene *scene, void *context) {
    const Request *request = context;
    lua_State *lua = scene->lua;
    scene->watching_random = (Random){~world_step_key(scene->world), 0};
    push_script_function(lua, "scene.session.plots", "named");
    lua_pushstring(lua, request->name);
    lua_call(lua, 1, 1);
    size_t count = lua_rawlen(lua, -1);
    script_check(lua, ARRAY_RESERVE(*request->plots, count));
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        request->plots->items[i] = (Plot){0};
        read_plot(lua, &request->plots->items[i]);
    }
    request->plots->count = count;
}

Status scene_plots(Scene *scene, const char *name, Plots *plots) {
    return script_protect(scene, MODE_WATCHING, read_plots, &(Request){name, plots});
}
