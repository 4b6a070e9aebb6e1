/* lpmap_solve_lp: the cases that need no GLPK, the choice of polytope, and the words for a limit.
 */
#include "base/error.h"
#include "lp/routes.h"
#include "model/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

lpmap_status set_integral_optimum(const lpmap_model *model, const size_t *labeling,
                                  lpmap_lp_solution *solution, lpmap_error *error) {
    solution->labeling = duplicate(labeling, model->variable_count, sizeof *labeling);
    solution->mu = allocate(term_count(model), sizeof *solution->mu);
    if (!solution->labeling || !solution->mu)
        return FAIL_MEMORY(error);
    for (size_t term = 0; term < term_count(model); term++)
        solution->mu[solution->mu_count++] =
            (lpmap_weight){term, term_entry(model, term, labeling), 1};
    solution->status = LPMAP_LP_OPTIMAL;
    solution->integral = solution->exact = true;
    solution->optimum = solution->lower = solution->upper = lpmap_energy(model, labeling);
    return LPMAP_OK;
}

static lpmap_status take_optimum(const lpmap_model *model, const support *mu,
                                 lpmap_lp_solution *solution, lpmap_error *error) {
    solution->mu = duplicate(mu->weights, mu->count, sizeof *mu->weights);
    solution->labeling = allocate(model->variable_count, sizeof *solution->labeling);
    if (!solution->mu || !solution->labeling)
        return FAIL_MEMORY(error);
    solution->mu_count = mu->count;
    for (size_t k = 0; k < mu->count && term_is_node(model, mu->weights[k].term); k++)
        solution->labeling[mu->weights[k].term] = mu->weights[k].entry;
    solution->integral = mu->count == term_count(model);
    if (solution->integral)
        solution->upper = lpmap_energy(model, solution->labeling);
    solution->optimum = solution->upper;
    solution->lower = lesser(solution->lower, solution->upper);
    return LPMAP_OK;
}

lpmap_status take_answer(const slacks *view, const support *mu, lpmap_lp_solution *solution,
                         lpmap_error *error) {
    const lpmap_model *model = view->model;
    free(solution->phi);
    solution->phi = duplicate(view->phi, model->phi_size, sizeof *view->phi);
    if (!solution->phi)
        return FAIL_MEMORY(error);
    solution->lower = slacks_bound(view);
    if (!mu)
        return LPMAP_OK;
    wide_sum upper = view->bound;
    sum_add(&upper, model->constant);
    sum_add(&upper, weighted_slack(mu, view));
    solution->upper = sum_value(upper);
    return solution->status == LPMAP_LP_OPTIMAL ? take_optimum(model, mu, solution, error)
                                                : LPMAP_OK;
}

void explain_limit(const lp_request *request, lpmap_lp_solution *solution) {
    const char *cause = "GLPK gave no answer that passes the check";
    if (request->failure[0])
        cause = "GLPK failed: ";
    else if (request->work.interrupted)
        cause = "it was interrupted";
    else if (request->work.timed_out)
        cause = "the time limit was reached";
    snprintf(solution->reason, sizeof solution->reason, "%s%s", cause, request->failure);
}

lpmap_status lpmap_solve_lp(const lpmap_model *model, const lpmap_lp_options *options,
                            lpmap_lp_solution *solution, lpmap_error *error) {
    const lpmap_lp_options chosen = options ? *options : (lpmap_lp_options){0};
    lp_request request = {.model = model,
                          .exact = chosen.exact,
                          .cold = chosen.cold,
                          .warm_start = chosen.warm_start,
                          .work = stage_begin("LP", chosen.time_limit, chosen.monitor)};
    *solution = (lpmap_lp_solution){.status = LPMAP_LP_LIMIT,
                                    .optimum = NAN,
                                    .lower = -INFINITY,
                                    .upper = INFINITY,
                                    .route = "propagation"};
    lpmap_status status = LPMAP_OK;
    if (model->infeasible)
        solution->status = LPMAP_LP_INFEASIBLE;
    else if (model->variable_count == 0)
        status = set_integral_optimum(model, &(size_t){0}, solution, error);
    else if (chosen.polytope == LPMAP_POLYTOPE_MARGINAL)
        status = solve_marginal_lp(&request, solution, error);
    else
        status = solve_local_lp(&request, solution, error);

    if (status != LPMAP_OK)
        lpmap_lp_solution_free(solution);
    else if (solution->status == LPMAP_LP_LIMIT)
        explain_limit(&request, solution);
    else if (solution->status == LPMAP_LP_INFEASIBLE)
        solution->optimum = solution->lower = solution->upper = INFINITY;
    solution->seconds = stage_seconds(&request.work);
    return status;
}

void lpmap_lp_solution_free(lpmap_lp_solution *solution) {
    free(solution->mu);
    free(solution->labeling);
    free(solution->phi);
    solution->mu = NULL;
    solution->mu_count = 0;
    solution->labeling = NULL;
    solution->phi = NULL;
}

const char *lpmap_lp_source(const lpmap_lp_solution *solution) {
    static const char *const sources[][2] = {{"restricted", "GLPK on the labels that matter"},
                                             {"exact", "GLPK's rational simplex"},
                                             {"refined", "GLPK's simplex with exact refinement"},
                                             {"flow", "a maximum flow"},
                                             {"closed-gap", "an ascent that closed its gap"},
                                             {"propagation", "propagation"},
                                             {"enumeration", "enumeration"}};
    for (size_t k = 0; k < sizeof sources / sizeof *sources; k++)
        if (strcmp(solution->route, sources[k][0]) == 0)
            return sources[k][1];
    return "GLPK's simplex";
}

const char *lpmap_lp_status_name(lpmap_lp_status status) {
    static const char *const names[] = {[LPMAP_LP_OPTIMAL] = "optimal",
                                        [LPMAP_LP_INFEASIBLE] = "infeasible",
                                        [LPMAP_LP_LIMIT] = "limit"};
    return names[status];
}
