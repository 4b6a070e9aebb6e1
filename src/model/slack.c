#include "model/slack.h"

#include "base/error.h"
#include "model/contenders.h"
#include "model/term_links.h"

moved_cost move_cost(const lpmap_model *model, const double *phi, size_t term, const size_t *labels,
                     double cost) {
    moved_cost value = {{cost, 0}, fabs(cost)};
    if (phi)
        FOR_EACH_TERM_LINK (at, model, term) {
            sum_add(&value.cost, at.sign * phi[phi_place(at, labels)]);
            value.magnitude += fabs(phi[phi_place(at, labels)]);
        }
    return value;
}

/* A node's costs are kept, as it may have any number of links. */
static moved_cost evaluate(const slacks *view, size_t term, const size_t *labels, double cost) {
    if (!term_is_node(view->model, term))
        return move_cost(view->model, view->phi, term, labels, cost);
    const size_t at = view->model->first_label[term] + labels[0];
    return (moved_cost){view->node_costs[at], view->node_magnitude[at]};
}

static void sum_node_costs(slacks *view, size_t variable) {
    const lpmap_model *model = view->model;
    FOR_EACH_ENTRY (entry, model, variable) {
        const moved_cost value = move_cost(model, view->phi, variable, entry->labels, entry->cost);
        view->node_costs[model->first_label[variable] + entry->index] = value.cost;
        view->node_magnitude[model->first_label[variable] + entry->index] = value.magnitude;
    }
}

static void lower_to_entry(wide_sum *least, const slacks *view, moved_cost value) {
    INVARIANT(!isnan(value.cost.high) || !isfinite(value.magnitude));
    value.cost.low += view->leniency * value.magnitude;
    if (value.cost.high - least->high < least->low - value.cost.low)
        *least = value.cost;
}

/* Passes over the entries that plain doubles show to be above the least so far. */
static wide_sum edge_minimum(const slacks *view, size_t factor) {
    const lpmap_model *model = view->model;
    const cost_table *table = factor_table(model, factor);
    const lpmap_link *first = factor_link(model, factor, 0),
                     *second = factor_link(model, factor, 1);
    const bool *dead_rows = dead_labels(model, first->variable);
    const bool *dead_columns = dead_labels(model, second->variable);
    const double *column_phi = view->phi + second->offset;
    wide_sum least = {INFINITY, 0};
    double ceiling = INFINITY;
    for (size_t a = 0; a < table->rows; a++) {
        const double *costs = table_row(table, a), row_phi = view->phi[first->offset + a];
        for (size_t b = 0; b < table->columns && !dead_rows[a]; b++) {
            const double magnitude = fabs(costs[b]) + fabs(row_phi) + fabs(column_phi[b]);
            if (costs[b] - row_phi - column_phi[b] - 8 * ROUNDOFF * magnitude > ceiling ||
                dead_columns[b] || costs[b] == INFINITY)
                continue;
            moved_cost value = {{costs[b], 0}, magnitude};
            sum_add(&value.cost, -row_phi);
            sum_add(&value.cost, -column_phi[b]);
            lower_to_entry(&least, view, value);
            ceiling = least.high + least.low;
        }
    }
    return least;
}

static wide_sum term_minimum(const slacks *view, size_t term) {
    const lpmap_model *model = view->model;
    if (view->phi && term_arity(model, term) == 2 &&
        !has_narrow_band(factor_table(model, term_factor(model, term))))
        return edge_minimum(view, term_factor(model, term));
    wide_sum least = {INFINITY, 0};
    FOR_EACH_CONTENDER (entry, model, term, model->dead, view->phi)
        lower_to_entry(&least, view, evaluate(view, term, entry->labels, entry->cost));
    return least;
}

void slacks_update(slacks *view, const double *phi) {
    view->phi = phi;
    view->bound = (wide_sum){0, 0};
    for (size_t i = 0; i < view->model->variable_count; i++)
        sum_node_costs(view, i);
    for (size_t term = 0; term < term_count(view->model); term++) {
        view->minimum[term] = term_minimum(view, term);
        sum_add_sum(&view->bound, view->minimum[term]);
    }
}

lpmap_status slacks_init(slacks *view, const lpmap_model *model, const double *phi, double leniency,
                         lpmap_error *error) {
    *view = (slacks){.model = model, .leniency = leniency};
    POOL_ARRAY(&view->memory, view->node_costs, total_labels(model));
    POOL_ARRAY(&view->memory, view->node_magnitude, total_labels(model));
    POOL_ARRAY(&view->memory, view->minimum, term_count(model));
    if (view->memory.failed) {
        slacks_free(view);
        return FAIL_MEMORY(error);
    }
    slacks_update(view, phi);
    return LPMAP_OK;
}

void slacks_free(slacks *view) {
    pool_free(&view->memory);
}

double slacks_bound(const slacks *view) {
    wide_sum bound = view->bound;
    sum_add(&bound, view->model->constant);
    return sum_value(bound);
}

static double slack_of(const slacks *view, size_t term, moved_cost value) {
    const double slack = sum_difference(value.cost, view->minimum[term]);
    return greater(0, slack - view->leniency * value.magnitude);
}

double cursor_slack(const slacks *view, size_t term, const entry_cursor *entry) {
    return slack_of(view, term, evaluate(view, term, entry->labels, entry->cost));
}

double entry_slack(const slacks *view, size_t term, size_t index, double *magnitude) {
    size_t labels[LPMAP_MAX_ARITY];
    entry_labels(view->model, term, index, labels);
    const double cost = term_cost(view->model, term, index);
    const bool live = isfinite(cost) && !entry_has_dead_label(view->model, term, index);
    const moved_cost value = live ? evaluate(view, term, labels, cost) : (moved_cost){{0, 0}, 0};
    if (magnitude)
        *magnitude = value.magnitude;
    return live ? slack_of(view, term, value) : INFINITY;
}

static double least_cost(const lpmap_model *model, size_t term) {
    double least = INFINITY;
    FOR_EACH_CONTENDER (entry, model, term, model->dead, NULL)
        least = lesser(least, entry->cost);
    return least;
}

static bool selects_every_least_cost(const lpmap_model *model, const size_t *labeling) {
    for (size_t term = 0; term < term_count(model); term++)
        if (term_cost(model, term, term_entry(model, term, labeling)) > least_cost(model, term))
            return false;
    return true;
}

double negligible_gap(const lpmap_model *model, double magnitude) {
    return lesser(16 * ROUNDOFF * magnitude, 1e-6 * model->fine_cost) + 1e-9 * model->fine_cost;
}

double labeling_slack(const slacks *view, const size_t *labeling, double *summed) {
    double gap = 0, total = 0;
    for (size_t term = 0; term < term_count(view->model); term++) {
        double magnitude;
        gap += entry_slack(view, term, term_entry(view->model, term, labeling), &magnitude);
        total += magnitude;
    }
    if (summed)
        *summed = total;
    return gap;
}

bool slacks_prove_optimal(const slacks *view, const size_t *labeling) {
    const lpmap_model *model = view->model;
    double summed;
    const double gap = labeling_slack(view, labeling, &summed);
    if (!(gap <= negligible_gap(model, summed)))
        return false;
    /* A huge phi explains a huge rounding error, but proves nothing. A labeling of no magnitude
     * gets no tolerance at all, and has phi = 0 as its second chance. */
    const double at_most = gap + ROUNDOFF * ROUNDOFF * summed;
    return at_most <= 1e-11 * energy_magnitude(model, labeling) ||
           (at_most <= negligible_gap(model, summed) && selects_every_least_cost(model, labeling));
}

double model_energy_ceiling(const lpmap_model *model, double *magnitude) {
    wide_sum ceiling = {0, 0};
    *magnitude = 0;
    for (size_t term = 0; term < term_count(model); term++) {
        double greatest = -INFINITY, largest = 0;
        /* The first live label meets every other, so the cost outside a band is seen too. */
        FOR_EACH_CONTENDER (entry, model, term, model->dead, NULL) {
            greatest = greater(greatest, entry->cost);
            largest = greater(largest, fabs(entry->cost));
        }
        sum_add(&ceiling, greatest);
        *magnitude += largest;
    }
    return sum_value(ceiling);
}

bool slacks_prove_infeasible(const slacks *view) {
    double magnitude;
    const double ceiling = model_energy_ceiling(view->model, &magnitude);
    for (size_t k = 0; k < total_labels(view->model); k++)
        magnitude += view->node_magnitude[k];
    return sum_value(view->bound) > ceiling + 16 * ROUNDOFF * magnitude;
}

lpmap_status check_phi(const lpmap_model *model, const double *phi, double limit,
                       lpmap_error *error) {
    for (size_t k = 0; phi && k < model->link_count; k++) {
        const lpmap_link *link = link_at(model, k);
        FOR_EACH_ENTRY (entry, model, link->variable)
            if (!(fabs(phi[link->offset + entry->index]) <= limit))
                return FAIL(error, LPMAP_ERROR_INPUT,
                            "phi from node %zu to %s is %g at label %zu; the limit is %.3g",
                            link->variable,
                            lpmap_name_term(model, factor_term(model, link->factor)).text,
                            phi[link->offset + entry->index], entry->index, limit);
    }
    return LPMAP_OK;
}
