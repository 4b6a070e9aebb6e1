#include "verify/judge/persistency.h"

#include <lpmap/certify.h>

#include "model/copy.h"
#include "model/upper_bound.h"
#include "verify/judge/enumeration.h"
#include "verify/judge/optimality.h"
#include "verify/judge/truth.h"

#include <stdio.h>
#include <stdlib.h>

bool docket_exclude(lpmap_docket *docket, exclusion label) {
    persistency_claim *claim = &docket->persistency;
    if (!claim->is_excluded)
        claim->is_excluded = allocate(total_labels(docket->model), sizeof *claim->is_excluded);
    if (!claim->is_excluded || !RESERVE(claim->items, claim->capacity, claim->count + 1))
        return false;
    bool *is_excluded =
        &claim->is_excluded[docket->model->first_label[label.variable] + label.label];
    if (!*is_excluded)
        claim->items[claim->count++] = label;
    *is_excluded = true;
    return true;
}

/* ---- The decision ---- */

/* How many exclusions, from the first, the labeling avoids. */
static size_t count_avoided(const persistency_claim *claim, const size_t *labeling) {
    size_t avoided = 0;
    while (labeling && avoided < claim->count &&
           labeling[claim->items[avoided].variable] != claim->items[avoided].label)
        avoided++;
    return avoided;
}

static loss loss_of(const lpmap_docket *docket, const size_t *labeling, const lpmap_truth *truth) {
    return measure_loss(docket, &(optimum_claim){.labeling = labeling}, truth->best_labeling);
}

/* By how much every labeling that avoids the labels is known to lose against the truth's best. */
static loss least_loss(const lpmap_docket *docket, const persistency_claim *claim,
                       const lpmap_truth *truth) {
    if (claim->survivor_is_best)
        return loss_of(docket, claim->survivor, truth);
    const double best = lpmap_best_energy(docket->model, truth);
    loss found = loss_of(docket, truth->best_labeling, truth);
    found.excess = isfinite(best) ? claim->floor - best - 4 * ROUNDOFF * fabs(best) : 0;
    return found;
}

static bool is_false(const lpmap_docket *docket, const persistency_claim *claim,
                     const lpmap_truth *truth) {
    const loss found = least_loss(docket, claim, truth);
    return found.excess > found.allowed.loose &&
           lpmap_is_under_bound(docket->model, lpmap_best_energy(docket->model, truth));
}

static void rule_lost(const lpmap_docket *docket, const lpmap_truth *truth, rulings *ruled,
                      lpmap_claim_state state) {
    const persistency_claim *claim = &docket->persistency;
    const exclusion last = claim->items[claim->count - 1];
    const double best = lpmap_best_energy(docket->model, truth);
    const double left =
        claim->survivor_is_best ? energy_of(docket->model, claim->survivor) : claim->floor;
    const number_pair shown = apart(left, best, 12);
    rule_missed(ruled, state,
                (finding){LPMAP_CHECK_PERSISTENCY, last.step, last.variable, best, left},
                "once label %zu of node %zu is excluded too, the least energy is %s%s, but with "
                "every label %s is reached",
                last.label, last.variable, claim->survivor_is_best ? "" : "at least ", shown.first,
                shown.second);
}

static lpmap_status survives_as_optimum(const lpmap_docket *docket, const lpmap_truth *truth,
                                        bool *survives, lpmap_error *error) {
    const persistency_claim *claim = &docket->persistency;
    const size_t *survivor = count_avoided(claim, truth->best_labeling) == claim->count
                                 ? truth->best_labeling
                                 : claim->survivor;
    *survives = lpmap_has_no_solution(docket->model, truth);
    if (*survives || !survivor)
        return LPMAP_OK;
    const loss found = loss_of(docket, survivor, truth);
    double at_most = found.excess;
    if (!truth->map_known)
        TRY(most_over_map(docket->model, truth, survivor, &at_most, error));
    *survives = greater(at_most, found.excess) <= found.allowed.tight;
    return LPMAP_OK;
}

lpmap_status decide_persistency(const lpmap_docket *docket, const lpmap_truth *truth,
                                rulings *ruled, lpmap_error *error) {
    const persistency_claim *claim = &docket->persistency;
    if (claim->count == 0)
        return LPMAP_OK;
    bool survives;
    TRY(survives_as_optimum(docket, truth, &survives, error));
    const finding what = {.check = LPMAP_CHECK_PERSISTENCY, .step = claim->items[0].step};
    if (survives)
        rule_confirmed(ruled, what.check, "an optimal labeling avoids every excluded label");
    else if (is_false(docket, claim, truth))
        rule_lost(docket, truth, ruled, LPMAP_CLAIM_REFUTED);
    else if (claim->survivor_is_best && truth->map_known)
        rule_lost(docket, truth, ruled, LPMAP_CLAIM_UNDECIDED);
    else if (truth->map_known)
        rule_undecided(ruled, what, LPMAP_NEEDS_MAP,
                       "no optimal labeling was found that avoids the %zu excluded labels, and no "
                       "proof that there is none",
                       claim->count);
    else
        rule_map_unknown(docket->model, ruled, what, "labels are excluded", truth);
    return LPMAP_OK;
}

/* ---- The search ---- */

typedef struct restriction {
    const lpmap_model *model;
    bool *is_excluded; /* by label */
} restriction;

static void forbid_excluded(const void *context, size_t variable, double *costs, size_t count) {
    const restriction *job = context;
    for (size_t a = 0; variable != LPMAP_NONE && a < count; a++)
        if (job->is_excluded[job->model->first_label[variable] + a])
            costs[a] = INFINITY;
}

static lpmap_status enumerate_survivors(const lpmap_model *restricted, persistency_claim *claim,
                                        lpmap_monitor monitor, lpmap_error *error) {
    stage work = stage_begin("enumeration", 0, monitor);
    bool found = false;
    claim->survivor = allocate(restricted->variable_count, sizeof *claim->survivor);
    if (!claim->survivor)
        return FAIL_MEMORY(error);
    const lpmap_status status =
        find_least_labeling(restricted, &work, claim->survivor, &found, error);
    claim->survivor_is_best = status == LPMAP_OK && !work.interrupted;
    if (!found) {
        free(claim->survivor);
        claim->survivor = NULL;
    }
    return status;
}

/* A model that is too large for a proof only leaves the claim undecided. */
static lpmap_status prove_survivor(const lpmap_model *restricted, persistency_claim *claim,
                                   const lpmap_certify_options *options, lpmap_error *error) {
    lpmap_certify_result result;
    const lpmap_status status = lpmap_certify(restricted, options, &result, error);
    if (status != LPMAP_OK)
        return status == LPMAP_ERROR_LIMIT ? LPMAP_OK : status;
    lpmap_proof_verdict *proof = &result.verdict;
    claim->survivor_is_best =
        proof->status == LPMAP_PROOF_OPTIMAL || proof->status == LPMAP_PROOF_INFEASIBLE;
    claim->floor = proof->lower;
    claim->survivor = proof->labeling;
    proof->labeling = NULL;
    lpmap_proof_verdict_free(proof);
    return LPMAP_OK;
}

/* Fills in what is found, in a claim that holds nothing of that yet. */
static lpmap_status solve_without(const lpmap_model *model, persistency_claim *claim,
                                  const lpmap_certify_options *options, lpmap_error *error) {
    const restriction job = {model, allocate(total_labels(model), sizeof(bool))};
    if (!job.is_excluded)
        return FAIL_MEMORY(error);
    for (const exclusion *gone = claim->items; gone < claim->items + claim->count; gone++)
        job.is_excluded[model->first_label[gone->variable] + gone->label] = true;
    lpmap_model *restricted = NULL;
    lpmap_status status = copy_model(model, forbid_excluded, &job, &restricted, error);
    if (status == LPMAP_OK && restricted->infeasible)
        claim->survivor_is_best = true;
    else if (status == LPMAP_OK)
        status = is_enumerable(restricted)
                     ? enumerate_survivors(restricted, claim, options->monitor, error)
                     : prove_survivor(restricted, claim, options, error);
    lpmap_model_free(restricted);
    free(job.is_excluded);
    return status;
}

/* By halving. The truth's best labeling vouches for the exclusions that it avoids. */
static lpmap_status cut_to_first_false(lpmap_docket *docket, const lpmap_truth *truth,
                                       lpmap_certify_options options, lpmap_error *error) {
    persistency_claim *claim = &docket->persistency;
    stage work = stage_begin("persistency", options.time_limit, options.monitor);
    size_t not_false = count_avoided(claim, truth->best_labeling);
    while (not_false + 1 < claim->count && stage_continues(&work)) {
        persistency_claim fewer = {.items = claim->items,
                                   .count = (not_false + claim->count) / 2,
                                   .capacity = claim->capacity,
                                   .is_excluded = claim->is_excluded,
                                   .was_searched = true,
                                   .floor = -INFINITY};
        options.time_limit = greater(work.time_limit - stage_seconds(&work), DBL_MIN);
        const lpmap_status status = solve_without(docket->model, &fewer, &options, error);
        if (status == LPMAP_OK && is_false(docket, &fewer, truth)) {
            free(claim->survivor);
            *claim = fewer;
        } else {
            free(fewer.survivor);
            not_false = fewer.count;
        }
        TRY(status);
    }
    return LPMAP_OK;
}

lpmap_status search_for_survivor(lpmap_docket *docket, lpmap_truth *truth,
                                 const lpmap_evidence_options *options, lpmap_error *error) {
    persistency_claim *claim = &docket->persistency;
    const lpmap_certify_options proving = {.time_limit = options->proof_seconds,
                                           .monitor = options->monitor};
    if (!claim->was_searched)
        TRY(solve_without(docket->model, claim, &proving, error));
    claim->was_searched = true;
    TRY(truth_offer(docket->model, truth, claim->survivor, "a labeling without the excluded labels",
                    error));
    return is_false(docket, claim, truth) ? cut_to_first_false(docket, truth, proving, error)
                                          : LPMAP_OK;
}
