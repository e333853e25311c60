/* Runs annotations.lua inside a scene, with the annotations and with what a scene's own Lua cannot see. */
#include "base/assets.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "session/bindings.h"
#include "unit.h"

#include <lualib.h>

extern const Assets ANNOTATION_FILES;

static int raw_metatable(lua_State *lua) { return lua_getmetatable(lua, 1); }

static int built_in_module(lua_State *lua) {
    push_module(lua, luaL_checkstring(lua, 1));
    return 1;
}

static void push_annotations(lua_State *lua) {
    luaL_Buffer all;
    luaL_buffinit(lua, &all);
    for (size_t i = 0; i < ANNOTATION_FILES.count; i++)
        if (strstr(ANNOTATION_FILES.files[i].name, "scripts/")) luaL_addstring(&all, ANNOTATION_FILES.files[i].data);
    luaL_pushresult(&all);
}

/* The names that Lua has of its own, such as " print " and " math.sin ". */
static void push_standard_names(lua_State *lua) {
    lua_State *plain = luaL_newstate();
    luaL_openlibs(plain);
    assert_false(luaL_dostring(plain, "local all = ' '\n"
                                      "for name, value in pairs(_G) do\n"
                                      "  all = all .. name .. ' '\n"
                                      "  for key in pairs(type(value) == 'table' and value or {}) do\n"
                                      "    all = all .. name .. '.' .. key .. ' '\n"
                                      "  end\n"
                                      "end\n"
                                      "return all:gsub(' math.pow ', ' '), nil"));
    lua_pushstring(lua, lua_tostring(plain, 1));
    lua_close(plain);
}

static void compare(Scene *scene, void *unused) {
    lua_State *lua = scene->lua;
    const Asset *script = assets_find(&ANNOTATION_FILES, "tests/unit/annotations.lua");
    if (luaL_loadbufferx(lua, script->data, script->size, "@annotations.lua", "t") != LUA_OK) lua_error(lua);
    push_annotations(lua);
    push_standard_names(lua);
    lua_pushcfunction(lua, raw_metatable);
    lua_pushcfunction(lua, built_in_module);
    push_table(lua, TABLE_VEC);
    lua_call(lua, 5, 0);
}

static void every_function_and_option_has_its_annotation_and_no_more(void **state) {
    Scene *scene;
    assert_int_equal(scene_open(&scene, &(SceneSource){"empty", "", 0}, &(SceneOptions){.threads = 1}), STATUS_OK);
    assert_int_equal(bindings_open(scene), STATUS_OK);
    Status status = script_protect(scene, MODE_SEQUENCE, compare, NULL);
    scene_close(scene);
    if (status != STATUS_OK) fail_msg("%s", status_message());
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_function_and_option_has_its_annotation_and_no_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
