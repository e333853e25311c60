/* From graph to IR: drops what nothing needs, finds the `if` regions, and gives each value a number and a type. */
#pragma once
#include "rules/front/graph.h"

Ir linearize(Compiler *c);
