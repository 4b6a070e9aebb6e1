/* Judges a labeling that comes with no bound and no claim: another tool's answer. */
#include "model/error.h"
#include "verify/final.h"
#include "verify/truth.h"

static lpmap_gap forbidding_terms(const lpmap_model *model, const size_t *labeling) {
    lpmap_gap gap = {0};
    for (size_t term = 0; term < term_count(model); term++)
        if (isinf(term_cost(model, term, term_entry(model, term, labeling))))
            add_to_gap(&gap, model, term, INFINITY, INFINITY);
    gap.total = INFINITY; /* the constant alone may forbid it */
    return gap;
}

static lpmap_status split_under_lp(const lpmap_model *model, const lpmap_lp_solution *lp,
                                   const size_t *labeling, lpmap_gap *gap, lpmap_error *error) {
    final_phi phi = {0};
    lpmap_status status = slacks_init(&phi.exact, model, lp->phi, 0, error);
    if (status == LPMAP_OK)
        status = slacks_init(&phi.lenient, model, lp->phi, 4 * ROUNDOFF, error);
    if (status == LPMAP_OK)
        *gap = slacks_prove_optimal(&phi.exact, labeling) ? (lpmap_gap){0}
                                                          : split_labeling_gap(&phi, labeling);
    slacks_free(&phi.exact);
    slacks_free(&phi.lenient);
    return status;
}

/* How much the truth's own labeling saves; 0 unless that is more than rounding explains. */
static double known_saving(const lpmap_model *model, const lpmap_truth *truth,
                           const size_t *labeling) {
    const size_t *rival = truth->map_labeling ? truth->map_labeling : truth->lp.labeling;
    return rival && isfinite(lpmap_energy(model, rival)) ? real_excess(model, labeling, rival) : 0;
}

lpmap_status lpmap_assess_labeling(const lpmap_model *model, const lpmap_truth *truth,
                                   const size_t *labeling, lpmap_assessment *assessment,
                                   lpmap_error *error) {
    *assessment = (lpmap_assessment){.energy = NAN, .gap = {NAN, NAN, NAN}};
    TRY(check_labeling_range(model, labeling, error));
    assessment->energy = lpmap_energy(model, labeling);
    if (isinf(assessment->energy)) {
        assessment->quality = LPMAP_QUALITY_FORBIDDEN;
        assessment->gap = forbidding_terms(model, labeling);
        return LPMAP_OK;
    }
    if (truth->lp.status == LPMAP_LP_OPTIMAL)
        TRY(split_under_lp(model, &truth->lp, labeling, &assessment->gap, error));
    bool optimal;
    TRY(truth_confirms(model, truth, labeling, &optimal, error));
    assessment->excess = known_saving(model, truth, labeling);
    if (assessment->excess > 0)
        assessment->quality = LPMAP_QUALITY_SUBOPTIMAL;
    else if (optimal)
        assessment->quality = LPMAP_QUALITY_OPTIMAL;
    return LPMAP_OK;
}

const char *lpmap_quality_name(lpmap_quality quality) {
    static const char *const names[] = {[LPMAP_QUALITY_UNDECIDED] = "undecided",
                                        [LPMAP_QUALITY_OPTIMAL] = "optimal",
                                        [LPMAP_QUALITY_SUBOPTIMAL] = "suboptimal",
                                        [LPMAP_QUALITY_FORBIDDEN] = "forbidden"};
    return names[quality];
}
