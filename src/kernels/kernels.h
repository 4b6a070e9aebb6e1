/* The pairwise min-plus loops, once for each instruction set.
 *
 * Each result is the minimum of sums of two numbers, so no order of work can round it differently.
 * That holds for the sign of zero too, as long as the matrix has no -0. Inputs may be +INFINITY. */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>

/* Row a starts at first_row + a * stride. */
typedef struct cost_matrix {
    const double *first_row;
    ptrdiff_t stride;
    size_t rows, columns;
} cost_matrix;

typedef void min_plus_kernel(const cost_matrix *matrix, const double *added, double *minima);

typedef struct kernel_set {
    const char *name;
    bool (*is_supported)(void);
    min_plus_kernel *column_minima; /* minima[b] = min over a of matrix[a][b] + added[a] */
    min_plus_kernel *row_minima;    /* minima[a] = min over b of matrix[a][b] + added[b] */
} kernel_set;

extern const kernel_set portable_kernels;
#if defined(__x86_64__)
extern const kernel_set avx2_kernels, avx512_kernels;
#endif

/* The sets that this processor runs, widest first, then NULL. */
const kernel_set *kernels_at(size_t index);

/* The widest set if `name` is NULL. NULL if the processor runs none of that name. */
const kernel_set *kernels_named(const char *name);

static inline const double *matrix_row(const cost_matrix *matrix, size_t row) {
    return matrix->first_row + (ptrdiff_t)row * matrix->stride;
}

#endif
