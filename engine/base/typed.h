/* The one rule for numbers that people type: on the command line, for a parameter, and in the window.
 *
 *   0.5  0,5  5e-1  50%                       a half
 *   1 000  1,000,000  1.000.000  1.234,5      digits in groups of three
 *   1,500                                     refused: a thousand and a half, or one and a half?
 *   1.500                                     one and a half, with a doubt
 */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double value; /* may be infinite, but is never NaN */
    bool is_whole;
    int64_t whole;   /* if it is whole; exact where `value` is not */
    char doubt[200]; /* "", or sentences that say what was understood and what else may have been meant */
} TypedNumber;

/* STATUS_USAGE if it is no number, or could be two. In the second case it has a doubt, which is the message too. */
Status typed_number(const char *text, TypedNumber *number);

/* Reads up to `most` finite numbers between any of the separators. Returns how many, or 0 if there is anything else. */
int typed_numbers(const char *text, const char *separators, double *numbers, int most);
