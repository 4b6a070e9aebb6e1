/* Eight doubles at a time. */
#include "kernels/kernels.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <math.h>

#define KERNEL __attribute__((target("avx512f"))) static
#define INLINE __attribute__((target("avx512f"), always_inline)) static inline

enum { WIDTH = 8 };
typedef __m512d vector;
typedef __mmask8 lane_mask;

INLINE lane_mask first_lanes(size_t count) {
    return (lane_mask)((1U << count) - 1);
}

INLINE vector broadcast(double value) {
    return _mm512_set1_pd(value);
}

INLINE vector load(const double *values) {
    return _mm512_loadu_pd(values);
}

INLINE vector load_or_zero(const double *values, lane_mask lanes) {
    return _mm512_maskz_loadu_pd(lanes, values);
}

INLINE vector load_or_infinity(const double *values, lane_mask lanes) {
    return _mm512_mask_loadu_pd(broadcast(INFINITY), lanes, values);
}

INLINE void store(double *values, vector value) {
    _mm512_storeu_pd(values, value);
}

INLINE void store_lanes(double *values, lane_mask lanes, vector value) {
    _mm512_mask_storeu_pd(values, lanes, value);
}

/* Gives `b` where `a` is NaN. */
INLINE vector minimum(vector a, vector b) {
    return _mm512_min_pd(a, b);
}

/* Each lane takes the value of the one below it; the first takes the last of `below`. */
INLINE vector shift_up(vector value, vector below) {
    return (vector)_mm512_alignr_epi64((__m512i)value, (__m512i)below, WIDTH - 1);
}

INLINE vector shift_down(vector value, vector above) {
    return (vector)_mm512_alignr_epi64((__m512i)above, (__m512i)value, 1);
}

INLINE vector fold_pairs(vector a, vector b) {
    return minimum(_mm512_unpacklo_pd(a, b), _mm512_unpackhi_pd(a, b));
}

INLINE vector fold_quarters(vector a, vector b) {
    return minimum(_mm512_shuffle_f64x2(a, b, 0x88), _mm512_shuffle_f64x2(a, b, 0xdd));
}

/* The least lane, in every lane. */
INLINE vector least_lane(vector value) {
    value = minimum(value, _mm512_shuffle_f64x2(value, value, 0x4e));
    value = minimum(value, _mm512_permutex_pd(value, 0x4e));
    return minimum(value, _mm512_permute_pd(value, 0x55));
}

/* Lane k is the least lane of values[k]. */
INLINE vector least_of_each(const vector *values) {
    return fold_quarters(
        fold_quarters(fold_pairs(values[0], values[1]), fold_pairs(values[2], values[3])),
        fold_quarters(fold_pairs(values[4], values[5]), fold_pairs(values[6], values[7])));
}

#include "kernels/vector_steps.h"

static bool is_supported(void) {
    return __builtin_cpu_supports("avx512f");
}

const kernel_set avx512_kernels = VECTOR_KERNELS("avx512");

#endif
