/* Complementary slackness: of the labeling against phi, and of the LP's mu against phi. */
#include "verify/judge/final.h"
#include "verify/judge/gap.h"
#include "verify/judge/minima.h"
#include "verify/judge/optimality.h"

/* A gap, and the totals of its slacks. */
typedef struct split {
    lpmap_gap gap;
    slack_amount total;
} split;

static void add_slack(slack_amount *total, double weight, slack_amount slack) {
    total->value += weight * slack.value;
    total->doubt += weight * slack.doubt;
    total->unexplained += weight * slack.unexplained;
    total->summed += weight * slack.summed;
}

static split split_labeling_gap(const ledger *book, const size_t *labeling) {
    split found = {0};
    for (size_t term = 0; term < ledger_terms(book); term++) {
        const slack_amount slack = slack_of_labeling(book, term, labeling);
        add_to_gap(&found.gap, book->model, term, slack.value, slack.unexplained);
        add_slack(&found.total, 1, slack);
    }
    return found;
}

static bool proves_optimal(const lpmap_model *model, const size_t *labeling, slack_amount total) {
    return slack_proves_optimal(model, labeling, total.value + total.doubt, total.summed);
}

static void check_claim_of_no_slack(lpmap_judge *judge) {
    if (!judge->last_is_valid) {
        rule_refuted(judge->ruled, judge_finding(judge, LPMAP_CHECK_SLACKNESS, LPMAP_NONE, 0, NAN),
                     "a labeling is called optimal, but none was shown");
        return;
    }
    const split found = split_labeling_gap(judge->book, judge->last);
    const lpmap_gap *gap = &found.gap;
    const yardstick scale = without_constant(*judge->scale);
    const tolerance allowed = {tight_for_dual(&scale, 0),
                               judge_energy_rounding(judge, judge->last) +
                                   width(ledger_bound(judge->book).allowed)};
    const double at_least = gap->carriers > 0 ? gap->total : 0;
    const lpmap_claim_state state = weigh(at_least, gap->total + found.total.doubt, allowed);
    const size_t term = gap->carriers > 0 ? gap->terms[0] : LPMAP_NONE;
    const finding what = judge_finding(judge, LPMAP_CHECK_SLACKNESS, term, 0, gap->total);
    if (state == LPMAP_CLAIM_CONFIRMED || proves_optimal(judge->model, judge->last, found.total))
        rule_confirmed(judge->ruled, LPMAP_CHECK_SLACKNESS, "the labeling has no slack under phi");
    else if (gap->carriers == 0)
        rule_missed(judge->ruled, state, what,
                    "the labeling is called optimal, but may have a slack of %.3g",
                    gap->total + found.total.doubt);
    else
        rule_missed(judge->ruled, state, what,
                    "the labeling is called optimal, but has a slack of %.3g, of which %s has %.3g",
                    gap->total, ledger_name(judge->book, term).text, gap->slacks[0]);
    if (state != LPMAP_CLAIM_REFUTED) /* a labeling without slack is optimal, so that is claimed */
        judge_see_optimum(judge, "called optimal");
}

static split split_lp_gap(const ledger *book, const lpmap_lp_solution *lp) {
    split found = {0};
    for (size_t k = 0; k < lp->mu_count;) {
        const size_t term = lp->mu[k].term;
        slack_amount own = {.summed = fabs(sum_value(ledger_minimum(book, term)->value))};
        for (; k < lp->mu_count && lp->mu[k].term == term; k++)
            add_slack(&own, lp->mu[k].weight, slack_of_entry(book, term, lp->mu[k].entry));
        add_to_gap(&found.gap, book->model, term, own.value, own.unexplained);
        add_slack(&found.total, 1, own);
    }
    return found;
}

/* The identity holds for every mu in the local polytope, so it holds the LP and the judge to each
 * other. */
static lpmap_gap check_lp(lpmap_judge *judge) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    const split found = split_lp_gap(judge->book, lp);
    const amount bound = ledger_bound(judge->book);
    const double distance = lp->optimum - sum_value(bound.value);
    const double allowed =
        (lp->upper - lp->lower) + found.total.doubt + bound.doubt +
        (lp->integral ? INTEGRAL_MU_ERROR : FRACTIONAL_MU_ERROR) * fabs(found.total.summed) +
        4 * ROUNDOFF * judge->scale->constant + DBL_MIN;
    if (!(fabs(found.gap.total - distance) <= allowed)) {
        const size_t term = found.gap.carriers > 0 ? found.gap.terms[0] : LPMAP_NONE;
        const number_pair shown = apart(found.gap.total, distance, 10);
        rule_refuted(
            judge->ruled,
            judge_finding(judge, LPMAP_CHECK_LP_SLACKNESS, term, distance, found.gap.total),
            "the slack under the LP's mu is %s, but the bound is %s under the LP", shown.first,
            shown.second);
    }
    return found.gap;
}

static bool phi_proves_optimal(const ledger *book, const size_t *labeling) {
    return labeling &&
           proves_optimal(book->model, labeling, split_labeling_gap(book, labeling).total);
}

bool check_slackness(lpmap_judge *judge, lpmap_verdict *verdict) {
    const bool has_finite_labeling = isfinite(judge->best_energy);
    if (has_finite_labeling)
        verdict->labeling_gap = split_labeling_gap(judge->book, judge->best).gap;
    if (judge->claims_optimal)
        check_claim_of_no_slack(judge);
    if (judge->truth->lp.status == LPMAP_LP_OPTIMAL && !judge->book->graph)
        verdict->lp_gap = check_lp(judge);
    judge->docket->optimum_is_proved =
        phi_proves_optimal(judge->book, judge->docket->optimum.labeling);
    return has_finite_labeling && phi_proves_optimal(judge->book, judge->best);
}
