/* TRW-S on the panels of a grid. A thread takes whole panels, and follows its neighbour at the
 * distance between a panel's first and last lane. */
#include "solvers/narrow_store.h"
#include "solvers/panels.h"
#include "solvers/team.h"

enum { MOST_LOCAL_SWEEPS = 4, LEAST_COLUMNS_FOR_A_THREAD = 64 };

/* What cutting to whole numbers and rounding may add to a node's part of the bound, in floats. */
enum { FLOAT_ERROR = 2 };

typedef enum pass_kind { PASS_FORWARD, PASS_BACKWARD, PASS_ROUND, PASS_IMPROVE } pass_kind;

typedef struct grid_run {
    lpmap_run *run;
    const panel_kernels *kernels;
    paneled_grid grid;
    team *crew;
    pass_kind kind;
    int64_t *results; /* by block, which is one step of one panel */
    double *message;
} grid_run;

static size_t block_total(const grid_run *self) {
    return self->grid.panel_count * self->grid.panels->steps;
}

static void work_on_block(void *context, size_t block, size_t lane) {
    grid_run *self = context;
    const size_t steps = self->grid.panels->steps;
    const panel *cells = &self->grid.panels[block / steps];
    (void)lane;
    self->results[block] =
        self->kind <= PASS_BACKWARD
            ? self->kernels->sweep(cells, block % steps, self->kind == PASS_FORWARD)
            : self->kernels->label(cells, block % steps, self->kind == PASS_IMPROVE);
}

static int64_t pass(grid_run *self, pass_kind kind) {
    self->kind = kind;
    team_pass(self->crew, kind != PASS_BACKWARD, work_on_block, self);
    int64_t sum = 0;
    for (size_t block = 0; block < block_total(self); block++)
        sum += self->results[block];
    return sum;
}

static double iterate(void *state) {
    grid_run *self = state;
    const grid_costs *costs = &self->grid.costs;
    pass(self, PASS_FORWARD);
    const int64_t error =
        costs->in_shorts ? 0 : FLOAT_ERROR * (int64_t)(costs->rows * costs->columns);
    wide_sum bound = self->grid.set_aside;
    sum_add(&bound, (double)(pass(self, PASS_BACKWARD) - error) / costs->scale);
    return sum_value(bound);
}

static void round_grid(void *state) {
    grid_run *self = state;
    pass(self, PASS_ROUND);
    for (size_t sweep = 0; self->run->searches_locally && sweep < MOST_LOCAL_SWEEPS; sweep++)
        if (pass(self, PASS_IMPROVE) == 0)
            break;
    read_panel_labels(&self->grid, self->run->labeling);
    run_keep_labeling(self->run, self->run->labeling);
}

static size_t later_edge(const void *state, size_t variable, size_t k) {
    const uint32_t *edges = ((const grid_run *)state)->grid.later_edges[variable];
    k += edges[EDGE_ACROSS] == 0;
    return k <= EDGE_DOWN && edges[k] > 0 ? edges[k] - 1 : LPMAP_NONE;
}

static size_t direction_of(const size_t *ends) {
    return ends[1] == ends[0] + 1 ? EDGE_ACROSS : EDGE_DOWN;
}

static const double *read_message(void *state, size_t factor) {
    grid_run *self = state;
    const size_t *ends = factor_scope(self->run->model, factor);
    read_panel_message(&self->grid, ends[0], direction_of(ends), self->message);
    return self->message;
}

static void write_message(void *state, size_t factor, const double *message) {
    grid_run *self = state;
    const size_t *ends = factor_scope(self->run->model, factor);
    write_panel_message(&self->grid, ends[0], direction_of(ends), message);
}

static void form_team(grid_run *self, size_t threads) {
    const size_t steps = self->grid.panels->steps, lag = self->kernels->lanes - 1;
    self->crew = team_new(block_total(self), threads, steps, &self->run->memory);
    for (size_t block = steps; self->crew && block < block_total(self); block++)
        if (block % steps + lag < steps)
            team_order(self->crew, block - steps + lag, block);
}

narrow_store grid_store(lpmap_run *run) {
    const lpmap_model *model = run->model;
    grid_costs costs;
    grid_run *self = describe_grid(model, !run->is_warm, &costs)
                         ? lpmap_run_allocate(run, 1, sizeof *self)
                         : NULL;
    if (!self)
        return (narrow_store){0};
    const size_t threads =
        useful_threads(model, min_size(run->threads, costs.columns / LEAST_COLUMNS_FOR_A_THREAD));
    self->run = run;
    self->kernels = panel_kernels_of(kernels_named(run->kernels_name), costs.in_shorts);
    self->grid = (paneled_grid){.model = model, .costs = costs, .lanes = self->kernels->lanes};
    lay_out_panels(&self->grid, threads, &run->memory);
    if (run->memory.failed)
        return (narrow_store){0};
    form_team(self, threads);
    POOL_ARRAY(&run->memory, self->results, block_total(self));
    POOL_ARRAY(&run->memory, self->message, model->max_labels);
    return (narrow_store){run->memory.failed ? NULL : self,
                          iterate,
                          later_edge,
                          read_message,
                          write_message,
                          round_grid};
}
