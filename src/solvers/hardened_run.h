/* A run on the hardened copy of a model, told in the terms of the model itself. */
#ifndef SOLVERS_HARDENED_RUN_H
#define SOLVERS_HARDENED_RUN_H

#include <lpmap/solver.h>

#include "solvers/hardening.h"

/* As drive_solver on `copy->model`. If a huge cost turns out to be unavoidable, the run goes on in
 * that model. */
lpmap_status drive_on_hardened(const hardening *copy, const lpmap_solver *solver,
                               const lpmap_solve_options *options, lpmap_solution *solution,
                               lpmap_error *error);

#endif
