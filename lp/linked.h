/* The LP of a solver's own links, up to the serial `until`. */
#ifndef LP_LINKED_H
#define LP_LINKED_H

#include <lpmap/lp.h>

/* Whether theory says that its optimum is the local LP's: there is no link, or all of the model's
 * own, or forests that cover the factors that lack those. */
lpmap_status has_local_optimum(const lpmap_relaxation *graph, size_t until, bool *is_local,
                               lpmap_error *error);

/* By GLPK, and checked as the local LP's answer is. The solution gets no array, and one that is too
 * large ends as LPMAP_LP_LIMIT. The model must not be infeasible. */
lpmap_status solve_linked_lp(const lpmap_relaxation *graph, size_t until,
                             const lpmap_lp_options *options, lpmap_lp_solution *solution,
                             lpmap_error *error);

#endif
