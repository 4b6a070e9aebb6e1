/* Whether a model fits the kernels for panels, and in which numbers. */
#ifndef LPMAP_SOLVERS_GRID_COSTS_H
#define LPMAP_SOLVERS_GRID_COSTS_H

#include "kernels/single.h"
#include "model/model.h"

/* A table as offset + tilts[0] * a + tilts[1] * b + what its `edge_form` makes of the rest. */
typedef struct edge_costs {
    double offset, slope, cap;
    double tilts[2]; /* 0 unless it is binary */
} edge_costs;

edge_costs split_table(const cost_table *table);

typedef struct grid_costs {
    size_t rows, columns;
    edge_form form;
    size_t reach;
    double greatest_cap;
    bool in_shorts;
    double scale; /* a power of two, by which the kernels get every cost */
} grid_costs;

/* False unless the model is a grid of such edges. `allow_shorts` is for a run that starts at 0. */
bool describe_grid(const lpmap_model *model, bool allow_shorts, grid_costs *grid);

#endif
