#include "base/suggest.h"

#include "base/memory.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 63 };

static bool alike(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Insertions, deletions, replacements and swaps of adjacent letters, ignoring case. */
static int edit_distance(const char *a, const char *b) {
    int rows = (int)MIN(strlen(a), LONGEST), columns = (int)MIN(strlen(b), LONGEST);
    int cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= rows; i++) cost[i][0] = i;
    for (int j = 0; j <= columns; j++) cost[0][j] = j;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

/* "velocity" for "vel" is as near as a slip of one key. */
static int distance_between(const char *wrong, const char *valid) {
    size_t shorter = MIN(strlen(wrong), strlen(valid));
    int distance = edit_distance(wrong, valid);
    return shorter >= 3 && strncmp(wrong, valid, shorter) == 0 ? MIN(distance, 2) : distance;
}

Suggestion suggest_begin(const char *wrong) { return (Suggestion){.wrong = wrong, .distance = INT_MAX}; }

void suggest_offer(Suggestion *suggestion, const char *valid) {
    int distance = strlen(valid) > LONGEST ? INT_MAX : distance_between(suggestion->wrong, valid);
    /* Ties go by the alphabet, because callers offer the keys of Lua tables in no steady order. */
    if (distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(valid, suggestion->nearest) < 0)) {
        suggestion->distance = distance;
        snprintf(suggestion->nearest, sizeof suggestion->nearest, "%s", valid);
    }
    size_t used = strlen(suggestion->choices), room = sizeof suggestion->choices - used;
    if (strlen(valid) + 3 > room) suggestion->choices_cut = true;
    if (!suggestion->choices_cut) snprintf(suggestion->choices + used, room, "%s%s", used ? ", " : "", valid);
    suggestion->offered++;
}

void suggest_offer_all(Suggestion *suggestion, const char *const *valid) {
    for (; *valid; valid++) suggest_offer(suggestion, *valid);
}

bool suggest_has_near_name(const Suggestion *suggestion) {
    int length = (int)strlen(suggestion->wrong);
    return suggestion->distance <= MAX(length / 3, 1 + (length > 3)) && suggestion->distance < length;
}

MessageArgument suggest_hint(const Suggestion *suggestion) {
    if (suggestion->offered == 0) return (MessageArgument){AS_NOTHING};
    if (suggest_has_near_name(suggestion)) return as_phrase("hint/did-you-mean", suggestion->nearest);
    return as_phrase(suggestion->choices_cut ? "hint/some-choices" : "hint/choices", suggestion->choices);
}

const char *suggest_text(Suggestion *suggestion) {
    Message message;
    message_set(&message, MESSAGE("plain", "", suggest_hint(suggestion)));
    message_words(&message, suggestion->text, sizeof suggestion->text);
    return suggestion->text;
}
