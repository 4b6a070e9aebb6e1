#include "verify/judge/tolerance.h"

#include "base/error.h"
#include "model/slack.h"

/* An empty LP uses nothing, but the proof of that climbs over every finite cost. */
static double measure_used_costs(const lpmap_model *model, const lpmap_lp_solution *lp,
                                 double *largest) {
    double used = 0;
    *largest = lp->status == LPMAP_LP_OPTIMAL ? 0 : model->largest_cost;
    if (lp->status == LPMAP_LP_INFEASIBLE)
        model_energy_ceiling(model, &used);
    for (const lpmap_weight *at = lp->mu; lp->mu && at < lp->mu + lp->mu_count; at++) {
        const double magnitude = fabs(term_cost(model, at->term, at->entry));
        used += at->weight * magnitude;
        *largest = greater(*largest, magnitude);
    }
    return used;
}

/* Where the optimum uses only zeros, nothing says what is huge but the number 1. */
static lpmap_status find_ordinary_cost(const lpmap_model *model, double largest_used, double used,
                                       double *ordinary, lpmap_error *error) {
    const double finest = lesser(model->finest_cost, 1);
    const double ceiling = ORDINARY_SPAN * greater(largest_used, finest);
    double median = model->typical_cost;
    if (model->largest_cost > ceiling)
        TRY(model_median_cost_under(model, ceiling, &median, error));
    const double most =
        greater(ORDINARY_OVER_MEAN * used / (double)max_size(1, term_count(model)), finest);
    *ordinary = lesser(lesser(median > 0 ? median : finest, model->typical_cost), most);
    return LPMAP_OK;
}

lpmap_status yardstick_init(yardstick *scale, const lpmap_model *model, const lpmap_truth *truth,
                            double precision, lpmap_error *error) {
    const double constant = isfinite(model->constant) ? fabs(model->constant) : 0;
    double largest_used;
    *scale =
        (yardstick){.terms = (double)term_count(model),
                    .used = measure_used_costs(model, &truth->lp, &largest_used),
                    .typical = model->typical_cost,
                    .largest = model->largest_cost,
                    .constant = constant,
                    .own_constant = constant,
                    .declared = precision,
                    .relative = PRECISION_MARGIN * precision + ROUNDINGS_PER_UPDATE * ROUNDOFF};
    /* Anything under DBL_MIN is off by an amount too. */
    scale->noise = precision * model->typical_cost + scale->relative * DBL_MIN;
    return find_ordinary_cost(model, largest_used,
                              truth->lp.status == LPMAP_LP_OPTIMAL ? scale->used : INFINITY,
                              &scale->ordinary, error);
}

double tight_for_value(const yardstick *scale, double magnitude) {
    const double size = greater(greater(magnitude, scale->used), DBL_MIN);
    const double declared =
        PRECISION_MARGIN * scale->declared * (size + scale->own_constant + scale->ordinary);
    const double rounded = ROUNDOFF * ((TIGHT_ROUNDINGS + scale->terms) * size +
                                       (ROUNDINGS_PER_UPDATE + scale->terms) * scale->constant);
    return declared + rounded + TIGHT_SHARE * scale->terms * scale->ordinary;
}

double tight_for_dual(const yardstick *scale, double magnitude) {
    const double in_phi = PRECISION_MARGIN * scale->used + scale->terms * scale->ordinary;
    return tight_for_value(scale, magnitude) + scale->declared * in_phi;
}

tolerance tolerance_for_value(const yardstick *scale, double magnitude, double rounding) {
    if (!isfinite(magnitude))
        return (tolerance){0, 0};
    const double tight = tight_for_value(scale, magnitude);
    const double blatant =
        greater(BLATANT_FACTOR * tight, BLATANT_SHARE * scale->terms * scale->ordinary);
    const double moved = (scale->relative + ROUNDOFF * scale->terms) * scale->first_magnitude;
    return (tolerance){tight, lesser(rounding, blatant + moved)};
}

/* A few ulps of the largest cost, and the rounding of a sum of ordinary terms. */
double blind_rounding(const yardstick *scale, double bound, size_t steps) {
    if (!isfinite(bound))
        return 0;
    const double size = fabs(bound) + fabs(scale->first_bound) +
                        scale->terms * lesser(scale->typical, scale->largest);
    return (4 * ROUNDOFF + scale->declared) * scale->largest + scale->terms * scale->noise +
           (scale->relative + ROUNDOFF * (scale->terms + (double)steps)) * size;
}

double summing_error(const yardstick *scale) {
    const double in_declared =
        lesser(scale->terms / ROUNDINGS_PER_UPDATE, BLATANT_FACTOR * PRECISION_MARGIN);
    return scale->relative + ROUNDOFF * scale->terms + scale->declared * in_declared;
}

double energy_rounding(const yardstick *scale, double magnitude) {
    return summing_error(scale) * magnitude + scale->terms * scale->noise;
}
