/* Dead-end elimination: a label goes if another is no worse, whatever the neighbours do. */
#include "kinds.h"

#include <math.h>

typedef struct domains {
    lpmap_run *run;
    const lpmap_model *model;
    bool is_gone[MOST_NODES][MOST_LABELS];
} domains;

void *dominance_start(lpmap_run *run) {
    domains *left = lpmap_run_allocate(run, 1, sizeof *left);
    left->run = run;
    left->model = lpmap_run_model(run);
    return left;
}

static double read_edge(const domains *left, const lpmap_link *link, size_t near, size_t far) {
    const lpmap_link *other = far_link(left->model, link);
    const bool is_square = lpmap_label_count(left->model, link->variable) ==
                           lpmap_label_count(left->model, other->variable);
    return edge_cost(left->model, is_square && errs(left->run, EDGE_READ_BACKWARDS) ? other : link,
                     near, far);
}

/* The least that `label` loses to `rival` on one edge. */
static double loss_on(const domains *left, const lpmap_link *link, size_t label, size_t rival) {
    const size_t other = far_link(left->model, link)->variable;
    double least = INFINITY, most = -INFINITY, own_best = INFINITY, rivals_worst = -INFINITY;
    for (size_t b = 0; b < lpmap_label_count(left->model, other); b++) {
        if (left->is_gone[other][b])
            continue;
        const double own = read_edge(left, link, label, b),
                     rivals = read_edge(left, link, rival, b);
        least = fmin(least, own - rivals);
        most = fmax(most, own - rivals);
        own_best = fmin(own_best, own);
        rivals_worst = fmax(rivals_worst, rivals);
    }
    if (works(left->run, BY_RANGES))
        return own_best - rivals_worst;
    return errs(left->run, BEST_CASE_FOR_WORST) ? most : least;
}

static bool is_dominated(const domains *left, size_t node, size_t label) {
    const double *unary = lpmap_unary_costs(left->model, node);
    size_t degree = errs(left->run, UNARY_COSTS_ALONE) ? 0 : lpmap_degree(left->model, node);
    degree -= degree > 0 && errs(left->run, LAST_NEIGHBOUR_SKIPPED);
    for (size_t rival = 0; rival < lpmap_label_count(left->model, node); rival++) {
        if (rival == label || (left->is_gone[node][rival] && !errs(left->run, TIES_EXCLUDE_BOTH)))
            continue;
        double loss = unary[label] - unary[rival];
        for (size_t k = 0; k < degree; k++)
            loss += loss_on(left, lpmap_variable_link(left->model, node, k), label, rival);
        if (loss >= 0)
            return true;
    }
    return false;
}

void dominance_sweep(lpmap_run *run, void *state) {
    domains *left = state;
    bool has_excluded = false;
    for (size_t i = 0; i < lpmap_variable_count(left->model); i++)
        for (size_t a = 0; a < lpmap_label_count(left->model, i); a++)
            if (!left->is_gone[i][a] && is_dominated(left, i, a)) {
                left->is_gone[i][a] = has_excluded = true;
                lpmap_claim_excluded(run, i, 1, &a);
                lpmap_end_step(run, "dominance", i);
            }
    if (!has_excluded)
        lpmap_end_run(run);
}
