/* What holds at a fixed point. At any epsilon, an arc-consistent set of a forest or of a binary
 * pairwise model carries a mu, and that of a submodular model a labeling, with at most 2 epsilon of
 * slack a term. So the promises weaken in proportion, and are checked wherever a solver ends. */
#include "verify/judge/consistency.h"
#include "verify/judge/final.h"

const char *promised_class(const lpmap_summary *summary) {
    if (summary->forest)
        return "forest";
    if (summary->submodular)
        return "submodular";
    return summary->binary_pairwise ? "binary pairwise" : NULL;
}

/* Costs that are submodular only to rounding miss by that much in each of a table's squares. */
static double submodular_rounding(const lpmap_judge *judge) {
    const double labels = (double)judge->model->max_labels;
    return judge->truth->summary.submodular ? 8 * ROUNDOFF * labels * labels * judge->cost_magnitude
                                            : 0;
}

/* The most that the theory lets lie between the bound and the LP. */
static double promised_gap(const lpmap_judge *judge, double epsilon) {
    return 2 * judge->scale->terms * epsilon;
}

/* ---- The claim of a fixed point ---- */

/* Of the judge's own arithmetic, in the minima and around labels of the arc-consistent set. */
static double doubt_of_slacks(lpmap_judge *judge, const size_t *labeling) {
    const ledger *book = judge->book;
    double doubt = 0;
    for (size_t i = 0; i < judge->model->variable_count; i++) {
        const size_t at = judge->model->first_label[i] + labeling[i];
        doubt += book->node_doubt[at] +
                 wide_sum_error(judge->model->max_arity, 2 * fabs(book->magnitude[at]));
    }
    return doubt + ledger_bound(judge->book).doubt;
}

/* `exact` is the search at the true slacks. */
static bool confirm_claim(lpmap_judge *judge, const consistency *exact) {
    const yardstick scale = without_constant(*judge->scale);
    const double allowed =
        judge->claimed_epsilon.tight * EPSILON_RESOLUTION + tight_for_value(&scale, 0);
    const bool holds = exact->epsilon + doubt_of_slacks(judge, exact->greatest) <= allowed;
    if (holds)
        rule_confirmed(judge->ruled, LPMAP_CHECK_CONVERGED,
                       "the final phi is arc consistent at the epsilon claimed");
    return holds;
}

static lpmap_status check_claim(lpmap_judge *judge, const consistency *exact, lpmap_error *error) {
    const tolerance claimed = judge->claimed_epsilon;
    consistency lenient = {.epsilon = 0, .emptied = exact->emptied};
    if (exact->epsilon > claimed.loose)
        TRY(find_consistency(judge->book, SLACK_UNEXPLAINED, greater(claimed.loose, 0), &lenient,
                             error));
    const bool refuted = lenient.epsilon > claimed.loose;
    if (!refuted && confirm_claim(judge, exact))
        return LPMAP_OK;
    const double epsilon = refuted ? claimed.loose : claimed.tight;
    const finding what =
        judge_finding(judge, LPMAP_CHECK_CONVERGED, lenient.emptied, epsilon, exact->epsilon);
    const number_pair shown = apart(epsilon, exact->epsilon, 3);
    if (refuted)
        rule_refuted(judge->ruled, what,
                     "a fixed point to %s is claimed, but at that epsilon node %zu has no "
                     "consistent label; the least that holds is %s",
                     shown.first, lenient.emptied, shown.second);
    else if (exact->epsilon > epsilon)
        rule_undecided(judge->ruled, what, LPMAP_NEEDS_DIGITS,
                       "a fixed point to %s is claimed, but the least epsilon that holds is %s",
                       shown.first, shown.second);
    else
        rule_undecided(judge->ruled, what, LPMAP_NEEDS_DIGITS,
                       "phi is too large for its slacks to be recomputed");
    return LPMAP_OK;
}

/* A solver that keeps dead labels in its minima may rightly claim less. */
static bool refute_by_bound(lpmap_judge *judge, double left) {
    const char *class = promised_class(&judge->truth->summary);
    const double epsilon = judge->claimed_epsilon.loose;
    const double promised = promised_gap(judge, epsilon) + submodular_rounding(judge) +
                            8 * blind_rounding(judge->scale, judge->claim, judge->steps);
    if (!class || judge_is_beyond_lp(judge) || judge->model->dead_count > 0 || !isfinite(left) ||
        left <= promised)
        return false;
    const number_pair shown = apart(promised, left, 3);
    rule_refuted(judge->ruled,
                 judge_finding(judge, LPMAP_CHECK_CONVERGED, LPMAP_NONE, judge->truth->lp.lower,
                               judge->claim),
                 "a fixed point to %.3g is claimed, which on a %s model is within %s of the LP, "
                 "but the bound is %s under it",
                 epsilon, class, shown.first, shown.second);
    return true;
}

/* A bound that can rise no further is at a fixed point. One that has stalled looks like any other.
 */
lpmap_status check_fixed_point_by_bound(lpmap_judge *judge, lpmap_error *error) {
    if (judge->phi_is_broken)
        return LPMAP_OK;
    const double highest = judge_is_beyond_lp(judge)
                               ? lesser(judge->best_energy, judge->known_energy)
                               : judge->truth->lp.optimum;
    const double left = judge->claim >= highest || !judge->book ? 0 : highest - judge->claim;
    if (refute_by_bound(judge, left))
        return LPMAP_OK;
    if (left == 0 ||
        left <= promised_gap(judge, judge->claimed_epsilon.tight) + tight_for_dual(judge->scale, 0))
        rule_confirmed(judge->ruled, LPMAP_CHECK_CONVERGED,
                       "the bound is as near its limit as a fixed point to that epsilon promises");
    else if (judge_has_phi(judge) && judge->has_phi_record) {
        consistency exact = {.greatest = judge->scratch};
        ledger_sharpen(judge->book);
        TRY(find_consistency(judge->book, SLACK_AS_IT_IS, 0, &exact, error));
        confirm_claim(judge, &exact);
    }
    if (judge->ruled->claims[LPMAP_CHECK_CONVERGED].state == LPMAP_CLAIM_NOT_MADE)
        rule_undecided(
            judge->ruled, judge_finding(judge, LPMAP_CHECK_CONVERGED, LPMAP_NONE, NAN, NAN),
            LPMAP_NEEDS_PHI, "a fixed point is claimed, but neither a phi nor the bound shows one");
    return LPMAP_OK;
}

/* ---- The promises, which hold the LP and the judge to each other ---- */

static void check_bound(lpmap_judge *judge, const lpmap_verdict *verdict, double promised) {
    const double lower = judge->truth->lp.lower;
    if (lower - verdict->bound <= promised)
        return;
    const size_t term = verdict->lp_gap.carriers > 0 ? verdict->lp_gap.terms[0] : LPMAP_NONE;
    const number_pair shown = apart(promised, lower - verdict->bound, 3);
    rule_refuted(
        judge->ruled, judge_finding(judge, LPMAP_CHECK_FIXED_POINT, term, lower, verdict->bound),
        "on a %s model a fixed point to %.3g is within %s of the LP, but the bound is %s "
        "under it",
        promised_class(&judge->truth->summary), verdict->epsilon, shown.first, shown.second);
}

static void check_rounding(lpmap_judge *judge, const size_t *labeling, const char *source,
                           double bound, double promised) {
    const double energy = lpmap_energy(judge->model, labeling);
    if (energy - bound <= promised + judge_energy_rounding(judge, labeling))
        return;
    const number_pair shown = apart(energy, bound, 12);
    rule_refuted(judge->ruled,
                 judge_finding(judge, LPMAP_CHECK_OPTIMAL_LABELING, LPMAP_NONE, bound, energy),
                 "the model is submodular, but the greatest labels of %s have the energy %s, over "
                 "the bound %s",
                 source, shown.first, shown.second);
}

/* mu is a mixture of labelings in which the greatest has at least the least weight. */
static void check_rounding_of_mu(lpmap_judge *judge) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    double least_weight = 1;
    for (size_t k = 0; k < lp->mu_count; k++)
        least_weight = lesser(least_weight, lp->mu[k].weight);
    const double doubt =
        lp->upper - lp->lower + 4 * ROUNDOFF * fabs(lp->upper) + submodular_rounding(judge);
    check_rounding(judge, lp->labeling, "mu", lp->upper, doubt / least_weight);
}

lpmap_status check_fixed_point(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    const lpmap_truth *truth = judge->truth;
    consistency exact = {.greatest = judge->scratch};
    TRY(find_consistency(judge->book, SLACK_AS_IT_IS, 0, &exact, error));
    verdict->epsilon = exact.epsilon;
    const double magnitude = judge->cost_magnitude + judge->scale->constant + fabs(verdict->bound);
    const double promised =
        promised_gap(judge, exact.epsilon + doubt_of_slacks(judge, exact.greatest)) +
        ROUNDINGS_PER_UPDATE * ROUNDOFF * magnitude + submodular_rounding(judge);
    if (promised_class(&truth->summary))
        check_bound(judge, verdict, promised);
    if (truth->summary.submodular)
        check_rounding(judge, exact.greatest, "the fixed point", verdict->bound, promised);
    if (truth->summary.submodular && truth->lp.status == LPMAP_LP_OPTIMAL)
        check_rounding_of_mu(judge);
    return judge->claims_converged ? check_claim(judge, &exact, error) : LPMAP_OK;
}
