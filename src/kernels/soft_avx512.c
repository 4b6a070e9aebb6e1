/* Soft minima, eight columns at a time. */
#include "kernels/soft.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define TARGET __attribute__((target("avx512f")))
#define lanes_min _mm512_min_pd
#define lanes_max _mm512_max_pd

enum { WIDTH = 8 };
typedef __m512d lanes;

TARGET static inline lanes load_first(const double *values, size_t count) {
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), values);
}

TARGET static inline void store_first(double *values, size_t count, lanes stored) {
    _mm512_mask_storeu_pd(values, (__mmask8)((1U << count) - 1), stored);
}

#include "kernels/soft_lanes.h"

TARGET void soft_minima_avx512(const soft_matrix *matrices, size_t count, size_t columns,
                               double temperature, double *minima, double *soft_minima) {
    soft_minima_in_lanes(matrices, count, columns, temperature, minima, soft_minima);
}

#endif
