/* Removes labels that others can replace at no cost. Some optimum stays, but not every one. */
#ifndef LPMAP_PROVE_DOMINANCE_H
#define LPMAP_PROVE_DOMINANCE_H

#include "prove/problem.h"

/* Tries each label against the one with the least of the `slacks`. `is_worse` is scratch. */
void remove_dominated(problem *self, size_t variable, const limb *slacks, bool *is_worse);

/* Fixes as many variables with two labels as can be shown to gain by it together. At an optimum of
 * the LP those are the persistent ones of roof duality. */
void fix_persistent(problem *self);

#endif
