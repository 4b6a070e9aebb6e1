/* Chooses the triplets that mplp-tight adds. A cycle is added as a fan of them. */
#ifndef SOLVERS_TRIPLETS_H
#define SOLVERS_TRIPLETS_H

#include "solvers/beliefs.h"

/* Adds short cycles that are sure to raise the bound by more than `least_gain`, and frustrated ones
 * of any length. With `at_a_standstill` it adds short ones that promise nothing, if there are no
 * others. Returns the number of new links. */
size_t add_triplets(belief_book *book, double least_gain, bool at_a_standstill);

#endif
