#ifndef VERIFY_TRUTH_H
#define VERIFY_TRUTH_H

#include <lpmap/verify.h>

/* Whether the labeling's energy is finite, and equals a proved lower bound but for rounding. */
bool attains(const lpmap_model *model, const size_t *labeling, double lower_bound);

/* Whether the truth shows the labeling to be optimal. */
lpmap_status truth_confirms(const lpmap_model *model, const lpmap_truth *truth,
                            const size_t *labeling, bool *optimal, lpmap_error *error);

/* What a solver under the judge gets if the caller names no number. */
size_t default_iterations(const lpmap_model *model, const lpmap_truth *truth);

#endif
