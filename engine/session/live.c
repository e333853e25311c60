/* Applies commands, and decides when steps, measures and frames are due. */
#include "session/live.h"
#include "script/errors.h"
#include "script/libraries.h"

#include "base/files.h"
#include "base/os/clock.h"
#include "session/timeline.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PRINTED = 1 << 16, LONGEST_LINE = 2000, MAX_SAMPLED = 6000 };

/* In seconds. A frame for every step at 60 a second needs a little room. */
static const double FRAME_INTERVAL = 1. / 75, REPORT_INTERVAL = 0.1, LONGEST_CATCH_UP = 0.1, SINGLE_STEP_GLIDE = 0.12;

/* The steps on the way to another moment are shown only if they take this many seconds. */
static const double SEEKING_UNSEEN = 0.3;

/* Measures and reports may each take this share of the time. Slow ones are taken less often. */
static const double WATCHING_SHARE = 0.15;

/* Seconds that measures may run over their share, so that one hiccup of the machine costs the plot no rows. */
static const double SAMPLE_GRACE = 0.5;

struct Live {
    SceneOptions options;
    ARRAY(Setting) settings; /* owns their strings */
    Watch watch;
    Timeline timeline;
    uint64_t latest_code; /* a checksum of what was last opened or reloaded */
    double speed, step_due, frame_due, report_due, sample_credit, packing_seconds;
    int64_t sampled_steps;
    size_t sampled_measures;
    uint64_t commands;
    unsigned room;            /* frames that the window can take */
    bool stale, report_stale; /* the last one sent is out of date */
    Fault fault;
    bool overran; /* it had to be stopped, so frames do without its drawing and panels until it goes on */
    char message[MESSAGE_SIZE];
};

static void add_printed(Live *live, char tone, const char *line, size_t size) {
    Draft *draft = &live->watch.draft;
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

static void print_from_scene(void *live, const char *line, size_t size) { add_printed(live, 'p', line, size); }

Status live_create(Live **created, const SceneOptions *options) {
    Live *live = *created = memory_new(1, sizeof *live);
    if (!live) return FAIL_NO_MEMORY();
    live->options = *options;
    live->options.settings = NULL;
    live->options.setting_count = 0;
    live->options.print = print_from_scene;
    live->options.print_context = live;
    live->sampled_steps = -1;
    watch_begin(&live->watch);
    live->timeline = (Timeline){&live->watch, &live->options};
    return STATUS_OK;
}

static void forget_settings(Live *live) {
    for (size_t i = 0; i < live->settings.count; i++) memory_free((char *)live->settings.items[i].name);
    live->options.setting_count = live->settings.count = 0;
}

void live_destroy(Live *live) {
    if (!live) return;
    scene_close(live->watch.scene);
    watch_free(&live->watch);
    timeline_free(&live->timeline);
    forget_settings(live);
    ARRAY_FREE(live->settings);
    memory_free(live);
}

static void set_fault(Live *live, Fault fault) {
    live->fault = fault;
    live->overran &= fault != FAULT_NONE;
    snprintf(live->message, sizeof live->message, "%s", fault == FAULT_NONE ? "" : status_message());
    live->stale = live->report_stale = true;
}

static bool is_halted(const Live *live) { return live->fault != FAULT_NONE && live->fault != FAULT_RELOAD; }

/* The first error stands, since later ones tend to follow from it. */
static void halt_on(Live *live, Status status) {
    live->overran |= status == STATUS_STOPPED || status == STATUS_LIMIT;
    if (status != STATUS_OK && !is_halted(live)) set_fault(live, FAULT_RUN);
}

static bool can_step(const Live *live) {
    return live->watch.scene && !is_halted(live) && !live->watch.scene->world->stopped;
}
static bool is_running(const Live *live) { return live->speed > 0 && can_step(live); }

static Status keep_setting(Live *live, const Command *command) {
    size_t name_size = strlen(command->name) + 1, at = 0;
    while (at < live->settings.count && strcmp(live->settings.items[at].name, command->name) != 0) at++;
    TRY(ARRAY_RESERVE(live->settings, at + 1));
    live->options.settings = live->settings.items;
    char *both = memory_new(name_size + command->text_size + 1, 1);
    if (!both) return FAIL_NO_MEMORY();
    memcpy(both, command->name, name_size);
    memcpy(both + name_size, command->text, command->text_size);
    if (at < live->settings.count) memory_free((char *)live->settings.items[at].name);
    live->settings.items[at] = (Setting){both, both + name_size};
    live->options.setting_count = live->settings.count = MAX(live->settings.count, at + 1);
    return STATUS_OK;
}

static uint64_t code_checksum(const Live *live) {
    SceneSource source = scene_source(live->watch.scene);
    return span_checksum((Span){source.text, source.size});
}

static void begin_run(Live *live) {
    live->latest_code = code_checksum(live);
    live->sampled_steps = -1;
    /* From now on they only meet new code and checkpoints, which they need not suit. */
    live->options.forgiving = true;
    timeline_restart(&live->timeline);
}

static void open_scene(Live *live, const Command *command) {
    if (live->watch.scene) return;
    live->options.seed = command->whole;
    live->options.forgiving = command->numbers[0] == 0;
    SceneSource source = {command->name, command->text, command->text_size, command->numbers[1] != 0};
    Scene *scene;
    Status status = scene_open(&scene, &source, &live->options);
    if (status == STATUS_OK) status = watch_instead(&live->watch, scene);
    set_fault(live, status == STATUS_OK ? FAULT_NONE : status == STATUS_USAGE ? FAULT_USAGE : FAULT_RUN);
    if (status == STATUS_OK) begin_run(live);
}

typedef struct {
    Live *live;
    const Command *command;
    bool only_looked;
} Delivery;

/* The script answers with pairs of a tone and a line for the console, and then whether it only looked. */
static void deliver(Scene *scene, void *context) {
    static const char *const HANDLERS[] = {
        [COMMAND_RELOAD] = "reloaded", [COMMAND_PARAM] = "param", [COMMAND_MESSAGE] = "handle"};
    Delivery *delivery = context;
    lua_State *lua = scene->lua;
    push_script_function(lua, "scene.session.messages", HANDLERS[delivery->command->kind]);
    lua_pushlstring(lua, delivery->command->text, delivery->command->text_size);
    lua_pushstring(lua, delivery->command->name);
    lua_call(lua, 2, 3);
    delivery->only_looked = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    size_t size;
    const char *line = lua_tolstring(lua, -1, &size);
    if (line) add_printed(delivery->live, lua_tostring(lua, -2)[0], line, size);
    world_bury(scene->world);
}

static void tell_scene(Live *live, const Command *command) {
    Delivery delivery = {live, command};
    double began = system_seconds();
    Status status = script_protect(live->watch.scene, MODE_SEQUENCE, deliver, &delivery);
    halt_on(live, status);
    if (status != STATUS_OK || command->kind == COMMAND_RELOAD)
        timeline_add_leap(&live->timeline);
    else if (!delivery.only_looked)
        timeline_add_command(&live->timeline, command, system_seconds() - began);
}

static void reload(Live *live, const Command *command) {
    Fault fault;
    SceneSource source = {command->name, command->text, command->text_size, command->numbers[1] != 0};
    if (reload_scene(live->watch.scene, &source, &live->options, &fault) != STATUS_OK) {
        set_fault(live, fault == FAULT_RELOAD && is_halted(live) ? live->fault : fault);
        return;
    }
    set_fault(live, FAULT_NONE);
    live->latest_code = code_checksum(live);
    tell_scene(live, command);
}

/* A snapshot that cannot be made or read leaves the run as it is. */
static void warn_on(Live *live, Status status) {
    if (status != STATUS_OK) add_printed(live, 'w', status_message(), strlen(status_message()));
}

static Status save(Live *live) {
    Draft *draft = &live->watch.draft;
    Bytes snapshot;
    TRY(scene_save(live->watch.scene, &snapshot));
    draft->head.saved_step = live->watch.scene->world->steps;
    draft_truncate(draft, SECTION_SNAPSHOT, 0);
    Status status = draft_append(draft, SECTION_SNAPSHOT, snapshot.items, snapshot.count);
    ARRAY_FREE(snapshot);
    return status;
}

static Status load(Live *live, const Command *command) {
    char folder[PATH_SIZE];
    bool keeps_settings = command->numbers[0] != 0;
    SceneOptions options = live->options;
    if (!keeps_settings) options.setting_count = 0;
    Scene *scene;
    TRY(scene_restore(&scene, &(SceneSource){command->name, command->text, command->text_size},
                      (Restoring){files_folder_of(command->name, folder) ? folder : NULL}, &options));
    TRY(watch_instead(&live->watch, scene));
    if (!keeps_settings) forget_settings(live);
    live->options.seed = scene->world->seed;
    live->speed = 0;
    set_fault(live, FAULT_NONE);
    begin_run(live);

    Draft *draft = &live->watch.draft;
    SceneSource source = scene_source(scene);
    draft_truncate(draft, SECTION_SAMPLES, 0);
    draft_truncate(draft, SECTION_SOURCE, 0);
    TRY(draft_append(draft, SECTION_SOURCE, source.name, strlen(source.name) + 1));
    return draft_append(draft, SECTION_SOURCE, source.text, source.size);
}

static void seek(Live *live, int64_t step) {
    if (live->fault == FAULT_RUN) set_fault(live, FAULT_NONE);
    live->frame_due = MAX(live->frame_due, system_seconds());
    halt_on(live, timeline_seek(&live->timeline, step));
}

/* A mean over about the last ten, or the last second if they are slower than that. */
static void approach(double *mean, double latest) {
    *mean += (latest - *mean) * (*mean == 0 ? 1 : MIN(MAX(latest, 0.1), 1));
}

static Status take_sample(Live *live) {
    Scene *scene = live->watch.scene;
    Draft *draft = &live->watch.draft;
    size_t count = scene_measure_count(scene);
    /* Rows of another length could not be told apart. */
    if (count != live->sampled_measures) draft_truncate(draft, SECTION_SAMPLES, 0);
    live->report_stale |= count != live->sampled_measures;
    live->sampled_measures = count;
    live->sampled_steps = scene->world->steps;
    size_t before = draft_count(draft, SECTION_SAMPLES);
    double began = system_seconds(), *row = draft_extend(draft, SECTION_SAMPLES, count + 2);
    if (!row) return FAIL_NO_MEMORY();
    row[0] = (double)scene->world->steps;
    row[1] = world_time(scene->world);
    Status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i++) status = scene_measure(scene, i, &row[i + 2]);
    if (status != STATUS_OK) draft_truncate(draft, SECTION_SAMPLES, before);
    live->sample_credit -= system_seconds() - began;
    return status;
}

static void sample_if_new(Live *live) {
    const Scene *scene = live->watch.scene;
    bool is_new = live->sampled_steps != scene->world->steps || live->sampled_measures != scene_measure_count(scene);
    if (is_new && !is_halted(live) && !timeline_in_past(&live->timeline)) halt_on(live, take_sample(live));
}

static void take_step(Live *live, double allowed) {
    Watch *watch = &live->watch;
    if (live->sampled_steps < 0 || watch->scene->world->steps < live->sampled_steps) sample_if_new(live);
    double before[PHASE_COUNT], began = system_seconds();
    memcpy(before, watch->scene->world->runtime.seconds, sizeof before);
    if (can_step(live)) halt_on(live, timeline_step(&live->timeline));
    const World *world = watch->scene->world;
    double took = system_seconds() - began;
    approach(&watch->step_seconds, took);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        approach(&watch->phase_seconds[phase], MAX(world->runtime.seconds[phase] - before[phase], 0));
    live->stale = true;
    live->report_stale |= world->stopped;
    /* A measure that takes a few microseconds is never worth skipping. */
    double earned = MAX(took, allowed) * WATCHING_SHARE + 2e-5;
    live->sample_credit = MIN(live->sample_credit + earned, MAX(earned, 0.05));
    if (live->sample_credit >= -SAMPLE_GRACE) sample_if_new(live);
}

/* Frames cover more than is in view, so that small moves of the camera need no new one. */
static void set_view(Live *live, const double numbers[COMMAND_NUMBERS]) {
    View *view = &live->watch.view;
    Vec min = vec(numbers[0], numbers[1], 0), max = vec(numbers[2], numbers[3], 0), size = vec_sub(max, min);
    Vec near_min = vec_add_scaled(min, size, -0.1), near_max = vec_add_scaled(max, size, 0.1);
    bool covered = near_min.x >= view->min.x && near_min.y >= view->min.y && near_max.x <= view->max.x &&
                   near_max.y <= view->max.y;
    if (covered && numbers[4] < view->scale * 1.2 && numbers[4] > view->scale / 1.2) return;
    *view = (View){vec_add_scaled(min, size, -0.35), vec_add_scaled(max, size, 0.35), numbers[4]};
    live->stale = true;
}

static void retry(Live *live) {
    if (live->watch.scene && live->fault == FAULT_RUN) set_fault(live, FAULT_NONE);
}

void live_apply(Live *live, const Command *command) {
    live->commands++;
    if (command->kind != COMMAND_READY && command->kind != COMMAND_VIEW) live->stale = live->report_stale = true;
    bool opened = live->watch.scene;
    switch (command->kind) {
    case COMMAND_SETTING: halt_on(live, keep_setting(live, command)); break;
    case COMMAND_OPEN: open_scene(live, command); break;
    case COMMAND_RELOAD:
        if (opened) reload(live, command);
        break;
    case COMMAND_PARAM:
    case COMMAND_MESSAGE:
        if (command->kind == COMMAND_PARAM) halt_on(live, keep_setting(live, command));
        if (opened) tell_scene(live, command);
        break;
    case COMMAND_PLAY:
        live->speed = command->numbers[0];
        live->step_due = system_seconds();
        if (live->speed > 0) retry(live);
        break;
    case COMMAND_STEP:
        retry(live);
        if (can_step(live)) take_step(live, 0);
        break;
    case COMMAND_VIEW: set_view(live, command->numbers); break;
    case COMMAND_SHOW: live->watch.extras = (unsigned)command->whole; break;
    case COMMAND_READY: live->room++; break;
    case COMMAND_SEEK:
        if (opened) seek(live, command->whole);
        break;
    case COMMAND_SAVE:
        if (opened) warn_on(live, save(live));
        break;
    case COMMAND_LOAD: warn_on(live, load(live, command)); break;
    case COMMAND_QUIT: break;
    }
}

static void capture(Live *live) {
    Watch *watch = &live->watch;
    if (!is_running(live)) sample_if_new(live);
    double began = work_seconds();
    int64_t steps = watch->scene->world->steps - watch->shown_steps;
    double each = MAX(watch->scene->world->dt / live->speed, watch->step_seconds);
    watch->draft.head.glide = is_running(live) ? (double)steps * each + watch->frame_seconds : SINGLE_STEP_GLIDE;
    halt_on(live, capture_world(watch));
    if (!live->overran) halt_on(live, capture_drawing(watch));
    if (!live->overran) halt_on(live, capture_senses(watch));
    double drawn = system_seconds();
    approach(&watch->frame_seconds, work_seconds() - began + live->packing_seconds);
    if (!live->report_stale && drawn < live->report_due && live->sampled_measures == scene_measure_count(watch->scene))
        return;
    sample_if_new(live);
    if (!live->overran) halt_on(live, capture_panels(watch));
    halt_on(live, capture_report(watch, !is_running(live)));
    live->report_due = drawn + MAX(REPORT_INTERVAL, (system_seconds() - drawn) / WATCHING_SHARE);
}

static Status describe_timeline(Live *live) {
    const Timeline *timeline = &live->timeline;
    Frame *head = &live->watch.draft.head;
    head->seed = live->watch.scene->world->seed;
    head->first_step = timeline_first_step(timeline);
    head->last_step = timeline->last_step;
    head->seeking = timeline->seeking;
    head->earlier_code = code_checksum(live) != live->latest_code;
    return draft_append(&live->watch.draft, SECTION_TIMELINE, timeline->trouble, strlen(timeline->trouble));
}

static bool wants_frame(const Live *live) { return live->stale && live->room > 0; }

Packet *live_frame(Live *live) {
    if (!wants_frame(live)) return NULL;
    Draft *draft = &live->watch.draft;
    live->frame_due = system_seconds() + FRAME_INTERVAL;
    if (live->watch.scene) capture(live);
    if (live->watch.scene) halt_on(live, describe_timeline(live));
    draft->head.speed = live->speed;
    draft->head.fault = live->fault;
    draft->head.commands = live->commands;
    Packet *packet = NULL;
    halt_on(live, draft_append(draft, SECTION_FAULT, live->message, strlen(live->message)));
    double began = work_seconds();
    halt_on(live, draft_pack(draft, &packet));
    live->packing_seconds = work_seconds() - began;
    if (!packet) return NULL;
    live->room--;
    live->stale = live->report_stale = false;
    return packet;
}

/* Very quick steps could make samples faster than the window reads them, and each frame would take longer. */
static bool wants_step(const Live *live) {
    return is_running(live) && !(live->stale && draft_count(&live->watch.draft, SECTION_SAMPLES) > MAX_SAMPLED);
}

Packet *live_advance(Live *live) {
    double now = system_seconds();
    if (live->timeline.seeking) {
        halt_on(live, timeline_catch_up(&live->timeline));
        live->stale = live->report_stale = true;
        return now >= live->frame_due + SEEKING_UNSEEN ? live_frame(live) : NULL;
    }
    /* The world is shown as it begins, in case its first step is a long one. */
    bool unseen = wants_frame(live) && live->frame_due == 0;
    if (wants_step(live) && now >= live->step_due && !unseen) {
        double allowed = live->watch.scene->world->dt / live->speed;
        live->step_due = MAX(live->step_due, now - LONGEST_CATCH_UP) + allowed;
        take_step(live, allowed);
    }
    return system_seconds() >= live->frame_due ? live_frame(live) : NULL;
}

double live_rest(const Live *live) {
    if (live->timeline.seeking) return 0;
    double due = MIN(wants_step(live) ? live->step_due : INFINITY, wants_frame(live) ? live->frame_due : INFINITY);
    return MAX(due - system_seconds(), 0);
}
