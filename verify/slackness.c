/* Complementary slackness: of the labeling against phi, and of the LP's mu against phi. */
#include "verify/final.h"

static void rank_carrier(lpmap_gap *gap, size_t term, double slack) {
    size_t place = min_size(gap->carriers++, LPMAP_GAP_PLACES);
    for (; place > 0 && gap->slacks[place - 1] < slack; place--)
        if (place < LPMAP_GAP_PLACES) {
            gap->terms[place] = gap->terms[place - 1];
            gap->slacks[place] = gap->slacks[place - 1];
        }
    if (place < LPMAP_GAP_PLACES) {
        gap->terms[place] = term;
        gap->slacks[place] = slack;
    }
}

void add_to_gap(lpmap_gap *gap, const lpmap_model *model, size_t term, double slack,
                double unexplained) {
    gap->total += slack;
    *(term_is_node(model, term) ? &gap->on_nodes : &gap->on_factors) += slack;
    if (unexplained > 1e-9 * model->fine_cost)
        rank_carrier(gap, term, slack);
}

lpmap_gap split_labeling_gap(const final_phi *phi, const size_t *labeling) {
    const lpmap_model *model = phi->exact.model;
    lpmap_gap gap = {0};
    for (size_t term = 0; term < term_count(model); term++) {
        const size_t entry = term_entry(model, term, labeling);
        add_to_gap(&gap, model, term, entry_slack(&phi->exact, term, entry, NULL),
                   entry_slack(&phi->lenient, term, entry, NULL));
    }
    return gap;
}

static void check_labeling(lpmap_judge *judge, const final_phi *phi) {
    if (!judge->last_is_valid) {
        judge_flag(judge, (finding){LPMAP_CHECK_SLACKNESS, LPMAP_NONE, 0, NAN},
                   "a labeling is called optimal, but none was shown");
        return;
    }
    const lpmap_gap gap = split_labeling_gap(phi, judge->last);
    const double tolerance = judge_energy_tolerance(judge, judge->last) +
                             judge_claim_tolerance(judge, slacks_bound(&phi->exact));
    if (gap.carriers > 0 && gap.total > tolerance &&
        !slacks_prove_optimal(&phi->exact, judge->last))
        judge_flag(judge, (finding){LPMAP_CHECK_SLACKNESS, gap.terms[0], 0, gap.total},
                   "the labeling is called optimal, but has a slack of %.3g, of which %s has %.3g",
                   gap.total, lpmap_name_term(judge->model, gap.terms[0]).text, gap.slacks[0]);
}

/* `magnitude` gets the sum of those in the entries under mu. */
static lpmap_gap split_lp_gap(const final_phi *phi, const lpmap_lp_solution *lp,
                              double *magnitude) {
    lpmap_gap gap = {0};
    *magnitude = 0;
    for (size_t k = 0; k < lp->mu_count;) {
        const size_t term = lp->mu[k].term;
        double slack = 0, unexplained = 0, summed;
        for (; k < lp->mu_count && lp->mu[k].term == term; k++) {
            slack += lp->mu[k].weight * entry_slack(&phi->exact, term, lp->mu[k].entry, &summed);
            unexplained +=
                lp->mu[k].weight * entry_slack(&phi->lenient, term, lp->mu[k].entry, NULL);
            *magnitude += summed + fabs(sum_value(phi->exact.minimum[term]));
        }
        add_to_gap(&gap, phi->exact.model, term, slack, unexplained);
    }
    return gap;
}

/* The identity holds for every mu in the local polytope, to the 1e-9 that mu may miss its rows by.
 */
static lpmap_gap check_lp(lpmap_judge *judge, const final_phi *phi) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    double magnitude;
    const lpmap_gap gap = split_lp_gap(phi, lp, &magnitude);
    const double distance = lp->optimum - slacks_bound(&phi->exact);
    for (size_t k = 0; k < total_labels(judge->model); k++)
        magnitude += 1e-18 * phi->exact.node_magnitude[k]; /* what even a wide sum loses */
    const double tolerance = (lp->upper - lp->lower) + (lp->integral ? 1e-12 : 1e-9) * magnitude +
                             4 * ROUNDOFF * fabs(judge->model->constant) + DBL_MIN;
    const size_t term = gap.carriers > 0 ? gap.terms[0] : LPMAP_NONE;
    if (!(fabs(gap.total - distance) <= tolerance))
        judge_flag(judge, (finding){LPMAP_CHECK_LP_SLACKNESS, term, distance, gap.total},
                   "the slack under the LP's mu is %.10g, but the bound is %.10g under the LP",
                   gap.total, distance);
    return gap;
}

void check_slackness(lpmap_judge *judge, const final_phi *phi, lpmap_verdict *verdict) {
    if (isfinite(judge->best_energy))
        verdict->labeling_gap = split_labeling_gap(phi, judge->best);
    if (judge->claims_optimal)
        check_labeling(judge, phi);
    if (judge->truth->lp.status == LPMAP_LP_OPTIMAL)
        verdict->lp_gap = check_lp(judge, phi);
}
