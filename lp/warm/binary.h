/* The LP of a binary pairwise model, by a maximum flow. */
#ifndef LP_WARM_BINARY_H
#define LP_WARM_BINARY_H

#include "base/stage.h"
#include "lp/accept.h"

/* Whether every variable has at most two live labels, and every factor two variables. */
bool suits_flow(const lpmap_model *model);

/* Fills a zeroed phi and an empty mu, which stays empty if the work is ended. */
lpmap_status solve_by_flow(const lpmap_model *model, stage *work, double *phi, support *mu,
                           lpmap_error *error);

#endif
