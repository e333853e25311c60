/* A session's past: checkpoints, and the commands that came between them.
 *
 * Any step is reached by restoring the checkpoint before it and running on. Playing from the past repeats the commands
 * that were recorded, until a new one takes the run elsewhere. */
#pragma once
#include "script/snapshot/snapshot.h"
#include "wire/command.h"

/* A command, or else a checkpoint. */
typedef struct {
    int64_t step;
    Packet *command;
    Agent inspected; /* by the command's sender */
    Bytes snapshot;
    bool leap;      /* what led to this checkpoint cannot be repeated, so it is always restored */
    bool ends_step; /* and that was a step */
} Moment;

typedef struct {
    Scene *const *scene; /* its owner's */
    const SceneOptions *options;
    Status (*replace_scene)(void *owner, Scene *restored); /* which takes it over, even if it fails */
    void *owner;

    ARRAY(Moment) moments; /* the first is a checkpoint */
    size_t passed;         /* how many lie behind the scene */
    int64_t last_step;
    int64_t goal;
    bool seeking;
    size_t bytes;
    double work_due;            /* seconds of steps and commands until the next checkpoint */
    char trouble[MESSAGE_SIZE]; /* why the latest checkpoint failed, or "" */
} Timeline;

/* Forgets everything, and starts from the scene as it is, if there is one. */
void timeline_restart(Timeline *timeline);
void timeline_free(Timeline *timeline);

/* Takes the place of scene_step. */
Status timeline_step(Timeline *timeline);

/* Call after a command has changed the run. A reload reads files, and so it is a leap; so is whatever failed. */
void timeline_add_command(Timeline *timeline, const Command *command, Agent inspected, double seconds);
void timeline_add_leap(Timeline *timeline);

/* Sets out for a step, or the nearest one that there is. While `seeking`, each timeline_catch_up comes closer. */
Status timeline_seek(Timeline *timeline, int64_t step);
Status timeline_catch_up(Timeline *timeline);

int64_t timeline_first_step(const Timeline *timeline);
bool timeline_in_past(const Timeline *timeline);
