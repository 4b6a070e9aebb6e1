/* Solves the LP on a few labels, piece by piece, and prices in the others until none is wanted. */
#ifndef LP_WARM_ROUNDS_H
#define LP_WARM_ROUNDS_H

#include "lp/accept.h"
#include "lp/routes.h"

/* Starts from phi, and improves it. `labeling` is finite, or NULL. Fills an empty mu, which stays
 * empty if the rounds did not end. */
lpmap_status solve_restricted(lp_request *request, const size_t *labeling, double *phi, support *mu,
                              lpmap_error *error);

#endif
