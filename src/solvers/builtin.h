/* The built-in solvers. */
#ifndef SOLVERS_BUILTIN_H
#define SOLVERS_BUILTIN_H

#include <lpmap/solver.h>

extern const lpmap_solver trws_solver, mplp_solver, mplp_plus_solver, diffusion_solver,
    smooth_solver, dp_solver, brute_solver;

#endif
