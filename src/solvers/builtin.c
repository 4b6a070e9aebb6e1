#include "solvers/builtin.h"

#include <string.h>

static const lpmap_solver *const solvers[] = {&trws_solver,
                                              &mplp_solver,
                                              &mplp_plus_solver,
                                              &diffusion_solver,
                                              &smooth_solver,
                                              &subgradient_solver,
                                              &mplp_tight_solver,
                                              &trws_single_solver,
                                              &dp_solver,
                                              &brute_solver,
                                              NULL};

const lpmap_solver *lpmap_solver_at(size_t index) {
    return index < sizeof solvers / sizeof(lpmap_solver *) ? solvers[index] : NULL;
}

const lpmap_solver *lpmap_solver_named(const char *name) {
    const lpmap_solver *const *solver = solvers;
    while (*solver && strcmp((*solver)->name, name) != 0)
        solver++;
    return *solver;
}

const lpmap_solver *lpmap_default_solver(void) {
    return &trws_solver;
}

bool solver_is_builtin(const lpmap_solver *solver) {
    const lpmap_solver *namesake = solver->name ? lpmap_solver_named(solver->name) : NULL;
    return namesake && namesake->iterate == solver->iterate;
}
