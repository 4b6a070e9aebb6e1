#include "lp/polytope.h"

#include "base/error.h"
#include "model/term_links.h"

static size_t count_entries(const lpmap_model *model, size_t term) {
    size_t count = 0;
    FOR_EACH_ENTRY (entry, model, term)
        count++;
    return count;
}

polytope polytope_measure(const lpmap_model *model) {
    polytope lp = {.model = model, .rows = model->variable_count};
    for (size_t i = 0; i < model->variable_count; i++) {
        const size_t live = count_entries(model, i);
        lp.rows += live * lpmap_degree(model, i);
        lp.columns += live;
        lp.nonzeros += live * (1 + lpmap_degree(model, i));
    }
    for (size_t f = 0; f < model->factor_count; f++) {
        const cost_table *table = factor_table(model, f);
        const bool all_live = model->dead_count == 0 && !table_has_forbidden(table);
        const size_t live =
            all_live ? table_size(table) : count_entries(model, factor_term(model, f));
        lp.columns += live;
        lp.nonzeros += live * table->arity;
    }
    return lp;
}

lpmap_status polytope_number_rows(polytope *lp, lpmap_error *error) {
    const lpmap_model *model = lp->model;
    const size_t longest_column = max_size(model->max_degree + 1, model->max_arity);
    POOL_ARRAY(&lp->memory, lp->row_of_phi, model->phi_size);
    POOL_ARRAY(&lp->memory, lp->column_rows, longest_column);
    POOL_ARRAY(&lp->memory, lp->column_coefficients, longest_column);
    if (lp->memory.failed)
        return FAIL_MEMORY(error);
    size_t row = model->variable_count;
    for (size_t i = 0; i < model->variable_count; i++)
        FOR_EACH_LINK (link, model, i)
            for (size_t a = 0; a < label_count(model, i); a++)
                lp->row_of_phi[link->offset + a] = dead_labels(model, i)[a] ? LPMAP_NONE : row++;
    INVARIANT(row == lp->rows);
    return LPMAP_OK;
}

void polytope_free(polytope *lp) {
    pool_free(&lp->memory);
}

static void add_nonzero(const polytope *lp, lp_column *column, size_t row, double coefficient) {
    INVARIANT(row < lp->rows); /* a live entry has no dead label */
    lp->column_rows[column->count] = row;
    lp->column_coefficients[column->count++] = coefficient;
}

static void describe(const polytope *lp, lp_column *column) {
    const lpmap_model *model = lp->model;
    column->count = 0;
    if (term_is_node(model, column->term))
        add_nonzero(lp, column, column->term, 1);
    FOR_EACH_TERM_LINK (at, model, column->term)
        add_nonzero(lp, column, lp->row_of_phi[phi_place(at, column->entry->labels)], -at.sign);
}

void polytope_visit_columns(const polytope *lp, column_visitor *visit, void *context) {
    lp_column column = {.rows = lp->column_rows, .coefficients = lp->column_coefficients};
    for (column.term = 0; column.term < term_count(lp->model); column.term++)
        FOR_EACH_ENTRY (entry, lp->model, column.term) {
            column.entry = entry;
            describe(lp, &column);
            visit(context, &column);
            column.number++;
        }
    INVARIANT(column.number == lp->columns);
}
