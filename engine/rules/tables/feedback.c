#include "rules/tables/feedback.h"

#include "rules/ir/type.h"

Status feedback_find(Feedback *feedback, uint64_t site, int *number) {
    for (*number = 0; *number < (int)feedback->count; ++*number)
        if (feedback->items[*number].site == site) return STATUS_OK;
    return ARRAY_PUSH(*feedback, (Observation){.site = site});
}

Status feedback_add_object(Observation *observation, double object) {
    size_t at = observation->objects.count;
    if (objects_have((Objects){observation->objects.items, at}, object)) return STATUS_OK;
    TRY(ARRAY_PUSH(observation->objects, object));
    double *objects = observation->objects.items;
    for (; at > 0 && objects[at - 1] > object; at--) objects[at] = objects[at - 1];
    objects[at] = object;
    return STATUS_OK;
}

void feedback_forget_objects(Feedback *feedback) {
    size_t kept = 0;
    for (size_t i = 0; i < feedback->count; i++) {
        Observation *observation = &feedback->items[i];
        ARRAY_FREE(observation->objects);
        if (observation->kinds) feedback->items[kept++] = (Observation){observation->site, observation->kinds};
    }
    feedback->count = kept;
}

void feedback_free(Feedback *feedback) {
    feedback_forget_objects(feedback);
    ARRAY_FREE(*feedback);
}
