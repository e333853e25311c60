/* What a rule reads from outside itself: upvalues, globals, parameters and their tables.
 * Each read is repeated just before the rule runs. The program stays valid while every result fits its speculation. */
#pragma once
#include "rules/host.h"
#include "rules/ir/type.h"
#include "rules/runtime/value_map.h"
#include "rules/tables/feedback.h"

/* The contents of a larger table cost more to fetch than to read where they lie. */
enum { MAX_FETCHED_CAPACITY = 160 };

typedef enum {
    FETCH_UPVALUE,    /* of the function `from`, numbered key.x */
    FETCH_FIELD,      /* from[key], through __index tables */
    FETCH_LENGTH,     /* #from */
    FETCH_METHOD,     /* key, of an agent of the species numbered from.x */
    FETCH_CALL,       /* from(key, argument, extra), for builtins that only read */
    FETCH_CONTENTS,   /* every from[key] */
    FETCH_UPVALUE_ID, /* which variable the upvalue is */
} FetchKind;

typedef struct {
    FetchKind kind;
    Value from, key, argument, extra;
    bool mapped; /* results go to the map of tables, not to an input */
    bool failed; /* it needs a metamethod or raises an error, as the compiler found */
    bool loose;  /* it gives any table, and a plain one as a handle */
    int observation;
    Speculation speculation;
} Fetch;

typedef struct {
    ARRAY(Fetch) list;
    ARRAY(Value) inputs; /* one for each fetch */
    ValueMap tables;
    ARRAY(const void *) consulted; /* the addresses of the tables that they look into, once listed */
} Fetches;

/* Gets each of a fetch's results. Returns false if the fetch fails. */
typedef void FetchVisitor(void *context, Value key, Value value);
bool fetch_visit(const Host *host, const Fetch *fetch, FetchVisitor *visit, void *context);

/* Notes in the feedback which fetch does not fit. */
Status fetches_refresh(Fetches *fetches, const Host *host, Feedback *feedback, bool *fit);
Status fetches_list_consulted(Fetches *fetches, const Host *host);
void fetches_free(Fetches *fetches);
