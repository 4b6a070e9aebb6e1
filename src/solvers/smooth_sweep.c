#include "solvers/smooth_sweep.h"

#include "solvers/run.h"

#include <string.h>

/* ---- Tables, turned so that the link's variable picks the column ---- */

/* A table of diagonals stays one, with its values in reverse. */
static const double *transposed_values(lpmap_run *run, const cost_table *table) {
    double *values = lpmap_run_allocate(run, table->value_count, sizeof *values);
    for (size_t k = 0; values && k < table->value_count; k++)
        values[k] = table_has_diagonals(table) ? table->values[table->value_count - 1 - k]
                                               : table_row(table, k % table->rows)[k / table->rows];
    return values;
}

static soft_matrix edge_matrix(const cost_table *table, const double *transposed, size_t position,
                               const double *other_phi) {
    if (position == 1)
        return (soft_matrix){table_row(table, 0), table->row_stride, table->rows, other_phi};
    if (table_has_diagonals(table))
        return (soft_matrix){transposed + table->columns - 1, -1, table->columns, other_phi};
    return (soft_matrix){transposed, (ptrdiff_t)table->rows, table->columns, other_phi};
}

static bool turn_edge_tables(soft_dual *dual, lpmap_run *run) {
    const lpmap_model *model = dual->model;
    const double **transposed = lpmap_run_allocate(run, model->table_count, sizeof *transposed);
    if (!transposed)
        return false;
    for (size_t k = 0; k < model->link_count; k++) {
        const lpmap_link *link = &model->links[k];
        const size_t t = model->factors[link->factor].table;
        if (model->tables[t]->arity > 2)
            continue;
        if (!transposed[t] && !(transposed[t] = transposed_values(run, model->tables[t])))
            return false;
        const lpmap_link *other = factor_link(model, link->factor, 1 - link->position);
        dual->matrices[k] =
            edge_matrix(model->tables[t], transposed[t], link->position, dual->phi + other->offset);
    }
    return true;
}

/* The other variables' phi, summed for every combination of their labels. Returns how many. */
static size_t sum_other_phi(const soft_dual *dual, const lpmap_link *link, double *sums) {
    const cost_table *table = factor_table(dual->model, link->factor);
    size_t count = 1;
    sums[0] = 0;
    for (size_t k = 0; k < table->arity; k++) {
        if (k == link->position)
            continue;
        const double *phi = dual->phi + factor_link(dual->model, link->factor, k)->offset;
        const size_t labels = table->shape[k];
        for (size_t earlier = count; earlier-- > 0;)
            for (size_t a = labels; a-- > 0;)
                sums[earlier * labels + a] = sums[earlier] + phi[a];
        count *= labels;
    }
    return count;
}

/* A larger table is turned anew each time, since a copy for each variable could be too large. */
static soft_matrix larger_matrix(soft_dual *dual, const lpmap_link *link) {
    const cost_table *table = factor_table(dual->model, link->factor);
    const size_t labels = table->shape[link->position];
    const size_t rows = sum_other_phi(dual, link, dual->others);
    size_t after = 1;
    for (size_t k = link->position + 1; k < table->arity; k++)
        after *= table->shape[k];
    const double *value = table->values;
    for (size_t first = 0; after > 1 && first < rows; first += after)
        for (size_t a = 0; a < labels; a++)
            for (size_t row = first; row < first + after; row++)
                dual->columns[row * labels + a] = *value++;
    return (soft_matrix){after > 1 ? dual->columns : table->values, (ptrdiff_t)labels, rows,
                         dual->others};
}

/* ---- Phi ---- */

static void take_phi(soft_dual *dual, const lpmap_link *link, const double *values) {
    const bool *dead = dead_labels(dual->model, link->variable);
    for (size_t a = 0; a < label_count(dual->model, link->variable); a++)
        dual->phi[link->offset + a] = dead[a] ? -INFINITY : values[a];
}

bool soft_dual_init(soft_dual *dual, lpmap_run *run) {
    const lpmap_model *model = lpmap_run_model(run);
    size_t widest = 0;
    for (size_t i = 0; i < model->variable_count; i++)
        widest = max_size(widest, lpmap_degree(model, i) * label_count(model, i));
    *dual = (soft_dual){.model = model, .kernel = soft_kernel_of(run->kernels)};
    POOL_ARRAY(&run->memory, dual->phi, model->phi_size);
    POOL_ARRAY(&run->memory, dual->previous, model->phi_size);
    POOL_ARRAY(&run->memory, dual->matrices, model->link_count);
    POOL_ARRAY(&run->memory, dual->minima, widest);
    POOL_ARRAY(&run->memory, dual->messages, widest);
    POOL_ARRAY(&run->memory, dual->share, model->max_labels);
    POOL_ARRAY(&run->memory, dual->columns, model->max_higher_order_size);
    POOL_ARRAY(&run->memory, dual->others, model->max_higher_order_size);
    if (run->memory.failed)
        return false;
    for (size_t k = 0; k < model->link_count; k++)
        take_phi(dual, &model->links[k], lpmap_get_phi(run, &model->links[k]));
    memcpy(dual->previous, dual->phi, model->phi_size * sizeof *dual->phi);
    return turn_edge_tables(dual, run);
}

void soft_dual_copy_to(const soft_dual *dual, lpmap_run *run) {
    const lpmap_link *links = dual->model->links;
    for (size_t k = 0; k < dual->model->link_count; k++)
        lpmap_set_phi(run, &links[k], dual->phi + links[k].offset);
}

void soft_dual_exchange(soft_dual *dual, lpmap_run *run) {
    for (size_t k = 0; k < dual->model->link_count; k++) {
        const lpmap_link *link = &dual->model->links[k];
        memcpy(dual->share, lpmap_get_phi(run, link),
               label_count(dual->model, link->variable) * sizeof *dual->share);
        lpmap_set_phi(run, link, dual->phi + link->offset);
        take_phi(dual, link, dual->share);
    }
}

void soft_leap(soft_dual *dual, double momentum, double limit) {
    for (size_t k = 0; k < dual->model->phi_size; k++) {
        const double now = dual->phi[k];
        dual->phi[k] += lesser(greater(momentum * (now - dual->previous[k]), -limit), limit);
        dual->previous[k] = now;
    }
}

/* ---- The step ---- */

/* Every factor's message, hard and soft, before the variable's own phi is taken off. */
static void gather_messages(soft_dual *dual, size_t variable, double temperature) {
    const size_t first = dual->model->first_link[variable];
    const size_t degree = dual->model->first_link[variable + 1] - first;
    const size_t labels = label_count(dual->model, variable);
    const soft_matrix *edges = dual->matrices + first;
    for (size_t k = 0, count; k < degree; k += count) {
        const soft_matrix *matrices = edges + k;
        soft_matrix larger;
        count = 1;
        if (edges[k].first_row) {
            while (k + count < degree && edges[k + count].first_row)
                count++;
        } else {
            larger = larger_matrix(dual, dual->model->links + first + k);
            matrices = &larger;
        }
        dual->kernel(matrices, count, labels, temperature, dual->minima + k * labels,
                     dual->messages + k * labels);
    }
}

/* An equal share, for the variable and each of its factors, of the slack that it has once it holds
 * all messages. Returns its best label. */
static size_t share_slack(soft_dual *dual, size_t variable) {
    const lpmap_model *model = dual->model;
    const size_t labels = label_count(model, variable), degree = lpmap_degree(model, variable);
    const double *unary = lpmap_unary_costs(model, variable);
    double *share = dual->share;
    size_t best = 0;
    for (size_t a = 0; a < labels; a++) {
        double total = dead_labels(model, variable)[a] ? INFINITY : unary[a];
        for (size_t k = 0; k < degree; k++)
            total += dual->messages[k * labels + a];
        share[a] = total;
        best = total < share[best] ? a : best;
    }
    const double least = share[best], weight = 1 / (double)(degree + 1);
    for (size_t a = 0; a < labels; a++)
        share[a] = (share[a] - least) * weight;
    return best;
}

/* The soft minimum of a share, whose minimum is 0. */
static double soft_least_share(soft_dual *dual, size_t labels, double temperature) {
    static const double zero = 0;
    for (size_t a = 0; a < labels; a++)
        dual->share[a] = -dual->share[a];
    double least, soft_least;
    dual->kernel(&(soft_matrix){&zero, 0, labels, dual->share}, 1, 1, temperature, &least,
                 &soft_least);
    return soft_least;
}

/* Leaves the variable and each of its factors with the same soft min-marginals, up to a constant:
 * the one that keeps phi at 0 on the best label, so that phi does not drift. A term is added to the
 * bounds at its last visit of the sweep. */
static void step(soft_dual *dual, size_t variable, double temperature, soft_bounds *bounds) {
    const lpmap_model *model = dual->model;
    const size_t labels = label_count(model, variable);
    gather_messages(dual, variable, temperature);
    const size_t best = share_slack(dual, variable);
    const double *share = dual->share, *message = dual->messages, *minima = dual->minima;
    double hard = lpmap_unary_costs(model, variable)[best], soft = hard, terms = 1;
    FOR_EACH_LINK (link, model, variable) {
        double *phi = dual->phi + link->offset, least = INFINITY;
        const double kept = message[best];
        for (size_t a = 0; a < labels; a++) {
            phi[a] = greater(message[a] - kept - share[a], -INFINITY); /* NaN: a dead label */
            least = lesser(minima[a] - phi[a], least);
        }
        if (link->position == factor_arity(model, link->factor) - 1) {
            hard += least;
            soft += kept;
            terms++;
        }
        message += labels;
        minima += labels;
    }
    sum_add(&bounds->hard, hard);
    sum_add(&bounds->soft, soft + terms * soft_least_share(dual, labels, temperature));
}

soft_bounds soft_sweep(soft_dual *dual, double temperature) {
    soft_bounds bounds = {{0, 0}, {0, 0}};
    for (size_t i = 0; i < dual->model->variable_count; i++)
        step(dual, i, temperature, &bounds);
    return bounds;
}
