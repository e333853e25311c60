/* Runs a watched scene on a thread of its own, and is the interface's connection to it.
 * A scene that is left behind closes itself when it next looks at its commands, so leaving never waits. */
#pragma once
#include "script/scene.h"
#include "ui/ui.h"

typedef struct Simulation Simulation;

/* All zeros but for the options is one that runs nothing yet. */
typedef struct {
    SceneOptions options;
    Simulation *current, *retired;
} Simulations;

Connection simulations_link(Simulations *simulations);

/* Waits a moment for the threads to end. One that is stuck keeps its memory. */
void simulations_close(Simulations *simulations);
