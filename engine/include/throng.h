/* Throng as a library: run a scene inside your own program, and draw it yourself.
 *
 * Build with `pkg-config --cflags --libs throng`, or find_package(Throng) and Throng::throng.
 *
 * Worlds are independent. Any thread may use a world, but only one at a time. The library prints nothing and never ends
 * the program: a function that can fail returns a status, and throng_error says why.
 *
 * A later release may add members to the end of a struct. It then has a new soname, so build against it again. */
#ifndef THRONG_H
#define THRONG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined __GNUC__
#define THRONG_API __attribute__((visibility("default")))
#else
#define THRONG_API
#endif

typedef struct ThrongWorld ThrongWorld;

typedef enum {
    THRONG_OK,
    THRONG_SCENE_ERROR, /* in the scene or a file, or one of the limits was passed */
    THRONG_WRONG_USE,   /* such as an unknown name, or a value that a parameter cannot have */
    THRONG_NO_MEMORY,
} ThrongStatus;

typedef struct {
    double x, y, z;
} ThrongVec;

/* A parameter's value, as it would be typed after --set. */
typedef struct {
    const char *name, *value;
} ThrongParam;

/* Start from throng_default_options(), so that later releases can add to these. NULL stands for the defaults too. */
typedef struct {
    int64_t seed;              /* 1, as on the command line */
    int threads;               /* 0 for every core */
    const ThrongParam *params; /* in effect before the scene's setup */
    size_t param_count;
    void (*print)(void *context, const char *line, size_t size); /* gets what the scene prints, without a newline */
    void *print_context;
} ThrongOptions;

THRONG_API ThrongOptions throng_default_options(void);
THRONG_API const char *throng_version(void);

/* Why this thread's latest failing call failed, as "file:line: message" if the scene is at fault. */
THRONG_API const char *throng_error(void);

/* Changes a limit for the whole process, as its flag does: throng_set_limit("--max-memory", 8192). Call it before any
 * world is open. With "--timeout", a step that takes more seconds than that fails, and so an endless loop ends. */
THRONG_API ThrongStatus throng_set_limit(const char *flag, double value);

/* These load a scene and run its setup. On failure *world is NULL. A text's `name` stands for it in messages. */
THRONG_API ThrongStatus throng_open_file(ThrongWorld **world, const char *path, const ThrongOptions *options);
THRONG_API ThrongStatus throng_open_text(ThrongWorld **world, const char *name, const char *text,
                                         const ThrongOptions *options);
THRONG_API void throng_close(ThrongWorld *world);

/* Takes this many steps, or fewer if the scene stops the run. After an error the world can still be read. */
THRONG_API ThrongStatus throng_step(ThrongWorld *world, int64_t steps);

/* Changes a parameter from the next step on. */
THRONG_API ThrongStatus throng_set_param(ThrongWorld *world, const char *name, const char *value);
THRONG_API ThrongStatus throng_set_param_number(ThrongWorld *world, const char *name, double value);

/* Runs Lua between steps, as the window's console does: it sees the scene's locals, and may change anything. */
THRONG_API ThrongStatus throng_run_lua(ThrongWorld *world, const char *lua);

/* Obstacles, as in Lua's obstacle { }. Each gives a number for throng_remove_obstacle, unless `id` is NULL. */
THRONG_API ThrongStatus throng_add_ball(ThrongWorld *world, ThrongVec center, double radius, int64_t *id);
THRONG_API ThrongStatus throng_add_box(ThrongWorld *world, ThrongVec min, ThrongVec max, int64_t *id);
THRONG_API ThrongStatus throng_add_wall(ThrongWorld *world, ThrongVec from, ThrongVec to, int64_t *id);
THRONG_API ThrongStatus throng_add_polygon(ThrongWorld *world, const ThrongVec *corners, size_t count, int64_t *id);
THRONG_API ThrongStatus throng_remove_obstacle(ThrongWorld *world, int64_t id);

typedef struct {
    ThrongVec size;   /* the greatest corner; z is 0 in 2D */
    ThrongVec origin; /* the least: 0, unless a map lies away from there */
    double dt;
    int64_t steps;
    int stopped; /* the scene has called world:stop() */
    size_t species_count;
} ThrongState;

THRONG_API ThrongState throng_state(ThrongWorld *world);

/* In order of declaration; NULL past the last. */
THRONG_API const char *throng_species_name(ThrongWorld *world, size_t index);

/* Room for `capacity` agents in each array that is not NULL. */
typedef struct {
    size_t capacity;
    int64_t *ids;
    ThrongVec *positions, *headings, *velocities;
} ThrongAgents;

/* Sets *count to the number of agents in a species, and copies as many as fit. `into` may be NULL, only to count.
 * Their order changes from step to step, so follow an agent by its id. */
THRONG_API ThrongStatus throng_read_agents(ThrongWorld *world, const char *species, const ThrongAgents *into,
                                           size_t *count);

/* The same for a variable or property such as "energy" or "radius", in the same order. True and false give 1 and 0, and
 * whatever else is no number gives NaN. */
THRONG_API ThrongStatus throng_read_numbers(ThrongWorld *world, const char *species, const char *name, double *into,
                                            size_t capacity, size_t *count);

THRONG_API ThrongStatus throng_measure(ThrongWorld *world, const char *name, double *value);

/* Covers every agent and field. It is the hash that `throng run` prints. */
THRONG_API ThrongStatus throng_hash(ThrongWorld *world, uint64_t *hash);

#ifdef __cplusplus
}
#endif
#endif
