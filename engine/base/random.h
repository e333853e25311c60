/* Counter-based random numbers: the n-th draw of a key is a pure function of both, so threads cannot reorder them.
 * The mixer and its constants are those of SplitMix64 (Steele, Lea and Flood, 2014). */
#pragma once
#include <stdint.h>
#include <string.h>

#define MIX_FIRST 0xbf58476d1ce4e5b9U
#define MIX_SECOND 0x94d049bb133111ebU
#define MIX_STEP 0x9e3779b97f4a7c15U

static inline uint64_t hash_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * MIX_FIRST;
    bits = (bits ^ bits >> 27) * MIX_SECOND;
    return bits ^ bits >> 31;
}

static inline uint64_t random_bits(uint64_t key, uint64_t draw) { return hash_mix(key + (draw + 1) * MIX_STEP); }

/* A new key, or a running hash, that depends on both. */
static inline uint64_t hash_combine(uint64_t key, uint64_t value) { return hash_mix(random_bits(key, 0) ^ value); }

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = hash_combine(hash, (unsigned char)bytes[i]);
    return hash;
}

static inline uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double double_of(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* In [0, 1). */
static inline double random_unit(uint64_t key, uint64_t draw) {
    return (double)(int64_t)(random_bits(key, draw) >> 11) * 0x1p-53;
}

typedef struct {
    uint64_t key, draws;
} Random;

static inline double random_next(Random *random) { return random_unit(random->key, random->draws++); }

/* Fisher and Yates's, from the last item down. It takes one draw fewer than there are items. */
static inline void random_shuffle(Random *random, uint32_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        size_t pick = (size_t)(int64_t)(random_next(random) * (double)(int64_t)left);
        uint32_t picked = items[pick];
        items[pick] = items[left - 1];
        items[left - 1] = picked;
    }
}

/* Each takes as many draws as it needs. Counts are whole numbers, and the scale of the gamma distribution is 1. */
double random_gamma(Random *random, double shape);
double random_binomial(Random *random, double trials, double chance);
double random_poisson(Random *random, double mean);
