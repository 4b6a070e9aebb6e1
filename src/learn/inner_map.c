/* Hands one example's scores to a MAP solver, as costs. */
#include "learn/inference.h"
#include "model/builder.h"

#include <math.h>
#include <string.h>

typedef struct slot_costs {
    const slot_graph *graph;
    const double *costs;
} slot_costs;

/* The builder would find a repeated table too, but only by copying and hashing it. */
static lpmap_status add_edges(lpmap_builder *builder, const slot_costs *inner, lpmap_error *error) {
    const slot_graph *graph = inner->graph;
    const size_t shape[] = {graph->labels, graph->labels};
    struct {
        const double *costs;
        size_t table;
    } recent[2] = {{0}};
    for (size_t k = 0; k < graph->edge_count; k++) {
        const tied_edge *edge = &graph->edges[k];
        const double *costs = inner->costs + edge_slot(graph, k);
        const size_t tie = edge->table % 2;
        if (!recent[tie].costs ||
            memcmp(recent[tie].costs, costs, shape[0] * shape[1] * sizeof *costs) != 0)
            TRY(lpmap_builder_add_table(builder, 2, shape, costs, &recent[tie].table, error));
        recent[tie].costs = costs;
        TRY(lpmap_builder_add_factor(builder, (size_t[]){edge->from, edge->to}, recent[tie].table,
                                     error));
    }
    return LPMAP_OK;
}

static lpmap_status fill_model(lpmap_builder *builder, void *context, lpmap_error *error) {
    const slot_costs *inner = context;
    const slot_graph *graph = inner->graph;
    TRY(lpmap_builder_add_variables(builder, graph->nodes, graph->labels, error));
    for (size_t i = 0; i < graph->nodes; i++)
        TRY(lpmap_builder_add_costs(builder, 1, &i, inner->costs + i * graph->labels, error));
    return add_edges(builder, inner, error);
}

static void find_costs(const example_batch *batch, size_t member, const double *lambda,
                       double *costs) {
    const slot_graph *graph = &batch->graphs[member];
    const double *f = slots_of(batch, batch->f, member);
    const size_t *truth = truth_of(batch, member), slots = slot_count(graph);
    for (size_t slot = 0; slot < slots; slot++)
        costs[slot] = -(lambda ? lambda[slot] * f[slot] : f[slot]);
    for (size_t i = 0; batch->training && i < graph->nodes; i++)
        for (size_t a = 0; a < graph->labels; a++)
            costs[i * graph->labels + a] -= a != truth[i];
}

static void pick_cheapest_labels(const slot_graph *graph, const double *costs, size_t *labeling) {
    for (size_t i = 0; i < graph->nodes; i++, costs += graph->labels) {
        labeling[i] = 0;
        for (size_t a = 1; a < graph->labels; a++)
            if (costs[a] < costs[labeling[i]])
                labeling[i] = a;
    }
}

static lpmap_status solve_model(const inference *how, size_t member, const lpmap_model *model,
                                size_t *labeling, lpmap_error *error) {
    const lpmap_solve_options options = {
        .iterations = how->options.iterations, .discard_phi = true, .polishes_once = true};
    lpmap_solution solution;
    TRY(lpmap_solve(model, how->options.solver, &options, &solution, error));
    lpmap_status status = LPMAP_OK;
    if (solution.labeling)
        memcpy(labeling, solution.labeling, model->variable_count * sizeof *labeling);
    else
        status = FAIL(error, LPMAP_ERROR_UNSUITED, "%s gave no labeling of an inner model",
                      how->options.solver->name);
    if (status == LPMAP_OK && how->observe)
        status = how->observe(how->context, member, model, &solution, error);
    lpmap_solution_free(&solution);
    return status;
}

lpmap_status inner_map(inference *how, const example_batch *batch, size_t member,
                       const double *lambda, size_t *labeling, lpmap_error *error) {
    slot_costs inner = {&batch->graphs[member], batch->scratch};
    const bool is_separable = inner.graph->edge_count == 0;
    how->maps++;
    find_costs(batch, member, lambda, batch->scratch);
    if (is_separable)
        pick_cheapest_labels(inner.graph, inner.costs, labeling);
    if (is_separable && !how->observe)
        return LPMAP_OK;
    lpmap_model *model;
    TRY(build_model(fill_model, &inner, &model, error));
    const lpmap_solution picked = {
        .stop = LPMAP_STOP_GAP_CLOSED, .bound = -INFINITY, .labeling = labeling};
    const lpmap_status status = is_separable
                                    ? how->observe(how->context, member, model, &picked, error)
                                    : solve_model(how, member, model, labeling, error);
    lpmap_model_free(model);
    return status;
}
