/* Reading a finished model. */
#include "model/model.h"

#include "base/error.h"
#include "base/exact_sum.h"
#include "base/sum.h"

#include <stdlib.h>
#include <string.h>

void lpmap_model_free(lpmap_model *model) {
    if (!model)
        return;
    for (size_t t = 0; t < model->table_count; t++)
        free(model->tables[t]);
    free(model->tables);
    free(model->first_label);
    free(model->unary);
    free(model->factors);
    free(model->scopes);
    name_list_free(&model->variable_names);
    name_list_free(&model->label_names);
    functions_free(&model->functions);
    pool_free(&model->derived);
    free(model);
}

size_t lpmap_variable_count(const lpmap_model *model) {
    return model->variable_count;
}

size_t lpmap_own_variable_count(const lpmap_model *model) {
    return own_variable_count(model);
}

size_t lpmap_label_count(const lpmap_model *model, size_t variable) {
    return label_count(model, variable);
}

const double *lpmap_unary_costs(const lpmap_model *model, size_t variable) {
    return model->unary + model->first_label[variable];
}

double lpmap_constant(const lpmap_model *model) {
    return model->constant;
}

bool lpmap_label_is_dead(const lpmap_model *model, size_t variable, size_t label) {
    return dead_labels(model, variable)[label];
}

size_t lpmap_factor_count(const lpmap_model *model) {
    return model->factor_count;
}

size_t lpmap_factor_arity(const lpmap_model *model, size_t factor) {
    return factor_arity(model, factor);
}

const size_t *lpmap_factor_scope(const lpmap_model *model, size_t factor) {
    return factor_scope(model, factor);
}

double lpmap_factor_cost(const lpmap_model *model, size_t factor, const size_t *labels) {
    const cost_table *table = factor_table(model, factor);
    size_t row = 0;
    for (size_t k = 0; k + 1 < table->arity; k++)
        row = row * table->shape[k] + labels[k];
    return table_row(table, row)[labels[table->arity - 1]];
}

size_t lpmap_find_factor(const lpmap_model *model, size_t arity, const size_t *scope) {
    if (arity < 2)
        return LPMAP_NONE;
    size_t sparsest = scope[0];
    for (size_t k = 0; k < arity; k++) {
        if (scope[k] >= model->variable_count)
            return LPMAP_NONE;
        if (lpmap_degree(model, scope[k]) < lpmap_degree(model, sparsest))
            sparsest = scope[k];
    }
    FOR_EACH_LINK (link, model, sparsest)
        if (factor_arity(model, link->factor) == arity &&
            memcmp(factor_scope(model, link->factor), scope, arity * sizeof *scope) == 0)
            return link->factor;
    return LPMAP_NONE;
}

size_t lpmap_degree(const lpmap_model *model, size_t variable) {
    return model->first_link[variable + 1] - model->first_link[variable];
}

const lpmap_link *lpmap_variable_link(const lpmap_model *model, size_t variable, size_t k) {
    return all_links(model) + model->first_link[variable] + k;
}

const lpmap_link *lpmap_factor_link(const lpmap_model *model, size_t factor, size_t position) {
    return factor_link(model, factor, position);
}

size_t lpmap_phi_size(const lpmap_model *model) {
    return model->phi_size;
}

size_t lpmap_term_count(const lpmap_model *model) {
    return term_count(model);
}

size_t term_entry(const lpmap_model *model, size_t term, const size_t *labeling) {
    if (term_is_node(model, term))
        return labeling[term];
    const cost_table *table = factor_table(model, term_factor(model, term));
    const size_t *scope = factor_scope(model, term_factor(model, term));
    size_t entry = 0;
    for (size_t k = 0; k < table->arity; k++)
        entry = entry * table->shape[k] + labeling[scope[k]];
    return entry;
}

double term_cost(const lpmap_model *model, size_t term, size_t entry) {
    return term_is_node(model, term)
               ? model->unary[model->first_label[term] + entry]
               : table_entry(factor_table(model, term_factor(model, term)), entry);
}

size_t labeling_first_invalid(const lpmap_model *model, const size_t *labeling) {
    for (size_t i = 0; i < model->variable_count; i++)
        if (labeling[i] >= label_count(model, i))
            return i;
    return LPMAP_NONE;
}

lpmap_status check_labeling_range(const lpmap_model *model, const size_t *labeling,
                                  lpmap_error *error) {
    const size_t invalid = labeling_first_invalid(model, labeling);
    if (invalid != LPMAP_NONE)
        return FAIL(error, LPMAP_ERROR_INPUT, "label %zu of variable %zu is out of range",
                    labeling[invalid], invalid);
    return LPMAP_OK;
}

static inline double selected_cost(const lpmap_model *model, size_t term, const size_t *labeling) {
    if (term_is_node(model, term))
        return model->unary[model->first_label[term] + labeling[term]];
    const cost_table *table = factor_table(model, term_factor(model, term));
    const size_t *scope = factor_scope(model, term_factor(model, term));
    size_t row = labeling[scope[0]];
    for (size_t k = 1; k + 1 < table->arity; k++)
        row = row * table->shape[k] + labeling[scope[k]];
    return table_row(table, row)[labeling[scope[table->arity - 1]]];
}

/* The constant plus the costs of `added`, less those of `subtracted` (may be NULL). */
static double sum_exactly(const lpmap_model *model, double constant, const size_t *added,
                          const size_t *subtracted) {
    exact_sum sum = {0};
    exact_sum_add(&sum, constant);
    for (size_t term = 0; term < term_count(model); term++) {
        const double cost = selected_cost(model, term, added);
        const double other = subtracted ? selected_cost(model, term, subtracted) : 0;
        if (cost != other) {
            exact_sum_add(&sum, cost);
            exact_sum_add(&sum, -other);
        }
    }
    return exact_sum_value(&sum);
}

/* Whether so much has cancelled that what the wide sum lost may show in its value. */
static bool is_in_doubt(const lpmap_model *model, double value, double magnitude) {
    return ROUNDOFF * fabs(value) < wide_sum_error(2 * term_count(model) + 1, magnitude);
}

double energy_and_magnitude(const lpmap_model *model, const size_t *labeling, double *magnitude) {
    *magnitude = NAN;
    if (labeling_first_invalid(model, labeling) != LPMAP_NONE)
        return NAN;
    wide_sum energy = {model->constant, 0};
    double summed = 0;
    for (size_t term = 0; term < term_count(model); term++) {
        const double cost = selected_cost(model, term, labeling);
        sum_add(&energy, cost);
        summed += fabs(cost);
    }
    *magnitude = summed;
    const double value = sum_value(energy);
    return is_in_doubt(model, value, summed + fabs(model->constant))
               ? sum_exactly(model, model->constant, labeling, NULL)
               : value;
}

double lpmap_energy(const lpmap_model *model, const size_t *labeling) {
    double magnitude;
    return energy_and_magnitude(model, labeling, &magnitude);
}

double energy_magnitude(const lpmap_model *model, const size_t *labeling) {
    double magnitude;
    energy_and_magnitude(model, labeling, &magnitude);
    return magnitude;
}

double energy_difference(const lpmap_model *model, const size_t *a, const size_t *b,
                         double *magnitude) {
    wide_sum difference = {0, 0};
    double differing = 0;
    for (size_t term = 0; term < term_count(model); term++) {
        const double of_a = selected_cost(model, term, a), of_b = selected_cost(model, term, b);
        if (of_a != of_b) {
            sum_add(&difference, of_a);
            sum_add(&difference, -of_b);
            differing += fabs(of_a) + fabs(of_b);
        }
    }
    if (magnitude)
        *magnitude = differing;
    const double value = sum_value(difference);
    return is_in_doubt(model, value, differing) ? sum_exactly(model, 0, a, b) : value;
}

bool is_cheaper(const lpmap_model *model, const size_t *a, double energy_of_a, const size_t *b,
                double energy_of_b) {
    if (energy_of_a != energy_of_b || isinf(energy_of_a))
        return energy_of_a < energy_of_b;
    return memcmp(a, b, model->variable_count * sizeof *a) != 0 &&
           energy_difference(model, a, b, NULL) < 0;
}

const double *lpmap_factor_rows(const lpmap_model *model, size_t factor, ptrdiff_t *row_stride) {
    const cost_table *table = factor_table(model, factor);
    *row_stride = table->row_stride;
    return table_row(table, 0);
}
