/* Looks for good labelings, and proves nothing. It anneals and solves neighbourhoods in turn, on
 * the model's own costs, which are smoother than those that messages leave. */
#ifndef LPMAP_PROVE_SCOUT_H
#define LPMAP_PROVE_SCOUT_H

#include "prove/prover.h"

typedef struct scout scout;

/* NULL if memory ran out. */
scout *scout_new(prover *owner, uint64_t seed);
void scout_free(scout *self);

/* Returns false if it has nothing to look for. */
bool scout_take_turn(scout *self);

#endif
