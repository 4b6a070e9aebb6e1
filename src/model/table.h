/* A table of costs, seen as rows: the last variable picks the column, the others the row.
 *
 * A pairwise table that depends on b - a alone (Potts, linear, quadratic) keeps one value per
 * diagonal. Its rows overlap, each starting one value before the last, so code that goes through
 * table_row never needs to know. */
#ifndef MODEL_TABLE_H
#define MODEL_TABLE_H

#include <lpmap/base.h>

#include "base/invariant.h"

typedef struct cost_table {
    size_t arity;
    size_t rows, columns;
    ptrdiff_t row_stride; /* `columns`, or -1 for a table of diagonals */
    size_t value_count;
    size_t *shape;
    /* Set in a finished model. A banded table is square, has diagonals, and holds its greatest
     * cost, values[0], on all of them that are more than `radius` from the main one. Any square
     * table of diagonals has its `radius`. */
    bool banded;
    uint32_t radius;
    double values[];
} cost_table;

static inline bool table_has_diagonals(const cost_table *table) {
    return table->row_stride < 0;
}

static inline const double *table_row(const cost_table *table, size_t row) {
    INVARIANT(row < table->rows);
    return table->values +
           (table_has_diagonals(table) ? table->rows - 1 - row : row * table->columns);
}

static inline size_t table_size(const cost_table *table) {
    return table->rows * table->columns;
}

static inline double table_entry(const cost_table *table, size_t entry) {
    return table_row(table, entry / table->columns)[entry % table->columns];
}

/* The product of the shape, refused if it is 0 or past a limit. */
lpmap_status table_check_shape(size_t arity, const size_t *shape, size_t *size, lpmap_error *error);

/* Refuses NaN, -INFINITY, and finite costs past LPMAP_MAX_COST. */
lpmap_status table_check_costs(const double *costs, size_t count, lpmap_error *error);

/* These take checked input, return NULL if memory ran out, and are released with free(). Equal
 * costs always get equal representations. */
cost_table *table_from_costs(size_t arity, const size_t *shape, const double *costs);
cost_table *table_potts(size_t rows, size_t columns, double equal, double unequal);
cost_table *table_from_diagonals(size_t rows, size_t columns, const double *diagonals);
cost_table *table_sum(const cost_table *a, const cost_table *b);

/* Variable k of the result is variable order[k] of `table`. */
cost_table *table_permuted(const cost_table *table, const size_t *order);

bool table_has_forbidden(const cost_table *table);
bool tables_equal(const cost_table *a, const cost_table *b);
uint64_t table_hash(const cost_table *table);

#endif
