/* Reading and changing phi: what every step is made of. */
#include "solvers/edge_tables.h"
#include "solvers/run.h"

/* A variable's vectors of phi lie end to end, and the next variable's follow them. */
static cost_matrix node_phi(const lpmap_model *model, size_t variable, const double *first) {
    const size_t labels = label_count(model, variable);
    return (cost_matrix){first, (ptrdiff_t)labels,
                         model->first_link[variable + 1] - model->first_link[variable], labels};
}

static const double *first_phi(const lpmap_run *run, size_t variable) {
    const size_t link = run->model->first_link[variable];
    return run->phi + (link < run->model->link_count ? link_at(run->model, link)->offset : 0);
}

static inline double refresh(lpmap_run *run, size_t variable, const cost_matrix *phi) {
    const lpmap_model *model = run->model;
    const size_t first = model->first_label[variable];
    const double *unary = model->unary + first;
    double *costs = run->node_costs + first;
    if (model->dead_count > 0) {
        for (size_t a = 0; a < phi->columns; a++)
            costs[a] = model->dead[first + a] ? INFINITY : unary[a];
        unary = costs;
    }
    return run->kernels->add_rows(unary, phi, costs);
}

double run_refresh_node(lpmap_run *run, size_t variable) {
    const cost_matrix phi = node_phi(run->model, variable, first_phi(run, variable));
    return refresh(run, variable, &phi);
}

wide_sum run_add_node_minima(lpmap_run *run, size_t first, size_t end, wide_sum minima) {
    const double *next = first_phi(run, first);
    for (size_t i = first; i < end; i++) {
        const cost_matrix phi = node_phi(run->model, i, next);
        sum_add(&minima, refresh(run, i, &phi));
        next += phi.rows * phi.columns;
    }
    return minima;
}

static wide_sum node_minima(lpmap_run *run) {
    return run_add_node_minima(run, 0, run->model->variable_count, (wide_sum){0, 0});
}

static double with_constant(const lpmap_run *run, wide_sum minima) {
    sum_add(&minima, run->model->constant);
    return sum_value(minima);
}

void run_claim_minima(lpmap_run *run, wide_sum minima) {
    lpmap_claim_bound(run, with_constant(run, minima));
}

void run_claim_node_minima(lpmap_run *run) {
    run_claim_minima(run, node_minima(run));
}

const double *lpmap_node_costs(const lpmap_run *run, size_t variable) {
    return run->node_costs + run->model->first_label[variable];
}

const double *lpmap_get_phi(const lpmap_run *run, const lpmap_link *link) {
    return run->phi + link->offset;
}

void lpmap_set_phi(lpmap_run *run, const lpmap_link *link, const double *values) {
    const size_t first = run->model->first_label[link->variable];
    double *phi = run->phi + link->offset;
    for (size_t a = 0; a < label_count(run->model, link->variable); a++)
        if (!run->model->dead[first + a]) {
            const double value = values[a];
            run->node_costs[first + a] += value - phi[a];
            phi[a] = value;
        }
    run_phi_changed(run, link);
}

/* Whether a loop over so many labels is worth taking several at a time, and has no exceptions. */
static bool is_long_and_live(const lpmap_model *model, size_t labels) {
    return labels >= 8 && model->dead_count == 0;
}

static void move_cost(double *phi, double *node_cost, double amount) {
    *phi += amount;
    *node_cost += amount;
}

void lpmap_add_phi(lpmap_run *run, const lpmap_link *link, double weight, const double *amount) {
    const size_t first = run->model->first_label[link->variable];
    const size_t labels = label_count(run->model, link->variable);
    double *phi = run->phi + link->offset, *costs = run->node_costs + first;
    if (is_long_and_live(run->model, labels)) {
        INDEPENDENT_ROUNDS
        for (size_t a = 0; a < labels; a++)
            move_cost(phi + a, costs + a, weight * amount[a]);
    } else {
        for (size_t a = 0; a < labels; a++)
            move_cost(phi + a, costs + a, run->model->dead[first + a] ? 0 : weight * amount[a]);
    }
    run_phi_changed(run, link);
}

/* -phi of one of the factor's variables, and INFINITY on its excluded labels. */
static size_t negate_phi(const lpmap_run *run, const lpmap_link *link, const bool *excluded,
                         double *negated) {
    const size_t labels = label_count(run->model, link->variable);
    const double *phi = run->phi + link->offset;
    if (excluded == run->model->dead && is_long_and_live(run->model, labels)) {
        INDEPENDENT_ROUNDS
        for (size_t a = 0; a < labels; a++)
            negated[a] = -phi[a];
        return labels;
    }
    excluded += run->model->first_label[link->variable];
    for (size_t a = 0; a < labels; a++)
        negated[a] = excluded[a] ? INFINITY : -phi[a];
    return labels;
}

/* The same, summed for every combination of the labels from position `first` to before `end`. */
static size_t combine_phi(lpmap_run *run, size_t factor, size_t first, size_t end,
                          const bool *excluded, double *sums) {
    size_t count = 1;
    sums[0] = 0;
    for (size_t k = first; k < end; k++) {
        const size_t labels =
            negate_phi(run, factor_link(run->model, factor, k), excluded, run->added);
        for (size_t earlier = count; earlier-- > 0;)
            for (size_t a = labels; a-- > 0;)
                sums[earlier * labels + a] = sums[earlier] + run->added[a];
        count *= labels;
    }
    return count;
}

/* The table is three-dimensional: the variables before the link's, its own, and those after. */
static void larger_factor_minima(lpmap_run *run, const lpmap_link *link, const bool *excluded,
                                 double *minima) {
    const cost_table *table = factor_table(run->model, link->factor);
    const size_t labels = table->shape[link->position];
    cost_matrix matrix = {table->values, (ptrdiff_t)labels, 0, labels};
    if (link->position + 1 < table->arity) {
        const size_t after = combine_phi(run, link->factor, link->position + 1, table->arity,
                                         excluded, run->combined);
        size_t rows = 1;
        for (size_t k = 0; k <= link->position; k++)
            rows *= table->shape[k];
        run->kernels->row_minima(&(cost_matrix){table->values, (ptrdiff_t)after, rows, after},
                                 run->combined, run->partial_minima);
        matrix.first_row = run->partial_minima;
    }
    matrix.rows = combine_phi(run, link->factor, 0, link->position, excluded, run->combined);
    run->kernels->column_minima(&matrix, run->combined, minima);
}

static inline double cost_less_phi(const live_entry *entry, const double *const *phi) {
    const uint8_t *at = entry->labels;
    return entry->cost -
           ((phi[0][at[0]] + phi[1][at[1]]) + (phi[2][at[2]] + phi[3][at[3]]) + phi[4][at[4]]);
}

static void listed_minima(const lpmap_run *run, const lpmap_link *link, entry_span list,
                          double *minima) {
    static const double zeros[MOST_LISTED_ENTRIES];
    const double *phi[LISTED_ARITY] = {zeros, zeros, zeros, zeros, zeros};
    const cost_table *table = factor_table(run->model, link->factor);
    const size_t own = link->position;
    for (size_t k = 0; k < table->arity; k++)
        phi[k] = run->phi + factor_link(run->model, link->factor, k)->offset;
    phi[own] = zeros;
    for (size_t a = 0; a < table->shape[own]; a++)
        minima[a] = INFINITY;
    if (table->shape[own] == 2) {
        static const double others[2][2] = {{0, INFINITY}, {INFINITY, 0}};
        double first = INFINITY, second = INFINITY;
        for (const live_entry *entry = list.first; entry < list.end; entry++) {
            const double cost = cost_less_phi(entry, phi);
            first = lesser(first, cost + others[entry->labels[own]][0]);
            second = lesser(second, cost + others[entry->labels[own]][1]);
        }
        minima[0] = first;
        minima[1] = second;
        return;
    }
    for (const live_entry *entry = list.first; entry < list.end; entry++)
        minima[entry->labels[own]] = lesser(cost_less_phi(entry, phi), minima[entry->labels[own]]);
}

void factor_minima(lpmap_run *run, const lpmap_link *link, const bool *excluded, double *minima) {
    if (run->lists && excluded == run->model->dead && run->lists[link->factor].first) {
        listed_minima(run, link, run->lists[link->factor], minima);
        return;
    }
    const cost_table *table = factor_table(run->model, link->factor);
    if (table->arity > 2) {
        larger_factor_minima(run, link, excluded, minima);
        return;
    }
    negate_phi(run, factor_link(run->model, link->factor, 1 - link->position), excluded,
               run->added);
    edge_minima(run->kernels, edge_table_of(table, link->position == 1), run->added, minima);
}

void lpmap_message(lpmap_run *run, const lpmap_link *link, double *message) {
    const bool *dead = dead_labels(run->model, link->variable);
    factor_minima(run, link, run->model->dead, message);
    for (size_t a = 0; a < label_count(run->model, link->variable); a++)
        message[a] = dead[a] ? INFINITY : message[a] - run->phi[link->offset + a];
}

double least_of(const double *values, size_t count) {
    double least = INFINITY;
    for (size_t k = 0; k < count; k++)
        least = lesser(values[k], least);
    return least;
}

wide_sum run_sum_minima(lpmap_run *run) {
    const lpmap_model *model = run->model;
    wide_sum bound = node_minima(run);
    for (size_t f = 0; f < model->factor_count; f++) {
        const lpmap_link *link = factor_link(model, f, 1);
        lpmap_message(run, link, run->minima);
        sum_add(&bound, least_of(run->minima, label_count(model, link->variable)));
    }
    return bound;
}

double run_compute_bound(lpmap_run *run) {
    return with_constant(run, run_sum_minima(run));
}
