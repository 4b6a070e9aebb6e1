/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(rng *random) {
    return scramble(random->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* In [0, 1). */
static inline double random_unit(rng *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* In [0, count). */
static inline size_t random_below(rng *random, size_t count) {
    return (size_t)(random_unit(random) * (double)count);
}

static inline bool random_chance(rng *random, double probability) {
    return random_unit(random) < probability;
}

/* Nearly normal, with variance 1. */
static inline double random_noise(rng *random) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += 2 * random_unit(random) - 1;
    return sum;
}

#endif
