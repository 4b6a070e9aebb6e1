/* A model's pairwise tables, described for the kernels. */
#ifndef SOLVERS_EDGE_TABLES_H
#define SOLVERS_EDGE_TABLES_H

#include "kernels/kernels.h"
#include "model/model.h"

/* A band that covers most of its table is slower than the plain loop. */
static inline edge_table edge_table_of(const cost_table *table, bool from_rows) {
    edge_table seen = {
        .matrix = {table_row(table, 0), table->row_stride, table->rows, table->columns},
        .from_rows = from_rows,
        .banded = table->banded && 3 * (size_t)table->radius + 1 < table->rows};
    if (seen.banded) {
        seen.radius = table->radius;
        seen.diagonal = seen.matrix.first_row[0];
        seen.outside = table->values[0];
    }
    return seen;
}

/* The minima of the table plus `added`, for the other end. */
static inline void edge_minima(const kernel_set *kernels, edge_table seen, const double *added,
                               double *minima) {
    if (seen.banded && kernels->width * (2 * seen.radius + 3) < seen.matrix.rows)
        band_minima(&seen, added, minima);
    else if (seen.from_rows)
        kernels->column_minima(&seen.matrix, added, minima);
    else
        kernels->row_minima(&seen.matrix, added, minima);
}

/* The tables of a sweep, numbered in the order of first use so that it reads them in sequence. */
typedef struct sweep_tables {
    const lpmap_model *model;
    pool *memory;
    size_t count;
    uint32_t *numbers;      /* by table of the model: its number here plus 1, or 0 */
    uint32_t *uses;         /* likewise: its count of factors */
    edge_table *seen_by[2]; /* the later end, and the earlier one */
    double *binary;         /* in their place for binary kernels */
} sweep_tables;

/* These set memory->failed if memory runs out. */
void sweep_tables_init(sweep_tables *tables, const lpmap_model *model, const kernel_set *kernels,
                       pool *memory);
uint32_t sweep_table_number(sweep_tables *tables, size_t table);

#endif
