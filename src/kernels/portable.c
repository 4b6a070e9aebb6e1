/* The reference kernels, which the vector ones must match bit for bit. */
#include "kernels/kernels.h"

#include <math.h>

static bool is_supported(void) {
    return true;
}

static void column_minima(const cost_matrix *matrix, const double *added, double *minima) {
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

static void row_minima(const cost_matrix *matrix, const double *added, double *minima) {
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

const kernel_set portable_kernels = {"portable", is_supported, column_minima, row_minima};
