/* The reference kernels, which the vector ones must match bit for bit. */
#include "kernels/kernels.h"

#include <math.h>

static bool is_supported(void) {
    return true;
}

void portable_column_minima(const cost_matrix *matrix, const double *added, double *minima) {
    for (size_t b = 0; b < matrix->columns; b++)
        minima[b] = INFINITY;
    for (size_t a = 0; a < matrix->rows; a++) {
        const double *row = matrix_row(matrix, a);
        for (size_t b = 0; b < matrix->columns; b++) {
            const double sum = row[b] + added[a];
            minima[b] = sum < minima[b] ? sum : minima[b];
        }
    }
}

void portable_row_minima(const cost_matrix *matrix, const double *added, double *minima) {
    for (size_t a = 0; a < matrix->rows; a++) {
        const double *row = matrix_row(matrix, a);
        double least = INFINITY;
        for (size_t b = 0; b < matrix->columns; b++) {
            const double sum = row[b] + added[b];
            least = sum < least ? sum : least;
        }
        minima[a] = least;
    }
}

double portable_add_rows(const double *first, const cost_matrix *matrix, double *sums) {
    double least = INFINITY;
    for (size_t b = 0; b < matrix->columns; b++) {
        double sum = first[b];
        for (size_t a = 0; a < matrix->rows; a++)
            sum += matrix_row(matrix, a)[b];
        sums[b] = sum;
        least = sum < least ? sum : least;
    }
    return least;
}

void band_minima(const edge_table *table, const double *added, double *minima) {
    const ptrdiff_t labels = (ptrdiff_t)table->matrix.rows, radius = (ptrdiff_t)table->radius;
    double least = INFINITY;
    for (ptrdiff_t a = 0; a < labels; a++)
        least = added[a] < least ? added[a] : least;
    for (ptrdiff_t b = 0; b < labels; b++)
        minima[b] = least + table->outside;
    for (ptrdiff_t distance = -radius; distance <= radius; distance++) {
        const double cost = band_cost(table, distance);
        const ptrdiff_t end = distance < 0 ? labels + distance : labels;
        for (ptrdiff_t b = distance > 0 ? distance : 0; b < end; b++) {
            const double sum = cost + added[b - distance];
            minima[b] = sum < minima[b] ? sum : minima[b];
        }
    }
}

const kernel_set portable_kernels = {.name = "portable",
                                     .is_supported = is_supported,
                                     .width = 1,
                                     .column_minima = portable_column_minima,
                                     .row_minima = portable_row_minima,
                                     .add_rows = portable_add_rows};
