/* What the interface's bindings share. scripts/annotations/ui.lua describes each function as Lua sees it.
 * Lua measures in points, which the bindings turn into pixels. */
#pragma once
#include "gfx/scene/stage.h"
#include "ui/ui.h"

#include <lauxlib.h>

extern const Assets UI_ASSETS;

struct Ui {
    UiOptions options;
    lua_State *lua;
    Stage stage;
    Canvas *canvas; /* only while drawing */
    Canvas *images; /* one for each of UI_ASSETS, read when first drawn */
    Packet *packet, *news;
    const Frame *frame; /* in `packet`: the latest that held a world */
    double progress;    /* with which it was last drawn */
};

static inline Ui *ui_of(lua_State *L) { return *(Ui **)lua_getextraspace(L); }

/* Raises the failure's message as a Lua error. */
static inline void ui_check(lua_State *L, Status status) {
    if (status != STATUS_OK) luaL_error(L, "%s", status_message());
}

static inline double ui_pixels(lua_State *L, int at) { return luaL_checknumber(L, at) * ui_of(L)->stage.look.scale; }
static inline Point ui_point(lua_State *L, int at) { return (Point){ui_pixels(L, at), ui_pixels(L, at + 1)}; }

/* Raises an error between frames. */
Canvas *ui_canvas(lua_State *L);

/* These set a field of the table on top of the stack. */
void ui_put_number(lua_State *L, const char *name, double number);
void ui_put_integer(lua_State *L, const char *name, int64_t integer);
void ui_put_flag(lua_State *L, const char *name, bool flag);
void ui_put_text(lua_State *L, const char *name, const char *text, size_t size);

extern const luaL_Reg GFX_BINDINGS[], CHART_BINDINGS[], CAMERA_BINDINGS[], CONNECTION_BINDINGS[], FILES_BINDINGS[],
    HOST_BINDINGS[], SUBPROCESS_BINDINGS[];
