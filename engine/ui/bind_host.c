/* native.host: the clock, the window, the clipboard and the built-in scenes. */
#include "base/os/clock.h"
#include "base/os/own_folder.h"
#include "base/text.h"
#include "base/typed.h"
#include "ui/bindings.h"

static Display *display_of(lua_State *L) { return ui_of(L)->options.display; }

static int host_seconds(lua_State *L) {
    lua_pushnumber(L, system_seconds());
    return 1;
}

static int host_work_seconds(lua_State *L) {
    lua_pushnumber(L, work_seconds());
    return 1;
}

static int host_density(lua_State *L) {
    lua_pushnumber(L, display_of(L) ? display_density(display_of(L)) : 1);
    return 1;
}

static int host_title(lua_State *L) {
    if (display_of(L)) display_set_title(display_of(L), luaL_checkstring(L, 1));
    return 0;
}

static int host_full_screen(lua_State *L) {
    if (display_of(L)) display_set_full_screen(display_of(L), lua_toboolean(L, 1));
    return 0;
}

static int host_copy(lua_State *L) {
    if (display_of(L)) display_copy(luaL_checkstring(L, 1));
    return 0;
}

static int host_paste(lua_State *L) {
    lua_pushstring(L, display_of(L) ? display_paste(display_of(L)) : "");
    return 1;
}

static int host_scenes(lua_State *L) {
    const Assets *scenes = ui_of(L)->options.scenes;
    lua_newtable(L);
    for (const Asset *file = scenes->files; file < scenes->files + scenes->count; file++)
        ui_put_text(L, file->name, file->data, file->size);
    return 1;
}

static int host_own_folder(lua_State *L) {
    char folder[PATH_SIZE];
    lua_pushstring(L, own_folder_find(folder) ? folder : NULL);
    return 1;
}

static int host_lock(lua_State *L) {
    lua_pushboolean(L, own_folder_lock(luaL_checkstring(L, 1)));
    return 1;
}

static int host_real_path(lua_State *L) {
    char real[PATH_SIZE];
    lua_pushstring(L, system_real_path(luaL_checkstring(L, 1), real) ? real : NULL);
    return 1;
}

static int host_page(lua_State *L) {
    Ui *ui = ui_of(L);
    size_t size;
    const char *news = luaL_optlstring(L, 1, "", &size);
    packet_free(ui->news);
    ui->news = ui->options.page ? ui->options.page(news, size) : NULL;
    lua_pushlstring(L, ui->news ? ui->news->bytes : "", ui->news ? ui->news->size : 0);
    return 1;
}

static int host_decode(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    Text text;
    if (text_decode("", bytes, size, &text) != STATUS_OK) return 0;
    lua_pushlstring(L, text.bytes, text.size);
    memory_free(text.bytes);
    return 1;
}

static int host_read_number(lua_State *L) {
    TypedNumber number;
    bool read = typed_number(luaL_checkstring(L, 1), &number) == STATUS_OK;
    if (!read || isinf(number.value)) {
        lua_pushnil(L);
        lua_pushstring(L, read ? "The number must be finite." : status_message());
        return 2;
    }
    number.is_whole ? lua_pushinteger(L, number.whole) : lua_pushnumber(L, number.value);
    lua_pushstring(L, *number.doubt ? number.doubt : NULL);
    return 2;
}

const luaL_Reg HOST_BINDINGS[] = {
    {"own_folder", host_own_folder},
    {"page", host_page},
    {"lock", host_lock},
    {"real_path", host_real_path},
    {"seconds", host_seconds},
    {"work_seconds", host_work_seconds},
    {"density", host_density},
    {"title", host_title},
    {"full_screen", host_full_screen},
    {"copy", host_copy},
    {"paste", host_paste},
    {"scenes", host_scenes},
    {"read_number", host_read_number},
    {"decode", host_decode},
    {NULL, NULL},
};
