#include "lp/warm/piece.h"

#include "base/error.h"
#include "lp/engine.h"
#include "model/term_links.h"

lpmap_status piece_init(piece *one, restriction *part, lpmap_error *error) {
    const lpmap_model *model = part->model;
    *one = (piece){.part = part};
    POOL_ARRAY(&one->memory, one->variables, model->variable_count);
    POOL_ARRAY(&one->memory, one->factors, model->factor_count);
    POOL_ARRAY(&one->memory, one->has_variable, model->variable_count);
    POOL_ARRAY(&one->memory, one->has_factor, model->factor_count);
    POOL_ARRAY(&one->memory, one->row_of_phi, model->phi_size);
    return one->memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

void piece_free(piece *one) {
    pool_free(&one->matrix);
    pool_free(&one->memory);
}

static void join_variable(piece *one, size_t variable) {
    if (one->part->kept[variable] > 1 && !one->has_variable[variable]) {
        one->has_variable[variable] = true;
        one->variables[one->variable_count++] = variable;
    }
}

static void gather(piece *one, size_t variable) {
    const lpmap_model *model = one->part->model;
    while (one->variable_count > 0)
        one->has_variable[one->variables[--one->variable_count]] = false;
    while (one->factor_count > 0)
        one->has_factor[one->factors[--one->factor_count]] = false;
    join_variable(one, variable);
    for (size_t next = 0; next < one->variable_count; next++)
        FOR_EACH_LINK (link, model, one->variables[next]) {
            if (one->has_factor[link->factor] || free_variables_of(one->part, link->factor) < 2)
                continue;
            one->has_factor[link->factor] = true;
            one->factors[one->factor_count++] = link->factor;
            for (size_t k = 0; k < factor_arity(model, link->factor); k++)
                join_variable(one, factor_scope(model, link->factor)[k]);
        }
}

static lpmap_status allocate_matrix(piece *one, lpmap_error *error) {
    const restriction *part = one->part;
    size_t rows = one->variable_count, columns = 0, nonzeros = 0;
    for (size_t k = 0; k < one->variable_count; k++)
        columns += part->kept[one->variables[k]];
    nonzeros += columns;
    for (size_t k = 0; k < one->factor_count; k++) {
        const size_t f = one->factors[k];
        size_t entries = 1, labels = 0;
        for (size_t position = 0; position < factor_arity(part->model, f); position++) {
            const size_t kept = part->kept[factor_scope(part->model, f)[position]];
            entries *= kept;
            labels += kept > 1 ? kept : 0;
        }
        rows += labels;
        columns += entries;
        nonzeros += labels + entries * free_variables_of(part, f);
    }
    if (engine_check_size(rows, columns, nonzeros, error) != LPMAP_OK) {
        error_prefix(error, "even on its likeliest labels, ");
        return LPMAP_ERROR_LIMIT;
    }
    pool_free(&one->matrix);
    one->lp = (sparse_lp){.rows = one->variable_count, .unit_rows = one->variable_count};
    POOL_ARRAY(&one->matrix, one->lp.first, columns + 1);
    POOL_ARRAY(&one->matrix, one->lp.row, nonzeros);
    POOL_ARRAY(&one->matrix, one->lp.cost, columns);
    POOL_ARRAY(&one->matrix, one->lp.primal, columns);
    POOL_ARRAY(&one->matrix, one->lp.dual, rows);
    POOL_ARRAY(&one->matrix, one->entry, columns);
    POOL_ARRAY(&one->matrix, one->first_column, one->variable_count + one->factor_count + 1);
    POOL_ARRAY(&one->matrix, one->phi_of_row, rows);
    return one->matrix.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

static void number_rows(piece *one, size_t factor) {
    const restriction *part = one->part;
    for (size_t k = 0; k < factor_arity(part->model, factor); k++) {
        const lpmap_link *link = factor_link(part->model, factor, k);
        if (part->kept[link->variable] > 1)
            FOR_EACH_ENTRY_WITHIN (label, part->model, link->variable, part->dropped) {
                one->phi_of_row[one->lp.rows] = link->offset + label->index;
                one->row_of_phi[link->offset + label->index] = (uint32_t)one->lp.rows++;
            }
    }
}

/* Moves a factor's costs into its only free variable. */
static void fold(restriction *part, const lpmap_link *link) {
    reducer from_key;
    reducer_init(&from_key, part, link->factor);
    FOR_EACH_ENTRY_WITHIN (entry, part->model, factor_term(part->model, link->factor),
                           part->dropped)
        part->phi[link->offset + entry->labels[link->position]] +=
            reduced_entry(&from_key, entry->labels, entry->cost);
}

static void begin_column(piece *one, size_t entry, double weight) {
    sparse_lp *lp = &one->lp;
    one->entry[lp->columns] = entry;
    lp->primal[lp->columns++] = weight;
    lp->first[lp->columns] = lp->first[lp->columns - 1];
}

static void add_nonzero(sparse_lp *lp, uint32_t row) {
    lp->row[lp->first[lp->columns]++] = row;
}

/* Only a link between a free variable and a factor of the piece has rows. */
static void add_agreements(piece *one, size_t term, const size_t *labels) {
    FOR_EACH_TERM_LINK (at, one->part->model, term)
        if (one->has_factor[at.link->factor] && one->part->kept[at.link->variable] > 1)
            add_nonzero(&one->lp, one->row_of_phi[phi_place(at, labels)]);
}

static void add_label_columns(piece *one, size_t position) {
    restriction *part = one->part;
    const size_t variable = one->variables[position];
    FOR_EACH_LINK (link, part->model, variable)
        if (!one->has_factor[link->factor])
            fold(part, link);
    FOR_EACH_ENTRY_WITHIN (label, part->model, variable, part->dropped) {
        begin_column(one, label->index,
                     part->label_weight[part->model->first_label[variable] + label->index]);
        add_nonzero(&one->lp, (uint32_t)position);
        add_agreements(one, variable, label->labels);
    }
}

static void add_entry_columns(piece *one, size_t factor) {
    const restriction *part = one->part;
    const support *mu = &part->factor_mu[factor];
    size_t next = 0;
    FOR_EACH_ENTRY_WITHIN (entry, part->model, factor_term(part->model, factor), part->dropped) {
        while (next < mu->count && mu->weights[next].entry < entry->index)
            next++;
        double weight = mu->count == 0 ? product_weight(part, factor, entry->labels) : 0;
        if (next < mu->count && mu->weights[next].entry == entry->index)
            weight = mu->weights[next].weight;
        begin_column(one, entry->index, weight);
        add_agreements(one, factor_term(part->model, factor), entry->labels);
    }
}

lpmap_status piece_build(piece *one, size_t variable, lpmap_error *error) {
    gather(one, variable);
    TRY(allocate_matrix(one, error));
    for (size_t k = 0; k < one->factor_count; k++)
        number_rows(one, one->factors[k]);
    size_t *first_column = one->first_column;
    for (size_t k = 0; k < one->variable_count; k++) {
        add_label_columns(one, k);
        *++first_column = one->lp.label_columns = one->lp.columns;
    }
    for (size_t k = 0; k < one->factor_count; k++) {
        add_entry_columns(one, one->factors[k]);
        *++first_column = one->lp.columns;
    }
    return LPMAP_OK;
}

/* A column may not be cheaper than its key, nor dearer if mu is on it. */
static double set_cost(sparse_lp *lp, size_t column, double cost, double magnitude) {
    lp->cost[column] = cost;
    const double miss = lp->primal[column] > 0 ? fabs(cost) : -cost;
    return miss > 4 * ROUNDOFF * magnitude ? miss : 0;
}

static double update_entry_costs(piece *one, size_t factor, size_t column) {
    const restriction *part = one->part;
    reducer from_key;
    reducer_init(&from_key, part, factor);
    double worst = 0;
    FOR_EACH_ENTRY_WITHIN (entry, part->model, factor_term(part->model, factor), part->dropped) {
        double magnitude = from_key.magnitude;
        for (size_t k = 0; k < entry->arity; k++)
            magnitude += fabs(from_key.phi[k][entry->labels[k]]);
        const double cost = reduced_entry(&from_key, entry->labels, entry->cost);
        worst = greater(worst, set_cost(&one->lp, column++, cost, magnitude));
    }
    return worst;
}

double piece_update_costs(piece *one) {
    double worst = 0, magnitude;
    for (size_t k = 0; k < one->variable_count; k++)
        for (size_t column = one->first_column[k]; column < one->first_column[k + 1]; column++) {
            const double cost =
                reduced_label(one->part, one->variables[k], one->entry[column], &magnitude);
            worst = greater(worst, set_cost(&one->lp, column, cost, magnitude));
        }
    for (size_t k = 0; k < one->factor_count; k++)
        worst = greater(worst, update_entry_costs(one, one->factors[k],
                                                  one->first_column[one->variable_count + k]));
    return worst;
}

/* Of the piece's k-th term. */
static size_t heaviest_entry(const piece *one, size_t k) {
    size_t heaviest = one->first_column[k];
    for (size_t column = heaviest; column < one->first_column[k + 1]; column++)
        if (one->lp.primal[column] > one->lp.primal[heaviest])
            heaviest = column;
    return one->entry[heaviest];
}

bool piece_store_answer(piece *one) {
    restriction *part = one->part;
    const sparse_lp *lp = &one->lp;
    for (size_t row = lp->unit_rows; row < lp->rows; row++)
        part->phi[one->phi_of_row[row]] += lp->dual[row];
    size_t column = 0, k = 0;
    for (; k < one->variable_count; k++) {
        const size_t variable = one->variables[k];
        part->key_label[variable] = heaviest_entry(one, k);
        restriction_center_phi(part, variable);
        for (; column < one->first_column[k + 1]; column++)
            part->label_weight[part->model->first_label[variable] + one->entry[column]] =
                lp->primal[column];
    }
    for (; k < one->variable_count + one->factor_count; k++) {
        const size_t factor = one->factors[k - one->variable_count];
        part->key_entry[factor] = heaviest_entry(one, k);
        part->factor_mu[factor].count = 0;
        for (; column < one->first_column[k + 1]; column++)
            if (!support_add(&part->factor_mu[factor],
                             (lpmap_weight){factor_term(part->model, factor), one->entry[column],
                                            lp->primal[column]}))
                return false;
    }
    return true;
}
