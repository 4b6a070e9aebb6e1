/* The built-in solvers. */
#ifndef SOLVERS_BUILTIN_H
#define SOLVERS_BUILTIN_H

#include <lpmap/solver.h>

extern const lpmap_solver trws_solver, trws_single_solver, mplp_solver, mplp_plus_solver,
    diffusion_solver, smooth_solver, subgradient_solver, mplp_tight_solver, dp_solver, brute_solver;

/* Whether it is one of these, or a copy with other declarations. */
bool solver_is_builtin(const lpmap_solver *solver);

/* Whether it takes every model, and ascends by steps on the local dual that can be counted. */
static inline bool is_coordinate_ascent(const lpmap_solver *solver) {
    return !solver->refuses && !solver->runs_on_request && !solver->hides_sweeps;
}

#endif
