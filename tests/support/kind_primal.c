/* Solvers that move mu: a mixture of labelings, a product of marginals, and the votes of edges that
 * are only near to agreeing. */
#include "kinds.h"

#include <math.h>

enum { MOST_EDGES = 64, SETTLED = 8 /* iterations */ };

typedef struct iterate {
    lpmap_run *run;
    const lpmap_model *model;
    double nodes[MOST_NODES][MOST_LABELS];
    double *edges[MOST_EDGES];
} iterate;

static size_t labels_at(const iterate *mu, size_t edge, size_t end) {
    return lpmap_label_count(mu->model, lpmap_factor_scope(mu->model, edge)[end]);
}

static size_t edge_size(const iterate *mu, size_t edge) {
    return labels_at(mu, edge, 0) * labels_at(mu, edge, 1);
}

static double entry_cost(const iterate *mu, size_t edge, size_t entry) {
    const size_t columns = labels_at(mu, edge, 1);
    return lpmap_factor_cost(mu->model, edge, (size_t[]){entry / columns, entry % columns});
}

void *primal_start(lpmap_run *run) {
    iterate *mu = lpmap_run_allocate(run, 1, sizeof *mu);
    mu->run = run;
    mu->model = lpmap_run_model(run);
    for (size_t edge = 0; edge < lpmap_factor_count(mu->model); edge++)
        mu->edges[edge] = lpmap_run_allocate(run, edge_size(mu, edge), sizeof(double));
    return mu;
}

/* Of each label, against the neighbours' marginals. Returns the best label. */
static size_t expect_costs(const iterate *mu, size_t node, double *costs) {
    size_t best = 0;
    for (size_t a = 0; a < lpmap_label_count(mu->model, node); a++) {
        costs[a] = lpmap_unary_costs(mu->model, node)[a];
        for (size_t k = 0; k < lpmap_degree(mu->model, node); k++) {
            const lpmap_link *link = lpmap_variable_link(mu->model, node, k);
            const size_t other = far_link(mu->model, link)->variable;
            for (size_t b = 0; b < lpmap_label_count(mu->model, other); b++)
                costs[a] += mu->nodes[other][b] * edge_cost(mu->model, link, a, b);
        }
        best = costs[a] < costs[best] ? a : best;
    }
    return best;
}

static void step_towards(const iterate *mu, double *weights, size_t size, size_t vertex) {
    const size_t iteration = lpmap_run_iteration(mu->run);
    const double step =
        (iteration > 0 && errs(mu->run, STEP_PAST_THE_VERTEX) ? 4 : 2) / (double)(iteration + 2);
    for (size_t entry = 0; entry < size; entry++)
        weights[entry] = (1 - step) * weights[entry] + step * (entry == vertex);
}

static size_t cheapest_entry(const iterate *mu, size_t edge) {
    size_t best = 0;
    for (size_t entry = 1; entry < edge_size(mu, edge); entry++)
        best = entry_cost(mu, edge, entry) < entry_cost(mu, edge, best) ? entry : best;
    return best;
}

static void mix(iterate *mu) {
    size_t labeling[MOST_NODES] = {0};
    double costs[MOST_LABELS];
    for (size_t i = 0; i < lpmap_variable_count(mu->model); i++)
        labeling[i] = expect_costs(mu, i, costs);
    for (size_t i = 0; i < lpmap_variable_count(mu->model); i++)
        step_towards(mu, mu->nodes[i], lpmap_label_count(mu->model, i), labeling[i]);
    for (size_t edge = 0; edge < lpmap_factor_count(mu->model); edge++) {
        const size_t *ends = lpmap_factor_scope(mu->model, edge);
        const size_t agreed = labeling[ends[0]] * labels_at(mu, edge, 1) + labeling[ends[1]];
        step_towards(mu, mu->edges[edge], edge_size(mu, edge),
                     works(mu->run, BY_VOTING) ? cheapest_entry(mu, edge) : agreed);
    }
    lpmap_offer_labeling(mu->run, labeling);
}

static void update_mean_field(iterate *mu) {
    for (size_t i = 0; i < lpmap_variable_count(mu->model); i++) {
        double costs[MOST_LABELS] = {0}, total = 0;
        const size_t best = expect_costs(mu, i, costs), labels = lpmap_label_count(mu->model, i);
        for (size_t a = 0; a < labels; a++)
            total += mu->nodes[i][a] = exp(4 * (costs[best] - costs[a]));
        for (size_t a = 0; a < labels && !errs(mu->run, MU_NOT_NORMALISED); a++)
            mu->nodes[i][a] /= total;
    }
    for (size_t edge = 0; edge < lpmap_factor_count(mu->model); edge++) {
        const size_t *ends = lpmap_factor_scope(mu->model, edge);
        const size_t rows = labels_at(mu, edge, 0), columns = labels_at(mu, edge, 1);
        for (size_t a = 0; a < rows; a++)
            for (size_t b = 0; b < columns; b++)
                mu->edges[edge][errs(mu->run, MU_TRANSPOSED) ? b * rows + a : a * columns + b] =
                    mu->nodes[ends[0]][a] * mu->nodes[ends[1]][b];
    }
}

static double residual_of(const iterate *mu, size_t edge, size_t end) {
    const size_t columns = labels_at(mu, edge, 1);
    double sums[MOST_LABELS] = {0}, worst = 0;
    for (size_t entry = 0; entry < edge_size(mu, edge); entry++)
        sums[end ? entry % columns : entry / columns] += mu->edges[edge][entry];
    for (size_t a = 0; a < labels_at(mu, edge, end); a++)
        worst = fmax(worst, fabs(sums[a] - mu->nodes[lpmap_factor_scope(mu->model, edge)[end]][a]));
    return worst;
}

void primal_sweep(lpmap_run *run, void *state) {
    iterate *mu = state;
    (works(run, BY_MEAN_FIELD) ? update_mean_field : mix)(mu);
    double value = lpmap_constant(mu->model), residual = 0;
    for (size_t i = 0; i < lpmap_variable_count(mu->model); i++) {
        lpmap_show_mu(run, (lpmap_scope){1, &i}, mu->nodes[i]);
        for (size_t a = 0; a < lpmap_label_count(mu->model, i); a++)
            value += mu->nodes[i][a] * lpmap_unary_costs(mu->model, i)[a];
    }
    for (size_t edge = 0; edge < lpmap_factor_count(mu->model); edge++) {
        lpmap_show_mu(run, edge_scope(mu->model, edge), mu->edges[edge]);
        for (size_t entry = 0; entry < edge_size(mu, edge); entry++)
            value += (errs(run, EDGES_COUNTED_TWICE) ? 2 : 1) * mu->edges[edge][entry] *
                     entry_cost(mu, edge, entry);
        for (size_t end = 0; end < (errs(run, RESIDUAL_OF_ONE_SIDE) ? 1U : 2U); end++)
            residual = fmax(residual, residual_of(mu, edge, end));
    }
    lpmap_claim_primal(run, value, works(run, BY_VOTING) ? residual : NAN);
    if (lpmap_run_iteration(run) == SETTLED && errs(run, LOCAL_MINIMUM_CALLED_LP))
        lpmap_claim_lp_optimal(run, 1e-2);
    if (lpmap_run_iteration(run) == SETTLED)
        lpmap_end_run(run);
}
