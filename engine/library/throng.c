/* The public C API, over the script layer's door. */
#include "throng.h"

#include "base/files.h"
#include "base/limits.h"
#include "script/api/members.h"
#include "script/errors.h"
#include "script/libraries.h"

#include <stdio.h>
#include <string.h>

static Scene *scene_in(ThrongWorld *world) { return (Scene *)world; }
static Vec inner_vec(ThrongVec v) { return vec(v.x, v.y, v.z); }
static ThrongVec outer_vec(Vec v) { return (ThrongVec){v.x, v.y, v.z}; }

static ThrongStatus outer_status(Status status) {
    if (status == STATUS_OK) return THRONG_OK;
    return status == STATUS_USAGE       ? THRONG_WRONG_USE
           : status == STATUS_NO_MEMORY ? THRONG_NO_MEMORY
                                        : THRONG_SCENE_ERROR;
}

static Status missing_argument(const char *function) { return FAIL(STATUS_USAGE, "%s was given NULL.", function); }

static ThrongStatus leave(void *host_locale, Status status) {
    system_restore_locale(host_locale);
    return outer_status(status);
}

/* Makes a call if its arguments are `given`, in the C locale: a host's own might write 1.5 as 1,5. */
#define RETURN_CALL(given, call)                                                                                       \
    do {                                                                                                               \
        void *host_locale = system_use_c_locale();                                                                     \
        return leave(host_locale, (given) ? (call) : missing_argument(__func__));                                      \
    } while (0)

ThrongOptions throng_default_options(void) { return (ThrongOptions){.seed = 1}; }
const char *throng_version(void) { return THRONG_VERSION; }
const char *throng_error(void) { return status_message(); }

static Status set_limit(const char *flag, double value) {
    Limit limit = 0;
    while (limit < LIMIT_COUNT && strcmp(flag, LIMITS[limit].flag) != 0) limit++;
    if (limit == LIMIT_COUNT) return FAIL(STATUS_USAGE, "there is no limit '%s'.", flag);
    if (!(value > 0)) return FAIL(STATUS_USAGE, "%s must be above 0, not %g.", flag, value);
    limit_set(limit, value * LIMITS[limit].unit);
    return STATUS_OK;
}

ThrongStatus throng_set_limit(const char *flag, double value) { RETURN_CALL(flag, set_limit(flag, value)); }

static Status open_source(ThrongWorld **world, const SceneSource *source, const ThrongOptions *given) {
    ThrongOptions usual = throng_default_options();
    if (!given) given = &usual;
    if (given->threads < 0 || given->threads > POOL_MAX_WORKERS)
        return FAIL(STATUS_USAGE, "threads must be from 0 to %d, not %d.", POOL_MAX_WORKERS, given->threads);
    for (size_t i = 0; i < given->param_count; i++)
        if (!given->params || !given->params[i].name || !given->params[i].value)
            return FAIL(STATUS_USAGE, "a parameter needs a name and a value.");
    Setting *settings = memory_new(given->param_count, sizeof *settings);
    if (!settings) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < given->param_count; i++)
        settings[i] = (Setting){given->params[i].name, given->params[i].value};
    SceneOptions options = {.seed = given->seed,
                            .threads = given->threads,
                            .settings = settings,
                            .setting_count = given->param_count,
                            .is_guest = true,
                            .print = given->print,
                            .print_context = given->print_context};
    Scene *scene = NULL;
    Status status = scene_open(&scene, source, &options);
    *world = (ThrongWorld *)scene;
    memory_free(settings);
    return status;
}

static Status open_file(ThrongWorld **world, const char *path, const ThrongOptions *options) {
    Text text;
    TRY(files_read(path, &text));
    Status status =
        open_source(world, &(SceneSource){path, text.bytes, text.size, .is_file = true, text.legacy_line}, options);
    memory_free(text.bytes);
    return status;
}

ThrongStatus throng_open_file(ThrongWorld **world, const char *path, const ThrongOptions *options) {
    if (world) *world = NULL;
    RETURN_CALL(world && path, open_file(world, path, options));
}

ThrongStatus throng_open_text(ThrongWorld **world, const char *name, const char *text, const ThrongOptions *options) {
    if (world) *world = NULL;
    RETURN_CALL(world && name && text, open_source(world, &(SceneSource){name, text, strlen(text)}, options));
}

void throng_close(ThrongWorld *world) { scene_close(scene_in(world)); }

static Status take_steps(Scene *scene, int64_t steps) {
    for (int64_t i = 0; i < steps && !scene->world->stopped; i++) TRY(scene_step(scene));
    return STATUS_OK;
}

ThrongStatus throng_step(ThrongWorld *world, int64_t steps) { RETURN_CALL(world, take_steps(scene_in(world), steps)); }

typedef struct {
    const char *function, *first, *second;
} Request;

static void call_script(Scene *scene, void *context) {
    const Request *request = context;
    push_module(scene->lua, "scene.embedding");
    lua_getfield(scene->lua, -1, request->function);
    lua_pushstring(scene->lua, request->first);
    lua_pushstring(scene->lua, request->second);
    lua_call(scene->lua, 2, 0);
}

static Status ask_script(Scene *scene, Request request) {
    Status status = script_protect(scene, MODE_SEQUENCE, call_script, &request);
    world_bury(scene->world);
    return status;
}

ThrongStatus throng_set_param(ThrongWorld *world, const char *name, const char *value) {
    RETURN_CALL(world && name && value, ask_script(scene_in(world), (Request){"set", name, value}));
}

static Status set_number(Scene *scene, const char *name, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.17g", value);
    return ask_script(scene, (Request){"set", name, text});
}

ThrongStatus throng_set_param_number(ThrongWorld *world, const char *name, double value) {
    RETURN_CALL(world && name, set_number(scene_in(world), name, value));
}

ThrongStatus throng_run_lua(ThrongWorld *world, const char *lua) {
    RETURN_CALL(world && lua, ask_script(scene_in(world), (Request){"run", lua}));
}

static Status add_obstacle(World *world, Obstacle shape, const ThrongVec *points, int64_t *id) {
    shape.points = memory_new(shape.point_count, sizeof *shape.points);
    if (!shape.points) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < shape.point_count; i++) shape.points[i] = inner_vec(points[i]);
    Status status = obstacles_add(&world->obstacles, &world->space, &shape);
    memory_free(shape.points);
    if (id) *id = status == STATUS_OK ? world->obstacles.last_id : 0;
    return status == STATUS_ERROR ? STATUS_USAGE : status;
}

ThrongStatus throng_add_ball(ThrongWorld *world, ThrongVec center, double radius, int64_t *id) {
    Obstacle shape = {OBSTACLE_BALL, .radius = radius, .point_count = 1};
    RETURN_CALL(world, add_obstacle(scene_in(world)->world, shape, &center, id));
}

ThrongStatus throng_add_box(ThrongWorld *world, ThrongVec min, ThrongVec max, int64_t *id) {
    const ThrongVec corners[] = {min, max};
    RETURN_CALL(world, add_obstacle(scene_in(world)->world, (Obstacle){OBSTACLE_BOX, .point_count = 2}, corners, id));
}

ThrongStatus throng_add_wall(ThrongWorld *world, ThrongVec from, ThrongVec to, int64_t *id) {
    const ThrongVec ends[] = {from, to};
    RETURN_CALL(world, add_obstacle(scene_in(world)->world, (Obstacle){OBSTACLE_WALL, .point_count = 2}, ends, id));
}

ThrongStatus throng_add_polygon(ThrongWorld *world, const ThrongVec *corners, size_t count, int64_t *id) {
    Obstacle shape = {OBSTACLE_POLYGON, .point_count = count, .ring_ends = &count, .ring_count = 1};
    RETURN_CALL(world && corners, add_obstacle(scene_in(world)->world, shape, corners, id));
}

static Status remove_obstacle(World *world, int64_t id) {
    if (!obstacles_find(&world->obstacles, id)) return FAIL(STATUS_USAGE, "there is no obstacle %lld.", (long long)id);
    obstacles_remove(&world->obstacles, id);
    return STATUS_OK;
}

ThrongStatus throng_remove_obstacle(ThrongWorld *world, int64_t id) {
    RETURN_CALL(world, remove_obstacle(scene_in(world)->world, id));
}

ThrongState throng_state(ThrongWorld *world) {
    if (!world) return (ThrongState){0};
    const World *inner = scene_in(world)->world;
    return (ThrongState){
        outer_vec(inner->space.size), outer_vec(inner->origin), inner->dt, inner->steps, inner->stopped,
        inner->species.count};
}

const char *throng_species_name(ThrongWorld *world, size_t index) {
    return index < throng_state(world).species_count ? world_species(scene_in(world)->world, index)->name : NULL;
}

/* A failed step leaves the dead unburied. */
static bool is_dead(const World *world, const Species *species, size_t row) {
    return species->living < species->rows && !world_alive(world, species_agent(species, row));
}

static size_t copy_agents(const World *world, const Species *species, const ThrongAgents *into) {
    for (size_t row = 0, at = 0; row < species->rows && at < into->capacity; row++) {
        if (is_dead(world, species, row)) continue;
        if (into->ids) into->ids[at] = species_agent(species, row).id;
        if (into->positions) into->positions[at] = outer_vec(species_vec(species, VAR_POS, row));
        if (into->headings) into->headings[at] = outer_vec(species_heading(species, row, COPY_NOW));
        if (into->velocities) into->velocities[at] = outer_vec(species_vec(species, VAR_VEL, row));
        at++;
    }
    return species->living;
}

static Status find_species(const World *world, const char *name, const Species **found) {
    Suggestion suggestion = suggest_begin(name);
    for (size_t i = 0; i < world->species.count; i++) {
        *found = world_species(world, i);
        if (strcmp(name, (*found)->name) == 0) return STATUS_OK;
        suggest_offer(&suggestion, (*found)->name);
    }
    return FAIL(STATUS_USAGE, "there is no species '%s'.%s", name, suggest_text(&suggestion));
}

static Status read_agents(const World *world, const char *name, const ThrongAgents *into, size_t *count) {
    const Species *species;
    *count = 0;
    TRY(find_species(world, name, &species));
    *count = copy_agents(world, species, into ? into : &(ThrongAgents){0});
    return STATUS_OK;
}

ThrongStatus throng_read_agents(ThrongWorld *world, const char *species, const ThrongAgents *into, size_t *count) {
    RETURN_CALL(world && species && count, read_agents(scene_in(world)->world, species, into, count));
}

static double number_in(Value value) {
    if (value.kind == KIND_TRUE || value.kind == KIND_FALSE) return value.kind == KIND_TRUE;
    return value.kind == KIND_FLOAT || value.kind == KIND_INTEGER ? value.x : NAN;
}

static Status find_variable(const Species *species, const char *name, int *member) {
    Suggestion suggestion = suggest_begin(name);
    *member = strcmp(name, "speed") == 0 ? MEMBER_SPEED : strcmp(name, "id") == 0 ? MEMBER_ID : VAR_POS;
    for (; *member >= VAR_POS && strcmp(name, species->variables.items[*member].name) != 0; ++*member) {
        suggest_offer(&suggestion, species->variables.items[*member].name);
        if ((size_t)*member + 1 == species->variables.count)
            return FAIL(STATUS_USAGE, "the species '%s' has no variable '%s'.%s", species->name, name,
                        suggest_text(&suggestion));
    }
    return STATUS_OK;
}

static Status read_numbers(const World *world, const char *species_name, const char *name, double *into,
                           size_t capacity, size_t *count) {
    const Species *species;
    int member;
    *count = 0;
    TRY(find_species(world, species_name, &species));
    TRY(find_variable(species, name, &member));
    for (size_t row = 0, at = 0; row < species->rows && at < capacity; row++)
        if (!is_dead(world, species, row)) into[at++] = number_in(member_get(species, row, COPY_NOW, member));
    *count = species->living;
    return STATUS_OK;
}

ThrongStatus throng_read_numbers(ThrongWorld *world, const char *species, const char *name, double *into,
                                 size_t capacity, size_t *count) {
    RETURN_CALL(world && species && name && (into || !capacity) && count,
                read_numbers(scene_in(world)->world, species, name, into, capacity, count));
}

static Status read_measure(Scene *scene, const char *name, double *value) {
    Suggestion suggestion = suggest_begin(name);
    for (size_t i = 0; i < scene_measure_count(scene); i++) {
        if (strcmp(name, scene_measure_name(scene, i)) == 0) return scene_measure(scene, i, value);
        suggest_offer(&suggestion, scene_measure_name(scene, i));
    }
    return FAIL(STATUS_USAGE, "there is no measure '%s'.%s", name, suggest_text(&suggestion));
}

ThrongStatus throng_measure(ThrongWorld *world, const char *name, double *value) {
    RETURN_CALL(world && name && value, read_measure(scene_in(world), name, value));
}

ThrongStatus throng_hash(ThrongWorld *world, uint64_t *hash) {
    RETURN_CALL(world && hash, scene_hash(scene_in(world), hash));
}
