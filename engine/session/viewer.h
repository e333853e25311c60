/* What one viewer keeps from frame to frame. None of it is part of the run. */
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

/* Recent means, in seconds. */
typedef struct {
    double whole, phases[PHASE_COUNT];
} StepTimes;

/* A mean over about the last ten, or the last second if they are slower than that. */
static inline void update_mean(double *mean, double latest) {
    *mean += (latest - *mean) * (*mean == 0 ? 1 : MIN(MAX(latest, 0.1), 1));
}

typedef struct Viewer {
    Sender sender;
    struct Viewer *next; /* in its audience */
    Scene *scene;        /* not its own */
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

    uint64_t commands;        /* how many it has sent */
    unsigned room;            /* frames that it can take */
    bool stale, report_stale; /* the last one sent is out of date */
    double frame_due, report_due, frame_seconds, packing_seconds;
} Viewer;

void viewer_begin(Viewer *viewer);
void viewer_free(Viewer *viewer);

/* Forgets what it has shown of the scene before. */
void viewer_watch(Viewer *viewer, Scene *scene);

void viewer_look_at(Viewer *viewer, View wanted);

/* Adds a line to its console. For the tones, see SECTION_PRINTED. */
void viewer_print(Viewer *viewer, char tone, const char *line, size_t size);

static inline bool viewer_wants_frame(const Viewer *viewer) { return viewer->stale && viewer->room > 0; }

/* All the viewers of a scene, no two with one sender. It is the context of the scene's observer. */
typedef struct {
    Viewer *first;
    Viewer *served; /* the one whose frame or message the scene's code is working on, or NULL */
} Audience;

#define EACH_VIEWER(viewer, audience) for (Viewer *viewer = (audience)->first; viewer; viewer = viewer->next)

Viewer *audience_find(const Audience *audience, Sender sender); /* NULL if there is none */
void audience_outdate(Audience *audience, bool reports_too);

static inline Viewer *served_viewer(const Scene *scene) {
    const Audience *audience = scene->observer.context;
    return audience ? audience->served : NULL;
}
