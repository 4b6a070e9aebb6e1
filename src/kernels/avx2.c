/* Four doubles at a time. Masks keep the last vector of a row inside the row. */
#include "kernels/kernels.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <math.h>

#define AVX2 __attribute__((target("avx2")))

enum { WIDTH = 4 };

static bool is_supported(void) {
    return __builtin_cpu_supports("avx2");
}

AVX2 static __m256i first_lanes(size_t count) {
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x((long long)count), _mm256_setr_epi64x(0, 1, 2, 3));
}

AVX2 static void column_minima(const cost_matrix *matrix, const double *added, double *minima) {
    for (size_t b = 0; b < matrix->columns; b += WIDTH) {
        const __m256i lanes = first_lanes(matrix->columns - b);
        __m256d least = _mm256_set1_pd(INFINITY);
        for (size_t a = 0; a < matrix->rows; a++) {
            const __m256d costs = _mm256_maskload_pd(matrix_row(matrix, a) + b, lanes);
            least = _mm256_min_pd(_mm256_add_pd(costs, _mm256_set1_pd(added[a])), least);
        }
        _mm256_maskstore_pd(minima + b, lanes, least);
    }
}

AVX2 static double least_lane(__m256d values) {
    const __m128d pair =
        _mm_min_pd(_mm256_castpd256_pd128(values), _mm256_extractf128_pd(values, 1));
    return _mm_cvtsd_f64(_mm_min_sd(pair, _mm_unpackhi_pd(pair, pair)));
}

AVX2 static void row_minima(const cost_matrix *matrix, const double *added, double *minima) {
    const size_t whole = matrix->columns / WIDTH * WIDTH;
    const __m256i lanes = first_lanes(matrix->columns - whole);
    const __m256d added_tail =
        _mm256_blendv_pd(_mm256_set1_pd(INFINITY), _mm256_maskload_pd(added + whole, lanes),
                         _mm256_castsi256_pd(lanes));
    for (size_t a = 0; a < matrix->rows; a++) {
        const double *row = matrix_row(matrix, a);
        __m256d least = _mm256_add_pd(_mm256_maskload_pd(row + whole, lanes), added_tail);
        for (size_t b = 0; b < whole; b += WIDTH)
            least = _mm256_min_pd(
                _mm256_add_pd(_mm256_loadu_pd(row + b), _mm256_loadu_pd(added + b)), least);
        minima[a] = least_lane(least);
    }
}

const kernel_set avx2_kernels = {"avx2", is_supported, column_minima, row_minima};

#endif
