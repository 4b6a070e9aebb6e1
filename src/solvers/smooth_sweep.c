#include "solvers/smooth_sweep.h"

#include "solvers/run.h"

#include <string.h>

/* ---- Tables, turned so that the link's variable picks the column ---- */

/* Of a table over three variables or more. Past this, a copy for each would take too much room. */
enum { MAX_KEPT_ENTRIES = 4096 };

static bool is_turned_once(const cost_table *table) {
    return table->arity == 2 || table_size(table) <= MAX_KEPT_ENTRIES;
}

/* A table of diagonals stays one, with its values in reverse. */
static void turn(const cost_table *table, size_t position, double *turned) {
    if (table_has_diagonals(table)) {
        for (size_t k = 0; k < table->value_count; k++)
            turned[k] = table->values[table->value_count - 1 - k];
        return;
    }
    const size_t labels = table->shape[position], rows = table_size(table) / labels;
    size_t after = 1;
    for (size_t k = position + 1; k < table->arity; k++)
        after *= table->shape[k];
    const double *value = table->values;
    for (size_t first = 0; first < rows; first += after)
        for (size_t a = 0; a < labels; a++)
            for (size_t row = first; row < first + after; row++)
                turned[row * labels + a] = *value++;
}

static soft_matrix matrix_of(const cost_table *table, size_t position, const double *turned) {
    const size_t labels = table->shape[position], rows = table_size(table) / labels;
    if (table_has_diagonals(table))
        return (soft_matrix){turned + rows - 1, -1, rows, NULL};
    return (soft_matrix){turned, (ptrdiff_t)labels, rows, NULL};
}

/* A matrix for each position. Those of a table that is not turned once have no `first_row`. */
static soft_matrix *turn_all_ways(lpmap_run *run, const cost_table *table) {
    soft_matrix *matrices = lpmap_run_allocate(run, table->arity, sizeof *matrices);
    for (size_t k = 0; matrices && is_turned_once(table) && k < table->arity; k++) {
        const bool is_last = k + 1 == table->arity;
        double *turned =
            is_last ? NULL : lpmap_run_allocate(run, table->value_count, sizeof *turned);
        if (run->memory.failed)
            return NULL;
        if (turned)
            turn(table, k, turned);
        matrices[k] = matrix_of(table, k, turned ? turned : table->values);
    }
    return matrices;
}

/* Also makes room for the sums of the other variables' phi in one variable's larger factors. */
static bool turn_tables(soft_dual *dual, lpmap_run *run) {
    const lpmap_model *model = dual->model;
    soft_matrix **by_table = lpmap_run_allocate(run, model->table_count, sizeof(soft_matrix *));
    size_t most_sums = model->max_higher_order_size;
    for (size_t i = 0; by_table && i < model->variable_count; i++) {
        size_t sums = 0;
        FOR_EACH_LINK (link, model, i) {
            const size_t t = model->factors[link->factor].table;
            if (!by_table[t] && !(by_table[t] = turn_all_ways(run, model->tables[t])))
                return false;
            soft_matrix *matrix = &dual->matrices[link - all_links(model)];
            *matrix = by_table[t][link->position];
            if (model->tables[t]->arity == 2)
                matrix->subtracted =
                    dual->phi + factor_link(model, link->factor, 1 - link->position)->offset;
            else
                sums += matrix->rows;
        }
        most_sums = max_size(most_sums, sums);
    }
    return POOL_ARRAY(&run->memory, dual->others, most_sums) && by_table;
}

/* The other variables' phi, summed for every combination of their labels. */
static const double *sum_other_phi(const soft_dual *dual, const lpmap_link *link, double *sums) {
    const cost_table *table = factor_table(dual->model, link->factor);
    const double *so_far = NULL;
    size_t count = 1;
    for (size_t k = 0; k < table->arity; k++) {
        if (k == link->position)
            continue;
        const double *phi = dual->phi + factor_link(dual->model, link->factor, k)->offset;
        const size_t labels = table->shape[k];
        for (size_t earlier = count; so_far && earlier-- > 0;) {
            const double sum = so_far[earlier];
            for (size_t a = 0; a < labels; a++)
                sums[earlier * labels + a] = sum + phi[a];
        }
        so_far = so_far ? sums : phi;
        count *= labels;
    }
    return sums;
}

static soft_matrix turn_now(soft_dual *dual, const lpmap_link *link) {
    const cost_table *table = factor_table(dual->model, link->factor);
    turn(table, link->position, dual->columns);
    soft_matrix matrix = matrix_of(table, link->position, dual->columns);
    matrix.subtracted = sum_other_phi(dual, link, dual->others);
    return matrix;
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
    if (run->memory.failed)
        return false;
    for (size_t k = 0; k < model->link_count; k++)
        take_phi(dual, link_at(model, k), lpmap_get_phi(run, link_at(model, k)));
    memcpy(dual->previous, dual->phi, model->phi_size * sizeof *dual->phi);
    return turn_tables(dual, run);
}

void soft_dual_copy_to(const soft_dual *dual, lpmap_run *run) {
    const lpmap_link *links = all_links(dual->model);
    for (size_t k = 0; k < dual->model->link_count; k++)
        lpmap_set_phi(run, &links[k], dual->phi + links[k].offset);
}

void soft_dual_exchange(soft_dual *dual, lpmap_run *run) {
    for (size_t k = 0; k < dual->model->link_count; k++) {
        const lpmap_link *link = link_at(dual->model, k);
        memcpy(dual->share, lpmap_get_phi(run, link),
               label_count(dual->model, link->variable) * sizeof *dual->share);
        lpmap_set_phi(run, link, dual->phi + link->offset);
        take_phi(dual, link, dual->share);
    }
}

void soft_extrapolate(soft_dual *dual, double momentum, double limit) {
    for (size_t k = 0; k < dual->model->phi_size; k++) {
        const double now = dual->phi[k];
        dual->phi[k] += lesser(greater(momentum * (now - dual->previous[k]), -limit), limit);
        dual->previous[k] = now;
    }
}

/* ---- The step ---- */

/* Every factor's message, hard and soft, before the variable's own phi is taken off. Neighbouring
 * links go to the kernel together, except one whose table has to be turned now. */
static void gather_messages(soft_dual *dual, size_t variable, double temperature) {
    const lpmap_model *model = dual->model;
    const size_t first = model->first_link[variable], labels = label_count(model, variable);
    const size_t degree = model->first_link[variable + 1] - first;
    const lpmap_link *links = all_links(model) + first;
    soft_matrix *matrices = dual->matrices + first, alone;
    for (size_t done = 0, end = 0; done < degree; done = end) {
        for (double *sums = dual->others; end < degree && matrices[end].first_row; end++)
            if (model->max_arity > 2 && factor_arity(model, links[end].factor) > 2) {
                matrices[end].subtracted = sum_other_phi(dual, &links[end], sums);
                sums += matrices[end].rows;
            }
        const soft_matrix *batch = matrices + done;
        if (end == done) {
            alone = turn_now(dual, &links[end++]);
            batch = &alone;
        }
        dual->kernel(batch, end - done, labels, temperature, dual->minima + done * labels,
                     dual->messages + done * labels);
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
 * the one that keeps phi at 0 on the best label, so that phi does not drift. Returns that label. */
static size_t step(soft_dual *dual, size_t variable, double temperature) {
    const size_t labels = label_count(dual->model, variable);
    gather_messages(dual, variable, temperature);
    const size_t best = share_slack(dual, variable);
    const double *share = dual->share, *message = dual->messages;
    FOR_EACH_LINK (link, dual->model, variable) {
        double *phi = dual->phi + link->offset;
        const double kept = message[best];
        for (size_t a = 0; a < labels; a++)
            phi[a] = greater(message[a] - kept - share[a], -INFINITY); /* NaN: a dead label */
        message += labels;
    }
    return best;
}

/* After a step: adds the variable to the bounds, and the factors that this sweep is done with. */
static void measure(soft_dual *dual, size_t variable, size_t best, double temperature,
                    soft_bounds *bounds) {
    const lpmap_model *model = dual->model;
    const size_t labels = label_count(model, variable);
    double hard = lpmap_unary_costs(model, variable)[best], soft = hard, terms = 1;
    size_t at = 0;
    FOR_EACH_LINK (link, model, variable) {
        if (link->position == factor_arity(model, link->factor) - 1) {
            double least = INFINITY;
            for (size_t a = 0; a < labels; a++)
                least = lesser(dual->minima[at + a] - dual->phi[link->offset + a], least);
            hard += least;
            soft += dual->messages[at + best];
            terms++;
        }
        at += labels;
    }
    sum_add(&bounds->hard, hard);
    sum_add(&bounds->soft, soft + terms * soft_least_share(dual, labels, temperature));
}

/* With very many labels one sweep outlasts a time limit, so the clock is read within it. */
static bool has_time_for(soft_dual *dual, size_t variable, stage *work) {
    enum { LABELS_WORTH_A_LOOK = 256, VARIABLES_A_LOOK = 4096 };
    return (label_count(dual->model, variable) < LABELS_WORTH_A_LOOK &&
            (variable + 1) % VARIABLES_A_LOOK != 0) ||
           stage_continues(work);
}

bool soft_sweep(soft_dual *dual, double temperature, soft_bounds *bounds, stage *work) {
    if (bounds)
        *bounds = (soft_bounds){0};
    for (size_t i = 0; i < dual->model->variable_count; i++) {
        if (!has_time_for(dual, i, work))
            return false;
        const size_t best = step(dual, i, temperature);
        if (bounds)
            measure(dual, i, best, temperature, bounds);
    }
    return true;
}
