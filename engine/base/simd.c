#include "base/simd.h"

#include "base/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#define BIT(n, i) ((n) >> (i)&1)
#define TIMES_4(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define TIMES_16(f, n) TIMES_4(f, n), TIMES_4(f, (n) + 4), TIMES_4(f, (n) + 8), TIMES_4(f, (n) + 12)
#define TIMES_64(f, n) TIMES_16(f, n), TIMES_16(f, (n) + 16), TIMES_16(f, (n) + 32), TIMES_16(f, (n) + 48)

#define MASK(n)                                                                                                        \
    { -BIT(n, 0), -BIT(n, 1), -BIT(n, 2), -BIT(n, 3) }
alignas(CACHE_LINE) const int64_t SIMD_MASK_OF_BITS[16][4] = {TIMES_16(MASK, 0)};

/* The k-th set bit comes after every prefix that holds k or fewer. */
#define SHORT_OF(n, k, prefix) (__builtin_popcount((n) & (prefix)) <= (k))
#define LANE(n, k)                                                                                                     \
    (SHORT_OF(n, k, 1) + SHORT_OF(n, k, 3) + SHORT_OF(n, k, 7) + SHORT_OF(n, k, 15) + SHORT_OF(n, k, 31) +             \
     SHORT_OF(n, k, 63) + SHORT_OF(n, k, 127))
#define LANES(n)                                                                                                       \
    { LANE(n, 0), LANE(n, 1), LANE(n, 2), LANE(n, 3), LANE(n, 4), LANE(n, 5), LANE(n, 6), LANE(n, 7) }
alignas(CACHE_LINE) const uint8_t SIMD_LANES_OF_BITS[256][8] = {TIMES_64(LANES, 0), TIMES_64(LANES, 64),
                                                                TIMES_64(LANES, 128), TIMES_64(LANES, 192)};

static const char *const NAMES[] = {"baseline", "avx2", "avx512"};
static SimdLevel level;

#ifdef THRONG_HAS_AVX
static SimdLevel highest_level(void) {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return SIMD_BASELINE;
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return avx512 ? SIMD_AVX512 : SIMD_AVX2;
}

__attribute__((constructor)) static void choose_instructions(void) {
    const char *wanted = getenv("THRONG_SIMD");
    while (level < highest_level() && !(wanted && strcmp(wanted, NAMES[level]) == 0)) level++;
}
#endif

SimdLevel simd_level(void) { return level; }
const char *simd_name(void) { return NAMES[level]; }
