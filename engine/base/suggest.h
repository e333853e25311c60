/* Answers a wrong name with the nearest valid one. Offer every valid name, then take the text. */
#pragma once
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

/* " Did you mean 'energy'?" if a name is close, otherwise " Choose from: a, b, c.", or "" if none was offered. */
const char *suggest_text(Suggestion *suggestion);
