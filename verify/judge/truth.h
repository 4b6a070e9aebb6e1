/* What is known of a model, and how evidence adds to it. */
#ifndef JUDGE_TRUTH_H
#define JUDGE_TRUTH_H

#include <lpmap/verify.h>

/* Keeps a copy of the labeling (may be NULL) if it is finite and the best so far. Among equals the
 * choice does not depend on the order of the offers. */
lpmap_status truth_offer(const lpmap_model *model, lpmap_truth *truth, const size_t *labeling,
                         const char *source, lpmap_error *error);

/* A lower bound on MAP that has been checked. */
void truth_offer_bound(lpmap_truth *truth, double bound);

/* The best labeling is optimal, or if there is none, no labeling is finite. */
lpmap_status truth_settle_map(const lpmap_model *model, lpmap_truth *truth, const char *source,
                              lpmap_error *error);

/* Settles MAP if the best labeling attains the LP. */
lpmap_status truth_try_lp(const lpmap_model *model, lpmap_truth *truth, lpmap_error *error);

/* A copy that can take evidence of its own, and shares the LP with `truth`. It is released with
 * truth_free_evidence, also after a failure. */
lpmap_status truth_borrow(const lpmap_model *model, const lpmap_truth *truth, lpmap_truth *copy,
                          lpmap_error *error);
void truth_free_evidence(lpmap_truth *truth);

/* What a solver under the judge gets if the caller names no number. */
size_t default_iterations(const lpmap_model *model, const lpmap_summary *summary);

#endif
