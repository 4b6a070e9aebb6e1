/* Solves the LP on a few labels, piece by piece, and prices in the others until none is wanted. */
#ifndef LP_WARM_ROUNDS_H
#define LP_WARM_ROUNDS_H

#include <lpmap/solver.h>

#include "lp/accept.h"
#include "lp/routes.h"

/* Starts from phi, and improves it. `native` is the run that gave it, or zeroed. Fills an empty mu,
 * which stays empty if the rounds did not end. */
lpmap_status solve_restricted(lp_request *request, const lpmap_solution *native, double *phi,
                              support *mu, lpmap_error *error);

#endif
