/* Makes one turn of a loop into a real loop. */
#pragma once
#include "rules/front/graph.h"

typedef struct Loop {
    /* Compiles one turn. It leaves the state of the lanes that go round again, and an edge for each way out. */
    void (*turn)(Compiler *c, const struct Loop *loop);
    int first, latch, last; /* instructions: a `for` loop's body ends before its latch */
    int base, live;         /* registers: its own state, and the first that is dead between turns */
} Loop;

/* Leaves no lanes current, and an edge for each way out. */
void repeat_turn(Compiler *c, const Loop *loop);
