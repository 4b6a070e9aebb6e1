/* The judge's test of optimality. The solvers stop by a test of their own. */
#ifndef JUDGE_OPTIMALITY_H
#define JUDGE_OPTIMALITY_H

#include <lpmap/verify.h>

/* The most slack that counts as none, in entries whose magnitudes sum to `summed`, for a labeling
 * whose costs have this `magnitude`. */
double nil_slack(const lpmap_model *model, double summed, double magnitude);

/* Whether a labeling with at most this slack under some phi is optimal. */
bool slack_proves_optimal(const lpmap_model *model, const size_t *labeling, double slack,
                          double summed);

/* By how much the labeling costs more than a finite rival; 0 if rounding explains it. */
double real_excess(const lpmap_model *model, const size_t *labeling, const size_t *rival);

/* Whether MAP is known and finite, and the labeling has that energy but for rounding. */
bool equals_map(const lpmap_model *model, const lpmap_truth *truth, const size_t *labeling);

/* The labeling's energy less the optimum of an LP that has one: 0 where only rounding parts them.
 */
lpmap_status excess_over_lp(const lpmap_model *model, const lpmap_lp_solution *lp,
                            const size_t *labeling, double *excess, lpmap_error *error);

/* The most by which a labeling (may be NULL) can be over a MAP that is not known. */
lpmap_status most_over_map(const lpmap_model *model, const lpmap_truth *truth,
                           const size_t *labeling, double *excess, lpmap_error *error);

/* Whether MAP or the LP shows the labeling to be optimal. */
lpmap_status truth_confirms(const lpmap_model *model, const lpmap_truth *truth,
                            const size_t *labeling, bool *optimal, lpmap_error *error);

#endif
