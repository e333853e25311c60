#include "app/limit_options.h"

#include "base/text.h"
#include "base/typed.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Limit limit_option_find(const char *word, Suggestion *suggestion) {
    Limit limit = 0;
    for (; limit < LIMIT_COUNT && strcmp(word, LIMITS[limit].flag) != 0; limit++)
        suggest_offer(suggestion, LIMITS[limit].flag);
    return limit;
}

Status limit_option_parse(Limit limit, const char *text, double *amount) {
    const LimitInfo *info = &LIMITS[limit];
    if (!text) return FAIL(STATUS_USAGE, "%s needs a value: %s %s.", info->flag, info->flag, info->value_name);
    TypedNumber number;
    if (typed_number(text, &number) != STATUS_OK || number.value <= 0)
        return FAIL(STATUS_USAGE, "%s takes %s, a number above 0, not '%s'.%s%s", info->flag, info->value_name, text,
                    *number.doubt ? " " : "", number.doubt);
    if (*number.doubt) text_printf_line(stderr, "note: for %s, %s", info->flag, number.doubt);
    *amount = number.value * info->unit;
    return STATUS_OK;
}

Status limit_option_apply(Limit limit, const char *text) {
    double amount;
    TRY(limit_option_parse(limit, text, &amount));
    limit_set(limit, amount);
    return STATUS_OK;
}

void limit_options_print_help(void) {
    puts("\nLimits:");
    for (const LimitInfo *info = LIMITS; info < LIMITS + LIMIT_COUNT; info++) {
        printf("  %s %-*s %s", info->flag, 20 - (int)strlen(info->flag), info->value_name, info->help);
        printf(isfinite(info->usual) ? " (default %.0f)\n" : "\n", info->usual);
    }
}
