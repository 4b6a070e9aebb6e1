/* The soft minimum on vectors of any width. The file that includes this defines TARGET, WIDTH, the
 * type `lanes`, and load_first, store_first, lanes_min and lanes_max. */
#ifndef KERNELS_SOFT_LANES_H
#define KERNELS_SOFT_LANES_H

#include "kernels/soft.h"

#include <math.h>
#include <stdint.h>

typedef uint64_t lane_bits __attribute__((vector_size(sizeof(lanes))));

enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };
#define LN_2 0.6931471805599453
#define LOWEST_POWER (-100.0) /* of two; what is smaller changes no sum that contains a 1 */
#define SQRT_HALF_BITS UINT64_C(0x3fe6a09e667f3bcd)

/* Doubles near this one are whole numbers, and hold them in their lowest bits. */
#define WHOLE_NUMBERS 0x1.8p52
#define WHOLE_NUMBERS_BITS UINT64_C(0x4338000000000000)

TARGET static inline lanes all_lanes(double value) {
    return value - (lanes){0};
}

/* 2^x for x <= 0, as 2^whole times a polynomial in the rest. NaN counts as -INFINITY. */
TARGET static inline lanes power_of_two(lanes x) {
    x = lanes_max(x, all_lanes(LOWEST_POWER));
    const lanes whole = x + WHOLE_NUMBERS;
    const lanes r = x - (whole - WHOLE_NUMBERS), r2 = r * r;
    const lanes low = (1 + 0.69314720558 * r) + r2 * (0.24022648462 + 0.055503290352 * r);
    const lanes high = (0.0096183732514 + 0.0013399848291 * r) + r2 * 0.00015370704813;
    return (lanes)((lane_bits)(low + (r2 * r2) * high) + ((lane_bits)whole << MANTISSA_BITS));
}

/* ln x for a normal x > 0. With x = 2^e m and m near 1, ln m = 2 artanh((m - 1) / (m + 1)). */
TARGET static inline lanes logarithm(lanes x) {
    const uint64_t bias = (uint64_t)EXPONENT_BIAS << MANTISSA_BITS;
    const lane_bits e = (((lane_bits)x + (bias - SQRT_HALF_BITS)) >> MANTISSA_BITS) - EXPONENT_BIAS;
    const lanes m = (lanes)((lane_bits)x - (e << MANTISSA_BITS));
    const lanes s = (m - 1) / (m + 1), s2 = s * s;
    const lanes series = (2 + 2.0 / 3 * s2) + (s2 * s2) * (2.0 / 5 + s2 * (2.0 / 7 + 2.0 / 9 * s2));
    return ((lanes)(e + WHOLE_NUMBERS_BITS) - WHOLE_NUMBERS) * LN_2 + s * series;
}

TARGET static inline lanes entries(const soft_matrix *matrix, size_t row, size_t column,
                                   size_t count) {
    return load_first(matrix->first_row + (ptrdiff_t)row * matrix->stride + column, count) -
           matrix->subtracted[row];
}

/* For `count` columns: the minimum, and the sum of 2^((minimum - entry) * sharpness). */
TARGET static inline void sum_weights(const soft_matrix *matrix, size_t column, size_t count,
                                      double sharpness, double *minima, double *sums) {
    lanes least = entries(matrix, 0, column, count), sum = {0};
    for (size_t row = 1; row < matrix->rows; row++)
        least = lanes_min(entries(matrix, row, column, count), least);
    for (size_t row = 0; row < matrix->rows; row++)
        sum += power_of_two((least - entries(matrix, row, column, count)) * sharpness);
    store_first(minima + column, count, least);
    store_first(sums + column, count, sum);
}

TARGET static inline size_t lanes_left(size_t done, size_t total) {
    return total - done < WIDTH ? total - done : WIDTH;
}

/* The logarithms of all matrices are taken together, which fills the lanes when labels are few. */
TARGET static inline void soft_minima_in_lanes(const soft_matrix *matrices, size_t count,
                                               size_t columns, double temperature, double *minima,
                                               double *soft_minima) {
    const double sharpness = 1 / (LN_2 * temperature);
    for (size_t k = 0; k < count; k++)
        for (size_t b = 0; b < columns; b += WIDTH)
            sum_weights(&matrices[k], b, lanes_left(b, columns), sharpness, minima + k * columns,
                        soft_minima + k * columns);
    for (size_t at = 0; at < count * columns; at += WIDTH) {
        const size_t left = lanes_left(at, count * columns);
        const lanes softening = temperature * logarithm(load_first(soft_minima + at, left));
        store_first(soft_minima + at, left, load_first(minima + at, left) - softening);
    }
}

#endif
