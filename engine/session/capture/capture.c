/* Puts a frame together. */
#include "session/capture/capture.h"
#include "script/errors.h"
#include "script/libraries.h"

#include <assert.h>

/* A float places an agent well within a pixel up to this many pixels from the frame's origin. */
static const double EXACT_PIXELS = 1 << 18;

/* It moves in long strides, since each move leaves the agents' traces behind for a frame. */
static Vec origin_for(const View *view, const Space *space) {
    if (space->dims == 3 || !(view->scale > 0)) return vec(0, 0, 0);
    double stride = exp2(floor(log2(EXACT_PIXELS / view->scale)));
    Vec middle = space_place(&(Space){.size = space->size}, vec_scale(vec_add(view->min, view->max), 0.5));
    return vec(floor(middle.x / stride) * stride, floor(middle.y / stride) * stride, 0);
}

static void fill_head(Viewer *viewer) {
    const World *world = viewer->scene->world;
    Frame *head = &viewer->draft.head;
    head->dimensions = (uint32_t)world->space.dims;
    for (int a = 0; a < world->space.dims; a++) head->wraps |= (uint32_t)world->space.wraps[a] << a;
    head->min = world->origin;
    head->max = world->space.size;
    head->origin = origin_for(&viewer->view, &world->space);
    head->steps = world->steps;
    head->agents = (int64_t)world_population(world);
    head->time = world_time(world);
    head->stopped = world->stopped;
    head->inspected = (uint32_t)viewer->inspected.id;
}

static void add_agents(Scene *scene, void *viewer) { capture_agents(viewer); }

Status capture_world(Viewer *viewer) {
    const World *world = viewer->scene->world;
    if (world->steps != viewer->shown_steps) {
        viewer->elapsed = (double)(world->steps - viewer->shown_steps) * world->dt;
        viewer->shown_steps = world->steps;
        viewer->moment++;
    }
    fill_head(viewer);
    TRY(script_protect(viewer->scene, MODE_WATCHING, add_agents, viewer));
    TRY(capture_fields(viewer));
    TRY(capture_obstacles(viewer));
    TRY(capture_cells(viewer));
    return capture_trails(viewer);
}

static void call_draw(Scene *scene, void *unused) {
    scene->watching_random = (Random){~world_step_key(scene->world), 0};
    push_script_function(scene->lua, "scene.api.window", "draw");
    lua_call(scene->lua, 0, 0);
}

Status capture_drawing(Viewer *viewer) {
    assert(served_viewer(viewer->scene) == viewer && viewer->marks_into == SECTION_COUNT);
    viewer->marks_into = SECTION_MARKS;
    Status status = script_protect(viewer->scene, MODE_WATCHING, call_draw, NULL);
    viewer->marks_into = SECTION_COUNT;
    return status;
}
