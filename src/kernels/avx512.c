/* Eight doubles at a time. Masks keep the last vector of a row inside the row. */
#include "kernels/kernels.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <math.h>

#define AVX512 __attribute__((target("avx512f")))

enum { WIDTH = 8 };

static bool is_supported(void) {
    return __builtin_cpu_supports("avx512f");
}

static __mmask8 first_lanes(size_t count) {
    return (__mmask8)(count >= WIDTH ? 0xff : (1U << count) - 1);
}

AVX512 static void column_minima(const cost_matrix *matrix, const double *added, double *minima) {
    for (size_t b = 0; b < matrix->columns; b += WIDTH) {
        const __mmask8 lanes = first_lanes(matrix->columns - b);
        __m512d least = _mm512_set1_pd(INFINITY);
        for (size_t a = 0; a < matrix->rows; a++) {
            const __m512d costs = _mm512_maskz_loadu_pd(lanes, matrix_row(matrix, a) + b);
            least = _mm512_min_pd(_mm512_add_pd(costs, _mm512_set1_pd(added[a])), least);
        }
        _mm512_mask_storeu_pd(minima + b, lanes, least);
    }
}

AVX512 static void row_minima(const cost_matrix *matrix, const double *added, double *minima) {
    const size_t whole = matrix->columns / WIDTH * WIDTH;
    const __mmask8 lanes = first_lanes(matrix->columns - whole);
    const __m512d added_tail = _mm512_mask_loadu_pd(_mm512_set1_pd(INFINITY), lanes, added + whole);
    for (size_t a = 0; a < matrix->rows; a++) {
        const double *row = matrix_row(matrix, a);
        __m512d least = _mm512_add_pd(_mm512_maskz_loadu_pd(lanes, row + whole), added_tail);
        for (size_t b = 0; b < whole; b += WIDTH)
            least = _mm512_min_pd(
                _mm512_add_pd(_mm512_loadu_pd(row + b), _mm512_loadu_pd(added + b)), least);
        minima[a] = _mm512_reduce_min_pd(least);
    }
}

const kernel_set avx512_kernels = {"avx512", is_supported, column_minima, row_minima};

#endif
