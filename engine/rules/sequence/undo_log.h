/* Changes to the world that can be taken back: what agents and cells hold, births, deaths and the stop flag.
 *
 * Nobody is buried while a log is open, so rows stay where they are, though a birth may move a column's memory.
 * Indexes are not logged. They never affect a result, so a rollback just forgets them. */
#pragma once
#include "sim/world.h"

typedef struct {
    double *const *array; /* a column's `now`, or a field's `values` */
    size_t index;
    double old;
} Overwritten;

/* All zeros is one that has not begun. */
typedef struct {
    ARRAY(Overwritten) writes;
    Rows births; /* the species of each */
    size_t slots, free_slots, dead;
    int64_t last_id;
    uint64_t draws;
    Random *random;
    bool stopped;
} UndoLog;

/* Keeps all that came before. */
void undo_begin(UndoLog *log, World *world, Random *random);
void undo_roll_back(UndoLog *log, World *world);
void undo_free(UndoLog *log);

/* Makes room for another write. A long log first drops all but the oldest write to each place, so that its size
 * follows that of the world, however long the code runs. */
bool undo_make_room(UndoLog *log);

/* Call before changing the number. These return false if there is no memory. */
static inline bool undo_save(UndoLog *log, double *const *array, size_t index) {
    if (log->writes.count == log->writes.capacity && !undo_make_room(log)) return false;
    log->writes.items[log->writes.count++] = (Overwritten){array, index, (*array)[index]};
    return true;
}

/* As world_spawn. The child is in the species' last row, and writes to that need not be saved. */
bool undo_spawn(UndoLog *log, World *world, Species *species, Vec pos, Vec heading);
