/* Runs a solver under the judge, and names what a verdict holds. */
#include "verify/judge.h"
#include "verify/truth.h"

#include <stdio.h>
#include <stdlib.h>

/* Entries that one solver's checks may visit by default: a few seconds' worth. */
#define DEFAULT_WORK 3e8

typedef struct audience {
    lpmap_judge *judge;
    lpmap_watcher callers;
} audience;

static bool show(void *context, const lpmap_record *record) {
    const audience *all = context;
    lpmap_judge_see(all->judge, record);
    return judge_pass_on(all->judge, record, all->callers) && !all->judge->phi_is_broken;
}

size_t default_iterations(const lpmap_model *model, const lpmap_truth *truth) {
    const double work = (double)truth->summary.entries * (double)model->max_arity / 2 +
                        100 * (double)model->link_count + 1;
    return (size_t)greater(20, lesser(DEFAULT_WORK / work, LPMAP_DEFAULT_ITERATIONS));
}

lpmap_status lpmap_verify(const lpmap_model *model, const lpmap_truth *truth,
                          const lpmap_solver *solver, const lpmap_solve_options *options,
                          lpmap_verdict *verdict, lpmap_error *error) {
    *verdict = (lpmap_verdict){0};
    lpmap_solve_options watched = options ? *options : (lpmap_solve_options){0};
    audience all = {.callers = watched.watcher};
    TRY(lpmap_judge_new(model, truth, solver ? &solver->traits : NULL, &all.judge, error));
    watched.watcher = (lpmap_watcher){show, &all};
    if (watched.iterations == 0)
        watched.iterations = default_iterations(model, truth);
    lpmap_solution solution;
    lpmap_status status = lpmap_solve(model, solver, &watched, &solution, error);
    if (status != LPMAP_OK) {
        lpmap_judge_free(all.judge);
        return status;
    }
    const bool owes_labeling =
        !all.judge->claims_exact && solver->is_exact_on && solver->is_exact_on(model);
    all.judge->cut_short = (solution.stop == LPMAP_STOP_INTERRUPTED && !all.judge->phi_is_broken) ||
                           (solution.stop == LPMAP_STOP_TIME && owes_labeling);
    status = lpmap_judge_finish(all.judge, verdict, error);
    snprintf(verdict->name, sizeof verdict->name, "%s", solver->name);
    verdict->iterations = solution.iterations;
    verdict->seconds = solution.seconds;
    lpmap_solution_free(&solution);
    return status;
}

bool lpmap_verdict_passed(const lpmap_verdict *verdict) {
    return verdict->complete && verdict->violation_count == 0;
}

void lpmap_verdict_free(lpmap_verdict *verdict) {
    free(verdict->violations);
    free(verdict->labeling);
    *verdict = (lpmap_verdict){0};
}

const char *lpmap_check_name(lpmap_check check) {
    static const char *const names[LPMAP_CHECK_COUNT] = {
        [LPMAP_CHECK_CLAIMED_BOUND] = "claimed-bound",
        [LPMAP_CHECK_CLAIMED_ENERGY] = "claimed-energy",
        [LPMAP_CHECK_WEAK_DUALITY] = "weak-duality",
        [LPMAP_CHECK_REPARAMETRIZATION] = "reparametrization",
        [LPMAP_CHECK_MONOTONE] = "monotone",
        [LPMAP_CHECK_SLACKNESS] = "slackness",
        [LPMAP_CHECK_LP_SLACKNESS] = "lp-slackness",
        [LPMAP_CHECK_CONVERGED] = "converged",
        [LPMAP_CHECK_FIXED_POINT] = "fixed-point",
        [LPMAP_CHECK_OPTIMAL_LABELING] = "optimal-labeling",
        [LPMAP_CHECK_RUNS] = "runs"};
    return names[check];
}

const char *lpmap_outcome_name(lpmap_outcome outcome) {
    static const char *const names[] = {[LPMAP_OUTCOME_OPTIMAL] = "optimal",
                                        [LPMAP_OUTCOME_LP_OPTIMAL] = "lp-optimal",
                                        [LPMAP_OUTCOME_STALLED] = "stalled",
                                        [LPMAP_OUTCOME_UNCONVERGED] = "unconverged",
                                        [LPMAP_OUTCOME_INFEASIBLE] = "infeasible"};
    return names[outcome];
}
