/* lpmap_verify in two parts, of which the first needs no truth. */
#ifndef LPMAP_VERIFY_JUDGE_VERIFY_H
#define LPMAP_VERIFY_JUDGE_VERIFY_H

#include <lpmap/verify.h>

/* The run that nobody watches, to which a fast path is held. It stays empty, with no phi, if the
 * solver has none, or if a time limit is to say how long it must be. */
lpmap_status run_unwatched(const lpmap_model *model, const lpmap_summary *summary,
                           const lpmap_solver *solver, lpmap_solve_options options,
                           lpmap_solution *unwatched, lpmap_error *error);

/* `unwatched` may be NULL or empty. */
lpmap_status verify_beside(const lpmap_solution *unwatched, const lpmap_model *model,
                           const lpmap_truth *truth, const lpmap_solver *solver,
                           const lpmap_solve_options *options, lpmap_verdict *verdict,
                           lpmap_error *error);

#endif
