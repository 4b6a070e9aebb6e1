/* A starting basis for the simplex, from a guess at the optimum. */
#ifndef LP_WARM_BASIS_H
#define LP_WARM_BASIS_H

#include "base/stage.h"
#include "lp/sparse.h"

/* Chooses independent columns, as `pivot_column[row]`: those under the guess, and then those whose
 * cost is within `tie` of 0. A row that gets LPMAP_NONE keeps its own variable in the basis, and so
 * a dual of 0: phi stays where the guess had it. False if memory ran out. */
bool choose_basis(const sparse_lp *lp, double tie, stage *work, size_t *pivot_column);

#endif
