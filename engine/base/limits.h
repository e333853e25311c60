/* How much a scene may take. Limits hold for the whole process, so set them before any scene runs. */
#pragma once
#include "base/status.h"

typedef enum {
    LIMIT_MEMORY,  /* bytes, Lua's and the engine's together */
    LIMIT_AGENTS,  /* in one world */
    LIMIT_CELLS,   /* in all fields of one world */
    LIMIT_FILE,    /* bytes in one scene, module or data file */
    LIMIT_NESTING, /* modules and coroutines that run inside one another */
    LIMIT_OUTPUT,  /* bytes printed during one call into a scene */
    LIMIT_TIME,    /* seconds for one such call */
    LIMIT_COUNT,
} Limit;

typedef struct {
    const char *flag, *value_name, *help;
    const char *code;   /* of the sentence for passing it, which takes the limit in the flag's units */
    double unit, usual; /* the flag counts in `unit`s, and its default is `usual` */
} LimitInfo;

extern const LimitInfo LIMITS[LIMIT_COUNT];

/* Infinite if there is none. */
double limit_of(Limit limit);

/* 0 brings back the default. */
void limit_set(Limit limit, double amount);

/* Sets the message that names the limit and its flag, and returns STATUS_LIMIT. */
Status limit_passed(Limit limit);

static inline Status limit_check(Limit limit, double amount) {
    return amount <= limit_of(limit) ? STATUS_OK : limit_passed(limit);
}
