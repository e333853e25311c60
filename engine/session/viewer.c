#include "session/viewer.h"

#include <string.h>

enum { MAX_PRINTED = 1 << 16, LONGEST_LINE = 2000 };

void viewer_begin(Viewer *viewer) {
    *viewer =
        (Viewer){.view = {vec(-INFINITY, -INFINITY, 0), vec(INFINITY, INFINITY, 0), 0}, .marks_into = SECTION_COUNT};
}

void viewer_free(Viewer *viewer) {
    draft_free(&viewer->draft);
    ARRAY_FREE(viewer->traces);
    ARRAY_FREE(viewer->trails);
}

void viewer_watch(Viewer *viewer, Scene *scene) {
    viewer->scene = scene;
    viewer->traces.count = viewer->trails.count = 0;
    viewer->trail_time = 0;
    viewer->shown_steps = scene->world->steps;
}

/* Frames cover more than is in view, so that small moves of the camera need no new one. */
void viewer_look_at(Viewer *viewer, View wanted) {
    View *view = &viewer->view;
    Vec size = vec_sub(wanted.max, wanted.min);
    Vec near_min = vec_add_scaled(wanted.min, size, -0.1), near_max = vec_add_scaled(wanted.max, size, 0.1);
    bool covered = near_min.x >= view->min.x && near_min.y >= view->min.y && near_max.x <= view->max.x &&
                   near_max.y <= view->max.y;
    if (covered && wanted.scale < view->scale * 1.2 && wanted.scale > view->scale / 1.2) return;
    *view = (View){vec_add_scaled(wanted.min, size, -0.35), vec_add_scaled(wanted.max, size, 0.35), wanted.scale};
    viewer->stale = true;
}

void viewer_print(Viewer *viewer, char tone, const char *line, size_t size) {
    Draft *draft = &viewer->draft;
    size_t kept = MIN(size, LONGEST_LINE);
    char *text =
        draft_count(draft, SECTION_PRINTED) < MAX_PRINTED ? draft_extend(draft, SECTION_PRINTED, kept + 2) : NULL;
    if (!text) return;
    text[0] = tone;
    memcpy(text + 1, line, kept);
    text[kept + 1] = '\0';
    for (size_t i = 1; i <= kept; i++)
        if (text[i] == '\0') text[i] = ' ';
}

Viewer *audience_find(const Audience *audience, Sender sender) {
    EACH_VIEWER (viewer, audience)
        if (viewer->sender == sender) return viewer;
    return NULL;
}

void audience_outdate(Audience *audience, bool reports_too) {
    EACH_VIEWER (viewer, audience) {
        viewer->stale = true;
        viewer->report_stale |= reports_too;
    }
}
