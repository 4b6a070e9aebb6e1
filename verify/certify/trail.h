/* How the variables that have left a problem get their labels back. Copies of a problem share the
 * steps that they have in common. NULL is the empty trail. */
#ifndef CERTIFY_TRAIL_H
#define CERTIFY_TRAIL_H

#include "verify/certify/problem.h"

typedef struct trail trail;

/* Adds a step: the variable's label depends on those of `given`. Returns the table, over `given`,
 * for the caller to fill with the model's numbers of those labels. */
size_t *trail_add(problem *self, size_t variable, scope given);

trail *trail_share(trail *steps);
void trail_release(trail *steps);

/* Completes a labeling of the variables left, given as positions among their labels, and offers it
 * to the prover. */
void trail_offer(const problem *self, const size_t *labels);

#endif
