/* Sixteen 16-bit integers at a time. */
#include "kernels/single.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define KERNEL __attribute__((target("avx2"))) static
#define INLINE __attribute__((target("avx2"), always_inline)) static inline
#define BEYOND (INT16_MAX - MOST_SHORT_CAP)
#define SCORE_OFFSET BEYOND

enum { LANES = 16 };
typedef int16_t number;
typedef number vector __attribute__((vector_size(LANES * sizeof(number)), may_alias));
typedef vector mask;
typedef uint16_t total __attribute__((vector_size(sizeof(vector))));

INLINE vector minimum(vector a, vector b) {
    return (vector)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

#include "kernels/panel_loops.h"

const panel_kernels avx2_short_panels = {LANES, sweep_step, label_step};

#endif
