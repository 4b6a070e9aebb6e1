/* Checks a claimed bound: against D(phi), against the last claim, and against the truth. */
#include "model/slack.h"
#include "verify/judge.h"

/* Without phi the rounding cannot be followed: a few ulps of the largest cost, and the rounding of
 * a sum of ordinary terms. */
static double blind_tolerance(const lpmap_judge *judge, double claim) {
    const lpmap_model *model = judge->model;
    const double terms = (double)term_count(model);
    const double size = fabs(claim) + fabs(judge->first_bound) +
                        terms * lesser(model->typical_cost, model->largest_cost);
    return (4 * ROUNDOFF + judge->traits.precision) * model->largest_cost + terms * judge->noise +
           (judge->precision + ROUNDOFF * (terms + (double)judge->steps)) * size;
}

/* However wide a huge phi makes the range, a bound far above the truth is false. */
double judge_claim_tolerance(lpmap_judge *judge, double claim) {
    if (!isfinite(claim) || judge->model->infeasible)
        return 0;
    if (!judge_follows_phi(judge))
        return blind_tolerance(judge, claim);
    const range bound = ledger_bound(&judge->book);
    const double widest =
        greater(1e-9, 64 * judge->precision) *
        (judge->cost_magnitude + fabs(judge->model->constant) + judge->model->typical_cost);
    return lesser(bound.high - bound.low, widest);
}

static void check_under(lpmap_judge *judge, double bound, double tolerance, double ceiling,
                        const char *what) {
    if (bound - tolerance > ceiling + 4 * ROUNDOFF * fabs(ceiling))
        judge_flag(judge, (finding){LPMAP_CHECK_WEAK_DUALITY, LPMAP_NONE, ceiling, bound},
                   "the bound %.12g is above %s, %.12g, by %.3g", bound, what, ceiling,
                   bound - ceiling);
}

void judge_check_under_truth(lpmap_judge *judge, double bound, double tolerance) {
    const lpmap_truth *truth = judge->truth;
    if (!judge->traits.tighter && truth->lp.upper < INFINITY)
        check_under(judge, bound, tolerance, truth->lp.upper,
                    truth->lp.status == LPMAP_LP_OPTIMAL ? "the LP optimum"
                                                         : "an upper bound on the LP");
    else if (truth->map_known)
        check_under(judge, bound, tolerance, truth->map, "the MAP optimum");
    else
        check_under(judge, bound, tolerance, judge->rounded_lp_energy,
                    "the energy of the LP's labeling");
    if (!truth->map_known)
        check_under(judge, bound, tolerance, judge->best_energy, "the energy of its own labeling");
}

/* Infinity stands for a bound above every finite energy, which only an empty LP allows. */
static bool may_claim_infinity(const lpmap_judge *judge, range bound) {
    double magnitude;
    if (judge->truth->lp.status != LPMAP_LP_LIMIT)
        return judge->truth->lp.status == LPMAP_LP_INFEASIBLE;
    return bound.high > judge->model->constant + model_energy_ceiling(judge->model, &magnitude);
}

/* A solver that keeps dead labels in its minima claims a lower bound, and is right too. */
static bool matches_phi(lpmap_judge *judge, double claim) {
    const range bound = ledger_bound(&judge->book);
    judge->claim_doubt = greater(judge->claim_doubt, bound.high - bound.low);
    if (claim == INFINITY)
        return may_claim_infinity(judge, bound);
    if (claim < bound.low && judge->model->dead_count > 0)
        return claim >= ledger_bound_with_dead_labels(&judge->book);
    return claim >= bound.low && claim <= bound.high;
}

void judge_settle_claim(lpmap_judge *judge) {
    const double claim = judge->claim;
    if (judge->claim_is_pending && judge_follows_phi(judge) && !matches_phi(judge, claim)) {
        const double bound = middle(ledger_bound(&judge->book));
        judge_flag(judge, (finding){LPMAP_CHECK_CLAIMED_BOUND, LPMAP_NONE, bound, claim},
                   "the claimed bound is %.12g, but D(phi) is %.12g: off by %.3g", claim, bound,
                   claim - bound);
    }
    judge->has_early_claim |= judge->claim_is_pending && !judge_follows_phi(judge);
    judge->claim_is_pending = false;
}

static void check_against_last_claim(lpmap_judge *judge, double claim) {
    const double last = judge->claim;
    const double tolerance =
        judge_claim_tolerance(judge, claim) + judge_claim_tolerance(judge, last);
    if (!judge->traits.not_monotone && claim < last - tolerance)
        judge_flag(judge, (finding){LPMAP_CHECK_MONOTONE, LPMAP_NONE, last, claim},
                   "the claimed bound fell by %.3g, from %.10g to %.10g", last - claim, last,
                   claim);
}

/* The first phi may yet come in this step, and the claim is then held to it. */
static void see_bound_without_phi(lpmap_judge *judge, double claim) {
    check_against_last_claim(judge, claim);
    judge->claim_is_pending = claim > -INFINITY && !matches_phi(judge, claim);
}

void judge_see_bound(lpmap_judge *judge, double claim) {
    judge_settle_claim(judge);
    if (isnan(claim)) {
        judge_flag(judge, (finding){LPMAP_CHECK_CLAIMED_BOUND, LPMAP_NONE, NAN, claim},
                   "the claimed bound is NaN");
        return;
    }
    if (judge_follows_phi(judge))
        judge->claim_is_pending = !matches_phi(judge, claim);
    else if (!judge->phi_is_broken && !judge->model->infeasible)
        see_bound_without_phi(judge, claim);
    const double tolerance = judge_claim_tolerance(judge, claim);
    judge_check_under_truth(judge, claim, tolerance);
    judge->has_claim = true;
    judge->claim = claim;
    if (!judge->claim_is_pending || !judge_follows_phi(judge))
        judge->running_bound = claim;
    judge->highest_claim = greater(judge->highest_claim, claim - tolerance);
}
