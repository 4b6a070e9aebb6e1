#include "lp/accept.h"

#include "model/error.h"

#include <cblas.h>
#include <string.h>

#define MAX_RELATIVE_GAP 1e-10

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
    size_t largest_table = model->max_labels;
    for (size_t t = 0; t < model->table_count; t++)
        largest_table = max_size(largest_table, table_size(model->tables[t]));
    POOL_ARRAY(&check->memory, check->node_marginals, total_labels(model));
    POOL_ARRAY(&check->memory, check->table, largest_table);
    POOL_ARRAY(&check->memory, check->ones, largest_table);
    POOL_ARRAY(&check->memory, check->sums, model->max_labels);
    POOL_ARRAY(&check->memory, check->weights, largest_support);
    POOL_ARRAY(&check->memory, check->costs, largest_support);
    if (check->memory.failed)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < largest_table; k++)
        check->ones[k] = 1;
    return slacks_init(&check->unmoved, model, NULL, 0, error);
}

void acceptor_free(acceptor *check) {
    slacks_free(&check->unmoved);
    pool_free(&check->memory);
}

static double worse(double residual, double miss) {
    return isnan(miss) ? INFINITY : greater(residual, fabs(miss));
}

/* Adds the table's marginal to `sums`, for a variable that has `outer` combinations of labels
 * before it and `inner` after it. OpenBLAS's dgemv would ask for a buffer of 128 MB, and near a
 * memory limit go on asking for ever. */
static void add_marginal(acceptor *check, size_t outer, size_t labels, size_t inner) {
    for (size_t block = 0; block < outer; block++) {
        const double *rows = check->table + block * labels * inner;
        if (inner == 1)
            cblas_daxpy((int)labels, 1, rows, 1, check->sums, 1);
        else
            for (size_t a = 0; a < labels; a++)
                check->sums[a] += cblas_ddot((int)inner, rows + a * inner, 1, check->ones, 1);
    }
}

static double factor_residual(acceptor *check, size_t factor) {
    const lpmap_model *model = check->model;
    const cost_table *table = factor_table(model, factor);
    double residual = 0;
    for (size_t k = 0, outer = 1; k < table->arity; outer *= table->shape[k++]) {
        const size_t labels = table->shape[k];
        const double *node =
            check->node_marginals + model->first_label[factor_scope(model, factor)[k]];
        memset(check->sums, 0, labels * sizeof *check->sums);
        add_marginal(check, outer, labels, table_size(table) / outer / labels);
        for (size_t a = 0; a < labels; a++)
            residual = worse(residual, check->sums[a] - node[a]);
    }
    return residual;
}

double primal_residual(acceptor *check, const support *mu) {
    const lpmap_model *model = check->model;
    double residual = 0;
    size_t next = 0;
    for (size_t term = 0; term < term_count(model); term++) {
        const bool is_node = term_is_node(model, term);
        const size_t size = term_size(model, term);
        double *full = is_node ? check->node_marginals + model->first_label[term] : check->table;
        memset(full, 0, size * sizeof *full);
        for (; next < mu->count && mu->weights[next].term == term; next++) {
            full[mu->weights[next].entry] = mu->weights[next].weight;
            residual = worse(residual, lesser(0, mu->weights[next].weight));
        }
        residual = worse(residual, is_node ? cblas_ddot((int)size, full, 1, check->ones, 1) - 1
                                           : factor_residual(check, term_factor(model, term)));
    }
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
