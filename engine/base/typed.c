#include "base/typed.h"

#include "base/memory.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 400, GROUP = 3 };

static const char DIGITS[] = "0123456789", MARKS[] = ".,", DIGITS_AND_MARKS[] = "0123456789., ";

/* Leaves ASCII signs, one kind of blank between groups, and none at the ends. */
static bool simplify(const char *text, char simple[LONGEST]) {
    static const struct {
        const char *typed;
        char meant;
    } SIGNS[] = {{"\u2212", '-'}, {"\u2013", '-'}, {"\u00a0", ' '}, {"\u2009", ' '}, {"\u202f", ' '},
                 {"\u2019", ' '}, {"'", ' '},      {"\t", ' '},     {"\r", ' '},     {"\n", ' '}};
    size_t size = 0;
    while (*text && size < LONGEST - 1) {
        size_t i = 0;
        while (i < COUNT_OF(SIGNS) && strncmp(text, SIGNS[i].typed, strlen(SIGNS[i].typed)) != 0) i++;
        simple[size] = *(i < COUNT_OF(SIGNS) ? &SIGNS[i].meant : text);
        text += i < COUNT_OF(SIGNS) ? strlen(SIGNS[i].typed) : 1;
        size += size || simple[0] != ' ';
    }
    while (size && simple[size - 1] == ' ') size--;
    simple[size] = '\0';
    return !*text;
}

static bool take_percent(char *text) {
    size_t size = strlen(text);
    if (!size || text[size - 1] != '%') return false;
    text[size - (size > 1 && text[size - 2] == ' ' ? 2 : 1)] = '\0';
    return true;
}

/* How many groups of three follow the first digits, each after the same mark. */
static size_t count_groups(const char *digits) {
    size_t first = strspn(digits, DIGITS), groups = 0;
    const char *at = digits + first;
    if (!first || first > GROUP || *digits == '0' || !*at || !strchr(DIGITS_AND_MARKS, *at)) return 0;
    for (; *at == digits[first] && strspn(at + 1, DIGITS) == GROUP; at += 1 + GROUP) groups++;
    return *at == digits[first] ? 0 : groups;
}

static void remove_group_marks(char *digits, size_t groups) {
    for (char *mark = digits + strspn(digits, DIGITS); groups--; mark += GROUP) memmove(mark, mark + 1, strlen(mark));
}

static bool read_plain(const char *text, TypedNumber *number) {
    char *end;
    errno = 0;
    number->whole = strtoll(text, &end, 10);
    number->is_whole = end > text && !*end && !errno;
    number->value = strtod(text, &end);
    if (!number->is_whole && fabs(number->value) <= 0x1p53 && number->value == floor(number->value)) {
        number->is_whole = true;
        number->whole = (int64_t)number->value;
    }
    return end > text && !*end && !isnan(number->value);
}

Status typed_number(const char *text, TypedNumber *number) {
    *number = (TypedNumber){0};
    char plain[LONGEST + sizeof "e-2"];
    bool fits = simplify(text, plain), percent = take_percent(plain);
    char *digits = plain + strspn(plain, "+-"), *mark = digits + strspn(digits, DIGITS);
    size_t groups = count_groups(digits);
    /* Of 1,500 and 1.500 alone, nothing tells whether the mark is a decimal one. */
    bool two_readings = groups == 1 && *mark != ' ' && !mark[1 + GROUP], has_comma = *mark == ',';
    bool ends_in_zero = two_readings && mark[GROUP] == '0';
    if (!two_readings && (groups != 1 || *mark == ' ' || strchr(MARKS, mark[1 + GROUP])))
        remove_group_marks(digits, groups);
    char *comma = strchr(plain, ',');
    if (comma) *comma = '.';
    if (percent) memcpy(plain + strlen(plain), "e-2", sizeof "e-2");
    if (!fits || !read_plain(plain, number)) return FAIL(STATUS_USAGE, "'%.60s' is not a number.", text);

    double value = number->value;
    if (two_readings && has_comma) {
        snprintf(number->doubt, sizeof number->doubt, "'%.40s' could mean %.12g or %.12g. Write one of those.", text,
                 value * 1000, value);
        return FAIL(STATUS_USAGE, "%s", number->doubt);
    }
    /* A zero adds nothing to decimals, so whoever types one there may be counting thousands. */
    if (ends_in_zero)
        snprintf(number->doubt, sizeof number->doubt, "'%.40s' is read as %.12g. If you meant %.12g, write that.", text,
                 value, value * 1000);
    return STATUS_OK;
}

int typed_numbers(const char *text, const char *separators, double *numbers, int most) {
    for (int count = 0; count < most; text++) {
        char part[LONGEST];
        TypedNumber number;
        size_t size = strcspn(text, separators);
        if (size >= sizeof part) break;
        snprintf(part, sizeof part, "%.*s", (int)size, text);
        if (typed_number(part, &number) != STATUS_OK || isinf(number.value)) break;
        numbers[count++] = number.value;
        text += size;
        if (!*text) return count;
    }
    return 0;
}
