/* lpmap_solve: whether the solver takes the model, and whether it gets a hardened copy. */
#include "base/error.h"
#include "model/slack.h"
#include "model/upper_bound.h"
#include "solvers/driver.h"
#include "solvers/hardened_run.h"

#include <stdlib.h>

/* A warm start that already carries huge costs is worth more than the copy. */
static bool suits(const hardening *copy, const double *warm_start) {
    return copy->hard &&
           check_phi(copy->hard, warm_start,
                     lesser(copy->margin / 16, largest_useful_phi(copy->hard)), NULL) == LPMAP_OK;
}

static void apply_upper_bound(const lpmap_model *model, lpmap_solution *solution) {
    if (isinf(model->upper_bound) || lpmap_is_under_bound(model, solution->energy))
        return;
    solution->energy = INFINITY;
    if (solution->stop != LPMAP_STOP_GAP_CLOSED && !leaves_no_solution(model, solution->bound))
        return;
    solution->stop = LPMAP_STOP_INFEASIBLE;
    solution->bound = INFINITY;
    free(solution->labeling);
    solution->labeling = NULL;
}

lpmap_status lpmap_solve(const lpmap_model *model, const lpmap_solver *solver,
                         const lpmap_solve_options *options, lpmap_solution *solution,
                         lpmap_error *error) {
    *solution = (lpmap_solution){0};
    if (!solver || !solver->name || !solver->iterate)
        return FAIL(error, LPMAP_ERROR_INPUT, "a solver needs a name and an iterate function");
    const char *refusal = solver->refuses ? solver->refuses(model) : NULL;
    if (refusal)
        return FAIL(error, LPMAP_ERROR_UNSUITED, "%s cannot take this model: %s", solver->name,
                    refusal);
    lpmap_solve_options chosen = options ? *options : (lpmap_solve_options){0};
    if (chosen.iterations == 0)
        chosen.iterations = LPMAP_DEFAULT_ITERATIONS;
    hardening copy = {0};
    lpmap_status status = solver->forbids_huge_costs ? harden(model, &copy, error) : LPMAP_OK;
    if (status == LPMAP_OK)
        status = suits(&copy, chosen.warm_start)
                     ? drive_on_hardened(&copy, solver, &chosen, solution, error)
                     : drive_solver(model, solver, &chosen, solution, error);
    hardening_free(&copy);
    if (status == LPMAP_OK)
        apply_upper_bound(model, solution);
    return status;
}

void lpmap_solution_free(lpmap_solution *solution) {
    free(solution->labeling);
    free(solution->phi);
    *solution = (lpmap_solution){0};
}

const char *lpmap_stop_name(lpmap_stop stop) {
    static const char *const names[] = {
        [LPMAP_STOP_GAP_CLOSED] = "gap-closed", [LPMAP_STOP_INFEASIBLE] = "infeasible",
        [LPMAP_STOP_STALLED] = "stalled",       [LPMAP_STOP_ITERATIONS] = "iteration-limit",
        [LPMAP_STOP_TIME] = "time-limit",       [LPMAP_STOP_INTERRUPTED] = "interrupted",
        [LPMAP_STOP_FINISHED] = "finished",     [LPMAP_STOP_BOUND_REACHED] = "bound-reached"};
    return names[stop];
}
