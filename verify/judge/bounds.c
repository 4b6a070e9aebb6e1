/* Checks a claimed bound: against D(phi), against the last claim, and against the truth. */
#include "verify/judge/judge.h"

tolerance judge_bound_tolerance(lpmap_judge *judge, double bound) {
    if (!judge->book)
        return (tolerance){0, 0};
    const double rounding = judge_follows_phi(judge)
                                ? width(ledger_bound(judge->book).allowed)
                                : blind_rounding(judge->scale, bound, judge->steps);
    return tolerance_for_value(judge->scale, fabs(bound - judge->model->constant), rounding);
}

static bool is_refuted_by_labelings(lpmap_judge *judge, const bound_claim *claim) {
    return refute_bound_by_truth(judge->ruled, claim, judge->truth, judge->known_energy) ||
           refute_bound(judge->ruled, claim, judge->best_energy, "the energy of its own labeling");
}

/* Without an LP optimum, the docket leaves the claim undecided. */
static void hold_to_lp(lpmap_judge *judge, const bound_claim *claim) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    const char *name = lp->status == LPMAP_LP_LIMIT ? "an upper bound on the LP" : "the LP optimum";
    if (refute_bound(judge->ruled, claim, lp->upper, name) || is_refuted_by_labelings(judge, claim))
        return;
    if (is_within_tight_of(claim, lp->upper))
        rule_confirmed(judge->ruled, LPMAP_CHECK_WEAK_DUALITY, "no bound is above the LP optimum");
    else
        rule_bound_above(judge->ruled, LPMAP_CLAIM_UNDECIDED, claim, lp->upper, name);
}

bool judge_proves_infeasible(lpmap_judge *judge) {
    if (!judge_follows_phi(judge))
        return false;
    const amount bound = ledger_bound(judge->book);
    return sum_value(bound.value) - bound.doubt >
           judge->energy_ceiling +
               ROUNDINGS_PER_UPDATE * ROUNDOFF * (judge->cost_magnitude + judge->scale->constant);
}

/* D is under MAP whatever the links carry, so it confirms a bound that is above the local LP. */
static void note_dual(lpmap_judge *judge) {
    if (!judge_follows_phi(judge) || !judge->book->graph)
        return;
    const amount bound = ledger_bound(judge->book);
    const double proved =
        judge_proves_infeasible(judge) ? INFINITY : sum_value(bound.value) - bound.doubt;
    judge->docket->highest_dual = greater(proved, judge->docket->highest_dual);
}

static void check_under_truth(lpmap_judge *judge, double bound) {
    const bool may_prune = judge->traits.tighter || bound == INFINITY;
    const bound_claim claim = {bound, judge_bound_tolerance(judge, bound), judge_step(judge),
                               may_prune ? judge->model : NULL};
    if (judge_is_beyond_lp(judge))
        is_refuted_by_labelings(judge, &claim);
    else
        hold_to_lp(judge, &claim);
    docket_add_bound(judge->docket, claim, judge_is_beyond_lp(judge));
    note_dual(judge);
}

void judge_settle_claim(lpmap_judge *judge) {
    if (judge_follows_phi(judge))
        readings_settle_claim(&judge->dual, judge_step(judge));
    judge->dual.has_open_claim = false;
    if (judge->has_postponed_bound)
        check_under_truth(judge, judge->postponed_bound);
    judge->has_postponed_bound = false;
    note_dual(judge);
}

static double fall_between(double before, double after) {
    return after < before ? before - after : 0;
}

/* Falls that rounding excuses one by one must not add up, so the highest claim counts too. */
static void check_against_last_claim(lpmap_judge *judge, double claim) {
    const yardstick *scale = judge->scale;
    const double last = judge->claim, highest = judge->docket->bound.value;
    const double magnitude =
        isfinite(claim - judge->model->constant) ? fabs(claim - judge->model->constant) : 0;
    const tolerance allowed = {tight_for_dual(scale, magnitude),
                               blind_rounding(scale, claim, judge->steps) +
                                   blind_rounding(scale, last, judge->steps)};
    const lpmap_claim_state state =
        weigh(fall_between(last, claim), fall_between(highest, claim), allowed);
    if (state == LPMAP_CLAIM_CONFIRMED) {
        rule_confirmed(judge->ruled, LPMAP_CHECK_MONOTONE, "the bound never fell");
        return;
    }
    const double before = state == LPMAP_CLAIM_REFUTED ? last : highest;
    const number_pair shown = apart(before, claim, 10);
    rule_missed(
        judge->ruled, state, judge_finding(judge, LPMAP_CHECK_MONOTONE, LPMAP_NONE, before, claim),
        "the claimed bound fell by %.3g, from %s to %s", before - claim, shown.first, shown.second);
}

void judge_check_final_bound(lpmap_judge *judge, double bound) {
    if (judge->has_claim && judge->claim_was_blind && !judge->traits.not_monotone)
        check_against_last_claim(judge, bound);
    check_under_truth(judge, bound);
}

void judge_see_bound(lpmap_judge *judge, double claim) {
    judge_settle_claim(judge);
    if (isnan(claim)) {
        rule_refuted(judge->ruled,
                     judge_finding(judge, LPMAP_CHECK_CLAIMED_BOUND, LPMAP_NONE, NAN, claim),
                     "the claimed bound is NaN");
        return;
    }
    const bool is_blind = !judge_follows_phi(judge);
    if (!judge->phi_is_broken && !judge->traits.not_monotone &&
        (is_blind || judge->claim_was_blind))
        check_against_last_claim(judge, claim);
    if (judge->book && !judge->phi_is_broken && !judge->is_lost) {
        /* The first phi may yet come in this step, and the claim is then held to it. */
        if (!judge->traits.tighter && (!is_blind || claim > -INFINITY))
            readings_open_claim(&judge->dual, claim);
    }
    judge->has_postponed_bound = claim > judge->truth->lp.upper && !judge_is_beyond_lp(judge);
    judge->postponed_bound = claim;
    if (!judge->has_postponed_bound)
        check_under_truth(judge, claim);
    judge_note_value(judge, claim, judge_bound_tolerance(judge, claim), false);
    judge->has_claim = true;
    judge->claim_was_blind = is_blind;
    judge->claim = claim;
    if (is_blind)
        judge->running_bound = claim;
}

void judge_see_lower(lpmap_judge *judge, double value) {
    const bound_claim claim = {value, judge_bound_tolerance(judge, value), judge_step(judge),
                               judge->model};
    if (isnan(value)) {
        rule_refuted(judge->ruled,
                     judge_finding(judge, LPMAP_CHECK_WEAK_DUALITY, LPMAP_NONE, NAN, value),
                     "the claimed lower bound is NaN");
        return;
    }
    is_refuted_by_labelings(judge, &claim);
    if (judge->docket->lower.step == 0 || value > judge->docket->lower.value)
        judge->docket->lower = claim;
    note_dual(judge);
    if (!judge->has_claim && !judge->shows_phi)
        judge->running_bound = judge->docket->lower.value;
}
