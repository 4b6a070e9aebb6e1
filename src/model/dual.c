/* The public face of slack.c and domains.c. */
#include <lpmap/dual.h>

#include "base/error.h"
#include "model/domains.h"

static lpmap_status look_at(slacks *view, const lpmap_model *model, const double *phi,
                            lpmap_error *error) {
    if (model->infeasible)
        return FAIL(error, LPMAP_ERROR_INPUT, "no labeling is finite, so the model has no slacks");
    TRY(check_phi(model, phi, LARGEST_PHI, error));
    return slacks_init(view, model, phi, 0, error);
}

lpmap_status lpmap_dual_bound(const lpmap_model *model, const double *phi, double *bound,
                              lpmap_error *error) {
    *bound = model->infeasible ? INFINITY : NAN;
    if (model->infeasible)
        return LPMAP_OK;
    slacks view;
    TRY(look_at(&view, model, phi, error));
    *bound = slacks_bound(&view);
    slacks_free(&view);
    return LPMAP_OK;
}

lpmap_status lpmap_labeling_slack(const lpmap_model *model, const double *phi,
                                  const size_t *labeling, double *slack_by_term,
                                  lpmap_error *error) {
    TRY(check_labeling_range(model, labeling, error));
    slacks view;
    TRY(look_at(&view, model, phi, error));
    for (size_t term = 0; term < term_count(model); term++)
        slack_by_term[term] = entry_slack(&view, term, term_entry(model, term, labeling), NULL);
    slacks_free(&view);
    return LPMAP_OK;
}

lpmap_status lpmap_arc_consistency(const lpmap_model *model, const double *phi, double *epsilon,
                                   size_t *greatest, lpmap_error *error) {
    slacks view;
    domains live;
    TRY(look_at(&view, model, phi, error));
    const lpmap_status status = domains_init(&live, model, error);
    if (status == LPMAP_OK) {
        *epsilon = domains_least_epsilon(&live, &view);
        if (greatest)
            domains_greatest_labels(&live, greatest);
    }
    domains_free(&live);
    slacks_free(&view);
    return status;
}
