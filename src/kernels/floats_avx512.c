/* Sixteen floats at a time. */
#include "kernels/single.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <math.h>

#define KERNEL __attribute__((target("avx512f"))) static
#define INLINE __attribute__((target("avx512f"), always_inline)) static inline
#define BEYOND INFINITY
#define SCORE_OFFSET 0

enum { LANES = 16 };
typedef float number;
typedef number vector __attribute__((vector_size(LANES * sizeof(number)), may_alias));
typedef vector total;
typedef int32_t mask __attribute__((vector_size(sizeof(vector))));

INLINE vector minimum(vector a, vector b) {
    return _mm512_min_ps(a, b);
}

#include "kernels/panel_loops.h"

const panel_kernels avx512_float_panels = {LANES, sweep_step, label_step};

#endif
