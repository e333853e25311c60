#include "ui/bindings.h"

#include <lualib.h>
#include <string.h>

static const char MAIN[] = "throng.ui.main";

void ui_put_number(lua_State *L, const char *name, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, name);
}

void ui_put_integer(lua_State *L, const char *name, int64_t integer) {
    lua_pushinteger(L, integer);
    lua_setfield(L, -2, name);
}

void ui_put_flag(lua_State *L, const char *name, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, name);
}

void ui_put_text(lua_State *L, const char *name, const char *text, size_t size) {
    lua_pushlstring(L, text, size);
    lua_setfield(L, -2, name);
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, lua_tostring(L, 1), 1);
    return 1;
}

/* Runs a function with the argument as its one light userdata. */
static Status protect(Ui *ui, lua_CFunction function, const void *argument) {
    lua_State *L = ui->lua;
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, (void *)argument);
    Status status = STATUS_OK;
    if (lua_pcall(L, 1, 0, 1) != LUA_OK) status = FAIL(STATUS_ERROR, "the interface failed: %s", lua_tostring(L, -1));
    lua_settop(L, 0);
    return status;
}

/* Pushes one of scripts/ui/main.lua's functions, and gives the argument of `protect`. */
static void *begin_call(lua_State *L, const char *name) {
    lua_getfield(L, LUA_REGISTRYINDEX, MAIN);
    lua_getfield(L, -1, name);
    return lua_touserdata(L, 1);
}

static int find_module(lua_State *L) {
    const char *path = lua_pushfstring(L, "@scripts/%s.lua", luaL_gsub(L, luaL_checkstring(L, 1), ".", "/"));
    const Asset *file = assets_find(&UI_ASSETS, path + 1);
    if (!file) return 0;
    return luaL_loadbufferx(L, file->data, file->size, path, "t") == LUA_OK ? 1 : lua_error(L);
}

static void add_module(lua_State *L, const char *name, const luaL_Reg *functions) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

static int start(lua_State *L) {
    const UiOptions *options = &ui_of(L)->options;
    luaL_openlibs(L);
    lua_getglobal(L, "package");
    lua_newtable(L);
    lua_pushcfunction(L, find_module);
    lua_seti(L, -2, 1);
    lua_setfield(L, -2, "searchers");
    add_module(L, "native.gfx", GFX_BINDINGS);
    add_module(L, "native.chart", CHART_BINDINGS);
    add_module(L, "native.camera", CAMERA_BINDINGS);
    add_module(L, "native.connection", CONNECTION_BINDINGS);
    add_module(L, "native.files", FILES_BINDINGS);
    add_module(L, "native.host", HOST_BINDINGS);
    add_module(L, "native.subprocess", SUBPROCESS_BINDINGS);

    lua_getglobal(L, "require");
    lua_pushstring(L, options->page ? "ui.page" : "ui.main");
    lua_call(L, 1, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, MAIN);
    begin_call(L, "start");
    lua_pushstring(L, options->scene);
    lua_pushinteger(L, options->seed);
    lua_call(L, 2, 0);
    return 0;
}

Status ui_open(Ui **ui, const UiOptions *options) {
    Ui *made = *ui = memory_new(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    made->options = *options;
    TRY(stage_open(&made->stage));
    made->images = memory_new(UI_ASSETS.count, sizeof(Canvas));
    made->lua = luaL_newstate();
    if (!made->images || !made->lua) return FAIL_NO_MEMORY();
    *(Ui **)lua_getextraspace(made->lua) = made;
    return protect(made, start, NULL);
}

void ui_close(Ui *ui) {
    if (!ui) return;
    if (ui->lua) lua_close(ui->lua);
    for (size_t i = 0; ui->images && i < UI_ASSETS.count; i++) canvas_free(&ui->images[i]);
    memory_free(ui->images);
    packet_free(ui->packet);
    packet_free(ui->news);
    stage_close(&ui->stage);
    memory_free(ui);
}

static int call_set(lua_State *L) {
    const char *const *pair = begin_call(L, "set");
    lua_pushstring(L, pair[0]);
    lua_pushstring(L, pair[1]);
    lua_call(L, 2, 0);
    return 0;
}

Status ui_set(Ui *ui, const char *name, const char *value) {
    return protect(ui, call_set, (const char *[]){name, value});
}

static int call_input(lua_State *L) {
    static const char *const KINDS[] = {"move", "press", "release", "wheel", "key", "text", "drop", "quit", "refresh"};
    const Input *input = begin_call(L, "input");
    double scale = input->kind == INPUT_WHEEL ? 1 : ui_of(L)->stage.look.scale;
    lua_newtable(L);
    ui_put_text(L, "kind", KINDS[input->kind], strlen(KINDS[input->kind]));
    ui_put_text(L, "text", input->text, strlen(input->text));
    ui_put_number(L, "x", input->at.x / scale);
    ui_put_number(L, "y", input->at.y / scale);
    ui_put_integer(L, "button", input->button);
    ui_put_integer(L, "clicks", input->clicks);
    ui_put_flag(L, "shift", input->shift);
    ui_put_flag(L, "control", input->control);
    ui_put_flag(L, "alt", input->alt);
    lua_call(L, 1, 0);
    return 0;
}

Status ui_input(Ui *ui, const Input *input) { return protect(ui, call_input, input); }

typedef struct {
    UiWish *wish;
    Status status;
} Update;

static int call_update(lua_State *L) {
    Update *update = begin_call(L, "update");
    lua_call(L, 0, 3);
    *update->wish =
        (UiWish){.draw = lua_tonumber(L, -3) == 0, .quit = lua_toboolean(L, -2), .wait = lua_tonumber(L, -3)};
    if (lua_isstring(L, -1)) update->status = FAIL(STATUS_USAGE, "%s", lua_tostring(L, -1));
    return 0;
}

Status ui_update(Ui *ui, UiWish *wish) {
    Update update = {wish, STATUS_OK};
    TRY(protect(ui, call_update, &update));
    return update.status;
}

static int call_draw(lua_State *L) {
    const Canvas *canvas = begin_call(L, "draw");
    lua_pushinteger(L, canvas->width);
    lua_pushinteger(L, canvas->height);
    lua_pushnumber(L, ui_of(L)->options.display ? display_latest_cost(ui_of(L)->options.display) : 0);
    lua_call(L, 3, 0);
    return 0;
}

Status ui_draw(Ui *ui, Canvas *canvas) {
    ui->canvas = canvas;
    Status status = protect(ui, call_draw, canvas);
    ui->canvas = NULL;
    return status;
}
