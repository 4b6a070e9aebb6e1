/* The work that is done once, before any branch. */
#ifndef PROVE_ROOT_H
#define PROVE_ROOT_H

#include "prove/long_cycles.h"

/* The model after the messages of TRW-S, whose labeling is offered. NULL if memory ran out. */
problem *warm_problem(prover *owner, script *proof);

/* Spreads the slack over all terms. Where the LP's optimum is one labeling, that closes the problem
 * without a branch, since the labeling then has the strictly least entry of every term. */
void spread_slack(problem *self);

/* Passes messages and settles, for as long as that narrows the gap quickly. */
void narrow_gap(problem *self);

/* Cools from a temperature that suits the gap, with `sweeps` at each step, and settles. */
void anneal(problem *self, size_t sweeps, triangle_list *wanted);

/* Offers the prover the proof so far, ended with a leaf. */
void offer_as_leaf(const problem *self);

/* Removes labels before any variable is eliminated, since only then can a checker tell from their
 * absence that an optimum does without them. */
void decide_variables(problem *self);

#endif
