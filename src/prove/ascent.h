/* Raising a relaxation's bound, and reading labelings off it. */
#ifndef PROVE_ASCENT_H
#define PROVE_ASCENT_H

#include "prove/relaxation.h"

/* Sweeps to and fro with the weights of TRW-S, until the gap closes, `sweeps` are done, or one
 * gains less than `least_share` of the gap that is left. Quick, but it can stall. */
void ascend(relaxation *self, size_t sweeps, double least_share);

/* Diffusion with soft minima and momentum, which does not stall, at `temperature`. */
void ascend_softly(relaxation *self, size_t sweeps, double temperature);

/* Labels the variables one by one, and improves on that locally. Returns positions among the labels
 * left, in `memory`, or NULL if that ran out. */
size_t *round_costs(const relaxation *costs, bool forward, pool *memory);

/* Offers such a labeling to the prover. */
void offer_rounding(const relaxation *costs, bool forward);

#endif
