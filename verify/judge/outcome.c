/* How far a solver got. This is no verdict on its correctness. */
#include "verify/judge/final.h"

/* By how much a sound solver's bound could be higher. */
static double rounding_of_bound(lpmap_judge *judge, double bound) {
    const double loose = judge_bound_tolerance(judge, bound).loose;
    return judge_follows_phi(judge) ? lesser(ledger_bound(judge->book).allowed.high - bound, loose)
                                    : loose;
}

/* Whether a bound that is `left` under its target is there, for a solver that only approaches its
 * limit. Rounding counts in its favour only as far as it is small against the way from D(0). */
static bool reaches(const yardstick *scale, double rounding, double target, double left) {
    const double way =
        greater(0, lesser(target - scale->first_bound, scale->terms * scale->ordinary));
    const double share =
        greater(MOST_ROUNDING_OF_THE_WAY, MOST_PRECISIONS_OF_THE_WAY * scale->declared);
    return isfinite(target) &&
           left <= REACHED * way + lesser(rounding, share * (way + scale->ordinary));
}

/* A sum of slacks has no constant in it to swallow its digits, as a difference of claims has. */
static double distance(const lpmap_gap *gap, double target, double bound) {
    return isnan(gap->total) ? target - bound + 2 * ROUNDOFF * fabs(target) : gap->total;
}

/* Where the theory allows no stall, what is left is rounding. */
static bool is_stalled(const lpmap_judge *judge, const lpmap_verdict *verdict, double left) {
    const yardstick *scale = judge->scale;
    const double usual =
        (FIXED_POINT_EPSILON + PRECISION_MARGIN * scale->declared) * scale->ordinary;
    return !promised_class(&judge->truth->summary) && verdict->epsilon <= usual &&
           left > 2 * scale->terms * verdict->epsilon + tight_for_dual(scale, 0);
}

/* The LP that the solver can reach. */
static const lpmap_lp_solution *own_lp(const lpmap_judge *judge, const lpmap_verdict *verdict) {
    return judge->links->link_count > 0 ? &verdict->relaxation.lp : &judge->truth->lp;
}

static lpmap_outcome outcome_of(lpmap_judge *judge, const lpmap_verdict *verdict, double rounding) {
    const lpmap_lp_solution *lp = own_lp(judge, verdict);
    if (judge_proves_infeasible(judge) ||
        ((judge->claim == INFINITY || verdict->bound == INFINITY) && judge->truth->map == INFINITY))
        return LPMAP_OUTCOME_INFEASIBLE;
    if (lp->status == LPMAP_LP_LIMIT)
        return LPMAP_OUTCOME_UNCONVERGED;
    const double left = distance(&verdict->lp_gap, lp->lower, verdict->bound);
    if (reaches(judge->scale, rounding, lp->lower, left))
        return LPMAP_OUTCOME_LP_OPTIMAL;
    return is_stalled(judge, verdict, left) ? LPMAP_OUTCOME_STALLED : LPMAP_OUTCOME_UNCONVERGED;
}

static lpmap_caveat find_caveat(const lpmap_judge *judge, const lpmap_verdict *verdict) {
    const double useless = judge->scale->first_bound + tight_for_dual(judge->scale, 0);
    const bool has_bound =
        judge->has_phi_record || judge->has_claim || judge->docket->lower.step > 0;
    if (!judge->book || judge->cut_short || judge->is_declined)
        return LPMAP_CAVEAT_NONE;
    if (judge->claim_count == 0 && !judge->has_phi_record)
        return LPMAP_CAVEAT_NO_CLAIM;
    if ((judge->nearness_count > 0 || judge->claims_converged) &&
        own_lp(judge, verdict)->status == LPMAP_LP_OPTIMAL &&
        own_lp(judge, verdict)->upper < judge->truth->lp.lower - tight_for_dual(judge->scale, 0))
        return LPMAP_CAVEAT_WEAKER_LP;
    return has_bound && verdict->bound <= useless && judge->truth->lp.lower > useless &&
                   !judge->claims_bp_converged && !judge->docket->optimum.word
               ? LPMAP_CAVEAT_USELESS_BOUND
               : LPMAP_CAVEAT_NONE;
}

void measure_outcome(lpmap_judge *judge, bool proves_optimal, lpmap_verdict *verdict) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    const double rounding = rounding_of_bound(judge, verdict->bound), energy = judge->best_energy;
    judge->docket->outcome =
        proves_optimal ? LPMAP_OUTCOME_OPTIMAL : outcome_of(judge, verdict, rounding);
    judge->docket->closes_gap =
        !proves_optimal && ((judge->docket->optimum.word && !judge_follows_phi(judge)) ||
                            reaches(judge->scale, rounding, energy,
                                    distance(&verdict->labeling_gap, energy, verdict->bound)));

    const double way = lp->lower - judge->scale->first_bound;
    const double left = lp->lower - verdict->bound - rounding;
    verdict->caveat = find_caveat(judge, verdict);
    verdict->steps = judge->steps;
    verdict->iterations = judge->iterations;
    verdict->own_seconds = judge->own_seconds;
    verdict->unsuited = judge->is_declined;
    verdict->steps_to_lp = judge->steps_to_lp;
    verdict->updates_to_lp = judge->updates_to_lp;
    verdict->shortfall = lp->status == LPMAP_LP_OPTIMAL && way > 0 ? greater(0, left / way) : NAN;
}
