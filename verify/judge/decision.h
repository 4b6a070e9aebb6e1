/* From a docket and the evidence so far to a verdict. */
#ifndef JUDGE_DECISION_H
#define JUDGE_DECISION_H

#include "verify/judge/docket.h"

/* Fills in the verdict's claims, violations and outcome from its docket and what the truth now
 * holds. The truth must have been offered the verdict's labeling. */
lpmap_status docket_decide(const lpmap_truth *truth, lpmap_verdict *verdict, lpmap_error *error);

/* The claims that wait for MAP are all decided by a bound as high as the first number, or by a
 * labeling under the second. */
typedef struct stake {
    double confirming_bound, refuting_energy;
} stake;

#define NO_STAKE ((stake){-INFINITY, INFINITY})

static inline void add_stake(stake *all, stake more) {
    all->confirming_bound = greater(all->confirming_bound, more.confirming_bound);
    all->refuting_energy = lesser(all->refuting_energy, more.refuting_energy);
}

stake docket_stake(const lpmap_verdict *verdict, const lpmap_truth *truth);

#endif
