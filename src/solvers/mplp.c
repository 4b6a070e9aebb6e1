/* MPLP and MPLP++: one step on each factor, in order. */
#include "solvers/edge_plan.h"

static bool has_fast_path(const lpmap_model *model) {
    return model->dead_count == 0;
}

static void *start(lpmap_run *run) {
    return plan_edges(run);
}

static void step_factor_by_factor(lpmap_run *run, bool plus, const edge_plan *plan) {
    for (size_t f = 0; f < run->model->factor_count; f++) {
        if (plan && factor_arity(run->model, f) == 2)
            run->kernels->step_on_edges(&plan->pass, plan->edges + f, 1, plus);
        else
            (plus ? lpmap_mplp_plus_step : lpmap_mplp_step)(run, f);
    }
    run_claim_node_minima(run);
}

/* A node's minimum is taken soon after its last edge, while its phi is still in the cache. */
static void step_window_by_window(lpmap_run *run, bool plus, const edge_plan *plan) {
    const size_t edges = run->model->factor_count;
    wide_sum minima = {0, 0};
    for (size_t first = 0, window = 0; first < edges; first += EDGE_WINDOW, window++) {
        run->kernels->step_on_edges(&plan->pass, plan->edges + first,
                                    min_size(EDGE_WINDOW, edges - first), plus);
        minima = run_add_node_minima(run, plan->first_open[window], plan->first_open[window + 1],
                                     minima);
    }
    run_claim_minima(run, minima);
}

/* A step leaves its factor's minimum at 0, so the nodes' minima sum to D(phi). */
static void step_on_each_factor(lpmap_run *run, bool plus, const edge_plan *plan) {
    if (plan && run->model->max_arity == 2)
        step_window_by_window(run, plus, plan);
    else
        step_factor_by_factor(run, plus, plan);
}

static void iterate(lpmap_run *run, void *plan) {
    step_on_each_factor(run, false, plan);
}

static void iterate_plus(lpmap_run *run, void *plan) {
    step_on_each_factor(run, true, plan);
}

const lpmap_solver mplp_solver = {.name = "mplp",
                                  .start = start,
                                  .iterate = iterate,
                                  .forbids_huge_costs = true,
                                  .has_fast_path = has_fast_path};
const lpmap_solver mplp_plus_solver = {.name = "mplp++",
                                       .start = start,
                                       .iterate = iterate_plus,
                                       .forbids_huge_costs = true,
                                       .has_fast_path = has_fast_path};
