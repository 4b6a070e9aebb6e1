#include "solvers/builtin.h"

#include "base/error.h"

#include <stdio.h>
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

lpmap_status lpmap_find_solver(const char *name, const lpmap_solver **solver, lpmap_error *error) {
    char names[256] = "";
    for (size_t k = 0; (*solver = solvers[k]); k++) {
        if (lpmap_find_word((const char *[]){solvers[k]->name, NULL}, name) == 0)
            return LPMAP_OK;
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", k ? ", " : "",
                 solvers[k]->name);
    }
    return FAIL(error, LPMAP_ERROR_INPUT, "there is no solver '%s'; choose from %s", name, names);
}

const lpmap_solver *lpmap_default_solver(void) {
    return &trws_solver;
}

bool solver_is_builtin(const lpmap_solver *solver) {
    const lpmap_solver *namesake = solver->name ? lpmap_solver_named(solver->name) : NULL;
    return namesake && namesake->iterate == solver->iterate;
}
