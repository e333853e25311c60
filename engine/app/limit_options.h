/* The options that change limits (base/limits.h). Every command takes them, and they act at once. */
#pragma once
#include "base/limits.h"
#include "base/suggest.h"

/* LIMIT_COUNT if the word is none of them; they are then offered as suggestions. */
Limit limit_option_find(const char *word, Suggestion *suggestion);

/* `text` is NULL if the value is missing. */
Status limit_option_parse(Limit limit, const char *text, double *amount);
Status limit_option_apply(Limit limit, const char *text);
void limit_options_print_help(void);
