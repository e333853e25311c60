/* A variable outside the rule that it only adds to, as in `eaten = eaten + 1`. The order of the additions cannot show
 * while all is in whole numbers that a double holds, so lanes add to a total, which Lua gets after the run. */
#pragma once
#include "rules/ir/op.h"
#include "rules/runtime/fetch.h"

#include <stdatomic.h>

#define COUNTER_MAX_AMOUNT 0x1p32
#define COUNTER_INEXACT                                                                                                \
    "it adds to a shared variable in other than whole numbers. Keep the amount in an agent's variable, and use "       \
    "Species:sum"

typedef struct {
    FetchKind kind; /* FETCH_UPVALUE or FETCH_FIELD */
    Value from, key;
    const Place *place; /* where it is first assigned */
    _Atomic int64_t total;
    _Atomic uint64_t sizes; /* the sum of the amounts' sizes, plus one for each */
    _Atomic bool has_float;
} Counter;

/* The upvalue's identity, or the table's address. */
const void *counter_home(const Host *host, FetchKind kind, Value from, Value key);
void counter_clear(Counter *counter);

/* Whether the total would give what the interpreter does. If `store`, it then becomes the variable's value. */
bool counter_settle(const Counter *counter, const Host *host, bool store);
