#include "lp/accept.h"

#include "base/error.h"
#include "model/term_links.h"

#include <cblas.h>

bool support_add(support *mu, lpmap_weight weight) {
    if (!(weight.weight > 0))
        return true;
    if (!RESERVE(mu->weights, mu->capacity, mu->count + 1))
        return false;
    mu->weights[mu->count++] = weight;
    return true;
}

lpmap_status acceptor_init(acceptor *check, const lpmap_model *model, size_t largest_support,
                           lpmap_error *error) {
    *check = (acceptor){.model = model};
    POOL_ARRAY(&check->memory, check->rows, model->variable_count + model->phi_size);
    POOL_ARRAY(&check->memory, check->weights, largest_support);
    POOL_ARRAY(&check->memory, check->costs, largest_support);
    if (check->memory.failed)
        return FAIL_MEMORY(error);
    return slacks_init(&check->unmoved, model, NULL, 0, error);
}

void acceptor_free(acceptor *check) {
    slacks_free(&check->unmoved);
    pool_free(&check->memory);
}

static double worse(double residual, double miss) {
    return isnan(miss) ? INFINITY : greater(residual, fabs(miss));
}

/* Only the support is read, since a table may have far more entries than its variables have labels.
 */
double primal_residual(acceptor *check, const support *mu) {
    const lpmap_model *model = check->model;
    const size_t count = model->variable_count + model->phi_size;
    double *sums = check->rows, *agreements = sums + model->variable_count, residual = 0;
    for (size_t row = 0; row < count; row++)
        sums[row] = row < model->variable_count ? -1 : 0;
    for (size_t k = 0; k < mu->count; k++) {
        const lpmap_weight *column = &mu->weights[k];
        size_t labels[LPMAP_MAX_ARITY];
        entry_labels(model, column->term, column->entry, labels);
        residual = worse(residual, lesser(0, column->weight));
        if (term_is_node(model, column->term))
            sums[column->term] += column->weight;
        FOR_EACH_TERM_LINK (at, model, column->term)
            agreements[phi_place(at, labels)] -= at.sign * column->weight;
    }
    for (size_t row = 0; row < count; row++)
        residual = worse(residual, sums[row]);
    return residual;
}

static double slack_at(const lpmap_weight *weight, const slacks *view) {
    return entry_slack(view, weight->term, weight->entry, NULL);
}

double weighted_slack(const support *mu, const slacks *view) {
    wide_sum total = {0, 0};
    for (size_t k = 0; k < mu->count; k++)
        sum_add(&total, mu->weights[k].weight * slack_at(&mu->weights[k], view));
    return sum_value(total);
}

double largest_slack(const support *mu, const slacks *view) {
    double largest = 0;
    for (size_t k = 0; k < mu->count; k++)
        largest = greater(largest, slack_at(&mu->weights[k], view));
    return largest;
}

/* The gap once more, as the plain difference. It is blunter, but needs no slack to be right. */
static bool objective_meets_bound(acceptor *check, const support *mu, const slacks *view) {
    double magnitude = 0;
    for (size_t k = 0; k < mu->count; k++) {
        double summed;
        entry_slack(view, mu->weights[k].term, mu->weights[k].entry, &summed);
        check->weights[k] = mu->weights[k].weight;
        check->costs[k] = term_cost(check->model, mu->weights[k].term, mu->weights[k].entry);
        magnitude += summed + fabs(sum_value(check->unmoved.minimum[mu->weights[k].term]));
    }
    const double objective = cblas_ddot((int)mu->count, check->weights, 1, check->costs, 1);
    return fabs(objective - sum_value(view->bound)) <= 2 * MAX_RESIDUAL * magnitude;
}

bool answer_is_acceptable(acceptor *check, const support *mu, const slacks *view) {
    const double gap = weighted_slack(mu, view);
    return primal_residual(check, mu) <= MAX_RESIDUAL && isfinite(gap) &&
           gap <= MAX_RELATIVE_GAP * weighted_slack(mu, &check->unmoved) &&
           objective_meets_bound(check, mu, view);
}

bool gap_resolves_optimum(const support *mu, const slacks *view) {
    return weighted_slack(mu, view) <=
           1e-9 * (fabs(sum_value(view->bound)) + view->model->typical_cost);
}

bool gap_is_negligible(const support *mu, const slacks *view) {
    double gap = 0, magnitude = 0, summed;
    for (size_t k = 0; k < mu->count; k++) {
        const lpmap_weight *at = &mu->weights[k];
        gap += at->weight * entry_slack(view, at->term, at->entry, &summed);
        magnitude += at->weight * summed;
    }
    return gap <= negligible_gap(view->model, magnitude);
}
