#include "model/scopes.h"

#include "base/error.h"

lpmap_status sort_scope(const lpmap_model *model, lpmap_scope named, sorted_scope *sorted,
                        lpmap_error *error) {
    if (named.arity == 0 || named.arity > LPMAP_MAX_ARITY)
        return FAIL(error, LPMAP_ERROR_INPUT, "a term has 1 to %zu variables, not %zu",
                    LPMAP_MAX_ARITY, named.arity);
    sorted->arity = named.arity;
    for (size_t k = 0; k < named.arity; k++) {
        const size_t variable = named.variables[k];
        if (variable >= model->variable_count)
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "there is no variable %zu: the model has %zu, counted from 0", variable,
                        model->variable_count);
        size_t place = k;
        for (; place > 0 && sorted->variables[place - 1] > variable; place--)
            sorted->variables[place] = sorted->variables[place - 1];
        if (place > 0 && sorted->variables[place - 1] == variable)
            return FAIL(error, LPMAP_ERROR_INPUT, "variable %zu is named twice", variable);
        sorted->variables[place] = variable;
    }
    return LPMAP_OK;
}

static size_t position_in(lpmap_scope over, size_t variable) {
    for (size_t k = 0; k < over.arity; k++)
        if (over.variables[k] == variable)
            return k;
    return LPMAP_NONE;
}

lpmap_status sort_link(const lpmap_model *model, lpmap_scope named_term, lpmap_scope named_holder,
                       sorted_scope *term, sorted_scope *holder, lpmap_error *error) {
    TRY(sort_scope(model, named_term, term, error));
    TRY(sort_scope(model, named_holder, holder, error));
    for (size_t k = 0; k < term->arity; k++)
        if (position_in(named_holder, term->variables[k]) == LPMAP_NONE)
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "the term that phi is taken from lacks variable %zu", term->variables[k]);
    if (holder->arity == term->arity)
        return FAIL(error, LPMAP_ERROR_INPUT, "phi is taken from the term that it is added to");
    return LPMAP_OK;
}

size_t table_size_over(const lpmap_model *model, lpmap_scope over) {
    size_t size = 1;
    for (size_t k = 0; k < over.arity; k++)
        if (__builtin_mul_overflow(size, label_count(model, over.variables[k]), &size))
            return SIZE_MAX;
    return size;
}

size_t find_term(const lpmap_model *model, lpmap_scope over) {
    if (over.arity == 1)
        return over.variables[0];
    const size_t factor = lpmap_find_factor(model, over.arity, over.variables);
    return factor == LPMAP_NONE ? LPMAP_NONE : factor_term(model, factor);
}

const lpmap_link *find_model_link(const lpmap_model *model, lpmap_scope term, lpmap_scope holder) {
    const size_t found = term.arity == 1 ? find_term(model, holder) : LPMAP_NONE;
    if (found == LPMAP_NONE)
        return NULL;
    return factor_link(model, term_factor(model, found), position_in(holder, term.variables[0]));
}

void find_strides(const lpmap_model *model, lpmap_scope whole, lpmap_scope part, size_t *strides) {
    for (size_t k = 0; k < whole.arity; k++)
        strides[k] = 0;
    for (size_t k = part.arity, stride = 1; k-- > 0;) {
        const size_t position = position_in(whole, part.variables[k]);
        INVARIANT(position != LPMAP_NONE);
        strides[position] = stride;
        stride *= label_count(model, part.variables[k]);
    }
}

void sort_table(const lpmap_model *model, lpmap_scope named, lpmap_scope sorted,
                const double *values, double *sorted_values) {
    size_t strides[LPMAP_MAX_ARITY], labels[LPMAP_MAX_ARITY] = {0};
    find_strides(model, named, sorted, strides);
    const size_t size = table_size_over(model, named);
    for (size_t entry = 0; entry < size; entry++, next_labels(model, named, labels))
        sorted_values[stride_index(named.arity, labels, strides)] = values[entry];
}
