/* Walks the live entries of a term: those with a finite cost and no dead label. */
#ifndef MODEL_ENTRIES_H
#define MODEL_ENTRIES_H

#include "model/model.h"

#include <math.h>

typedef struct entry_cursor {
    size_t index; /* in the term's full table */
    double cost;
    size_t arity;
    size_t labels[LPMAP_MAX_ARITY];

    const cost_table *table; /* NULL for a node */
    const bool *excluded[LPMAP_MAX_ARITY];
    const double *row;
    size_t row_start, columns, next_column;
} entry_cursor;

/* `excluded` is an array by label, such as model->dead. Returns `cursor`. */
entry_cursor *entries_begin(entry_cursor *cursor, const lpmap_model *model, size_t term,
                            const bool *excluded);
bool entries_next_row(entry_cursor *cursor);

static inline bool entries_next(entry_cursor *cursor) {
    const size_t last = cursor->arity - 1;
    do {
        for (size_t b = cursor->next_column; b < cursor->columns; b++)
            if (!cursor->excluded[last][b] && cursor->row[b] < INFINITY) {
                cursor->labels[last] = b;
                cursor->index = cursor->row_start + b;
                cursor->cost = cursor->row[b];
                cursor->next_column = b + 1;
                return true;
            }
    } while (entries_next_row(cursor));
    return false;
}

/* `entry` is a pointer to the cursor. The cursor is large, and so is not zeroed first. */
#define FOR_EACH_ENTRY_WITHIN(entry, model, term, excluded)                                        \
    for (entry_cursor entry##_storage,                                                             \
         *entry = entries_begin(&entry##_storage, (model), (term), (excluded));                    \
         entries_next(entry);)

#define FOR_EACH_ENTRY(entry, model, term) FOR_EACH_ENTRY_WITHIN (entry, model, term, (model)->dead)

/* The labels of an entry of the term, one per variable of its scope. */
void entry_labels(const lpmap_model *model, size_t term, size_t index, size_t *labels);
bool entry_has_dead_label(const lpmap_model *model, size_t term, size_t index);

#endif
