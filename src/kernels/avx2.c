/* Four doubles at a time. avx512.c says what each operation does. */
#include "kernels/kernels.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <math.h>

#define KERNEL __attribute__((target("avx2"))) static
#define INLINE __attribute__((target("avx2"), always_inline)) static inline

enum { WIDTH = 4 };
typedef __m256d vector;
typedef __m256i lane_mask;

INLINE lane_mask first_lanes(size_t count) {
    static const int64_t window[2 * WIDTH] = {-1, -1, -1, -1};
    return _mm256_loadu_si256((const void *)(window + WIDTH - count));
}

INLINE vector broadcast(double value) {
    return _mm256_set1_pd(value);
}

INLINE vector load(const double *values) {
    return _mm256_loadu_pd(values);
}

INLINE vector load_or_zero(const double *values, lane_mask lanes) {
    return _mm256_maskload_pd(values, lanes);
}

INLINE vector load_or_infinity(const double *values, lane_mask lanes) {
    return _mm256_or_pd(load_or_zero(values, lanes),
                        _mm256_andnot_pd((vector)lanes, broadcast(INFINITY)));
}

INLINE void store(double *values, vector value) {
    _mm256_storeu_pd(values, value);
}

/* One to three lanes. AMD processors take many times longer over a masked store. */
INLINE void store_lanes(double *values, lane_mask lanes, vector value) {
    const int used = _mm256_movemask_pd((vector)lanes);
    values[0] = value[0];
    if (used & 2)
        values[1] = value[1];
    if (used & 4)
        values[2] = value[2];
}

INLINE vector minimum(vector a, vector b) {
    return _mm256_min_pd(a, b);
}

INLINE vector shift_up(vector value, vector below) {
    return _mm256_shuffle_pd(_mm256_permute2f128_pd(below, value, 0x21), value, 5);
}

INLINE vector shift_down(vector value, vector above) {
    return _mm256_shuffle_pd(value, _mm256_permute2f128_pd(value, above, 0x21), 5);
}

INLINE vector fold_pairs(vector a, vector b) {
    return minimum(_mm256_unpacklo_pd(a, b), _mm256_unpackhi_pd(a, b));
}

INLINE vector least_lane(vector value) {
    value = minimum(value, _mm256_permute2f128_pd(value, value, 1));
    return minimum(value, _mm256_permute_pd(value, 5));
}

INLINE vector least_of_each(const vector *values) {
    const vector a = fold_pairs(values[0], values[1]), b = fold_pairs(values[2], values[3]);
    return minimum(_mm256_permute2f128_pd(a, b, 0x21), _mm256_blend_pd(a, b, 0xc));
}

#include "kernels/vector_steps.h"

static bool is_supported(void) {
    return __builtin_cpu_supports("avx2");
}

const kernel_set avx2_kernels = VECTOR_KERNELS("avx2");

#endif
