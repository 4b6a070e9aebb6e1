/* Runs a solver of this process under the judge. */
#include "verify/judge/verify.h"

#include "base/stage.h"
#include "model/contenders.h"
#include "solvers/builtin.h"
#include "verify/judge/judge.h"
#include "verify/judge/truth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTICEABLE_SECONDS 0.02
#define LEAST_SECONDS_AN_ENTRY 2e-8 /* to set up, follow one iteration, and conclude */

typedef struct watchers {
    lpmap_judge *judge;
    lpmap_watcher callers;
} watchers;

static bool show(void *context, const lpmap_record *record) {
    const watchers *all = context;
    lpmap_judge_see(all->judge, record);
    return judge_pass_on(all->judge, record, all->callers) && !all->judge->phi_is_broken;
}

/* What is not the same in the two, or NULL. */
static const char *difference_between(const lpmap_model *model, const lpmap_solution *watched,
                                      const lpmap_solution *unwatched) {
    if (watched->iterations != unwatched->iterations)
        return "number of iterations";
    if (watched->bound != unwatched->bound)
        return "bound";
    if (!watched->labeling != !unwatched->labeling ||
        (watched->labeling && memcmp(watched->labeling, unwatched->labeling,
                                     model->variable_count * sizeof *watched->labeling) != 0))
        return "labeling";
    for (size_t k = 0; k < model->phi_size; k++)
        if (!unwatched->phi || watched->phi[k] != unwatched->phi[k])
            return "phi";
    return NULL;
}

static bool has_fast_path(const lpmap_solver *solver, const lpmap_model *model) {
    return solver->has_fast_path && solver->has_fast_path(model);
}

lpmap_status run_unwatched(const lpmap_model *model, const lpmap_summary *summary,
                           const lpmap_solver *solver, lpmap_solve_options options,
                           lpmap_solution *unwatched, lpmap_error *error) {
    *unwatched = (lpmap_solution){0};
    if (options.time_limit > 0 || !has_fast_path(solver, model))
        return LPMAP_OK;
    options.watcher = (lpmap_watcher){0};
    options.discard_phi = false;
    if (options.iterations == 0)
        options.iterations = default_iterations(model, summary);
    return lpmap_solve(model, solver, &options, unwatched, error);
}

static void compare_runs(lpmap_judge *judge, const lpmap_solution *watched,
                         const lpmap_solution *unwatched) {
    const char *difference = difference_between(judge->model, watched, unwatched);
    if (unwatched->stop == LPMAP_STOP_INTERRUPTED)
        judge->cut_short = true;
    else if (difference)
        rule_refuted(judge->ruled, judge_finding(judge, LPMAP_CHECK_RUNS, LPMAP_NONE, NAN, NAN),
                     "when nobody watches, the solver ends with another %s", difference);
}

/* The judge has seen the elementary steps. Users get the fast path, so it must end alike. */
static lpmap_status hold_fast_path_to(const lpmap_solution *watched, const lpmap_solution *earlier,
                                      lpmap_judge *judge, const lpmap_solver *solver,
                                      lpmap_solve_options options, lpmap_error *error) {
    if (watched->stop == LPMAP_STOP_INTERRUPTED || !has_fast_path(solver, judge->model))
        return LPMAP_OK;
    if (earlier && earlier->phi) {
        compare_runs(judge, watched, earlier);
        return LPMAP_OK;
    }
    options.time_limit = 0;
    if (watched->stop == LPMAP_STOP_TIME)
        options.iterations = watched->iterations;
    lpmap_solution unwatched;
    TRY(run_unwatched(judge->model, &judge->truth->summary, solver, options, &unwatched, error));
    compare_runs(judge, watched, &unwatched);
    lpmap_solution_free(&unwatched);
    return LPMAP_OK;
}

static lpmap_status run(lpmap_judge *judge, const lpmap_solver *solver, lpmap_solve_options options,
                        lpmap_solution *solution, lpmap_error *error) {
    watchers all = {judge, options.watcher};
    options.watcher = (lpmap_watcher){show, &all};
    options.discard_phi = false;
    if (options.iterations == 0)
        options.iterations = default_iterations(judge->model, &judge->truth->summary);
    TRY(lpmap_solve(judge->model, solver, &options, solution, error));
    const bool interrupted = solution->stop == LPMAP_STOP_INTERRUPTED;
    const bool owes_labeling =
        !judge->docket->optimum.word && solver->is_exact_on && solver->is_exact_on(judge->model);
    judge->cut_short = (interrupted && !judge->phi_is_broken) ||
                       (solution->stop == LPMAP_STOP_TIME && owes_labeling);
    return LPMAP_OK;
}

/* Whether the judge's passes over a huge model would by themselves overrun the limit by seconds. */
static bool is_out_of_reach(const lpmap_model *model, stage *work) {
    double entries = 0;
    for (size_t f = 0; f < model->factor_count; f++) {
        const cost_table *table = factor_table(model, f);
        entries += (double)(has_narrow_band(table) ? table->rows : table_size(table));
    }
    const double seconds = LEAST_SECONDS_AN_ENTRY * entries;
    return seconds > 1 &&
           (!stage_continues(work) || (work->time_limit > 0 && seconds > 1 + work->time_limit));
}

lpmap_status verify_beside(const lpmap_solution *unwatched, const lpmap_model *model,
                           const lpmap_truth *truth, const lpmap_solver *solver,
                           const lpmap_solve_options *options, lpmap_verdict *verdict,
                           lpmap_error *error) {
    *verdict = (lpmap_verdict){0};
    if (!solver || !solver->name || !solver->iterate)
        return FAIL(error, LPMAP_ERROR_INPUT, "a solver needs a name and an iterate function");
    const lpmap_solve_options chosen = options ? *options : (lpmap_solve_options){0};
    stage work = stage_begin("judge", chosen.time_limit, chosen.monitor);
    lpmap_judge *judge;
    const judge_scope scope = is_out_of_reach(model, &work) ? JUDGE_NOTHING
                              : solver_is_builtin(solver)   ? JUDGE_LIVE_LABELS
                                                            : JUDGE_EVERY_READING;
    TRY(judge_new(model, truth, &solver->traits, scope, &judge, error));
    judge->monitor = chosen.monitor;
    judge->lp_seconds = chosen.time_limit;
    lpmap_solution solution = {0};
    /* Where the judge alone was slow to set up, an iteration is too. So none is begun after a stop.
     */
    judge->cut_short = scope == JUDGE_NOTHING ||
                       (stage_seconds(&work) > NOTICEABLE_SECONDS && !stage_continues(&work));
    lpmap_status status =
        judge->cut_short ? LPMAP_OK : run(judge, solver, chosen, &solution, error);
    if (status == LPMAP_OK && solution.phi)
        status = hold_fast_path_to(&solution, unwatched, judge, solver, chosen, error);
    if (status == LPMAP_OK) {
        status = lpmap_judge_finish(judge, verdict, error);
        snprintf(verdict->name, sizeof verdict->name, "%s", solver->name);
        verdict->iterations = solution.iterations;
        verdict->seconds = solution.seconds;
    } else {
        lpmap_judge_free(judge);
    }
    lpmap_solution_free(&solution);
    return status;
}

lpmap_status lpmap_verify(const lpmap_model *model, const lpmap_truth *truth,
                          const lpmap_solver *solver, const lpmap_solve_options *options,
                          lpmap_verdict *verdict, lpmap_error *error) {
    return verify_beside(NULL, model, truth, solver, options, verdict, error);
}

bool lpmap_verdict_passed(const lpmap_verdict *verdict) {
    return verdict->complete && verdict->violation_count == 0;
}

void lpmap_verdict_free(lpmap_verdict *verdict) {
    free(verdict->violations);
    free(verdict->labeling);
    docket_free(verdict->docket);
    *verdict = (lpmap_verdict){0};
}
