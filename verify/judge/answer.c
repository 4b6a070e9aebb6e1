/* Judges a labeling that comes with no bound and no claim: another tool's answer. */
#include "base/error.h"
#include "model/slack.h"
#include "verify/judge/gap.h"
#include "verify/judge/optimality.h"

static lpmap_gap forbidding_terms(const lpmap_model *model, const size_t *labeling) {
    lpmap_gap gap = {0};
    for (size_t term = 0; term < term_count(model); term++)
        if (isinf(term_cost(model, term, term_entry(model, term, labeling))))
            add_to_gap(&gap, model, term, INFINITY, INFINITY);
    gap.total = INFINITY; /* the constant or the upper bound alone may forbid it */
    return gap;
}

static lpmap_status split_under_lp(const lpmap_model *model, const lpmap_lp_solution *lp,
                                   const size_t *labeling, lpmap_gap *gap, lpmap_error *error) {
    double excess;
    TRY(excess_over_lp(model, lp, labeling, &excess, error));
    *gap = (lpmap_gap){0};
    if (excess == 0)
        return LPMAP_OK;
    slacks view;
    TRY(slacks_init(&view, model, lp->phi, 0, error));
    for (size_t term = 0; term < term_count(model); term++) {
        double summed;
        const double slack = entry_slack(&view, term, term_entry(model, term, labeling), &summed);
        add_to_gap(gap, model, term, slack, slack - 8 * ROUNDOFF * summed);
    }
    slacks_free(&view);
    return LPMAP_OK;
}

lpmap_status lpmap_assess_labeling(const lpmap_model *model, const lpmap_truth *truth,
                                   const size_t *labeling, lpmap_assessment *assessment,
                                   lpmap_error *error) {
    *assessment = (lpmap_assessment){.energy = NAN, .gap = {NAN, NAN, NAN}};
    TRY(check_labeling_range(model, labeling, error));
    assessment->energy = lpmap_energy(model, labeling);
    if (!lpmap_is_under_bound(model, assessment->energy)) {
        assessment->energy = INFINITY;
        assessment->quality = LPMAP_QUALITY_FORBIDDEN;
        assessment->gap = forbidding_terms(model, labeling);
        return LPMAP_OK;
    }
    if (truth->lp.status == LPMAP_LP_OPTIMAL)
        TRY(split_under_lp(model, &truth->lp, labeling, &assessment->gap, error));
    bool optimal;
    TRY(truth_confirms(model, truth, labeling, &optimal, error));
    const size_t *rival = truth->best_labeling ? truth->best_labeling : truth->lp.labeling;
    if (rival && isfinite(lpmap_energy(model, rival)))
        assessment->excess = real_excess(model, labeling, rival);
    if (assessment->excess > 0)
        assessment->quality = LPMAP_QUALITY_SUBOPTIMAL;
    else if (optimal)
        assessment->quality = LPMAP_QUALITY_OPTIMAL;
    return LPMAP_OK;
}
