#include "sim/properties.h"

#include <assert.h>
#include <string.h>

/* The square of any greater speed might not be finite. */
#define FASTEST 1e150

#define ROW(member) [(member)-MEMBER_NONE - 1]

static const Property PROPERTIES[] = {
    ROW(MEMBER_HEADING) = {"heading", TYPE_VECTOR},
    ROW(MEMBER_SPEED) = {"speed", TYPE_NUMBER, .range = {-FASTEST, FASTEST, "of a sensible size"}},
    ROW(MEMBER_ALIVE) = {"alive", TYPE_BOOLEAN},
    ROW(MEMBER_ID) = {"id", TYPE_NUMBER},
    ROW(VAR_ID) = {"", TYPE_NUMBER, {{KIND_FLOAT}}},
    ROW(VAR_SLOT) = {"", TYPE_NUMBER, {{KIND_FLOAT}}},
    ROW(VAR_FACING) = {"", TYPE_VECTOR, {{KIND_VECTOR, 1}}},
    ROW(VAR_POS) = {"pos", TYPE_VECTOR, {{KIND_VECTOR}}},
    ROW(VAR_VEL) = {"vel", TYPE_VECTOR, {{KIND_VECTOR}}},
    ROW(VAR_RADIUS) = {"radius", TYPE_NUMBER, {{KIND_FLOAT, 0.5}}, RANGE_NOT_NEGATIVE},
    ROW(VAR_MASS) = {"mass", TYPE_NUMBER, {{KIND_FLOAT, 1}}, RANGE_POSITIVE},
    ROW(VAR_COLOR) = {"color", TYPE_COLOR}, /* each species brings its own first one */
};
static_assert(COUNT_OF(PROPERTIES) == VAR_FIRST_DECLARED - MEMBER_NONE - 1, "every built-in variable has a row");

const Property *property_of(int member) {
    assert(member > MEMBER_NONE && member < VAR_FIRST_DECLARED);
    return &PROPERTIES ROW(member);
}

int species_find_member(const Species *species, const char *name) {
    int variable = species_find(species, name);
    if (variable >= 0) return variable;
    int member = MEMBER_ID;
    while (member > MEMBER_NONE && strcmp(property_of(member)->name, name) != 0) member--;
    return member;
}
