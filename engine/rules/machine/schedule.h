/* From graph to program. */
#pragma once
#include "rules/front/graph.h"
#include "rules/machine/program.h"

Program schedule(Compiler *c);
