#include "verify/judge/optimality.h"

#include "base/error.h"
#include "model/slack.h"
#include "verify/judge/tolerance.h"

double nil_slack(const lpmap_model *model, double summed, double magnitude) {
    const double rounded =
        lesser(ROUNDINGS_PER_UPDATE * ROUNDOFF * summed, MOST_ROUNDED_SHARE * model->fine_cost);
    return lesser(rounded + NIL_SHARE * model->fine_cost, NIL_RELATIVE * magnitude);
}

static bool no_entry_is_cheaper(const lpmap_model *model, const size_t *labeling) {
    for (size_t term = 0; term < term_count(model); term++) {
        const double selected = term_cost(model, term, term_entry(model, term, labeling));
        FOR_EACH_ENTRY (entry, model, term)
            if (entry->cost < selected)
                return false;
    }
    return true;
}

/* A labeling of no magnitude is allowed no slack at all, and has phi = 0 as its second chance. */
bool slack_proves_optimal(const lpmap_model *model, const size_t *labeling, double slack,
                          double summed) {
    if (slack <= nil_slack(model, summed, energy_magnitude(model, labeling)))
        return true;
    return slack <= nil_slack(model, summed, INFINITY) && no_entry_is_cheaper(model, labeling);
}

double real_excess(const lpmap_model *model, const size_t *labeling, const size_t *rival) {
    double magnitude;
    const double excess = energy_difference(model, labeling, rival, &magnitude);
    return excess <= nil_slack(model, magnitude, magnitude) ? 0 : excess;
}

bool equals_map(const lpmap_model *model, const lpmap_truth *truth, const size_t *labeling) {
    return truth->map_labeling && real_excess(model, labeling, truth->map_labeling) == 0;
}

/* Rounded up. */
static double excess_over(const lpmap_model *model, const size_t *labeling, double bound) {
    const double energy = lpmap_energy(model, labeling);
    return energy - bound + 2 * ROUNDOFF * (fabs(energy) + fabs(bound));
}

/* As a sum of slacks, so that offsets and the constant take none of its digits. An LP that needed
 * exact arithmetic may have no phi in doubles to give them. */
lpmap_status excess_over_lp(const lpmap_model *model, const lpmap_lp_solution *lp,
                            const size_t *labeling, double *excess, lpmap_error *error) {
    if (lp->exact && lp->integral) {
        *excess = real_excess(model, labeling, lp->labeling);
        return LPMAP_OK;
    }
    slacks view;
    TRY(slacks_init(&view, model, lp->phi, 0, error));
    double summed;
    const double slack = labeling_slack(&view, labeling, &summed);
    slacks_free(&view);
    const double doubt = wide_sum_error(model->max_degree + model->max_arity, summed);
    *excess = slack_proves_optimal(model, labeling, slack + doubt, summed) ? 0 : slack + doubt;
    if (lp->exact)
        *excess = lesser(*excess, excess_over(model, labeling, lp->optimum));
    return LPMAP_OK;
}

lpmap_status most_over_map(const lpmap_model *model, const lpmap_truth *truth,
                           const size_t *labeling, double *excess, lpmap_error *error) {
    *excess = INFINITY;
    if (!labeling || isinf(lpmap_energy(model, labeling)))
        return LPMAP_OK;
    if (truth->lp.status == LPMAP_LP_OPTIMAL)
        TRY(excess_over_lp(model, &truth->lp, labeling, excess, error));
    if (truth->has_proved_bound)
        *excess = lesser(*excess, excess_over(model, labeling, truth->proved_bound));
    return LPMAP_OK;
}

lpmap_status truth_confirms(const lpmap_model *model, const lpmap_truth *truth,
                            const size_t *labeling, bool *optimal, lpmap_error *error) {
    double excess = INFINITY;
    if (!truth->map_known)
        TRY(most_over_map(model, truth, labeling, &excess, error));
    *optimal = excess == 0 || equals_map(model, truth, labeling);
    return LPMAP_OK;
}
