/* Logic on masks. Each carries a binary decision diagram, so those that are equal by logic are one node. */
#pragma once
#include "rules/front/graph.h"

void masks_begin(Compiler *c);
Node *mask_and(Compiler *c, Node *a, Node *b);
Node *mask_or(Compiler *c, Node *a, Node *b);
Node *except(Compiler *c, Node *a, Node *b);
Node *negation(Compiler *c, Node *a);
bool implies(Compiler *c, const Node *a, const Node *b);
bool masks_disjoint(Compiler *c, const Node *a, const Node *b);

/* Makes a node a mask of which nothing is known but that it lies within another. */
Node *mask_within(Compiler *c, Node *node, const Node *outer);
