#include "solvers/run.h"

#include "base/error.h"
#include "model/slack.h"
#include "solvers/builtin.h"

#include <stdlib.h>
#include <string.h>

const char *lpmap_kernels_at(size_t index) {
    const kernel_set *set = kernels_at(index);
    return set ? set->name : NULL;
}

enum { MOST_IN_A_LISTED_EDGE = 16 };

static bool allocate_state(lpmap_run *run) {
    const lpmap_model *model = run->model;
    run->phi = allocate(model->phi_size, sizeof *run->phi);
    run->best = allocate(model->variable_count, sizeof *run->best);
    ask_for_huge_pages(run->phi, model->phi_size * sizeof *run->phi);
    run->node_costs = pool_allocate_vectors(&run->memory, total_labels(model), sizeof(double));
    POOL_ARRAY(&run->memory, run->added, model->max_labels);
    POOL_ARRAY(&run->memory, run->minima, model->max_labels);
    POOL_ARRAY(&run->memory, run->scores, model->max_labels);
    POOL_ARRAY(&run->memory, run->factor_messages, model->max_factor_labels);
    POOL_ARRAY(&run->memory, run->combined, model->max_higher_order_size);
    POOL_ARRAY(&run->memory, run->partial_minima, model->max_higher_order_size);
    POOL_ARRAY(&run->memory, run->excluded, total_labels(model));
    POOL_ARRAY(&run->memory, run->labeling, model->variable_count);
    POOL_ARRAY(&run->memory, run->offered, model->variable_count);
    POOL_ARRAY(&run->memory, run->settled, model->variable_count);
    if (!model_is_pairwise(model))
        run->lists = list_live_entries(model, model->dead, MOST_IN_A_LISTED_EDGE, &run->memory);
    return run->phi && run->best && !run->memory.failed;
}

static void start_from(lpmap_run *run, const double *phi) {
    const lpmap_model *model = run->model;
    /* TRW-S sums a node's costs before it reads them, and on packed phi never touches them. */
    if (run->solver != &trws_solver && run->solver != &trws_single_solver &&
        model->variable_count > 0)
        memcpy(run->node_costs, model->unary, total_labels(model) * sizeof *run->node_costs);
    for (size_t k = 0; model->dead_count > 0 && k < total_labels(model); k++)
        if (model->dead[k]) {
            run->excluded[k] = true;
            run->node_costs[k] = INFINITY;
        }
    if (!phi)
        return;
    for (size_t k = 0; k < model->link_count; k++)
        lpmap_set_phi(run, link_at(model, k), phi + link_at(model, k)->offset);
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_START});
}

lpmap_status run_init(lpmap_run *run, const lpmap_model *model, const lpmap_solver *solver,
                      const lpmap_solve_options *options, lpmap_error *error) {
    *run = (lpmap_run){.model = model,
                       .solver = solver,
                       .kernels = kernels_named(options->kernels),
                       .threads = options->threads,
                       .is_warm = options->warm_start != NULL,
                       .searches_locally = !options->no_local_search,
                       .watcher = options->watcher,
                       .work = stage_begin(solver->name, options->time_limit, options->monitor),
                       .bound = -INFINITY,
                       .lower = -INFINITY,
                       .best_energy = INFINITY};
    if (!run->kernels)
        return FAIL(error, LPMAP_ERROR_INPUT, "this processor has no kernels named '%s'",
                    options->kernels);
    run->kernels_name = run->kernels->name;
    run->kernels = kernels_fitted(run->kernels, model->max_labels,
                                  model->max_arity == 2 && model->max_labels == 2 &&
                                      total_labels(model) == 2 * model->variable_count);
    TRY(check_phi(model, options->warm_start, largest_useful_phi(model), error));
    if (!allocate_state(run)) {
        run_free(run);
        return FAIL_MEMORY(error);
    }
    start_from(run, options->warm_start);
    return LPMAP_OK;
}

void run_free(lpmap_run *run) {
    free(run->phi);
    free(run->best);
    pool_free(&run->memory);
}

void run_complete_phi(lpmap_run *run) {
    const phi_completion owed = run->completion;
    run->completion = (phi_completion){0};
    if (owed.complete)
        owed.complete(run, owed.state);
}

void run_settle_bound(lpmap_run *run) {
    const phi_completion owed = run->completion;
    run->completion.find_bound = NULL;
    if (owed.find_bound)
        owed.find_bound(run, owed.state);
}

const lpmap_model *lpmap_run_model(const lpmap_run *run) {
    return run->model;
}

const void *lpmap_run_parameters(const lpmap_run *run) {
    return run->solver->parameters;
}

size_t lpmap_run_iteration(const lpmap_run *run) {
    return run->work.progress.iteration;
}

void *lpmap_run_allocate(lpmap_run *run, size_t count, size_t size) {
    return pool_allocate(&run->memory, count, size);
}

void lpmap_end_step(lpmap_run *run, const char *note, size_t term) {
    if (run->watcher.see)
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_STEP, .note = note, .term = term});
}

void lpmap_end_run(lpmap_run *run) {
    run->is_finished = true;
}

/* Returns its energy. */
static double keep_if_best(lpmap_run *run, const size_t *labeling) {
    double magnitude;
    const double energy = energy_and_magnitude(run->model, labeling, &magnitude);
    if (isnan(energy)) { /* a label is out of range: a judge must hear of that */
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_LABELING, .labeling = labeling});
        run->best_is_unreported = run->has_labeling; /* later claims are about the best one */
    } else if (!run->has_labeling ||
               is_cheaper(run->model, labeling, energy, run->best, run->best_energy)) {
        memcpy(run->best, labeling, run->model->variable_count * sizeof *labeling);
        run->best_energy = energy;
        run->best_magnitude = magnitude;
        run->has_labeling = run->best_is_unreported = true;
    }
    return energy;
}

void run_keep_labeling(lpmap_run *run, const size_t *labeling) {
    keep_if_best(run, labeling);
}

void lpmap_offer_labeling(lpmap_run *run, const size_t *labeling) {
    const double energy = run->last_offered_energy = keep_if_best(run, labeling);
    if (isnan(energy) || !run->searches_locally ||
        (run->has_offer && energy >= run->offered_energy))
        return;
    memcpy(run->offered, labeling, run->model->variable_count * sizeof *labeling);
    run->offered_energy = energy;
    run->has_offer = run->offer_is_new = true;
}
