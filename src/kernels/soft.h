/* The soft minimum, -T log sum exp(-x / T), once for each instruction set.
 *
 * Each column has a lane to itself and is summed from its first row to its last, and exp and log
 * are polynomials in plain sums and products. So every set gives the same bits. */
#ifndef KERNELS_SOFT_H
#define KERNELS_SOFT_H

#include "kernels/kernels.h"

#define SOFT_PRECISION 1e-8 /* the greatest error of a soft minimum, in temperatures */

/* Row a starts at first_row + a * stride, and has `subtracted[a]` taken off all its entries.
 * An entry may be INFINITY, and a subtracted value -INFINITY. */
typedef struct soft_matrix {
    const double *first_row;
    ptrdiff_t stride;
    size_t rows;
    const double *subtracted;
} soft_matrix;

/* The minimum and the soft minimum of each column, at [matrix * columns + column]. A soft minimum
 * is INFINITY where the minimum is. */
typedef void soft_kernel(const soft_matrix *matrices, size_t count, size_t columns,
                         double temperature, double *minima, double *soft_minima);

soft_kernel soft_minima_portable, soft_minima_avx2, soft_minima_avx512;

/* The one for the same instruction set. */
soft_kernel *soft_kernel_of(const kernel_set *set);

#endif
