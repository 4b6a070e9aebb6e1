/* What is known of a model before any solver runs. */
#include "verify/truth.h"

#include "model/enumerate.h"
#include "model/error.h"
#include "model/slack.h"

#include <stdio.h>
#include <stdlib.h>

/* Labelings times terms added for each: about a quarter of a second. */
#define MAX_ENUMERATION_WORK 0x1p24

static lpmap_status find_lp(const lpmap_model *model, const lpmap_lp_options *options,
                            lpmap_lp_solution *lp, lpmap_error *error) {
    lpmap_error cause;
    const lpmap_status status = lpmap_solve_lp(model, options, lp, &cause);
    if (status != LPMAP_OK && status != LPMAP_ERROR_LIMIT)
        return FAIL(error, status, "%s", cause.message);
    if (status == LPMAP_ERROR_LIMIT)
        snprintf(lp->reason, sizeof lp->reason, "%.*s", (int)sizeof lp->reason - 1, cause.message);
    return LPMAP_OK;
}

/* The labeling's energy less the LP's optimum: 0 where only rounding parts them. It is a sum of
 * slacks, so offsets and the constant take none of its digits. */
static lpmap_status measure_over_lp(const lpmap_model *model, const lpmap_lp_solution *lp,
                                    const size_t *labeling, double *excess, lpmap_error *error) {
    slacks view;
    TRY(slacks_init(&view, model, lp->phi, 0, error));
    *excess = slacks_prove_optimal(&view, labeling) ? 0 : labeling_slack(&view, labeling, NULL);
    slacks_free(&view);
    return LPMAP_OK;
}

double real_excess(const lpmap_model *model, const size_t *labeling, const size_t *rival) {
    double magnitude;
    const double excess = energy_difference(model, labeling, rival, &magnitude);
    return excess <= lesser(negligible_gap(model, magnitude), 1e-11 * magnitude) ? 0 : excess;
}

bool equals_map(const lpmap_model *model, const lpmap_truth *truth, const size_t *labeling) {
    return truth->map_labeling && real_excess(model, labeling, truth->map_labeling) == 0;
}

lpmap_status truth_confirms(const lpmap_model *model, const lpmap_truth *truth,
                            const size_t *labeling, bool *optimal, lpmap_error *error) {
    double excess = INFINITY;
    if (!truth->map_labeling && truth->lp.status == LPMAP_LP_OPTIMAL)
        TRY(measure_over_lp(model, &truth->lp, labeling, &excess, error));
    *optimal = excess == 0 || equals_map(model, truth, labeling);
    return LPMAP_OK;
}

static void set_map(lpmap_truth *truth, double map, const char *source) {
    truth->map_known = true;
    truth->map = map;
    truth->map_source = source;
}

static lpmap_status enumerate_map(const lpmap_model *model, lpmap_monitor monitor,
                                  lpmap_truth *truth, lpmap_error *error) {
    stage work = stage_begin("brute", 0, monitor);
    size_t *best = allocate(model->variable_count, sizeof *best);
    bool found = false;
    const lpmap_status status =
        best ? enumerate_best(model, &work, best, &found, error) : FAIL_MEMORY(error);
    if (status == LPMAP_OK && !work.interrupted)
        set_map(truth, found ? lpmap_energy(model, best) : INFINITY, "enumeration");
    if (truth->map_known && found)
        truth->map_labeling = best;
    else
        free(best);
    return status;
}

static lpmap_status find_map(const lpmap_model *model, lpmap_monitor monitor, lpmap_truth *truth,
                             lpmap_error *error) {
    const lpmap_lp_solution *lp = &truth->lp;
    if (!model->infeasible &&
        model_labeling_count(model) * (double)(model->max_degree + 1) <= MAX_ENUMERATION_WORK)
        return enumerate_map(model, monitor, truth, error);
    if (lp->status == LPMAP_LP_INFEASIBLE)
        set_map(truth, INFINITY, "LP");
    bool attained = false;
    if (lp->status == LPMAP_LP_OPTIMAL)
        TRY(truth_confirms(model, truth, lp->labeling, &attained, error));
    if (attained) {
        truth->map_labeling = duplicate(lp->labeling, model->variable_count, sizeof *lp->labeling);
        if (!truth->map_labeling)
            return FAIL_MEMORY(error);
        set_map(truth, lpmap_energy(model, lp->labeling), "LP");
    }
    return LPMAP_OK;
}

lpmap_status lpmap_find_truth(const lpmap_model *model, const lpmap_lp_options *options,
                              lpmap_truth *truth, lpmap_error *error) {
    lpmap_lp_options local = options ? *options : (lpmap_lp_options){0};
    local.polytope = LPMAP_POLYTOPE_LOCAL;
    *truth = (lpmap_truth){.summary = lpmap_summarize(model), .map = NAN, .looseness = NAN};
    lpmap_status status = find_lp(model, &local, &truth->lp, error);
    if (status == LPMAP_OK)
        status = find_map(model, local.monitor, truth, error);
    if (status == LPMAP_OK && truth->map_known && truth->lp.status == LPMAP_LP_LIMIT)
        truth->lp.upper = lesser(truth->lp.upper, truth->map);
    if (status == LPMAP_OK && truth->map_labeling && truth->lp.status == LPMAP_LP_OPTIMAL)
        status = measure_over_lp(model, &truth->lp, truth->map_labeling, &truth->looseness, error);
    if (status != LPMAP_OK)
        lpmap_truth_free(truth);
    return status;
}

void lpmap_truth_free(lpmap_truth *truth) {
    lpmap_lp_solution_free(&truth->lp);
    free(truth->map_labeling);
    truth->map_labeling = NULL;
}
