#include "solvers/own_books.h"

#include "model/slack.h"
#include "solvers/hardening.h"

const char *refuse_for_own_books(const lpmap_model *model) {
    return model_entry_count(model) > LPMAP_MAX_CLUSTER
               ? "it has over 2^22 entries, counting a shared table each time"
               : refuse_huge_gains(model);
}

double *find_least_costs(lpmap_run *run, wide_sum *sum) {
    const lpmap_model *model = run->model;
    double *least = lpmap_run_allocate(run, term_count(model), sizeof *least);
    *sum = (wide_sum){model->constant, 0};
    for (size_t term = 0; least && term < term_count(model); term++) {
        least[term] = INFINITY;
        FOR_EACH_ENTRY (entry, model, term)
            least[term] = lesser(least[term], entry->cost);
        sum_add(sum, least[term]);
    }
    return least;
}

void claim_own_bound(lpmap_run *run, wide_sum bound) {
    lpmap_claim_bound(run, sum_value(bound));
    if (isfinite(run->best_energy))
        return;
    double magnitude;
    const double ceiling = run->model->constant + model_energy_ceiling(run->model, &magnitude);
    const double margin = 1e-6 * (magnitude + fabs(ceiling) + run->model->typical_cost);
    if (sum_value(bound) > ceiling + margin)
        lpmap_claim_bound(run, INFINITY);
}

void claim_if_no_slack(lpmap_run *run, double slack, double doubt) {
    const double nil = negligible_gap(run->model, 0);
    if (isfinite(run->best_energy) && slack + doubt <= nil &&
        (slack <= 0 || slack + doubt <= 1e-11 * run->best_magnitude))
        lpmap_claim_optimal(run);
}
