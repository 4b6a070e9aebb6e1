/* The upper bound of a .wcsp or .cfn file: a labeling is a solution only if its energy is under it.
 *
 * Solvers and the LP minimise the sum of costs and never see the bound, since it can only turn
 * their answer into "infeasible". Whatever reports an answer applies it. */
#ifndef MODEL_UPPER_BOUND_H
#define MODEL_UPPER_BOUND_H

#include "model/model.h"

/* Half a unit under the bound. No energy lies near there, so rounding cannot take one across. */
double energy_cutoff(const lpmap_model *model);

/* The same for exact arithmetic, which needs no margin where costs are whole numbers. */
long double exact_cutoff(const lpmap_model *model);

/* Whether a lower bound on every energy, give or take its rounding, leaves no solution. */
bool leaves_no_solution(const lpmap_model *model, double lower_bound);

/* Forbids the entries that reach the bound, even with the help of other tables' negative costs.
 * The model must be one that a builder still holds, with all its unary costs. */
lpmap_status forbid_entries_over_bound(lpmap_model *model, lpmap_error *error);

/* A view that shares the model's memory. */
lpmap_model without_upper_bound(const lpmap_model *model);

#endif
