#include "model/entries.h"

#include <string.h>

/* The first label from `label` on that is not excluded, or the label count. */
static size_t first_allowed(const entry_cursor *cursor, size_t position, size_t label) {
    while (label < cursor->table->shape[position] && cursor->excluded[position][label])
        label++;
    return label;
}

static void enter_row(entry_cursor *cursor) {
    size_t row = 0;
    for (size_t k = 0; k + 1 < cursor->arity; k++)
        row = row * cursor->table->shape[k] + cursor->labels[k];
    cursor->row = table_row(cursor->table, row);
    cursor->row_start = row * cursor->columns;
    cursor->next_column = 0;
}

entry_cursor *entries_begin(entry_cursor *cursor, const lpmap_model *model, size_t term,
                            const bool *excluded) {
    cursor->row_start = cursor->next_column = 0;
    if (term_is_node(model, term)) {
        cursor->table = NULL;
        cursor->arity = 1;
        cursor->excluded[0] = excluded + model->first_label[term];
        cursor->row = model->unary + model->first_label[term];
        cursor->columns = label_count(model, term);
        return cursor;
    }
    const size_t *scope = factor_scope(model, term_factor(model, term));
    cursor->table = factor_table(model, term_factor(model, term));
    cursor->arity = cursor->table->arity;
    cursor->columns = cursor->table->columns;
    for (size_t k = 0; k < cursor->arity; k++) {
        cursor->excluded[k] = excluded + model->first_label[scope[k]];
        cursor->labels[k] = first_allowed(cursor, k, 0);
        if (cursor->labels[k] == cursor->table->shape[k])
            cursor->columns = 0; /* a variable has no label, so the term has no entry */
    }
    if (cursor->columns > 0)
        enter_row(cursor);
    return cursor;
}

bool entries_next_row(entry_cursor *cursor) {
    if (cursor->columns == 0)
        return false;
    for (size_t k = cursor->arity - 1; k-- > 0;) {
        cursor->labels[k] = first_allowed(cursor, k, cursor->labels[k] + 1);
        if (cursor->labels[k] < cursor->table->shape[k]) {
            enter_row(cursor);
            return true;
        }
        cursor->labels[k] = first_allowed(cursor, k, 0);
    }
    return false;
}

void entry_labels(const lpmap_model *model, size_t term, size_t index, size_t *labels) {
    INVARIANT(index < term_size(model, term));
    if (term_is_node(model, term)) {
        labels[0] = index;
        return;
    }
    const cost_table *table = factor_table(model, term_factor(model, term));
    for (size_t k = table->arity; k-- > 0; index /= table->shape[k])
        labels[k] = index % table->shape[k];
}

bool entry_has_dead_label(const lpmap_model *model, size_t term, size_t index) {
    if (model->dead_count == 0)
        return false;
    const size_t arity = term_arity(model, term);
    size_t labels[LPMAP_MAX_ARITY];
    memset(labels, 0, arity * sizeof *labels); /* the analyser cannot see that all get set */
    entry_labels(model, term, index, labels);
    for (size_t k = 0; k < arity; k++)
        if (dead_labels(model, term_variable(model, term, k))[labels[k]])
            return true;
    return false;
}
