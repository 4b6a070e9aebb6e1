/* A part of the local LP as a matrix: minimise cost.x subject to Ax = b and x >= 0.
 *
 * b is 1 in the unit rows, which come first, and 0 in the others. The columns of labels come first
 * too: each has 1 in its first row and -1 in the rest. Those of factors' entries hold only 1s. */
#ifndef LP_SPARSE_H
#define LP_SPARSE_H

#include <stddef.h>
#include <stdint.h>

typedef struct sparse_lp {
    size_t rows, unit_rows;
    size_t columns, label_columns;
    size_t *first; /* per column and one more: where it starts in `row` */
    uint32_t *row;
    double *cost;
    double *primal; /* by column: a guess before a solve, and the answer after it */
    double *dual;   /* by row */
} sparse_lp;

static inline double sparse_coefficient(const sparse_lp *lp, size_t column, size_t at) {
    return column < lp->label_columns && at > lp->first[column] ? -1 : 1;
}

#endif
