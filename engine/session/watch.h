/* What is kept from frame to frame about a watched scene, and the parts that fill a frame.
 * None of it changes the run: it reads the world, and calls the scene only in modes that cannot write. */
#pragma once
#include "script/state.h"
#include "wire/command.h"
#include "wire/frame.h"

/* What the last frames showed of the agent in a slot. */
typedef struct {
    uint32_t id, moment;
    float pos[3], moved[3];
    int8_t heading[3], old_heading[3];
    uint16_t gait;
} Trace;

enum { TRAIL_POINTS = 20 };

typedef struct {
    int64_t id;
    uint32_t count; /* ever added; the points are a ring */
    Vec points[TRAIL_POINTS];
} Trail;

/* The part of a flat world that frames cover. */
typedef struct {
    Vec min, max;
    double scale; /* points on the screen to a unit */
} View;

typedef struct Watch {
    Scene *scene;
    Draft draft;
    View view;
    unsigned extras;

    ARRAY(Trace) traces;
    uint32_t moment;     /* goes up with each frame of a new step */
    int64_t shown_steps; /* as of that frame */
    double elapsed;      /* simulated seconds since the one before */

    ARRAY(Trail) trails;
    double trail_time;

    Agent inspected;
    Section marks_into; /* where `g` draws, or SECTION_COUNT while it may not */
    double step_seconds, frame_seconds, phase_seconds[PHASE_COUNT]; /* recent means */
} Watch;

static inline Watch *watch_of(const Scene *scene) { return scene->observer.context; }

void watch_begin(Watch *watch);
void watch_free(Watch *watch);

/* capture.c: fills the draft with the world, and then with what scene.draw adds. */
Status capture_world(Watch *watch);
Status capture_drawing(Watch *watch);

/* agents.c; in a protected call. */
void capture_agents(Watch *watch);

/* image.c */
Status capture_fields(Watch *watch);

/* obstacles.c */
Status capture_obstacles(Watch *watch);
void open_obstacle_tools(lua_State *lua);

/* overlays.c */
Status capture_trails(Watch *watch);
Status capture_cells(Watch *watch);
Status capture_index(Watch *watch, const Species *species, Section section, Mark style);

/* marks.c */
void open_marks(lua_State *lua);

/* inspect.c */

/* If this is the inspected agent in its own rule, replaces the method on top by one that notes what it senses. */
void spy_on_method(lua_State *lua, Agent agent, int name);
void open_inspection(lua_State *lua);
Status capture_senses(Watch *watch);

/* report.c: the scene's own panels are run apart, so that one that fails cannot take the rest with it. */
Status capture_panels(Watch *watch);
Status capture_report(Watch *watch, bool at_rest);

/* reload.c */
void open_reloading(lua_State *lua);

/* *fault says whether a failure left the old rules running or needs a restart. */
Status reload_scene(Scene *scene, const SceneSource *source, const SceneOptions *options, Fault *fault);
