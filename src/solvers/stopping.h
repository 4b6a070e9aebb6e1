/* When a run is over. The solver's own numbers say when to look, and the model's plain arithmetic
 * decides; a look that finds nothing makes the next one wait longer. */
#ifndef SOLVERS_STOPPING_H
#define SOLVERS_STOPPING_H

#include "solvers/run.h"

#define STALL_EPSILON 1e-7 /* of a typical cost */

/* A zeroed one is ready. */
typedef struct stopping {
    size_t next_proof;  /* the iteration from which a closed gap is looked at again */
    size_t next_window; /* the iteration at which the bound's gain is next measured */
    double window_bound;
    double ceiling; /* of finite energies, once `has_ceiling` */
    bool has_ceiling;
} stopping;

/* These set run->memory.failed if memory runs out. */
bool gap_is_closed(lpmap_run *run, stopping *state);
bool bound_proves_infeasible(lpmap_run *run, stopping *state);

/* At a fixed point, also rounds it in the ways that only work there. */
bool has_stalled(lpmap_run *run, stopping *state);

bool has_reached(lpmap_run *run, double bound);

/* Where huge costs cancel, a bound in plain doubles can be false. This lowers it to what phi surely
 * proves. It does nothing on a model without such costs. */
void confirm_bound(lpmap_run *run);

#endif
