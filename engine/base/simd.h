/* Vector instructions, through the compilers' vector extensions, at the native width of the file that includes this.
 *
 * A file named *_simd.c is compiled once for each instruction set. It names its entry points with WIDE_NAME, a header
 * declares them with WIDE_DECLARE, and callers go through WIDE_CALL. Kernels give the same bits at every width: they
 * use only exactly rounded operations, and never add across lanes.
 *
 * Kernels that gain from AVX-512 too are listed in CMakeLists.txt, and use WIDEST_DECLARE and WIDEST_CALL. */
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h> /* immintrin.h would double the time that most files take to compile */
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
_Static_assert(__clang_major__ >= 16, "older versions of clang miscompile WebAssembly SIMD");
#endif

typedef enum { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512 } SimdLevel;

/* Chosen at start-up. THRONG_SIMD=baseline or THRONG_SIMD=avx2 in the environment keeps it lower. */
SimdLevel simd_level(void);
const char *simd_name(void);

#ifdef THRONG_HAS_AVX
#define WIDE_DECLARE(Result, name, ...)                                                                                \
    Result name##_baseline(__VA_ARGS__);                                                                               \
    Result name##_avx2(__VA_ARGS__)
#define WIDE_CALL(name) (simd_level() >= SIMD_AVX2 ? name##_avx2 : name##_baseline)
#define WIDEST_DECLARE(Result, name, ...)                                                                              \
    WIDE_DECLARE(Result, name, __VA_ARGS__);                                                                           \
    Result name##_avx512(__VA_ARGS__)
#define WIDEST_CALL(name) (simd_level() == SIMD_AVX512 ? name##_avx512 : WIDE_CALL(name))
#else
#define WIDE_DECLARE(Result, name, ...) Result name##_baseline(__VA_ARGS__)
#define WIDE_CALL(name) name##_baseline
#define WIDEST_DECLARE WIDE_DECLARE
#define WIDEST_CALL WIDE_CALL
#endif

#ifdef THRONG_BUILDING_AVX512
#define WIDE_NAME(name) name##_avx512
#define WIDE_BYTES 64
#elif defined(THRONG_BUILDING_AVX2)
#define WIDE_NAME(name) name##_avx2
#define WIDE_BYTES 32
#else
#define WIDE_NAME(name) name##_baseline
#define WIDE_BYTES 16
#endif

#define INLINE static inline __attribute__((always_inline))

/* A short loop whose length is a constant once its function is inlined. Given a count, clang would unroll it before
 * that, and then keep a loop for the remainder. */
#ifdef __clang__
#define UNROLLED_FOR _Pragma("clang loop unroll(full)") for
#else
#define UNROLLED_FOR _Pragma("GCC unroll 16") for
#endif

/* Arrays that kernels read are padded by WIDE_PADDING elements, so the last vector may run past the end. */
enum { DOUBLES = WIDE_BYTES / 8, FLOATS = WIDE_BYTES / 4, WIDE_PADDING = 8 };

/* They may be loaded from any element of an array. A comparison gives -1 or 0 in each lane. */
typedef double Doubles __attribute__((vector_size(WIDE_BYTES), aligned(8), may_alias));
typedef int64_t Longs __attribute__((vector_size(WIDE_BYTES), aligned(8), may_alias));
typedef uint64_t Words __attribute__((vector_size(WIDE_BYTES), aligned(8), may_alias));
typedef float Floats __attribute__((vector_size(WIDE_BYTES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(WIDE_BYTES), aligned(4), may_alias));

#define DOUBLES_AT(pointer) (*(Doubles *)(pointer))
#define FLOATS_AT(pointer) (*(Floats *)(pointer))
#define INTS_AT(pointer) (*(Ints *)(pointer))

#if WIDE_BYTES == 64
#define EVERY_DOUBLE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#define EVERY_FLOAT(f) EVERY_DOUBLE(f), f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)
#elif WIDE_BYTES == 32
#define EVERY_DOUBLE(f) f(0), f(1), f(2), f(3)
#define EVERY_FLOAT(f) EVERY_DOUBLE(f), f(4), f(5), f(6), f(7)
#else
#define EVERY_DOUBLE(f) f(0), f(1)
#define EVERY_FLOAT(f) EVERY_DOUBLE(f), f(2), f(3)
#endif
#define LANE_NUMBER(i) i

/* Subtracting +0 changes no number, not even -0. */
INLINE Doubles doubles_all(double x) { return x - (Doubles){0}; }
INLINE Floats floats_all(float x) { return x - (Floats){0}; }
INLINE Ints ints_counting(void) { return (Ints){EVERY_FLOAT(LANE_NUMBER)}; }

INLINE Doubles doubles_where(Longs mask, Doubles a) { return (Doubles)(mask & (Longs)a); }
INLINE Floats floats_where(Ints mask, Floats a) { return (Floats)(mask & (Ints)a); }
INLINE Doubles doubles_abs(Doubles a) { return (Doubles)((Longs)a & INT64_MAX); }
INLINE Floats floats_abs(Floats a) { return (Floats)((Ints)a & INT32_MAX); }

INLINE Doubles doubles_select(Longs mask, Doubles yes, Doubles no) {
#if WIDE_BYTES == 32
    return _mm256_blendv_pd(no, yes, (Doubles)mask);
#else
    return (Doubles)((mask & (Longs)yes) | (~mask & (Longs)no));
#endif
}

INLINE Floats floats_select(Ints mask, Floats yes, Floats no) {
#if WIDE_BYTES == 32
    return _mm256_blendv_ps(no, yes, (Floats)mask);
#else
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
#endif
}

/* Both give `a` unless `b` beats it. */
INLINE Doubles doubles_min(Doubles a, Doubles b) { return doubles_select(b < a, b, a); }
INLINE Doubles doubles_max(Doubles a, Doubles b) { return doubles_select(a < b, b, a); }
INLINE Floats floats_min(Floats a, Floats b) { return floats_select(b < a, b, a); }

INLINE Doubles doubles_sqrt(Doubles a) {
#if WIDE_BYTES == 64
    return _mm512_sqrt_pd(a);
#elif WIDE_BYTES == 32
    return _mm256_sqrt_pd(a);
#elif defined(__SSE2__)
    return _mm_sqrt_pd(a);
#elif defined(__wasm_simd128__)
    return (Doubles)wasm_f64x2_sqrt((v128_t)a);
#else
    return (Doubles){sqrt(a[0]), sqrt(a[1])};
#endif
}

INLINE Floats floats_sqrt(Floats a) {
#if WIDE_BYTES == 64
    return _mm512_sqrt_ps(a);
#elif WIDE_BYTES == 32
    return _mm256_sqrt_ps(a);
#elif defined(__SSE2__)
    return _mm_sqrt_ps(a);
#else
    return (Floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

INLINE Doubles doubles_floor(Doubles a) {
#if WIDE_BYTES == 64
    return _mm512_floor_pd(a);
#elif WIDE_BYTES == 32
    return _mm256_floor_pd(a);
#elif defined(__wasm_simd128__)
    return (Doubles)wasm_f64x2_floor((v128_t)a);
#else
    return (Doubles){floor(a[0]), floor(a[1])};
#endif
}

/* A mask as one bit for each lane. */
INLINE unsigned longs_bits(Longs mask) {
#if WIDE_BYTES == 64
    return _mm512_movepi64_mask((__m512i)mask);
#elif WIDE_BYTES == 32
    return (unsigned)_mm256_movemask_pd((Doubles)mask);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_pd((Doubles)mask);
#elif defined(__wasm_simd128__)
    return wasm_i64x2_bitmask((v128_t)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

INLINE unsigned ints_bits(Ints mask) {
#if WIDE_BYTES == 64
    return _mm512_movepi32_mask((__m512i)mask);
#elif WIDE_BYTES == 32
    return (unsigned)_mm256_movemask_ps((Floats)mask);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_ps((Floats)mask);
#elif defined(__wasm_simd128__)
    return wasm_i32x4_bitmask((v128_t)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

extern const int64_t SIMD_MASK_OF_BITS[16][4];
extern const uint8_t SIMD_LANES_OF_BITS[256][8];

/* The mask of the lowest DOUBLES bits. */
INLINE Longs longs_of_bits(uint64_t bits) {
#if WIDE_BYTES == 64
    return (Longs)_mm512_movm_epi64((__mmask8)bits);
#else
    return *(const Longs *)SIMD_MASK_OF_BITS[bits & ((1U << DOUBLES) - 1)];
#endif
}

/* AVX-512 holds masks as bits, and compilers do not see through one that has been a vector. So the hottest kernels
 * compare with these. Those of doubles give bits, and those of floats and ints give Picks, which & combines. */
#if WIDE_BYTES == 64
typedef __mmask16 Picks;
INLINE unsigned picks_bits(Picks picks) { return picks; }
INLINE Picks floats_at_most(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
INLINE Picks ints_less(Ints a, Ints b) { return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b); }
INLINE Picks ints_differ(Ints a, Ints b) { return _mm512_cmpneq_epi32_mask((__m512i)a, (__m512i)b); }
INLINE unsigned doubles_less(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
INLINE unsigned doubles_at_most(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ); }
INLINE unsigned doubles_equal(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ); }
INLINE Doubles doubles_pick(uint64_t bits, Doubles yes, Doubles no) {
    return _mm512_mask_mov_pd(no, (__mmask8)bits, yes);
}
#else
typedef Ints Picks;
INLINE unsigned picks_bits(Picks picks) { return ints_bits(picks); }
INLINE Picks floats_at_most(Floats a, Floats b) { return a <= b; }
INLINE Picks ints_less(Ints a, Ints b) { return a < b; }
INLINE Picks ints_differ(Ints a, Ints b) { return a != b; }
INLINE unsigned doubles_less(Doubles a, Doubles b) { return longs_bits(a < b); }
INLINE unsigned doubles_at_most(Doubles a, Doubles b) { return longs_bits(a <= b); }
INLINE unsigned doubles_equal(Doubles a, Doubles b) { return longs_bits(a == b); }
INLINE Doubles doubles_pick(uint64_t bits, Doubles yes, Doubles no) {
    return doubles_select(longs_of_bits(bits), yes, no);
}
#endif

/* Appends items[lane] for each set bit, and returns the new end. Reads and writes a whole vector. */
INLINE uint32_t *append_items(uint32_t *end, unsigned bits, const uint32_t *items) {
#if WIDE_BYTES == 64
    INTS_AT(end) = (Ints)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)INTS_AT(items));
    return end + __builtin_popcount(bits);
#elif WIDE_BYTES == 32
    __m256i picks = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)SIMD_LANES_OF_BITS[bits]));
    INTS_AT(end) = (Ints)_mm256_permutevar8x32_epi32((__m256i)INTS_AT(items), picks);
    return end + __builtin_popcount(bits);
#else
    for (int i = 0; i < FLOATS; i++) end[i] = items[SIMD_LANES_OF_BITS[bits][i]];
    return end + (0x4332322132212110U >> bits * 4 & 7);
#endif
}

/* Appends first + lane for each set bit, and returns the new end. Writes a whole vector. */
INLINE uint32_t *append_lanes(uint32_t *end, unsigned bits, uint32_t first) {
#if WIDE_BYTES == 64
    INTS_AT(end) = (Ints)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)(ints_counting() + (int32_t)first));
    return end + __builtin_popcount(bits);
#elif WIDE_BYTES == 32
    INTS_AT(end) =
        (Ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)SIMD_LANES_OF_BITS[bits])) + (int32_t)first;
    return end + __builtin_popcount(bits);
#elif defined(__wasm_simd128__)
    INTS_AT(end) = (Ints)wasm_u32x4_extend_low_u16x8(wasm_u16x8_load8x8(SIMD_LANES_OF_BITS[bits])) + (int32_t)first;
    return end + __builtin_popcount(bits);
#else
    const uint8_t *lanes = SIMD_LANES_OF_BITS[bits];
    INTS_AT(end) = (Ints){lanes[0], lanes[1], lanes[2], lanes[3]} + (int32_t)first;
    return end + (0x4332322132212110U >> bits * 4 & 7);
#endif
}
