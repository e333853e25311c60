/* Lua's operators. Integers are held as doubles, which is exact below 2^53; past that the rule gives up. */
#pragma once
#include "rules/front/bytecode.h"
#include "rules/front/sym.h"

Sym arithmetic(Compiler *c, Opcode opcode, Sym a, Sym b);
Sym negate(Compiler *c, Sym a);
Sym whole_number(Compiler *c, Node *x);
Sym as_integer(Compiler *c, Sym a);
Node *equal(Compiler *c, Sym a, Sym b);
Node *order(Compiler *c, Op op, Sym a, Sym b);
