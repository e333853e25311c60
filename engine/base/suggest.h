/* Answers a wrong name with the nearest valid one. Offer every valid name, then take the hint. */
#pragma once
#include "base/message.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *wrong;
    char nearest[64];
    int distance;
    char choices[320];
    int offered;
    bool choices_cut;
    char text[400];
} Suggestion;

Suggestion suggest_begin(const char *wrong);
void suggest_offer(Suggestion *suggestion, const char *valid);
void suggest_offer_all(Suggestion *suggestion, const char *const *valid); /* up to a NULL */

bool suggest_has_near_name(const Suggestion *suggestion);

/* A sentence to add to a message: "Did you mean 'energy'?" if a name is near, otherwise "Choose from: a, b, c.", or
 * nothing if none was offered. */
MessageArgument suggest_hint(const Suggestion *suggestion);

/* The same in words after a space, for a one-off message. */
const char *suggest_text(Suggestion *suggestion);
