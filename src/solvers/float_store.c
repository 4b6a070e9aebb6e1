/* Messages, and a copy of the costs, in floats. Each table and node leaves its least cost aside,
 * and the rest is in units of a typical cost, so that any model fits a float's range. */
#include "kernels/single.h"
#include "solvers/edge_tables.h"
#include "solvers/narrow_store.h"
#include "solvers/sweep_layout.h"

#define GREATEST_FLOAT_COST 0x1p80

enum { USES_FOR_A_TRANSPOSE = 16, LINE = KERNEL_ALIGNMENT / sizeof(float) };

typedef struct floats {
    const lpmap_model *model;
    const node_kernels *kernels;
    double unit;
    wide_sum set_aside;
    sweep_layout layout;
    float_table *seen_by[2]; /* the later end, and the earlier one */
    float_pass pass;
    float *scratch; /* for each lane */
    size_t scratch_size;
    double *block_bounds, *message;
} floats;

static float narrowed(const floats *self, double cost) {
    return cost == INFINITY ? INFINITY : (float)lesser(cost / self->unit, GREATEST_FLOAT_COST);
}

/* ---- The costs ---- */

typedef struct table_use {
    size_t count;
    uint32_t number; /* here, plus 1; 0 until the table is copied */
} table_use;

/* The kernels are faster where the sending end picks the row. */
static bool earns_transpose(const cost_table *table, size_t uses) {
    return uses >= USES_FOR_A_TRANSPOSE && !edge_table_of(table, true).banded &&
           (!table_has_diagonals(table) || table_size(table) <= 4096);
}

static size_t floats_for(const cost_table *table, size_t uses) {
    return table->value_count + (earns_transpose(table, uses) ? table_size(table) : 0);
}

static void copy_table(floats *self, const cost_table *table, table_use use, float *copy) {
    const double least = least_of(table->values, table->value_count);
    sum_add(&self->set_aside, (double)use.count * least);
    for (size_t k = 0; k < table->value_count; k++)
        copy[k] = narrowed(self, table->values[k] - least);
    float_table seen = {.first_row = copy + (table_row(table, 0) - table->values),
                        .stride = (int32_t)table->row_stride,
                        .rows = (uint32_t)table->rows,
                        .columns = (uint32_t)table->columns,
                        .radius = table->radius,
                        .outside = copy[0],
                        .banded = edge_table_of(table, true).banded};
    self->seen_by[false][use.number - 1] = seen;
    seen.from_rows = true;
    self->seen_by[true][use.number - 1] = seen;
    if (!earns_transpose(table, use.count))
        return;
    float *transpose = copy + table->value_count;
    for (size_t a = 0; a < table->rows; a++)
        for (size_t b = 0; b < table->columns; b++)
            transpose[b * table->rows + a] = narrowed(self, table_row(table, a)[b] - least);
    self->seen_by[false][use.number - 1] =
        (float_table){transpose, (int32_t)seen.rows, seen.columns, seen.rows, .from_rows = true};
}

/* In the order of first use, so that a pass reads them in sequence. */
static void copy_tables(floats *self, pool *memory) {
    const lpmap_model *model = self->model;
    table_use *uses;
    if (!self->layout.links || !POOL_ARRAY(memory, uses, model->table_count))
        return;
    for (size_t f = 0; f < model->factor_count; f++)
        uses[model->factors[f].table].count++;
    size_t size = LINE;
    for (size_t t = 0; t < model->table_count; t++)
        size += floats_for(model->tables[t], uses[t].count);
    float *next = pool_allocate_vectors(memory, size, sizeof *next);
    uint32_t copied = 0;
    for (size_t k = 0; next && k < model->link_count; k++) {
        const size_t t = self->layout.links[k].table;
        if (uses[t].number == 0) {
            uses[t].number = ++copied;
            copy_table(self, model->tables[t], uses[t], next);
            next += floats_for(model->tables[t], uses[t].count);
        }
        self->layout.links[k].table = uses[t].number - 1;
    }
}

/* Returns what was taken off. */
static double copy_live(const floats *self, size_t variable, const double *costs, float *copy) {
    const size_t labels = label_count(self->model, variable);
    const bool *dead = dead_labels(self->model, variable);
    double least = INFINITY;
    for (size_t a = 0; a < labels; a++)
        least = dead[a] ? least : lesser(costs[a], least);
    for (size_t a = 0; a < labels || a % self->kernels->lanes != 0; a++)
        copy[a] = a >= labels || dead[a] ? INFINITY : narrowed(self, costs[a] - least);
    return least;
}

static void copy_unary(floats *self, pool *memory) {
    const lpmap_model *model = self->model;
    const size_t lanes = self->kernels->lanes;
    float *unary = pool_allocate_vectors(
        memory, total_labels(model) + (lanes - 1) * model->variable_count, sizeof *unary);
    self->pass.unary = unary;
    if (!unary || !self->layout.variables)
        return;
    for (size_t place = 0, next = 0; place < model->variable_count; place++) {
        const size_t i = self->layout.variables[place];
        self->layout.nodes[place].first_label = (uint32_t)next;
        sum_add(&self->set_aside,
                copy_live(self, i, lpmap_unary_costs(model, i), unary + next * lanes));
        next += (label_count(model, i) + lanes - 1) / lanes;
    }
}

/* ---- The store ---- */

static void visit_block(void *context, size_t block, size_t lane) {
    floats *self = context;
    const size_t first = block * BLOCK_NODES;
    self->block_bounds[block] =
        self->kernels->visit(&self->pass, self->layout.nodes + first,
                             min_size(BLOCK_NODES, self->model->variable_count - first),
                             self->scratch + lane * self->scratch_size);
}

static void pass(floats *self, bool forward) {
    self->pass.forward = forward;
    self->pass.tables = self->seen_by[forward];
    team_pass(self->layout.crew, forward, visit_block, self);
}

static double iterate(void *state) {
    floats *self = state;
    pass(self, true);
    pass(self, false);
    double gain = 0;
    for (size_t block = 0; block < block_count(self->model); block++)
        gain += self->block_bounds[block];
    const double rounding = 2 * FLT_EPSILON * (fabs(gain) + (double)term_count(self->model));
    return sum_value(self->set_aside) + self->unit * (gain - rounding);
}

static size_t later_edge(const void *state, size_t variable, size_t k) {
    const lpmap_model *model = ((const floats *)state)->model;
    const size_t degree = lpmap_degree(model, variable);
    const lpmap_link *link =
        k < degree ? lpmap_variable_link(model, variable, degree - 1 - k) : NULL;
    return link && link->position == 0 ? link->factor : LPMAP_NONE;
}

static float *stored_message(const floats *self, size_t factor) {
    return self->pass.messages + (size_t)self->layout.message_of[factor] * self->kernels->lanes;
}

static const double *read_message(void *state, size_t factor) {
    floats *self = state;
    const float *stored = stored_message(self, factor);
    for (size_t a = 0; a < factor_table(self->model, factor)->rows; a++)
        self->message[a] = isfinite(stored[a]) ? self->unit * stored[a] : 0;
    return self->message;
}

static void write_message(void *state, size_t factor, const double *message) {
    const floats *self = state;
    copy_live(self, factor_scope(self->model, factor)[0], message, stored_message(self, factor));
}

narrow_store float_store(lpmap_run *run) {
    const lpmap_model *model = run->model;
    pool *memory = &run->memory;
    floats *self = pool_allocate(memory, 1, sizeof *self);
    if (!self)
        return (narrow_store){0};
    *self =
        (floats){.model = model,
                 .kernels = node_kernels_of(kernels_named(run->kernels_name), model->max_labels),
                 .unit = model->typical_cost,
                 .set_aside = {model->constant, 0},
                 .scratch_size = float_scratch_size(model->max_labels) + LINE};
    self->layout = lay_out_sweep(model, self->kernels->lanes, run->threads, memory);
    POOL_ARRAY(memory, self->seen_by[false], model->table_count);
    POOL_ARRAY(memory, self->seen_by[true], model->table_count);
    POOL_ARRAY(memory, self->block_bounds, block_count(model));
    POOL_ARRAY(memory, self->message, model->max_labels);
    if (memory->failed)
        return (narrow_store){0};
    self->scratch = pool_allocate_vectors(memory, team_lanes(self->layout.crew),
                                          self->scratch_size * sizeof(float));
    self->pass.links = self->layout.links;
    self->pass.messages =
        pool_allocate_vectors(memory, self->layout.vectors, self->kernels->lanes * sizeof(float));
    copy_tables(self, memory);
    copy_unary(self, memory);
    return (narrow_store){
        memory->failed ? NULL : self, iterate, later_edge, read_message, write_message, NULL};
}
