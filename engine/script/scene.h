/* A running scene: its world, its Lua state and its compiled rules. This is the script layer's door.
 * One thread at a time may use a scene. No Lua error escapes: each becomes a Status with a diagnostic. */
#pragma once
#include "base/status.h"
#include "script/sandbox/watchdog.h"
#include "sim/world.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Scene Scene;

/* A parameter's value as the user typed it. */
typedef struct {
    const char *name, *value;
} Setting;

typedef struct {
    const char *name; /* the file's name in messages */
    const char *text;
    size_t size;
    bool is_file;    /* `name` is its path, so it may read the files beside it */
    int legacy_line; /* as in Text, if it has been decoded already */
} SceneSource;

typedef struct SceneOptions {
    int64_t seed;
    int threads; /* 0 for every core */
    bool interpret;
    const char *index;       /* takes the place of the one that the scene starts with; may be NULL */
    bool skip_setup;         /* to learn a scene's title and parameters without making its agents */
    bool forgiving;          /* ignores settings that do not suit the scene */
    bool is_guest;           /* in another's program, so it must neither send signals nor end the process */
    const Setting *settings; /* read only while opening */
    size_t setting_count;
    void (*print)(void *context, const char *line, size_t size); /* gets the scene's `print`, without a newline */
    void *print_context;
    void (*note)(void *context, const char *line, size_t size); /* gets the engine's notes; without it, `print` does */
    Watchdog *watchdog;                                         /* to stop it from outside; may be NULL */
    /* Hears when a rule stops compiling or keeps giving up, and why; may be NULL. */
    void (*slow_note)(void *context, const char *line, size_t size);
    const struct SceneOptions *typed; /* whose settings name the files that it may read, if not its own */
} SceneOptions;

/* Loads the scene and runs its setup. A wrong setting is STATUS_USAGE. */
Status scene_open(Scene **scene, const SceneSource *source, const SceneOptions *options);
void scene_close(Scene *scene);

Status scene_step(Scene *scene);
World *scene_world(Scene *scene);
SceneSource scene_source(const Scene *scene); /* the scene owns it */
const char *scene_title(const Scene *scene);  /* "" if it has none; likewise its about */
const char *scene_about(const Scene *scene);

size_t scene_measure_count(const Scene *scene);
const char *scene_measure_name(const Scene *scene, size_t measure);
Status scene_measure(Scene *scene, size_t measure, double *value);

/* Covers every agent and field. */
Status scene_hash(Scene *scene, uint64_t *hash);

/* Gives the options' `note` a line for each slip that Lua accepts, such as a name that is never set. */
Status scene_note_slips(Scene *scene);

/* Runs each panel, each measure and `draw` once. The options' `note` hears if either of the last two writes a Lua
 * variable. */
Status scene_try_watchers(Scene *scene, Status (*draw)(Scene *scene));

typedef enum { RULE_NONE, RULE_COMPILED, RULE_INTERPRETED } RuleMode;

typedef struct {
    RuleMode mode;
    const Diagnostic *slow_note; /* why it is interpreted, or often has been; may be NULL */
    bool too_short;              /* it is interpreted because compiling would gain nothing */
    int64_t compiled_steps, interpreted_steps;
    bool may_change_lua;       /* though it is compiled */
    const Diagnostic *remarks; /* anything else that its author should know */
    size_t remark_count;
    const char *backend; /* what runs it if it is compiled, as rules/backend.h names it; otherwise NULL */
    const struct Ir *ir; /* what it was compiled to, or NULL; it lasts until the next step or report */
} RuleReport;

/* Every species and every field may have a step. They are numbered in that order, before the functions that have
 * been applied, and no two have one name. */
size_t scene_rule_count(const Scene *scene);
const char *scene_rule_name(const Scene *scene, size_t number);

/* How a step runs now. The notes last until the next call into the scene. */
Status scene_rule_report(Scene *scene, size_t number, RuleReport *report);

/* The same for scene.update, for the later calls if there have been any, and for a measure. */
Status scene_update_report(Scene *scene, RuleReport *report);
Status scene_laters_report(Scene *scene, RuleReport *report);
Status scene_measure_report(Scene *scene, size_t measure, RuleReport *report);

/* The wall time of the code in sequence, summed over all steps. A part that has never run has none. Rules that
 * `apply` runs count apart from the code that calls it, and scene.setup's count too. */
typedef enum {
    SEQUENCE_BIRTHS,
    SEQUENCE_APPLIED,
    SEQUENCE_TURNS,
    SEQUENCE_LATERS,
    SEQUENCE_UPDATE,
    SEQUENCE_PARTS
} SequencePart;
double scene_sequence_seconds(const Scene *scene, SequencePart part);
