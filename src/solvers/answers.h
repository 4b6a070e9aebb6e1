/* When a run works on its labeling. Nothing here depends on the run's limits, so a longer run sees
 * every labeling that a shorter one does, and its answer is never worse. */
#ifndef LPMAP_SOLVERS_ANSWERS_H
#define LPMAP_SOLVERS_ANSWERS_H

#include "solvers/stopping.h"

/* The rounding that follows an iteration, for a solver that offers no labelings of its own. */
void round_if_due(lpmap_run *run);

/* What follows that: a rounding at a milestone, and local search from any new best one. */
void improve_answer(lpmap_run *run, bool rounds_itself);

/* For a solver that has come to rest, `at_rest`; or once at a limit, in place of the above. */
void make_last_effort(lpmap_run *run, bool rounds_itself, bool at_rest, stopping *state);

#endif
