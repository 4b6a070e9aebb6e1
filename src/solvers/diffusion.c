/* Min-sum diffusion: each variable receives from all its factors, and gives each an equal share. */
#include "solvers/run.h"

static void *start(lpmap_run *run) {
    return lpmap_run_allocate(run, run->model->max_degree, sizeof(double));
}

static void sweep(lpmap_run *run, void *state) {
    double *weights = state;
    for (size_t i = 0; i < run->model->variable_count; i++) {
        const size_t degree = lpmap_degree(run->model, i);
        for (size_t k = 0; k < degree; k++)
            weights[k] = 1 / (double)degree;
        lpmap_diffusion_step(run, i, NULL, weights);
    }
}

const lpmap_solver diffusion_solver = {
    .name = "diffusion", .start = start, .iterate = sweep, .forbids_huge_costs = true};
