/* The exact inferences that are always worth making. */
#ifndef PROVE_SETTLE_H
#define PROVE_SETTLE_H

#include "prove/problem.h"

/* Prunes the labels that cannot beat the best labeling, and removes the variables that are fixed
 * or cheap to eliminate. If none is left, it offers the labeling, which closes the problem.
 * Returns whether the problem is still open and the prover continues. */
bool settle(problem *self);

/* For each label, what the bound would rise by if the variable had only that one. */
void label_slacks(const problem *self, size_t variable, limb *slacks);

/* The same, but every finite labeling keeps the labels that it has on the variables left. */
bool simplify(problem *self);

#endif
