/* native.files: all that the interface writes. Each function gives true, or nil and the reason. */
#include "base/csv.h"
#include "base/os/replace.h"
#include "ui/bindings.h"

#include <float.h>
#include <string.h>

static int give_status(lua_State *L, Status status) {
    if (status == STATUS_OK) {
        lua_pushboolean(L, true);
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, status_message());
    return 2;
}

static int files_write(lua_State *L) {
    size_t size;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    return give_status(L, (lua_toboolean(L, 3) ? replace_file_unsynced : replace_file)(path, bytes, size));
}

typedef struct {
    const char **names;
    size_t count;
    const char *samples; /* each is doubles: the step, the time and the measures */
    size_t size;
    double *row;
} Measures;

static Status write_measures(FILE *file, void *context) {
    const Measures *measures = context;
    Csv csv = {file};
    csv_measure_names(&csv, measures->names, measures->count);
    double *row = measures->row;
    for (size_t at = 0, width = (2 + measures->count) * sizeof *row; at + width <= measures->size; at += width) {
        memcpy(row, measures->samples + at, width);
        csv_measure_row(&csv, (int64_t)row[0], row[1], row + 2, measures->count);
    }
    return STATUS_OK;
}

static int files_write_measures(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    Measures measures = {.count = lua_rawlen(L, 2)};
    measures.samples = luaL_checklstring(L, 3, &measures.size);
    measures.names = lua_newuserdatauv(L, measures.count * sizeof *measures.names, 0);
    measures.row = lua_newuserdatauv(L, (2 + measures.count) * sizeof *measures.row, 0);
    for (size_t i = 0; i < measures.count; i++, lua_pop(L, 1)) {
        luaL_argexpected(L, lua_rawgeti(L, 2, (lua_Integer)i + 1) == LUA_TSTRING, 2, "names");
        measures.names[i] = lua_tostring(L, -1);
    }
    return give_status(L, replace_file_with(path, write_measures, &measures));
}

/* Nothing here raises a Lua error, which would leave the file open. */
static Status write_rows(FILE *file, void *context) {
    lua_State *L = context;
    Csv csv = {file};
    for (lua_Integer row = 1; lua_rawgeti(L, 2, row) == LUA_TTABLE; row++, lua_pop(L, 2)) {
        for (lua_Integer column = 1; lua_rawgeti(L, -1, column) != LUA_TNIL; column++, lua_pop(L, 1)) {
            if (lua_type(L, -1) == LUA_TSTRING)
                csv_text(&csv, lua_tostring(L, -1));
            else
                csv_rounded(&csv, lua_tonumber(L, -1), DBL_DIG);
        }
        csv_end_row(&csv);
    }
    return STATUS_OK;
}

static int files_write_rows(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    return give_status(L, replace_file_with(path, write_rows, L));
}

const luaL_Reg FILES_BINDINGS[] = {
    {"write", files_write},
    {"write_measures", files_write_measures},
    {"write_rows", files_write_rows},
    {NULL, NULL},
};
