/* From a labeling of a problem's variables to one of the model. */
#ifndef PROVE_RECOVERY_H
#define PROVE_RECOVERY_H

#include "prove/problem.h"

/* Adds a step to the trail: the variable's label depends on those of `given`. Returns the table,
 * over `given`, for the caller to fill with the model's numbers of those labels. */
size_t *trail_add(problem *self, size_t variable, scope given);

/* Completes a labeling of the variables left, given as positions among their labels, and offers it
 * to the prover. */
void trail_offer(const problem *self, const size_t *labels);

#endif
