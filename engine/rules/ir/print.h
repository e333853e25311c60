/* The IR as text, for `throng check --ir`. docs/architecture.md says how to read it. */
#pragma once
#include "rules/ir/ir.h"

#include <stdio.h>

void ir_print(FILE *file, const Ir *ir);
