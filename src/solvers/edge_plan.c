#include "solvers/edge_plan.h"

#include "solvers/edge_tables.h"
#include "solvers/levels.h"

typedef struct planner {
    const lpmap_model *model;
    sweep_tables tables;
    uint32_t *free_from;          /* by variable: one more than the level of its last edge */
    uint32_t levels[EDGE_WINDOW]; /* by edge of the window. Those of a level share no node. */
} planner;

static planned_edge describe_edge(planner *plan, size_t factor) {
    const lpmap_model *model = plan->model;
    planned_edge edge = {.table = sweep_table_number(&plan->tables, model->factors[factor].table)};
    for (size_t end = 0; end < 2; end++) {
        const lpmap_link *link = factor_link(model, factor, end);
        edge.phi[end] = (uint32_t)link->offset;
        edge.first_label[end] = (uint32_t)model->first_label[link->variable];
    }
    return edge;
}

static void find_levels(planner *plan, size_t first, size_t count) {
    for (size_t k = 0; k < 2 * count; k++)
        plan->free_from[factor_scope(plan->model, first + k / 2)[k % 2]] = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t *ends = factor_scope(plan->model, first + k);
        const size_t level = max_size(plan->free_from[ends[0]], plan->free_from[ends[1]]);
        plan->levels[k] = (uint32_t)level;
        plan->free_from[ends[0]] = plan->free_from[ends[1]] = (uint32_t)(level + 1);
    }
}

static void plan_window(planner *plan, size_t first, size_t count, planned_edge *edges) {
    uint32_t starts[EDGE_WINDOW + 1], sorted[EDGE_WINDOW];
    find_levels(plan, first, count);
    sort_by_level(plan->levels, count, starts, sorted);
    for (size_t k = 0; k < count; k++)
        edges[first + k] = describe_edge(plan, first + sorted[k]);
}

static void lay_out(planner *plan, planned_edge *edges) {
    const size_t count = plan->model->factor_count;
    if (plan->model->max_arity == 2) {
        for (size_t first = 0; first < count; first += EDGE_WINDOW)
            plan_window(plan, first, min_size(EDGE_WINDOW, count - first), edges);
        return;
    }
    for (size_t f = 0; f < count; f++)
        if (factor_arity(plan->model, f) == 2)
            edges[f] = describe_edge(plan, f);
}

static size_t *find_open_nodes(const lpmap_model *model, pool *memory) {
    const size_t windows = (model->factor_count + EDGE_WINDOW - 1) / EDGE_WINDOW;
    size_t *first_open = pool_allocate(memory, windows + 1, sizeof *first_open);
    if (!first_open)
        return NULL;
    size_t least = first_open[windows] = model->variable_count;
    for (size_t f = model->factor_count; f-- > EDGE_WINDOW;) {
        least = min_size(least, factor_scope(model, f)[0]);
        first_open[f / EDGE_WINDOW] = least;
    }
    return first_open;
}

static bool can_plan(const lpmap_run *run) {
    return !run->watcher.see && run->kernels->step_on_edges && run->model->dead_count == 0 &&
           run->model->phi_size < UINT32_MAX;
}

edge_plan *plan_edges(lpmap_run *run) {
    const lpmap_model *model = run->model;
    pool *memory = &run->memory;
    if (!can_plan(run))
        return NULL;
    planner plan = {.model = model};
    sweep_tables_init(&plan.tables, model, run->kernels, memory);
    POOL_ARRAY(memory, plan.free_from, model->variable_count);
    edge_plan *result = pool_allocate(memory, 1, sizeof *result);
    planned_edge *edges =
        pool_allocate_vectors(memory, model->factor_count + EDGES_AHEAD, sizeof *edges);
    double *scratch =
        pool_allocate_vectors(memory, kernel_scratch_size(model->max_labels), sizeof *scratch);
    if (memory->failed)
        return NULL;
    lay_out(&plan, edges);
    *result = (edge_plan){{.phi = run->phi,
                           .node_costs = run->node_costs,
                           .seen_by = {plan.tables.seen_by[true], plan.tables.seen_by[false]},
                           .binary_tables = plan.tables.binary,
                           .scratch = scratch},
                          edges,
                          find_open_nodes(model, memory)};
    return memory->failed ? NULL : result;
}
