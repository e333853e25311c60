/* The `g` that scene.draw is given. Each method adds a mark to the frame. */
#include "script/api/binding.h"
#include "script/api/members.h"
#include "script/api/species_library.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "session/capture/capture.h"

#include <string.h>

enum { MAX_MARKS = 200000, MAX_POINTS = 1000000, LONGEST_LABEL = 200 };

static const float DEFAULT_WIDTH = 1.5F;

typedef struct {
    Color color;
    float width;
    bool fill, under;
} Style;

static Viewer *begin_mark(lua_State *lua, const char *method) {
    Viewer *viewer = served_viewer(scene_of(lua));
    if (!lua_istable(lua, 1) || !lua_rawequal(lua, 1, lua_upvalueindex(1)))
        script_error(lua, "%s needs a colon, as in g:%s(...).", method, method);
    if (!viewer || viewer->marks_into == SECTION_COUNT) script_error(lua, "g can only draw inside scene.draw.");
    if (draft_count(&viewer->draft, SECTION_MARKS) + draft_count(&viewer->draft, SECTION_SCENERY) >= MAX_MARKS ||
        draft_count(&viewer->draft, SECTION_POINTS) >= MAX_POINTS)
        script_error(lua, "a drawing can have at most %d figures, of %d points in all.", MAX_MARKS, MAX_POINTS);
    return viewer;
}

static double style_number(lua_State *lua, const char *name, double most) {
    double number = check_number(lua, -1, name);
    if (!(number >= 0 && number <= most)) script_error(lua, "%s must be from 0 to %g, not %g.", name, most, number);
    return number;
}

static Style read_style(lua_State *lua, int index) {
    static const char *const OPTIONS[] = {"color", "fill", "opacity", "under", "width", NULL};
    Style style = {.width = DEFAULT_WIDTH};
    double opacity = 1;
    if (lua_isnoneornil(lua, index)) return style;
    if (!lua_istable(lua, index))
        script_error(lua, "a drawing's style goes in { }, as in { color = \"red\" }, and cannot be %s.",
                     describe(lua, index));
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        if (strcmp(name, "color") == 0) {
            style.color = world_color(scene_of(lua)->world, check_color(lua, lua_gettop(lua)));
        } else if (strcmp(name, "width") == 0) {
            style.width = (float)style_number(lua, name, 100);
        } else if (strcmp(name, "opacity") == 0) {
            opacity = style_number(lua, name, 1);
        } else if (strcmp(name, "fill") == 0 || strcmp(name, "under") == 0) {
            *(name[0] == 'f' ? &style.fill : &style.under) = lua_toboolean(lua, -1);
        } else {
            Suggestion suggestion = suggest_begin(name);
            suggest_offer_all(&suggestion, OPTIONS);
            script_error(lua, "a drawing's style has no option '%s'.%s", name, suggest_text(&suggestion));
        }
    }
    /* Any colour but 0, which stands for the theme's ink. */
    Color color = style.color ? style.color : 0xe8ecf3ff;
    if (opacity < 1) style.color = (color & 0xffffff00) | MAX((Color)((color & 0xff) * opacity), 1);
    return style;
}

static int finish_mark(lua_State *lua, Mark mark, Style style) {
    Viewer *viewer = served_viewer(scene_of(lua));
    mark.color = style.color;
    mark.width = style.width;
    script_check(lua, draft_append(&viewer->draft, style.under ? SECTION_SCENERY : viewer->marks_into, &mark, 1));
    return 0;
}

static Mark read_ends(lua_State *lua, MarkKind kind) {
    return (Mark){kind, .a = check_vec(lua, 2, "the first point"), .b = check_vec(lua, 3, "the second point")};
}

static int g_line(lua_State *lua) {
    begin_mark(lua, "line");
    Mark line = read_ends(lua, MARK_LINE);
    return finish_mark(lua, line, read_style(lua, 4));
}

static int g_arrow(lua_State *lua) {
    begin_mark(lua, "arrow");
    Mark arrow = read_ends(lua, MARK_ARROW);
    return finish_mark(lua, arrow, read_style(lua, 4));
}

static int g_box(lua_State *lua) {
    begin_mark(lua, "box");
    Mark box = read_ends(lua, MARK_BOX);
    Style style = read_style(lua, 4);
    if (!style.fill) box.kind = MARK_OUTLINE;
    return finish_mark(lua, box, style);
}

static int g_circle(lua_State *lua) {
    begin_mark(lua, "circle");
    Mark circle = {.a = check_vec(lua, 2, "the centre")};
    circle.radius = check_number(lua, 3, "the radius");
    if (!(circle.radius >= 0)) script_error(lua, "the radius must be 0 or more, not %g.", circle.radius);
    Style style = read_style(lua, 4);
    circle.kind = style.fill ? MARK_DISC : MARK_RING;
    return finish_mark(lua, circle, style);
}

static int g_polygon(lua_State *lua) {
    Draft *draft = &begin_mark(lua, "polygon")->draft;
    if (!lua_istable(lua, 2) || lua_rawlen(lua, 2) < 3)
        script_error(lua, "a polygon needs a list of at least three points, as in g:polygon({ a, b, c }).");
    Style style = read_style(lua, 3);
    Mark polygon = {style.fill ? MARK_POLYGON : MARK_LOOP, .first = (uint32_t)draft_count(draft, SECTION_POINTS),
                    .count = (uint32_t)lua_rawlen(lua, 2)};
    for (uint32_t i = 1; i <= polygon.count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 2, i);
        Vec point = check_vec(lua, lua_gettop(lua), "each point of a polygon");
        script_check(lua, draft_append(draft, SECTION_POINTS, &point, 1));
    }
    return finish_mark(lua, polygon, style);
}

static int g_text(lua_State *lua) {
    Draft *draft = &begin_mark(lua, "text")->draft;
    Mark label = {MARK_TEXT, .first = (uint32_t)draft_count(draft, SECTION_LABELS),
                  .a = check_vec(lua, 2, "the position")};
    lua_settop(lua, 4);
    Style style = read_style(lua, 4);
    size_t size;
    const char *text = luaL_tolstring(lua, 3, &size);
    label.count = (uint32_t)MIN(size, LONGEST_LABEL);
    script_check(lua, draft_append(draft, SECTION_LABELS, text, label.count));
    return finish_mark(lua, label, style);
}

static int g_index(lua_State *lua) {
    Viewer *viewer = begin_mark(lua, "index");
    const Species *species = to_species(lua, 2);
    if (!species) script_error(lua, "index needs a species, as in g:index(Bird), not %s.", describe(lua, 2));
    Style style = read_style(lua, 3);
    Mark line = {MARK_LINE, style.color, .width = style.width};
    script_check(lua, capture_index(viewer, species, style.under ? SECTION_SCENERY : viewer->marks_into, line));
    return 0;
}

void open_marks(lua_State *lua) {
    static const Builtin METHODS[] = {
        {"arrow", .binding = g_arrow, .arguments = 4},   {"box", .binding = g_box, .arguments = 4},
        {"circle", .binding = g_circle, .arguments = 4}, {"index", .binding = g_index, .arguments = 3},
        {"line", .binding = g_line, .arguments = 4},     {"polygon", .binding = g_polygon, .arguments = 3},
        {"text", .binding = g_text, .arguments = 4},     {NULL},
    };
    push_table(lua, TABLE_ENGINE);
    lua_getfield(lua, -1, "g");
    define_builtins(lua, "g", METHODS);
    lua_pop(lua, 2);
}
