/* The local polytope by columns, for GLPK and for every export; model/term_links.h has its rows.
 *
 *     row i, for each variable:               sum over a of mu_i(a)              = 1
 *     a row for each link and live label a:   sum of mu_f where x_i = a, - mu_i(a) = 0
 *
 * with one column mu >= 0 per live entry. The second kind of row has phi_i->f(a) as its dual. There
 * is no bound mu <= 1, which would absorb multipliers, and no factor needs a row to sum to 1.
 *
 * The polytope of a solver's own links has the second kind of row only for the links that it
 * showed, and the blocks and ties of lp/blocks.h besides. A block with nothing below it gets a row
 * of the first kind. */
#ifndef LP_POLYTOPE_H
#define LP_POLYTOPE_H

#include "lp/blocks.h"
#include "model/entries.h"

typedef struct polytope {
    const lpmap_model *model;
    size_t rows, columns, nonzeros;
    size_t unit_rows;      /* of the first kind; they come first */
    size_t *row_of_phi;    /* laid out as phi is; LPMAP_NONE where there is no row */
    const block_list *own; /* NULL for the local polytope, and so are the next two */
    size_t *row_of_block, *row_of_place;
    size_t *column_rows;
    double *column_coefficients;
    pool memory;
} polytope;

typedef struct lp_column {
    size_t number;
    size_t term; /* or block */
    const entry_cursor *entry;
    size_t count; /* of its nonzeros */
    const size_t *rows;
    const double *coefficients;
} lp_column;

typedef void column_visitor(void *context, const lp_column *column);

/* Counts without allocating, so that an LP too large to build is refused quickly. */
polytope polytope_measure(const lpmap_model *model);

/* Numbers the rows of a measured polytope. The model must not be infeasible. */
lpmap_status polytope_number_rows(polytope *lp, lpmap_error *error);

/* Measures and numbers the polytope of a solver's links. It must be freed also after a failure. */
lpmap_status polytope_of_blocks(polytope *lp, const block_list *own, lpmap_error *error);
void polytope_free(polytope *lp);

/* In order of term, then entry. */
void polytope_visit_columns(const polytope *lp, column_visitor *visit, void *context);

#endif
