/* A grid's costs and messages, laid out in the panels of <kernels/single.h>. */
#ifndef LPMAP_SOLVERS_PANELS_H
#define LPMAP_SOLVERS_PANELS_H

#include "base/sum.h"
#include "solvers/grid_costs.h"

enum { EDGE_ACROSS, EDGE_DOWN };

typedef struct paneled_grid {
    const lpmap_model *model;
    grid_costs costs;
    size_t lanes;
    panel *panels;
    size_t panel_count;
    uint32_t (*later_edges)[2]; /* by variable, across and down: the factor plus 1, or 0 */
    struct column_place *places;
    wide_sum set_aside; /* the constant, and all that was taken off the costs */
} paneled_grid;

/* The count of panels is a multiple of `threads`. Sets memory->failed if memory runs out. */
void lay_out_panels(paneled_grid *grid, size_t threads, pool *memory);

/* The message to a variable from its edge across or down, in the model's units. */
void read_panel_message(const paneled_grid *grid, size_t variable, size_t edge, double *message);
void write_panel_message(paneled_grid *grid, size_t variable, size_t edge, const double *message);

void read_panel_labels(const paneled_grid *grid, size_t *labeling);

#endif
