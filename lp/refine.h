/* Brings an LP answer to exactness, however many digits the costs span. */
#ifndef LP_REFINE_H
#define LP_REFINE_H

#include "lp/attempt.h"

/* Whether it found a phi under which, in exact arithmetic, every entry of `best_mu` has a slack far
 * under the last digit of the finest cost. `optimum` then gets the nearest double to the LP's.
 * The attempt must have a mu. Sets state->memory.failed if memory runs out. */
bool refine_exactly(attempt *state, double *optimum);

#endif
