#include "verify/judge/decision.h"

#include "model/upper_bound.h"
#include "verify/judge/optimality.h"
#include "verify/judge/persistency.h"

static lpmap_status decide_outcome(const lpmap_truth *truth, lpmap_verdict *verdict,
                                   lpmap_error *error) {
    const lpmap_docket *docket = verdict->docket;
    const bool bound_is_false =
        isnan(verdict->epsilon) &&
        verdict->claims[LPMAP_CHECK_WEAK_DUALITY].state == LPMAP_CLAIM_REFUTED;
    bool optimal = false;
    if (verdict->labeling && docket->closes_gap)
        TRY(truth_confirms(docket->model, truth, verdict->labeling, &optimal, error));
    verdict->outcome = bound_is_false ? LPMAP_OUTCOME_UNCONVERGED : docket->outcome;
    if (optimal)
        verdict->outcome = LPMAP_OUTCOME_OPTIMAL;
    if ((optimal || leaves_no_solution(docket->model, verdict->bound)) &&
        lpmap_has_no_solution(docket->model, truth))
        verdict->outcome = LPMAP_OUTCOME_INFEASIBLE;
    return LPMAP_OK;
}

/* Until MAP is known, a model that may be tight neither confirms nor refutes the requirement. */
static lpmap_status decide_requirement(const lpmap_docket *docket, const lpmap_truth *truth,
                                       rulings *ruled, lpmap_error *error) {
    const bool is_proved = docket->outcome == LPMAP_OUTCOME_OPTIMAL;
    const bool is_tight = truth->lp.status == LPMAP_LP_INFEASIBLE || truth->looseness == 0;
    if (!docket->is_required_if_tight || is_tight || is_proved)
        return decide_optimum(docket, &docket->required, is_proved, truth, ruled, error);
    const finding what = {.check = LPMAP_CHECK_OPTIMAL, .step = docket->required.step};
    const bool is_loose =
        truth->has_proved_bound &&
        truth->proved_bound > truth->lp.upper + tight_for_value(&docket->scale, 0);
    if (truth->lp.status == LPMAP_LP_LIMIT)
        rule_undecided(ruled, what, LPMAP_NEEDS_LP, "the LP was not solved");
    else if (truth->map_known || is_loose)
        rule_confirmed(ruled, what.check, "the LP is loose, so any labeling will do");
    else
        rule_map_unknown(docket->model, ruled, what, "the LP may be tight", truth);
    return LPMAP_OK;
}

static void list_skipped(lpmap_verdict *verdict) {
    verdict->complete = true;
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const lpmap_claim *claim = &verdict->claims[check];
        const bool has_run = claim->state != LPMAP_CLAIM_NOT_MADE && claim->need != LPMAP_NEEDS_LP;
        verdict->skipped[check] = has_run ? NULL : verdict->docket->skipped[check];
        verdict->complete &= claim->state != LPMAP_CLAIM_UNDECIDED;
    }
}

lpmap_status docket_decide(const lpmap_truth *truth, lpmap_verdict *verdict, lpmap_error *error) {
    const lpmap_docket *docket = verdict->docket;
    rulings ruled = docket->ruled;
    decide_bound(docket, &docket->bound, docket->bound_needs_map, truth, &ruled);
    if (docket->lower.step > 0)
        decide_bound(docket, &docket->lower, true, truth, &ruled);
    TRY(decide_optimum(docket, &docket->optimum, docket->optimum_is_proved, truth, &ruled, error));
    TRY(decide_requirement(docket, truth, &ruled, error));
    TRY(decide_persistency(docket, truth, &ruled, error));
    if (truth->lp.status == LPMAP_LP_LIMIT)
        rule_undecided(&ruled, (finding){.check = LPMAP_CHECK_WEAK_DUALITY}, LPMAP_NEEDS_LP,
                       "the LP was not solved: %s", truth->lp.reason);
    rulings_publish(&ruled, &docket->scale, verdict);
    list_skipped(verdict);
    return decide_outcome(truth, verdict, error);
}

static stake stake_of_bound(const lpmap_docket *docket, const bound_claim *claim) {
    const double cutoff = energy_cutoff(docket->model);
    if (claim->value >= cutoff)
        return (stake){cutoff, cutoff};
    return claim->value == -INFINITY
               ? NO_STAKE
               : (stake){claim->value, claim->value - 2 * claim->allowed.loose};
}

static stake stake_of_optimum(const lpmap_docket *docket, const optimum_claim *claim) {
    const double energy = energy_of(docket->model, claim->labeling);
    return (stake){energy, energy - 2 * measure_loss(docket, claim, NULL).allowed.loose};
}

static bool waits_for_map(const lpmap_verdict *verdict, lpmap_check check) {
    return verdict->claims[check].need == LPMAP_NEEDS_MAP;
}

stake docket_stake(const lpmap_verdict *verdict, const lpmap_truth *truth) {
    const lpmap_docket *docket = verdict->docket;
    stake all = NO_STAKE;
    if (waits_for_map(verdict, LPMAP_CHECK_WEAK_DUALITY)) {
        if (docket->bound_needs_map)
            add_stake(&all, stake_of_bound(docket, &docket->bound));
        add_stake(&all, stake_of_bound(docket, &docket->lower));
    }
    if (waits_for_map(verdict, LPMAP_CHECK_OPTIMAL_LABELING))
        add_stake(&all, stake_of_optimum(docket, &docket->optimum));
    if (waits_for_map(verdict, LPMAP_CHECK_OPTIMAL))
        add_stake(&all, docket->is_required_if_tight ? (stake){INFINITY, -INFINITY}
                                                     : stake_of_optimum(docket, &docket->required));
    if (waits_for_map(verdict, LPMAP_CHECK_PERSISTENCY) && !truth->map_known)
        add_stake(&all, (stake){INFINITY, -INFINITY});
    return all;
}
