#include "verify/judge/truth.h"

#include "base/error.h"
#include "base/sum.h"
#include "verify/judge/enumeration.h"
#include "verify/judge/optimality.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Entries that one solver's checks may visit by default: a few seconds' worth. */
#define DEFAULT_WORK 3e8

size_t default_iterations(const lpmap_model *model, const lpmap_summary *summary) {
    const double work = (double)summary->entries * (double)model->max_arity / 2 +
                        100 * (double)model->link_count + 1;
    return (size_t)greater(20, lesser(DEFAULT_WORK / work, LPMAP_DEFAULT_ITERATIONS));
}

/* ---- Evidence ---- */

double lpmap_best_energy(const lpmap_model *model, const lpmap_truth *truth) {
    return truth->best_labeling ? lpmap_energy(model, truth->best_labeling) : INFINITY;
}

/* A labeling that is known to be optimal yields only to a cheaper one. */
static bool is_preferred(const lpmap_model *model, const lpmap_truth *truth, const size_t *labeling,
                         const char *source) {
    const double difference = energy_difference(model, labeling, truth->best_labeling, NULL);
    if (difference != 0 || truth->map_known)
        return difference < 0;
    for (size_t i = 0; i < model->variable_count; i++)
        if (labeling[i] != truth->best_labeling[i])
            return labeling[i] < truth->best_labeling[i];
    return strcmp(source, truth->best_source) < 0;
}

lpmap_status truth_offer(const lpmap_model *model, lpmap_truth *truth, const size_t *labeling,
                         const char *source, lpmap_error *error) {
    if (!labeling || !isfinite(lpmap_energy(model, labeling)) ||
        (truth->best_labeling && !is_preferred(model, truth, labeling, source)))
        return LPMAP_OK;
    size_t *copy = duplicate(labeling, model->variable_count, sizeof *labeling);
    if (!copy)
        return FAIL_MEMORY(error);
    free(truth->best_labeling);
    truth->best_labeling = copy;
    snprintf(truth->best_source, sizeof truth->best_source, "%s", source);
    return truth->map_known ? truth_settle_map(model, truth, truth->map_source, error) : LPMAP_OK;
}

void truth_offer_bound(lpmap_truth *truth, double bound) {
    if (!truth->has_proved_bound || bound > truth->proved_bound)
        truth->proved_bound = bound;
    truth->has_proved_bound = true;
}

lpmap_status truth_settle_map(const lpmap_model *model, lpmap_truth *truth, const char *source,
                              lpmap_error *error) {
    INVARIANT(!truth->best_labeling || isfinite(lpmap_energy(model, truth->best_labeling)));
    truth->map_known = true;
    truth->map = lpmap_best_energy(model, truth);
    truth->map_labeling = truth->best_labeling;
    truth->map_source = source;
    if (!truth->map_labeling || truth->lp.status != LPMAP_LP_OPTIMAL)
        return LPMAP_OK;
    return excess_over_lp(model, &truth->lp, truth->map_labeling, &truth->looseness, error);
}

lpmap_status truth_try_lp(const lpmap_model *model, lpmap_truth *truth, lpmap_error *error) {
    bool attained = !truth->map_known && truth->lp.status == LPMAP_LP_INFEASIBLE;
    if (!truth->map_known && truth->best_labeling)
        TRY(truth_confirms(model, truth, truth->best_labeling, &attained, error));
    return attained ? truth_settle_map(model, truth, "LP", error) : LPMAP_OK;
}

lpmap_status truth_borrow(const lpmap_model *model, const lpmap_truth *truth, lpmap_truth *copy,
                          lpmap_error *error) {
    *copy = *truth;
    if (!truth->best_labeling)
        return LPMAP_OK;
    copy->best_labeling =
        duplicate(truth->best_labeling, model->variable_count, sizeof *truth->best_labeling);
    copy->map_labeling = truth->map_labeling ? copy->best_labeling : NULL;
    return copy->best_labeling ? LPMAP_OK : FAIL_MEMORY(error);
}

void truth_free_evidence(lpmap_truth *truth) {
    free(truth->best_labeling);
    truth->best_labeling = truth->map_labeling = NULL;
}

/* ---- Before any solver runs ---- */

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

static lpmap_status enumerate_map(const lpmap_model *model, lpmap_monitor monitor,
                                  lpmap_truth *truth, lpmap_error *error) {
    stage work = stage_begin("enumeration", 0, monitor);
    size_t *best = allocate(model->variable_count, sizeof *best);
    bool found = false;
    lpmap_status status =
        best ? find_least_labeling(model, &work, best, &found, error) : FAIL_MEMORY(error);
    if (status == LPMAP_OK && found)
        status = truth_offer(model, truth, best, "a labeling from enumeration", error);
    if (status == LPMAP_OK && !work.interrupted)
        status = truth_settle_map(model, truth, "enumeration", error);
    free(best);
    return status;
}

static lpmap_status find_all(const lpmap_model *model, const lpmap_lp_options *options,
                             lpmap_truth *truth, lpmap_error *error) {
    lpmap_lp_solution *lp = &truth->lp;
    TRY(find_lp(model, options, lp, error));
    if (is_enumerable(model))
        TRY(enumerate_map(model, options->monitor, truth, error));
    if (!truth->map_known)
        TRY(truth_offer(model, truth, lp->labeling, "the LP's labeling", error));
    if (lp->status == LPMAP_LP_LIMIT)
        lp->upper = lesser(lp->upper, lpmap_best_energy(model, truth));
    return truth_try_lp(model, truth, error);
}

lpmap_status lpmap_find_truth(const lpmap_model *model, const lpmap_lp_options *options,
                              lpmap_truth *truth, lpmap_error *error) {
    lpmap_lp_options local = options ? *options : (lpmap_lp_options){0};
    local.polytope = LPMAP_POLYTOPE_LOCAL;
    *truth = (lpmap_truth){.summary = lpmap_summarize(model), .map = NAN, .looseness = NAN};
    const lpmap_status status = find_all(model, &local, truth, error);
    if (status != LPMAP_OK)
        lpmap_truth_free(truth);
    return status;
}

void lpmap_truth_free(lpmap_truth *truth) {
    lpmap_lp_solution_free(&truth->lp);
    truth_free_evidence(truth);
}
