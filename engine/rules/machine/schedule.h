/* From the IR to a program for the batch machine. */
#pragma once
#include "rules/machine/program.h"

/* The program's memory is the arena's. It has no code if it needs more registers than an instruction can name. */
Status schedule(Program *program, const Ir *ir, Arena *arena);
