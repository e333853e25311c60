/* Vectors, split into three numbers. Each formula repeats base/vec.h operation for operation. */
#pragma once
#include "rules/front/bytecode.h"
#include "rules/front/sym.h"

Sym vector_arithmetic(Compiler *c, Opcode opcode, Sym a, Sym b);
Sym vector_scale(Compiler *c, Sym a, Node *factor);
Sym vector_divide(Compiler *c, Sym a, Node *divisor);
Sym vector_rotate(Compiler *c, Sym a, Node *cosine, Node *sine);
Node *vector_dot(Compiler *c, Sym a, Sym b);
Node *vector_length(Compiler *c, Sym a);
Sym vector_index(Compiler *c, Sym a, Value key);
