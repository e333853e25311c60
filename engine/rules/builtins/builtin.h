/* A descriptor says all that there is to say about a built-in function. Its Lua binding (script/api/binding.c), its
 * compiled call (lower_builtin.c) and the note on surplus arguments follow from it, so they cannot disagree.
 * Descriptors are constants, listed in script/api/ beside the library that they belong to. */
#pragma once
#include "base/random.h"
#include "base/range.h"
#include "sim/world.h"

#include <lua.h>

enum { MAX_PARAMETERS = 4, MAX_RESULTS = 2 };

typedef enum {
    TAKES_NOTHING,
    TAKES_NUMBER,
    TAKES_INTEGER,
    TAKES_VECTOR,
    TAKES_FINITE_VECTOR, /* even its length is finite */
    TAKES_POSITION,      /* finite, and with no z in a flat world */
    TAKES_CELL,          /* a position, as a cell of the field before the colon */
    /* What stands before the colon. */
    ON_VECTOR,
    ON_AGENT, /* a living one, as its position */
    ON_WORLD,
    ON_ROUTE, /* ready to be asked */
    ON_FIELD, /* to compile, it needs SAME_FOR_ALL or a lowering */
} ParameterType;

typedef struct {
    ParameterType type;
    /* For messages, such as "the radius". Without it a number is read as Lua's own functions read one, from a string
     * too. Before the colon, it is what an example would pass, if not "...". */
    const char *what;
    Range range;
    bool optional;
    double otherwise;
} Parameter;

typedef enum {
    GIVES_NOTHING,
    GIVES_NUMBER,
    GIVES_INTEGER,
    GIVES_BOOLEAN,
    GIVES_VECTOR,
    GIVES_DIRECTION, /* a vector with no z in a flat world */
} ResultType;

typedef enum {
    DRAWS_RANDOM = 1 << 0,
    READS_OBSTACLES = 1 << 1,
    SAME_FOR_ALL = 1 << 2, /* every agent gets one answer, so a compiled rule asks the binding once, before it runs */
} Effect;

/* An argument or a result. Integers and booleans are numbers. */
typedef union {
    double number;
    Vec vec;
    size_t route;
    Field *field;
    uint32_t cell;
} Scalar;

/* One call, for one agent. The arguments have been checked, so it cannot fail. Many threads may make one at once. */
typedef struct {
    const World *world;
    Random *random; /* only with DRAWS_RANDOM */
    Scalar in[MAX_PARAMETERS], out[MAX_RESULTS];
    bool missing; /* with `may_be_nil`, set this to make every result nil */
} Call;

struct Compiler;
struct Syms;

/* Builds a call from the graph's operations. It must give up wherever the binding would raise an error. */
typedef struct Syms Lowering(struct Compiler *c, struct Syms arguments);

typedef struct Builtin {
    const char *name;
    Parameter parameters[MAX_PARAMETERS];
    ResultType results[MAX_RESULTS];
    bool may_be_nil;
    unsigned effects;

    /* The work is one of these three. With none, it is the function that Lua's own library has by this name. */
    void (*scalar)(Call *call);
    double (*number)(double a, double b); /* quicker, for a function of one or two numbers that reads nothing else */
    lua_CFunction binding; /* for what `parameters` cannot say. Its upvalue is the table that it is defined in. */

    int arguments;   /* without `parameters`: the most that it takes, with what stands before the colon; 0 for any */
    Lowering *lower; /* in place of the call to `scalar` or `number`, and the only way to compile the others */
} Builtin;

static inline int parameter_count(const Builtin *builtin) {
    int count = 0;
    while (count < MAX_PARAMETERS && builtin->parameters[count].type) count++;
    return count;
}

static inline int result_count(const Builtin *builtin) {
    int count = 0;
    while (count < MAX_RESULTS && builtin->results[count]) count++;
    return count;
}
