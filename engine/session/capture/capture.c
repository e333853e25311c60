/* Puts a frame together. */
#include "script/errors.h"
#include "script/libraries.h"
#include "session/watch.h"

/* A float places an agent well within a pixel up to this many pixels from the frame's origin. */
static const double EXACT_PIXELS = 1 << 18;

void watch_begin(Watch *watch) {
    *watch =
        (Watch){.view = {vec(-INFINITY, -INFINITY, 0), vec(INFINITY, INFINITY, 0), 0}, .marks_into = SECTION_COUNT};
}

void watch_free(Watch *watch) {
    draft_free(&watch->draft);
    ARRAY_FREE(watch->traces);
    ARRAY_FREE(watch->trails);
}

/* It moves in long strides, since each move leaves the agents' traces behind for a frame. */
static Vec origin_for(const View *view, const Space *space) {
    if (space->dims == 3 || !(view->scale > 0)) return vec(0, 0, 0);
    double stride = exp2(floor(log2(EXACT_PIXELS / view->scale)));
    Vec middle = space_place(&(Space){.size = space->size}, vec_scale(vec_add(view->min, view->max), 0.5));
    return vec(floor(middle.x / stride) * stride, floor(middle.y / stride) * stride, 0);
}

static void fill_head(Watch *watch) {
    const World *world = watch->scene->world;
    Frame *head = &watch->draft.head;
    head->dimensions = (uint32_t)world->space.dims;
    for (int a = 0; a < world->space.dims; a++) head->wraps |= (uint32_t)world->space.wraps[a] << a;
    head->min = world->origin;
    head->max = world->space.size;
    head->origin = origin_for(&watch->view, &world->space);
    head->steps = world->steps;
    head->agents = (int64_t)world_population(world);
    head->time = world_time(world);
    head->stopped = world->stopped;
    head->inspected = (uint32_t)watch->inspected.id;
}

static void add_agents(Scene *scene, void *watch) { capture_agents(watch); }

Status capture_world(Watch *watch) {
    const World *world = watch->scene->world;
    if (world->steps != watch->shown_steps) {
        watch->elapsed = (double)(world->steps - watch->shown_steps) * world->dt;
        watch->shown_steps = world->steps;
        watch->moment++;
    }
    fill_head(watch);
    TRY(script_protect(watch->scene, MODE_WATCHING, add_agents, watch));
    TRY(capture_fields(watch));
    TRY(capture_obstacles(watch));
    TRY(capture_cells(watch));
    return capture_trails(watch);
}

static void call_draw(Scene *scene, void *unused) {
    scene->watching_random = (Random){~world_step_key(scene->world), 0};
    push_script_function(scene->lua, "scene.api.window", "draw");
    lua_call(scene->lua, 0, 0);
}

Status capture_drawing(Watch *watch) {
    watch->marks_into = SECTION_MARKS;
    Status status = script_protect(watch->scene, MODE_WATCHING, call_draw, NULL);
    watch->marks_into = SECTION_COUNT;
    return status;
}
