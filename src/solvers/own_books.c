#include "solvers/own_books.h"

#include "model/slack.h"

static bool has_huge_gain(const double *costs, size_t count, double typical) {
    double least = INFINITY, greatest = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        least = lesser(least, costs[k]);
        greatest = isfinite(costs[k]) ? greater(greatest, costs[k]) : greatest;
    }
    return lesser(greatest, 0) - least > WIDE_RANGE * typical;
}

const char *refuse_huge_gains(const lpmap_model *model) {
    const double typical = model->typical_cost;
    if (!has_wide_range(model))
        return NULL;
    bool found = false;
    for (size_t i = 0; i < model->variable_count && !found; i++)
        found = has_huge_gain(lpmap_unary_costs(model, i), label_count(model, i), typical);
    for (size_t k = 0; k < model->table_count && !found; k++)
        found = has_huge_gain(model->tables[k]->values, model->tables[k]->value_count, typical);
    return found ? "a negative cost is over 2^30 times the typical one, and would round the bound "
                   "away"
                 : NULL;
}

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
