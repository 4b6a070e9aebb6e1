/* Eight floats at a time. */
#include "kernels/single.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <math.h>

#define KERNEL __attribute__((target("avx2"))) static
#define INLINE __attribute__((target("avx2"), always_inline)) static inline
#define BEYOND INFINITY
#define SCORE_OFFSET 0

enum { LANES = 8 };
typedef float number;
typedef number vector __attribute__((vector_size(LANES * sizeof(number)), may_alias));
typedef vector total;
typedef int32_t mask __attribute__((vector_size(sizeof(vector))));

INLINE vector minimum(vector a, vector b) {
    return _mm256_min_ps(a, b);
}

INLINE vector least_lane(vector value) {
    value = minimum(value, _mm256_permute2f128_ps(value, value, 1));
    value = minimum(value, _mm256_permute_ps(value, 0x4e));
    return minimum(value, _mm256_permute_ps(value, 0xb1));
}

INLINE vector fold_pairs(vector a, vector b) {
    return minimum(_mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xdd));
}

INLINE vector least_of_each(const vector *values) {
    const vector a = fold_pairs(fold_pairs(values[0], values[1]), fold_pairs(values[2], values[3]));
    const vector b = fold_pairs(fold_pairs(values[4], values[5]), fold_pairs(values[6], values[7]));
    return minimum(_mm256_permute2f128_ps(a, b, 0x21), _mm256_blend_ps(a, b, 0xf0));
}

#include "kernels/node_loops.h"

const panel_kernels avx2_float_panels = {LANES, sweep_step, label_step};
const node_kernels avx2_float_nodes = {LANES, visit_nodes};

#endif
