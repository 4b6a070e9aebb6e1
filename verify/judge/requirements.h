/* Outcomes that the caller has turned into checks. */
#ifndef JUDGE_REQUIREMENTS_H
#define JUDGE_REQUIREMENTS_H

#include <lpmap/external.h>

static inline bool requires_anything(const lpmap_requirements *required) {
    return required->reaches_lp != 0 || required->optimal || required->no_worse_than;
}

/* Adds the subject's requirements to a verdict on it, and decides the verdict again. */
lpmap_status hold_to_requirements(const lpmap_truth *truth, const lpmap_subject *subject,
                                  const lpmap_solve_options *options, lpmap_verdict *verdict,
                                  lpmap_error *error);

#endif
