#include "lp/polytope.h"

#include <lpmap/lp.h>

#include "base/error.h"
#include "model/term_links.h"

#include <string.h>

static size_t count_entries(const lpmap_model *model, size_t term) {
    size_t count = 0;
    FOR_EACH_ENTRY (entry, model, term)
        count++;
    return count;
}

polytope polytope_measure(const lpmap_model *model) {
    polytope lp = {
        .model = model, .rows = model->variable_count, .unit_rows = model->variable_count};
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

/* Returns the next row. */
static size_t number_links(polytope *lp, size_t row) {
    const lpmap_model *model = lp->model;
    for (const lpmap_link *link = all_links(model); link < all_links(model) + model->link_count;
         link++)
        for (size_t a = 0; a < label_count(model, link->variable); a++) {
            const bool has_row =
                !dead_labels(model, link->variable)[a] && (!lp->own || counts_link(lp->own, link));
            lp->row_of_phi[link->offset + a] = has_row ? row++ : LPMAP_NONE;
        }
    return row;
}

static bool make_room(polytope *lp) {
    const lpmap_model *model = lp->model;
    const size_t longest_column =
        1 + max_size(model->max_degree, model->max_arity) + (lp->own ? lp->own->most_ends : 0);
    POOL_ARRAY(&lp->memory, lp->row_of_phi, model->phi_size);
    POOL_ARRAY(&lp->memory, lp->column_rows, longest_column);
    POOL_ARRAY(&lp->memory, lp->column_coefficients, longest_column);
    return !lp->memory.failed;
}

lpmap_status polytope_number_rows(polytope *lp, lpmap_error *error) {
    if (!make_room(lp))
        return FAIL_MEMORY(error);
    lp->rows = number_links(lp, lp->unit_rows);
    return LPMAP_OK;
}

static void count_column(void *context, const lp_column *column) {
    polytope *lp = context;
    lp->columns++;
    lp->nonzeros += column->count;
}

lpmap_status polytope_of_blocks(polytope *lp, const block_list *own, lpmap_error *error) {
    const lpmap_model *model = own->graph->model;
    *lp = (polytope){.model = model, .own = own};
    double entries = 0;
    for (size_t index = 0; index < own->count; index++)
        entries += (double)table_size_over(model, own->blocks[index].over);
    if (entries > (double)LPMAP_MAX_LP_COLUMNS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "the LP has %.0f entries, past the limit of %zu",
                    entries, LPMAP_MAX_LP_COLUMNS);
    POOL_ARRAY(&lp->memory, lp->row_of_block, own->count);
    POOL_ARRAY(&lp->memory, lp->row_of_place, own->places);
    if (!make_room(lp))
        return FAIL_MEMORY(error);
    for (size_t index = 0; index < own->count; index++)
        lp->row_of_block[index] = own->blocks[index].is_upper ? LPMAP_NONE : lp->unit_rows++;
    lp->rows = number_links(lp, lp->unit_rows);
    for (const block_tie *tie = own->ties; tie < own->ties + own->tie_count; tie++)
        FOR_EACH_CELL (at, model, tie->over)
            lp->row_of_place[tie->first_place + at->index] =
                has_excluded_label(model, tie->over, at->labels, model->dead) ? LPMAP_NONE
                                                                              : lp->rows++;
    polytope_visit_columns(lp, count_column, lp);
    return LPMAP_OK;
}

void polytope_free(polytope *lp) {
    pool_free(&lp->memory);
}

static void add_nonzero(const polytope *lp, lp_column *column, size_t row, double coefficient) {
    INVARIANT(row < lp->rows || lp->own); /* a live entry has no dead label */
    if (row == LPMAP_NONE)
        return;
    lp->column_rows[column->count] = row;
    lp->column_coefficients[column->count++] = coefficient;
}

static void describe(const polytope *lp, lp_column *column) {
    const lpmap_model *model = lp->model;
    const entry_cursor *entry = column->entry;
    column->count = 0;
    if (lp->own || term_is_node(model, column->term))
        add_nonzero(lp, column, lp->own ? lp->row_of_block[column->term] : column->term, 1);
    if (column->term < term_count(model))
        FOR_EACH_TERM_LINK (at, model, column->term)
            add_nonzero(lp, column, lp->row_of_phi[phi_place(at, entry->labels)], -at.sign);
    for (const block_end *end = lp->own ? lp->own->blocks[column->term].ends : NULL; end;
         end = end->next)
        if (!end->held) {
            const size_t place = stride_index(entry->arity, entry->labels, end->strides);
            add_nonzero(lp, column, lp->row_of_place[end->first_place + place], end->sign);
        }
}

static void visit_entry(const polytope *lp, lp_column *column, const entry_cursor *entry,
                        column_visitor *visit, void *context) {
    column->entry = entry;
    describe(lp, column);
    visit(context, column);
    column->number++;
}

static void visit_block(const polytope *lp, lp_column *column, column_visitor *visit,
                        void *context) {
    const lpmap_scope over = lp->own->blocks[column->term].over;
    entry_cursor entry;
    entry.arity = over.arity;
    FOR_EACH_CELL (at, lp->model, over) {
        entry.index = at->index;
        entry.cost = block_cost(lp->own, column->term, at);
        memcpy(entry.labels, at->labels, over.arity * sizeof *at->labels);
        if (isfinite(entry.cost) &&
            !has_excluded_label(lp->model, over, at->labels, lp->model->dead))
            visit_entry(lp, column, &entry, visit, context);
    }
    column->entry = NULL;
}

void polytope_visit_columns(const polytope *lp, column_visitor *visit, void *context) {
    lp_column column = {.rows = lp->column_rows, .coefficients = lp->column_coefficients};
    for (column.term = 0; lp->own && column.term < lp->own->count; column.term++)
        visit_block(lp, &column, visit, context);
    for (column.term = 0; !lp->own && column.term < term_count(lp->model); column.term++)
        FOR_EACH_ENTRY (entry, lp->model, column.term)
            visit_entry(lp, &column, entry, visit, context);
    INVARIANT(column.number == lp->columns);
}
