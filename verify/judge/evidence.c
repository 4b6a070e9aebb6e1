/* The evidence comes in three rounds, each only while something is undecided: the labelings that
 * are at hand, local search from each of them, and the prover. No round sees the order of the
 * verdicts. Nothing here is trusted: an energy is recomputed, and a proof is checked. */
#include "verify/judge/evidence.h"

#include <lpmap/certify.h>

#include "base/stage.h"
#include "model/upper_bound.h"
#include "solvers/driver.h"
#include "verify/judge/decision.h"
#include "verify/judge/optimality.h"
#include "verify/judge/persistency.h"
#include "verify/judge/truth.h"

#include <stdio.h>

typedef struct inquiry {
    const lpmap_model *model;
    lpmap_truth *truth;
    lpmap_verdict *verdicts;
    size_t count;
    lpmap_evidence_options options;
    stage work;
    stake open;
} inquiry;

static bool is_open(const inquiry *all) {
    return all->open.confirming_bound > -INFINITY;
}

static lpmap_status decide_all(inquiry *all, lpmap_error *error) {
    const lpmap_truth *truth = all->truth;
    TRY(truth_try_lp(all->model, all->truth, error));
    all->open = NO_STAKE;
    for (size_t k = 0; k < all->count; k++) {
        TRY(docket_decide(truth, &all->verdicts[k], error));
        add_stake(&all->open, docket_stake(&all->verdicts[k], truth));
    }
    if (all->options.wants_map && !truth->map_known)
        add_stake(&all->open, (stake){.confirming_bound = INFINITY, .refuting_energy = -INFINITY});
    const double best = lpmap_best_energy(all->model, truth);
    if (isfinite(best) && !lpmap_is_under_bound(all->model, best) &&
        !lpmap_has_no_solution(all->model, truth))
        add_stake(&all->open, (stake){energy_cutoff(all->model), energy_cutoff(all->model)});
    for (size_t k = 0; k < all->options.labeling_count && !truth->map_known; k++) {
        const size_t *labeling = all->options.labelings[k];
        const double energy = lpmap_energy(all->model, labeling);
        if (isfinite(energy) && real_excess(all->model, labeling, truth->best_labeling) == 0)
            add_stake(
                &all->open,
                (stake){energy, energy - BLATANT_SHARE * (fabs(energy) + all->model->fine_cost)});
    }
    return LPMAP_OK;
}

static lpmap_status offer_labelings_at_hand(inquiry *all, lpmap_error *error) {
    for (size_t k = 0; k < all->count; k++) {
        const lpmap_verdict *verdict = &all->verdicts[k];
        char source[sizeof all->truth->best_source];
        snprintf(source, sizeof source, "the labeling of %s",
                 verdict->name[0] ? verdict->name : "the solver");
        TRY(truth_offer(all->model, all->truth, verdict->labeling, source, error));
    }
    for (size_t k = 0; k < all->options.labeling_count; k++) {
        TRY(check_labeling_range(all->model, all->options.labelings[k], error));
        TRY(truth_offer(all->model, all->truth, all->options.labelings[k],
                        "a labeling that was given", error));
    }
    return LPMAP_OK;
}

/* With clusters or parts, a D that the judge has recomputed may prove more than the LP does. */
static lpmap_status offer_bounds_at_hand(inquiry *all, lpmap_error *error) {
    for (size_t k = 0; k < all->count; k++) {
        const lpmap_docket *docket = all->verdicts[k].docket;
        if (docket->highest_dual == -INFINITY)
            continue;
        truth_offer_bound(all->truth, docket->highest_dual);
        if (!all->truth->map_known &&
            (docket->outcome == LPMAP_OUTCOME_OPTIMAL || docket->highest_dual == INFINITY))
            TRY(truth_settle_map(all->model, all->truth, "relaxation", error));
    }
    return LPMAP_OK;
}

/* From a rounding of the LP's phi if `start` is NULL. */
static lpmap_status search_from(inquiry *all, const size_t *start, lpmap_error *error) {
    if (!stage_continues(&all->work))
        return LPMAP_OK;
    lpmap_solution found;
    TRY(search_locally(all->model, all->truth->lp.phi, start, &found, error));
    const lpmap_status status =
        truth_offer(all->model, all->truth, found.labeling, "a labeling from local search", error);
    lpmap_solution_free(&found);
    return status;
}

static lpmap_status search_from_each(inquiry *all, lpmap_error *error) {
    TRY(search_from(all, NULL, error));
    for (size_t k = 0; k < all->count; k++)
        if (all->verdicts[k].labeling)
            TRY(search_from(all, all->verdicts[k].labeling, error));
    for (size_t k = 0; k < all->options.labeling_count; k++)
        TRY(search_from(all, all->options.labelings[k], error));
    return LPMAP_OK;
}

static bool is_worth_proving(void *context, const lpmap_progress *progress) {
    const inquiry *all = context;
    const lpmap_monitor *caller = &all->options.monitor;
    return (!caller->report || caller->report(caller->context, progress)) &&
           progress->bound <= all->open.confirming_bound &&
           progress->energy >= all->open.refuting_energy;
}

static lpmap_status take_proof(inquiry *all, const lpmap_proof_verdict *proof, lpmap_error *error) {
    TRY(truth_offer(all->model, all->truth, proof->labeling, "the prover's labeling", error));
    if (proof->status == LPMAP_PROOF_OPTIMAL || proof->status == LPMAP_PROOF_INFEASIBLE)
        return truth_settle_map(all->model, all->truth, "proof", error);
    truth_offer_bound(all->truth, proof->lower);
    return LPMAP_OK;
}

/* A model that is too large for a proof only leaves the claims undecided. */
static lpmap_status ask_prover(inquiry *all, lpmap_error *error) {
    const lpmap_certify_options options = {.time_limit = all->options.proof_seconds,
                                           .monitor = {is_worth_proving, all}};
    lpmap_certify_result result;
    const lpmap_model costs = without_upper_bound(all->model); /* as the truth is about their sum */
    lpmap_status status = lpmap_certify(&costs, &options, &result, error);
    if (status != LPMAP_OK)
        return status == LPMAP_ERROR_LIMIT ? LPMAP_OK : status;
    status = take_proof(all, &result.verdict, error);
    lpmap_proof_verdict_free(&result.verdict);
    return status;
}

static lpmap_status search_for_map(inquiry *all, lpmap_error *error) {
    if (!is_open(all))
        return LPMAP_OK;
    TRY(search_from_each(all, error));
    TRY(decide_all(all, error));
    if (!is_open(all) || !stage_continues(&all->work))
        return LPMAP_OK;
    TRY(ask_prover(all, error));
    return decide_all(all, error);
}

static lpmap_status search_past_exclusions(inquiry *all, lpmap_error *error) {
    bool has_searched = false;
    for (size_t k = 0; k < all->count; k++) {
        lpmap_docket *docket = all->verdicts[k].docket;
        if (all->verdicts[k].claims[LPMAP_CHECK_PERSISTENCY].state <= LPMAP_CLAIM_CONFIRMED)
            continue;
        TRY(search_for_survivor(docket, all->truth, &all->options, error));
        has_searched = true;
    }
    return has_searched ? decide_all(all, error) : LPMAP_OK;
}

static lpmap_status inquire(inquiry *all, bool searches, lpmap_error *error) {
    all->work = stage_begin("local search", 0, all->options.monitor);
    if (!(all->options.proof_seconds > 0))
        all->options.proof_seconds = LPMAP_DEFAULT_PROOF_SECONDS;
    TRY(offer_labelings_at_hand(all, error));
    TRY(offer_bounds_at_hand(all, error));
    TRY(decide_all(all, error));
    if (!searches)
        return LPMAP_OK;
    TRY(search_for_map(all, error));
    return search_past_exclusions(all, error);
}

lpmap_status lpmap_pool_evidence(const lpmap_model *model, lpmap_truth *truth,
                                 lpmap_verdict *verdicts, size_t count,
                                 const lpmap_evidence_options *options, lpmap_error *error) {
    inquiry all = {.model = model, .truth = truth, .verdicts = verdicts, .count = count};
    if (options)
        all.options = *options;
    return inquire(&all, true, error);
}

lpmap_status decide_alone(const lpmap_truth *truth, lpmap_monitor monitor, lpmap_verdict *verdict,
                          lpmap_error *error) {
    lpmap_truth own;
    inquiry alone = {.model = verdict->docket->model,
                     .truth = &own,
                     .verdicts = verdict,
                     .count = 1,
                     .options.monitor = monitor};
    lpmap_status status = truth_borrow(alone.model, truth, &own, error);
    if (status == LPMAP_OK)
        status = inquire(&alone, !truth->pooled, error);
    truth_free_evidence(&own);
    return status;
}
