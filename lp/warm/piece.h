/* One connected component of a restricted LP: free variables, and the factors that join them. */
#ifndef LP_WARM_PIECE_H
#define LP_WARM_PIECE_H

#include "lp/sparse.h"
#include "lp/warm/restriction.h"

typedef struct piece {
    restriction *part;
    size_t *variables, *factors;
    size_t variable_count, factor_count;
    bool *has_variable, *has_factor;
    uint32_t *row_of_phi;
    pool memory;

    sparse_lp lp;         /* its costs are reduced ones, so its duals add to phi */
    size_t *entry;        /* by column */
    size_t *first_column; /* per variable, then per factor, and one more */
    size_t *phi_of_row;
    pool matrix;
} piece;

/* Must be freed also after a failure. */
lpmap_status piece_init(piece *one, restriction *part, lpmap_error *error);
void piece_free(piece *one);

/* Becomes the component of a free variable, with the restriction's mu as its guess. Refuses one
 * that is too large for GLPK. */
lpmap_status piece_build(piece *one, size_t variable, lpmap_error *error);

/* Sets the costs from phi. Returns the most by which one of them keeps mu from being optimal, or 0
 * if rounding explains them all. */
double piece_update_costs(piece *one);

/* Moves the LP's primal into mu and its dual into phi. False if memory ran out. */
bool piece_store_answer(piece *one);

#endif
