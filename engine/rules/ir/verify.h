/* Checks what ir.h and op.h promise a back end, from the IR alone. Builds with assertions check every rule. */
#pragma once
#include "rules/ir/ir.h"

/* STATUS_ERROR, with a message that names the first instruction at fault. */
Status ir_verify(const Ir *ir);
