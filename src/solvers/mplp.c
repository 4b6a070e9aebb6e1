/* MPLP and MPLP++: one step on each factor, in order. */
#include <lpmap/steps.h>

#include "solvers/builtin.h"

static void sweep(lpmap_run *run, void *state) {
    (void)state;
    for (size_t f = 0; f < lpmap_factor_count(lpmap_run_model(run)); f++)
        lpmap_mplp_step(run, f);
}

static void sweep_plus(lpmap_run *run, void *state) {
    (void)state;
    for (size_t f = 0; f < lpmap_factor_count(lpmap_run_model(run)); f++)
        lpmap_mplp_plus_step(run, f);
}

const lpmap_solver mplp_solver = {.name = "mplp", .iterate = sweep};
const lpmap_solver mplp_plus_solver = {.name = "mplp++", .iterate = sweep_plus};
