/* The loops over a matrix, for vectors of any width.
 *
 * The file for an instruction set includes this after it has defined WIDTH, the types `vector` and
 * `lane_mask`, KERNEL and INLINE, and the few operations that C has no operator for. A loop that
 * takes a count of `vectors` is called with a constant where it can be, so that its arrays become
 * registers. */
#ifndef KERNELS_VECTOR_LOOPS_H
#define KERNELS_VECTOR_LOOPS_H

#include "kernels/kernels.h"

#include <math.h>

enum { TILE = 4 }; /* the most vectors that a loop keeps in registers */

#define FOR_EACH_VECTOR(k, vectors) PARTLY_UNROLLED for (size_t k = 0; k < (vectors); k++)

INLINE size_t vectors_for(size_t count) {
    return (count + WIDTH - 1) / WIDTH;
}

/* The lanes that the last of the vectors over `count` values uses. */
INLINE lane_mask last_lanes(size_t count) {
    return first_lanes((count - 1) % WIDTH + 1);
}

/* Vector k of `count` values. Lanes past the end read as INFINITY, and are never written. */
INLINE vector load_at(const double *values, size_t count, size_t k, size_t vectors) {
    return k + 1 < vectors ? load(values + k * WIDTH)
                           : load_or_infinity(values + k * WIDTH, last_lanes(count));
}

INLINE void store_at(double *values, size_t count, size_t k, vector value) {
    if ((k + 1) * WIDTH <= count)
        store(values + k * WIDTH, value);
    else
        store_lanes(values + k * WIDTH, last_lanes(count), value);
}

/* The least of all lanes, in every lane. */
INLINE vector least_of_all(const vector *values, size_t vectors) {
    vector least = values[0];
    FOR_EACH_VECTOR(k, vectors - 1)
    least = minimum(values[k + 1], least);
    return least_lane(least);
}

INLINE vector row_part(const double *row, size_t k, size_t vectors, lane_mask last) {
    return k + 1 < vectors ? load(row + k * WIDTH) : load_or_zero(row + k * WIDTH, last);
}

/* Two rows at a time halve the chain of minima. An odd row is paired with itself. */
INLINE void column_tile(const cost_matrix *matrix, size_t first, size_t count, size_t vectors,
                        const double *added, double *minima) {
    const lane_mask last = last_lanes(count);
    const ptrdiff_t stride = matrix->stride;
    const double *row = matrix->first_row + first;
    vector least[TILE];
    FOR_EACH_VECTOR(k, vectors)
    least[k] = row_part(row, k, vectors, last) + broadcast(added[0]);
    for (size_t a = matrix->rows % 2; a < matrix->rows; a += 2) {
        const double *upper = row + (ptrdiff_t)a * stride, *lower = upper + stride;
        FOR_EACH_VECTOR(k, vectors)
        least[k] = minimum(minimum(row_part(upper, k, vectors, last) + broadcast(added[a]),
                                   row_part(lower, k, vectors, last) + broadcast(added[a + 1])),
                           least[k]);
    }
    FOR_EACH_VECTOR(k, vectors)
    store_at(minima + first, count, k, least[k]);
}

KERNEL void column_minima(const cost_matrix *matrix, const double *added, double *minima) {
    const size_t tile = (size_t)TILE * WIDTH;
    size_t first = 0;
    for (; first + tile < matrix->columns; first += tile)
        column_tile(matrix, first, tile, TILE, added, minima);
    const size_t count = matrix->columns - first;
    switch (vectors_for(count)) {
    case 1:
        column_tile(matrix, first, count, 1, added, minima);
        break;
    case 2:
        column_tile(matrix, first, count, 2, added, minima);
        break;
    case 3:
        column_tile(matrix, first, count, 3, added, minima);
        break;
    default:
        column_tile(matrix, first, count, TILE, added, minima);
    }
}

/* The minima of WIDTH rows from `first` on, which share the work of leaving their vectors. */
INLINE vector row_block(const cost_matrix *matrix, size_t first, bool whole, const double *added) {
    const size_t last = vectors_for(matrix->columns) - 1;
    const lane_mask lanes = last_lanes(matrix->columns);
    const vector added_last = load_or_infinity(added + last * WIDTH, lanes);
    const double *rows[WIDTH];
    vector least[WIDTH];
    WHOLLY_UNROLLED
    for (size_t r = 0; r < WIDTH; r++) {
        rows[r] = matrix_row(matrix, whole || first + r < matrix->rows ? first + r : first);
        least[r] = load_or_zero(rows[r] + last * WIDTH, lanes) + added_last;
    }
    for (size_t b = 0; b < last * WIDTH; b += WIDTH) {
        WHOLLY_UNROLLED
        for (size_t r = 0; r < WIDTH; r++)
            least[r] = minimum(load(rows[r] + b) + load(added + b), least[r]);
    }
    return least_of_each(least);
}

KERNEL void row_minima(const cost_matrix *matrix, const double *added, double *minima) {
    size_t first = 0;
    for (; first + WIDTH <= matrix->rows; first += WIDTH)
        store(minima + first, row_block(matrix, first, true, added));
    if (first < matrix->rows)
        store_lanes(minima + first, last_lanes(matrix->rows),
                    row_block(matrix, first, false, added));
}

KERNEL double add_rows(const double *first, const cost_matrix *matrix, double *sums) {
    const size_t count = matrix->columns, vectors = vectors_for(count);
    vector least = broadcast(INFINITY);
    for (size_t k = 0; k < vectors; k++) {
        vector sum = load_at(first, count, k, vectors);
        for (size_t row = 0; row < matrix->rows; row++)
            sum += row_part(matrix_row(matrix, row), k, vectors, last_lanes(count));
        store_at(sums, count, k, sum);
        least = minimum(sum, least);
    }
    return least_lane(least)[0];
}

#endif
