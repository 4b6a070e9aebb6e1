/* The two LPs behind lpmap_solve_lp. Each is given a solution that says "no ground truth", and a
 * model with variables that all have a live label. */
#ifndef LP_ROUTES_H
#define LP_ROUTES_H

#include <lpmap/lp.h>

#include "lp/accept.h"
#include "lp/engine.h"

typedef struct lp_request {
    const lpmap_model *model;
    bool exact, cold;
    const double *warm_start;
    stage work;
    bool glpk_solved_a_piece; /* of the restricted LP */
    char failure[ENGINE_FAILURE_SIZE];
} lp_request;

lpmap_status solve_local_lp(lp_request *request, lpmap_lp_solution *solution, lpmap_error *error);
lpmap_status solve_marginal_lp(lp_request *request, lpmap_lp_solution *solution,
                               lpmap_error *error);

/* Leaves the solution at LPMAP_LP_LIMIT, with what bounds it found, if the whole LP must decide. */
lpmap_status solve_warm_lp(lp_request *request, lpmap_lp_solution *solution, lpmap_error *error);

/* Fills in what a phi and a feasible mu (may be NULL) show, for the status that the solution has.
 */
lpmap_status take_answer(const slacks *view, const support *mu, lpmap_lp_solution *solution,
                         lpmap_error *error);

/* Gives the solution its `reason`. */
void explain_limit(const lp_request *request, lpmap_lp_solution *solution);

/* Makes the solution optimal, with all of mu on a labeling that no other beats. */
lpmap_status set_integral_optimum(const lpmap_model *model, const size_t *labeling,
                                  lpmap_lp_solution *solution, lpmap_error *error);

#endif
