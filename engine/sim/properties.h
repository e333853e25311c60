/* What every agent has, whatever its species declares. Each property is one row of properties.c, from which its column,
 * its species' option and the checks in the interpreter, the compiler and snapshots all follow. */
#pragma once
#include "base/range.h"
#include "sim/species.h"

/* A member of an agent is a variable, by its index, or one of these, which are worked out from variables. */
enum { MEMBER_ID = -1, MEMBER_ALIVE = -2, MEMBER_SPEED = -3, MEMBER_HEADING = -4, MEMBER_NONE = -5 };

typedef struct {
    const char *name; /* "" if scenes cannot see it */
    VariableType type;
    Value first;
    Range range; /* of a number */
} Property;

/* For a member above MEMBER_NONE and below VAR_FIRST_DECLARED. */
const Property *property_of(int member);

/* The member that scenes know by this name, or MEMBER_NONE. */
int species_find_member(const Species *species, const char *name);

/* A stored number that scenes can see is also an option of the species, which gives its first value. */
static inline bool property_is_option(int member) {
    return member >= VAR_POS && property_of(member)->type == TYPE_NUMBER;
}

static inline bool member_is_vector(const Species *species, int member) {
    return member == MEMBER_HEADING || (member >= 0 && species->variables.items[member].type == TYPE_VECTOR);
}
