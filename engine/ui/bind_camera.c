/* native.camera: moving the view, and finding what is where in it. */
#include "ui/bindings.h"

static Camera *camera_of(lua_State *L) { return &ui_of(L)->stage.camera; }

static int camera_fit_world(lua_State *L) {
    const Frame *frame = ui_of(L)->frame;
    Point min = ui_point(L, 1), size = ui_point(L, 3);
    if (frame)
        camera_fit(camera_of(L), (int)frame->dimensions, frame->min, frame->max, min,
                   (Point){min.x + size.x, min.y + size.y});
    return 0;
}

static int camera_set_center(lua_State *L) {
    camera_of(L)->center = ui_point(L, 1);
    return 0;
}

static int camera_pan_by(lua_State *L) {
    camera_pan(camera_of(L), ui_point(L, 1));
    return 0;
}

static int camera_orbit_by(lua_State *L) {
    camera_orbit(camera_of(L), luaL_checknumber(L, 1), luaL_checknumber(L, 2));
    return 0;
}

static int camera_zoom_by(lua_State *L) {
    camera_zoom(camera_of(L), luaL_checknumber(L, 1), ui_point(L, 2));
    return 0;
}

static int camera_scale(lua_State *L) {
    lua_pushnumber(L, camera_of(L)->zoom / ui_of(L)->stage.look.scale);
    return 1;
}

static int camera_place_at(lua_State *L) {
    const Ui *ui = ui_of(L);
    const Camera *camera = camera_of(L);
    Vec place = camera_place(camera, ui_point(L, 1));
    bool by_agent = camera->three_d && ui->frame && !lua_isnoneornil(L, 3);
    const FrameAgent *agent = by_agent ? stage_find(ui->frame, (uint32_t)luaL_checkinteger(L, 3)) : NULL;
    if (agent) {
        Vec eye = camera_eye(camera);
        double depth = camera_project(camera, stage_agent_place(ui->frame, agent, ui->progress)).depth;
        place = vec_add_scaled(eye, vec_sub(place, eye), depth * camera->zoom / camera->focal);
    }
    for (int i = 0; i < 3; i++) lua_pushnumber(L, place.axis[i]);
    return 3;
}

static int camera_pick(lua_State *L) {
    Ui *ui = ui_of(L);
    const FrameAgent *agent =
        ui->frame ? stage_pick(&ui->stage, ui->frame, ui->progress, ui_point(L, 1), ui_pixels(L, 3)) : NULL;
    if (agent) lua_pushinteger(L, agent->id);
    return agent != NULL;
}

static int camera_follow(lua_State *L) {
    const Frame *frame = ui_of(L)->frame;
    const FrameAgent *agent = frame ? stage_find(frame, (uint32_t)luaL_checkinteger(L, 1)) : NULL;
    if (agent) camera_of(L)->target = stage_agent_place(frame, agent, luaL_checknumber(L, 2));
    return 0;
}

const luaL_Reg CAMERA_BINDINGS[] = {
    {"fit", camera_fit_world},  {"center", camera_set_center},
    {"pan", camera_pan_by},     {"orbit", camera_orbit_by},
    {"zoom", camera_zoom_by},   {"scale", camera_scale},
    {"place", camera_place_at}, {"pick", camera_pick},
    {"follow", camera_follow},  {NULL, NULL},
};
