/* Soft minima, four columns at a time. */
#include "kernels/soft.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
#define lanes_min _mm256_min_pd
#define lanes_max _mm256_max_pd

enum { WIDTH = 4 };
typedef __m256d lanes;

TARGET static inline __m256i mask_of(size_t count) {
    return (__m256i){0, 1, 2, 3} < (long long)count;
}

TARGET static inline lanes load_first(const double *values, size_t count) {
    return _mm256_maskload_pd(values, mask_of(count));
}

TARGET static inline void store_first(double *values, size_t count, lanes stored) {
    if (count == WIDTH) /* a masked store is slow on some processors */
        _mm256_storeu_pd(values, stored);
    else
        for (size_t k = 0; k < count; k++)
            values[k] = stored[k];
}

#include "kernels/soft_lanes.h"

TARGET void soft_minima_avx2(const soft_matrix *matrices, size_t count, size_t columns,
                             double temperature, double *minima, double *soft_minima) {
    soft_minima_in_lanes(matrices, count, columns, temperature, minima, soft_minima);
}

#endif
