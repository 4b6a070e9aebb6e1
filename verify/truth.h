#ifndef VERIFY_TRUTH_H
#define VERIFY_TRUTH_H

#include <lpmap/verify.h>

/* By how much the labeling is dearer than a finite rival; 0 if rounding explains it. */
double real_excess(const lpmap_model *model, const size_t *labeling, const size_t *rival);

/* Whether MAP is known and finite, and the labeling has that energy but for rounding. */
bool equals_map(const lpmap_model *model, const lpmap_truth *truth, const size_t *labeling);

/* Whether MAP or the LP shows the labeling to be optimal. */
lpmap_status truth_confirms(const lpmap_model *model, const lpmap_truth *truth,
                            const size_t *labeling, bool *optimal, lpmap_error *error);

/* What a solver under the judge gets if the caller names no number. */
size_t default_iterations(const lpmap_model *model, const lpmap_truth *truth);

#endif
