#include "solvers/hardened_run.h"

#include <lpmap/dual.h>

#include "base/error.h"
#include "model/slack.h"
#include "solvers/driver.h"

#include <stdlib.h>
#include <string.h>

/* ---- What the watcher sees ---- */

typedef struct translator {
    const hardening *copy;
    lpmap_watcher watcher;
    double *values;       /* one variable's labels */
    bool copy_is_refuted; /* nothing that follows its infinite bound holds for the model */
} translator;

static bool tell(const translator *relay, lpmap_record record) {
    return !relay->watcher.see || relay->watcher.see(relay->watcher.context, &record);
}

static const double *restored_node_costs(const translator *relay, size_t variable,
                                         const double *costs) {
    const hardening *copy = relay->copy;
    for (size_t a = 0; a < label_count(copy->model, variable); a++) {
        relay->values[a] = costs[a];
        if (!dead_labels(copy->hard, variable)[a])
            continue;
        wide_sum cost = {lpmap_unary_costs(copy->model, variable)[a], 0};
        FOR_EACH_LINK (link, copy->model, variable)
            sum_add(&cost, copy->fixed_phi[link->offset + a]);
        relay->values[a] = sum_value(cost);
    }
    return relay->values;
}

static bool translate(void *context, const lpmap_record *seen) {
    translator *relay = context;
    const lpmap_model *model = relay->copy->model, *hard = relay->copy->hard;
    lpmap_record record = *seen;
    relay->copy_is_refuted |= record.kind == LPMAP_RECORD_BOUND && record.value == INFINITY;
    if (relay->copy_is_refuted || (record.kind == LPMAP_RECORD_ENERGY && record.value == INFINITY))
        return true;
    if (record.kind == LPMAP_RECORD_PHI) {
        record.link = all_links(model) + (seen->link - all_links(hard));
        memcpy(relay->values, seen->values,
               label_count(model, record.link->variable) * sizeof *relay->values);
        restore_phi(relay->copy, record.link, relay->values);
        record.values = relay->values;
    } else if (record.kind == LPMAP_RECORD_COSTS && term_is_node(model, record.term)) {
        record.values = restored_node_costs(relay, record.term, seen->values);
    }
    return tell(relay, record);
}

static void tell_of_fixed_phi(const translator *relay) {
    const hardening *copy = relay->copy;
    if (copy->hard->dead_count == copy->model->dead_count)
        return;
    for (size_t k = 0; k < copy->model->link_count; k++) {
        const lpmap_link *link = link_at(copy->model, k);
        tell(relay, (lpmap_record){.kind = LPMAP_RECORD_PHI,
                                   .link = link,
                                   .values = copy->fixed_phi + link->offset});
    }
    tell(relay, (lpmap_record){.kind = LPMAP_RECORD_STEP,
                               .note = "setting aside labels that need a huge cost",
                               .term = LPMAP_NONE});
}

/* ---- From the copy's solution to the model's ---- */

/* The bound holds in the model unless phi has grown to the margin. */
static lpmap_status confirm_bound(const hardening *copy, lpmap_solution *solution, bool *holds,
                                  lpmap_error *error) {
    double in_copy, in_model;
    TRY(lpmap_dual_bound(copy->hard, solution->phi, &in_copy, error));
    for (size_t k = 0; k < copy->model->link_count; k++) {
        const lpmap_link *link = link_at(copy->model, k);
        restore_phi(copy, link, solution->phi + link->offset);
    }
    TRY(lpmap_dual_bound(copy->model, solution->phi, &in_model, error));
    *holds = solution->stop != LPMAP_STOP_INFEASIBLE && in_model >= in_copy;
    return LPMAP_OK;
}

static lpmap_status go_on_in_model(const lpmap_model *model, const lpmap_solver *solver,
                                   lpmap_solve_options options, lpmap_solution *solution,
                                   lpmap_error *error) {
    lpmap_solution first = *solution;
    options.warm_start = first.phi;
    options.iterations = max_size(1, options.iterations - first.iterations);
    if (options.time_limit > 0)
        options.time_limit = greater(options.time_limit - first.seconds, DBL_MIN);
    *solution = (lpmap_solution){0};
    const lpmap_status status = drive_solver(model, solver, &options, solution, error);
    solution->iterations += first.iterations;
    solution->seconds += first.seconds;
    lpmap_solution_free(&first);
    return status;
}

/* To the copy, all labelings that pay a huge cost are alike. */
static lpmap_status pay_as_little_as_can_be(const translator *relay, lpmap_solution *solution,
                                            lpmap_error *error) {
    lpmap_solution found;
    TRY(search_locally(relay->copy->model, solution->phi, solution->labeling, &found, error));
    if (found.labeling) {
        free(solution->labeling);
        solution->labeling = found.labeling;
        solution->energy = found.energy;
        tell(relay, (lpmap_record){.kind = LPMAP_RECORD_LABELING, .labeling = found.labeling});
        tell(relay, (lpmap_record){.kind = LPMAP_RECORD_ENERGY, .value = found.energy});
    }
    return LPMAP_OK;
}

static lpmap_status drive(translator *relay, const lpmap_solver *solver,
                          const lpmap_solve_options *options, lpmap_solution *solution,
                          lpmap_error *error) {
    lpmap_solve_options on_copy = *options;
    on_copy.discard_phi = false;
    on_copy.watcher = (lpmap_watcher){options->watcher.see ? translate : NULL, relay};
    if (!options->warm_start)
        tell_of_fixed_phi(relay);
    TRY(drive_solver(relay->copy->hard, solver, &on_copy, solution, error));
    bool holds;
    TRY(confirm_bound(relay->copy, solution, &holds, error));
    if (!holds)
        return go_on_in_model(relay->copy->model, solver, *options, solution, error);
    return isinf(solution->energy) ? pay_as_little_as_can_be(relay, solution, error) : LPMAP_OK;
}

lpmap_status drive_on_hardened(const hardening *copy, const lpmap_solver *solver,
                               const lpmap_solve_options *options, lpmap_solution *solution,
                               lpmap_error *error) {
    translator relay = {.copy = copy,
                        .watcher = options->watcher,
                        .values = allocate(copy->model->max_labels, sizeof *relay.values)};
    const lpmap_status status =
        relay.values ? drive(&relay, solver, options, solution, error) : FAIL_MEMORY(error);
    free(relay.values);
    if (status != LPMAP_OK) {
        lpmap_solution_free(solution);
    } else if (options->discard_phi) {
        free(solution->phi);
        solution->phi = NULL;
    }
    return status;
}
