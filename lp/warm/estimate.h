/* A first-order estimate of an LP's optimum, which spares the simplex nearly all its pivots. */
#ifndef LP_WARM_ESTIMATE_H
#define LP_WARM_ESTIMATE_H

#include "base/stage.h"
#include "lp/sparse.h"

typedef struct estimate {
    size_t iterations;     /* at most */
    double cost_scale;     /* a dual error of this size counts as a primal one of 1 */
    double screening_cost; /* an unused column that costs this much stays unused */
    double goal;           /* an error that is small enough */
    double balance; /* how far the dual moves for each unit of the primal; adapts as it goes */
    double error;   /* the most by which the result misses a row or an optimality condition */
} estimate;

/* Improves the LP's primal, and sets its dual. False if memory ran out. */
bool estimate_optimum(sparse_lp *lp, estimate *run, stage *work);

#endif
