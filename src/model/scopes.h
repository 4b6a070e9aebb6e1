/* Scopes as a solver names them: in any order, and perhaps wrong. */
#ifndef MODEL_SCOPES_H
#define MODEL_SCOPES_H

#include "model/model.h"

typedef struct sorted_scope {
    size_t arity;
    size_t variables[LPMAP_MAX_ARITY];
} sorted_scope;

static inline lpmap_scope scope_view(const sorted_scope *over) {
    return (lpmap_scope){over->arity, over->variables};
}

/* Refuses an empty scope, and a variable that is out of range or named twice. */
lpmap_status sort_scope(const lpmap_model *model, lpmap_scope named, sorted_scope *sorted,
                        lpmap_error *error);

/* The same for both ends of a link. The holder must have the term's variables, and more. */
lpmap_status sort_link(const lpmap_model *model, lpmap_scope named_term, lpmap_scope named_holder,
                       sorted_scope *term, sorted_scope *holder, lpmap_error *error);

/* The entries of a table over valid variables; SIZE_MAX if that overflows. */
size_t table_size_over(const lpmap_model *model, lpmap_scope over);

/* The model's own term over ascending variables, or LPMAP_NONE. */
size_t find_term(const lpmap_model *model, lpmap_scope over);

/* The model's own link from one variable to a factor, if that is what these are; else NULL. */
const lpmap_link *find_model_link(const lpmap_model *model, lpmap_scope term, lpmap_scope holder);

/* For each variable of `whole`, how far a step in its label moves in a table over `part`. */
void find_strides(const lpmap_model *model, lpmap_scope whole, lpmap_scope part, size_t *strides);

static inline size_t stride_index(size_t arity, const size_t *labels, const size_t *strides) {
    size_t index = 0;
    for (size_t k = 0; k < arity; k++)
        index += labels[k] * strides[k];
    return index;
}

/* Moves `labels` on to the next entry of a table over the scope; from the last, to the first. */
static inline void next_labels(const lpmap_model *model, lpmap_scope over, size_t *labels) {
    for (size_t k = over.arity; k-- > 0 && ++labels[k] == label_count(model, over.variables[k]);)
        labels[k] = 0;
}

/* `excluded` is an array by label. */
static inline bool has_excluded_label(const lpmap_model *model, lpmap_scope over,
                                      const size_t *labels, const bool *excluded) {
    for (size_t k = 0; k < over.arity; k++)
        if (excluded[model->first_label[over.variables[k]] + labels[k]])
            return true;
    return false;
}

/* Copies a table over `named` into one over the same variables in ascending order. */
void sort_table(const lpmap_model *model, lpmap_scope named, lpmap_scope sorted,
                const double *values, double *sorted_values);

#endif
