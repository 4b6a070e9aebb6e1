/* MPLP and MPLP++: one step on each factor, in order. */
#include "solvers/builtin.h"
#include "solvers/edge_tables.h"
#include "solvers/run.h"

/* The kernels' scratch, or NULL if every step is taken in its parts. */
static void *start(lpmap_run *run) {
    if (run->watcher.see || !run->kernels->edge_step || run->model->dead_count > 0)
        return NULL;
    return pool_allocate_vectors(&run->memory, kernel_scratch_size(run->model->max_labels),
                                 sizeof(double));
}

static edge_end end_of(const lpmap_run *run, size_t factor, size_t position) {
    const lpmap_link *link = factor_link(run->model, factor, position);
    return (edge_end){run->phi + link->offset,
                      run->node_costs + run->model->first_label[link->variable]};
}

/* A step leaves its factor's minimum at 0, so the nodes' minima sum to D(phi). */
static void step_on_each_factor(lpmap_run *run, bool plus, double *scratch) {
    for (size_t f = 0; f < run->model->factor_count; f++) {
        if (scratch && factor_arity(run->model, f) == 2) {
            const edge_table table = edge_table_of(factor_table(run->model, f), true);
            run->kernels->edge_step(&table, end_of(run, f, 0), end_of(run, f, 1), plus, scratch);
        } else {
            (plus ? lpmap_mplp_plus_step : lpmap_mplp_step)(run, f);
        }
    }
    run_claim_node_minima(run);
}

static void iterate(lpmap_run *run, void *scratch) {
    step_on_each_factor(run, false, scratch);
}

static void iterate_plus(lpmap_run *run, void *scratch) {
    step_on_each_factor(run, true, scratch);
}

const lpmap_solver mplp_solver = {.name = "mplp", .start = start, .iterate = iterate};
const lpmap_solver mplp_plus_solver = {.name = "mplp++", .start = start, .iterate = iterate_plus};
