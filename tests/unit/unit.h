/* cmocka, after the headers that it needs. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* As test.size in tests/support/test.lua. */
static inline int test_size(int full, int small) { return getenv("THRONG_SMALL") ? small : full; }

#define TEST(name) static void name(void **state __attribute__((unused)))
