#include "session/timeline.h"

#include "base/limits.h"
#include "base/os/system.h"
#include "session/capture/inspect.h"
#include "session/messages.h"

#include <assert.h>
#include <string.h>

enum { MAX_CHECKPOINTS = 200, MAX_BYTES = 256 << 20, SHARE_OF_MEMORY = 8 };

/* A checkpoint follows this many seconds of work, or this many times what the last one took. */
static const double MIN_WORK = 0.05, WORK_PER_CHECKPOINT = 20;

static size_t budget(void) { return (size_t)MIN(limit_of(LIMIT_MEMORY) / SHARE_OF_MEMORY, MAX_BYTES); }
static int64_t present(const Timeline *timeline) { return (*timeline->scene)->world->steps; }

static size_t size_of(const Moment *moment) {
    return sizeof *moment + (moment->command ? sizeof(Packet) + moment->command->size : moment->snapshot.capacity);
}

static void forget(Timeline *timeline, size_t begin, size_t end) {
    assert(begin <= end && end <= timeline->moments.count);
    if (begin == end) return;
    Moment *moments = timeline->moments.items;
    for (size_t i = begin; i < end; i++) {
        timeline->bytes -= size_of(&moments[i]);
        packet_free(moments[i].command);
        ARRAY_FREE(moments[i].snapshot);
    }
    memmove(moments + begin, moments + end, (timeline->moments.count - end) * sizeof *moments);
    timeline->passed = timeline->moments.count -= end - begin;
}

static void forget_all(Timeline *timeline) {
    forget(timeline, 0, timeline->moments.count);
    assert(timeline->bytes == 0);
}

/* The checkpoint whose loss would hurt least: gaps may grow with age. 0 if none can go. */
static size_t least_needed(const Timeline *timeline) {
    const Moment *moments = timeline->moments.items;
    size_t best = 0, before = 0, middle = 0;
    double least = INFINITY;
    for (size_t after = 1; after < timeline->moments.count; after++) {
        if (moments[after].command) continue;
        double gap = (double)(moments[after].step - moments[before].step);
        double harm = gap / sqrt((double)(timeline->last_step - moments[middle].step + 1));
        if (middle && !moments[middle].leap && harm < least) {
            least = harm;
            best = middle;
        }
        before = middle;
        middle = after;
    }
    return best;
}

/* Checkpoints are thinned out. Once what cannot be thinned takes half of the room, the oldest times go instead. */
static void keep_to_budget(Timeline *timeline) {
    for (;;) {
        size_t checkpoints = 0, leaps = 0, fixed_bytes = 0, count = timeline->moments.count, second = count;
        for (size_t i = count; i-- > 0;) {
            const Moment *moment = &timeline->moments.items[i];
            if (!moment->command && i) second = i;
            if (moment->command || moment->leap) fixed_bytes += size_of(moment);
            checkpoints += !moment->command;
            leaps += moment->leap;
        }
        if (timeline->bytes <= budget() && checkpoints <= MAX_CHECKPOINTS) return;
        size_t spare = fixed_bytes * 2 > budget() || leaps * 2 > MAX_CHECKPOINTS ? 0 : least_needed(timeline);
        forget(timeline, spare, spare ? spare + 1 : second);
    }
}

static Status append(Timeline *timeline, Moment moment) {
    assert(timeline->moments.count ? timeline->moments.items[timeline->moments.count - 1].step <= present(timeline)
                                   : !moment.command);
    moment.step = timeline->last_step = present(timeline);
    if (ARRAY_PUSH(timeline->moments, moment) != STATUS_OK) {
        packet_free(moment.command);
        ARRAY_FREE(moment.snapshot);
        return FAIL_NO_MEMORY();
    }
    timeline->passed = timeline->moments.count;
    timeline->bytes += size_of(&moment);
    if (!moment.command || timeline->bytes > budget()) keep_to_budget(timeline);
    return STATUS_OK;
}

static Status save_moment(Timeline *timeline, Moment moment) {
    TRY(scene_save(*timeline->scene, &moment.snapshot));
    char *fitted = memory_resize(moment.snapshot.items, moment.snapshot.count, 1);
    if (fitted) moment.snapshot = (Bytes){fitted, moment.snapshot.count, moment.snapshot.count};
    if (size_of(&moment) <= budget()) return append(timeline, moment);
    ARRAY_FREE(moment.snapshot);
    return FAIL(STATUS_LIMIT, "a checkpoint of this world would take more than %zu MB.", budget() >> 20);
}

/* It keeps the message of an earlier failure. */
static void add_checkpoint(Timeline *timeline, Moment moment) {
    Diagnostic earlier = *status_diagnostic();
    double began = system_seconds();
    bool saved = save_moment(timeline, moment) == STATUS_OK;
    timeline->work_due = MAX(MIN_WORK, (system_seconds() - began) * WORK_PER_CHECKPOINT);
    snprintf(timeline->trouble, sizeof timeline->trouble, "%s", saved ? "" : status_message());
    if (!saved && moment.leap) forget_all(timeline);
    status_set_diagnostic(&earlier);
}

static void count_work(Timeline *timeline, double seconds) {
    timeline->work_due -= seconds;
    if (timeline->work_due <= 0) add_checkpoint(timeline, (Moment){0});
}

static void forget_future(Timeline *timeline) {
    forget(timeline, timeline->passed, timeline->moments.count);
    timeline->last_step = present(timeline);
    timeline->seeking = false;
}

void timeline_free(Timeline *timeline) {
    forget_all(timeline);
    ARRAY_FREE(timeline->moments);
}

void timeline_restart(Timeline *timeline) {
    forget_all(timeline);
    if (!*timeline->scene) return;
    forget_future(timeline);
    add_checkpoint(timeline, (Moment){0});
}

void timeline_add_command(Timeline *timeline, const Command *command, Agent inspected, double seconds) {
    forget_future(timeline);
    Moment moment = {.inspected = inspected};
    if (timeline->moments.count &&
        (command_pack(command, &moment.command) != STATUS_OK || append(timeline, moment) != STATUS_OK))
        forget_all(timeline);
    count_work(timeline, seconds);
}

/* Nothing can go back to between two moments of one step, so a leap replaces all that its step had. */
static void add_leap(Timeline *timeline, bool ends_step) {
    forget_future(timeline);
    size_t kept = timeline->moments.count;
    for (; kept && timeline->moments.items[kept - 1].step == present(timeline); kept--)
        ends_step |= timeline->moments.items[kept - 1].ends_step;
    forget(timeline, kept, timeline->moments.count);
    add_checkpoint(timeline, (Moment){.leap = true, .ends_step = ends_step});
}

void timeline_add_leap(Timeline *timeline) { add_leap(timeline, false); }

static Status restore(Timeline *timeline, size_t index) {
    assert(index < timeline->moments.count && !timeline->moments.items[index].command);
    const Bytes *snapshot = &timeline->moments.items[index].snapshot;
    const Scene *old = *timeline->scene;
    SceneSource file = {old->name, snapshot->items, snapshot->count};
    Scene *scene;
    TRY(scene_restore(&scene, &file, (Restoring){.folder = old->folder, .own_params = true}, timeline->options));
    TRY(timeline->replace_scene(timeline->owner, scene));
    timeline->passed = index + 1;
    assert(present(timeline) == timeline->moments.items[index].step);
    return STATUS_OK;
}

static Status repeat_command(Scene *scene, const Moment *moment) {
    Agent living = find_living_agent(scene->world, moment->inspected.id);
    Delivery delivery = {.inspected = living.id ? living : moment->inspected};
    TRY(command_unpack(moment->command, &delivery.command));
    return messages_deliver(scene, &delivery);
}

static Moment *next_moment(const Timeline *timeline, int64_t step) {
    Moment *next = timeline->passed < timeline->moments.count ? &timeline->moments.items[timeline->passed] : NULL;
    return next && next->step == step ? next : NULL;
}

static Status pass_moments(Timeline *timeline) {
    for (Moment *moment; (moment = next_moment(timeline, present(timeline)));) {
        timeline->passed++;
        if (moment->leap) TRY(restore(timeline, timeline->passed - 1));
        if (moment->command) TRY(repeat_command(*timeline->scene, moment));
    }
    return STATUS_OK;
}

static Status step_or_leap(Timeline *timeline) {
    const Moment *next = next_moment(timeline, present(timeline) + 1);
    TRY(next && next->ends_step ? restore(timeline, timeline->passed) : scene_step(*timeline->scene));
    return pass_moments(timeline);
}

Status timeline_step(Timeline *timeline) {
    int64_t before = present(timeline);
    double began = system_seconds();
    Status status = step_or_leap(timeline);
    if (status != STATUS_OK) {
        add_leap(timeline, present(timeline) != before);
    } else if (present(timeline) > timeline->last_step) {
        timeline->last_step = present(timeline);
        count_work(timeline, system_seconds() - began);
    }
    return status;
}

int64_t timeline_first_step(const Timeline *timeline) {
    return timeline->moments.count ? timeline->moments.items[0].step : timeline->last_step;
}

bool timeline_in_past(const Timeline *timeline) { return *timeline->scene && present(timeline) < timeline->last_step; }

Status timeline_seek(Timeline *timeline, int64_t step) {
    if (!timeline->moments.count) return STATUS_OK;
    const Moment *moments = timeline->moments.items;
    timeline->goal = MIN(MAX(step, moments[0].step), timeline->last_step);
    timeline->seeking = false;
    size_t from = timeline->moments.count - 1;
    while (moments[from].command || moments[from].step > timeline->goal) from--;
    if (present(timeline) > timeline->goal || from >= timeline->passed) TRY(restore(timeline, from));
    TRY(pass_moments(timeline));
    timeline->seeking = present(timeline) < timeline->goal;
    return STATUS_OK;
}

Status timeline_catch_up(Timeline *timeline) {
    assert(timeline->seeking && timeline->goal <= timeline->last_step);
    Status status = timeline_step(timeline);
    timeline->seeking = status == STATUS_OK && present(timeline) < timeline->goal;
    return status;
}
