/* The loop around every solver: iterate, claim, round, and decide whether to go on. */
#ifndef SOLVERS_DRIVER_H
#define SOLVERS_DRIVER_H

#include <lpmap/solver.h>

/* lpmap_solve on the model as it is, for a solver that takes it and a given count of iterations. */
lpmap_status drive_solver(const lpmap_model *model, const lpmap_solver *solver,
                          const lpmap_solve_options *options, lpmap_solution *solution,
                          lpmap_error *error);

/* The last effort of a run alone: local search from `labeling`, or if that is NULL from a rounding
 * of `phi` (may be NULL). The solution has no phi. */
lpmap_status search_locally(const lpmap_model *model, const double *phi, const size_t *labeling,
                            lpmap_solution *solution, lpmap_error *error);

#endif
