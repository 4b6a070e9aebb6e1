#include "model/upper_bound.h"

#include "base/error.h"
#include "base/sum.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

double lpmap_upper_bound(const lpmap_model *model) {
    return (double)model->upper_bound;
}

double energy_cutoff(const lpmap_model *model) {
    return (double)(model->upper_bound - model->bound_margin);
}

long double exact_cutoff(const lpmap_model *model) {
    return model->cost_unit == 1 ? model->upper_bound : energy_cutoff(model);
}

bool lpmap_is_under_bound(const lpmap_model *model, double energy) {
    return energy < model->upper_bound - model->bound_margin;
}

bool leaves_no_solution(const lpmap_model *model, double lower_bound) {
    const double rounding = isfinite(lower_bound) ? 64 * DBL_EPSILON * fabs(lower_bound) : 0;
    return lower_bound - rounding >= energy_cutoff(model);
}

lpmap_model without_upper_bound(const lpmap_model *model) {
    lpmap_model view = *model;
    view.upper_bound = INFINITY;
    return view;
}

/* Of finite costs; 0 if there is none. */
typedef struct extremes {
    double least, most;
} extremes;

static extremes extremes_of(const double *costs, size_t count) {
    extremes found = {INFINITY, -INFINITY};
    for (size_t k = 0; k < count; k++)
        if (isfinite(costs[k]))
            found = (extremes){fmin(found.least, costs[k]), fmax(found.most, costs[k])};
    return isfinite(found.least) ? found : (extremes){0, 0};
}

typedef struct energy_range {
    wide_sum least, most;
    double rounding;
} energy_range;

static void widen(energy_range *range, extremes term) {
    sum_add(&range->least, term.least);
    sum_add(&range->most, term.most);
    range->rounding += 4 * DBL_EPSILON * fabs(term.least);
}

/* False if memory ran out. Each shared table is read once. */
static bool find_range(const lpmap_model *model, energy_range *range) {
    extremes *tables = allocate(model->table_count, sizeof *tables);
    if (!tables)
        return false;
    for (size_t t = 0; t < model->table_count; t++)
        tables[t] = extremes_of(model->tables[t]->values, model->tables[t]->value_count);
    *range = (energy_range){0};
    widen(range, extremes_of(&model->constant, 1));
    for (size_t i = 0; i < model->variable_count; i++)
        widen(range, extremes_of(model->unary + model->first_label[i], label_count(model, i)));
    for (size_t f = 0; f < model->factor_count; f++)
        widen(range, tables[model->factors[f].table]);
    free(tables);
    return true;
}

bool lpmap_bound_may_bind(const lpmap_model *model) {
    energy_range range;
    return isfinite(model->upper_bound) && !model->infeasible &&
           (!find_range(model, &range) || sum_value(range.most) >= energy_cutoff(model));
}

/* The least cost of a term that the bound rules out. */
static double threshold_for(const lpmap_model *model, const energy_range *range,
                            const double *costs, size_t count) {
    const double others = sum_value(range->least) - extremes_of(costs, count).least;
    return energy_cutoff(model) - fmin(0, others - range->rounding);
}

static void forbid_costs(double threshold, double *costs, size_t count) {
    for (size_t k = 0; k < count; k++)
        costs[k] = costs[k] >= threshold ? INFINITY : costs[k];
}

/* The table is made anew: it may become one of diagonals, and a named function keeps the old. */
static bool forbid_in_table(lpmap_model *model, const energy_range *range, size_t number) {
    cost_table *old = model->tables[number];
    const double threshold = threshold_for(model, range, old->values, old->value_count);
    if (extremes_of(old->values, old->value_count).most < threshold)
        return true;
    double *costs = duplicate(old->values, old->value_count, sizeof *costs);
    if (!costs)
        return false;
    forbid_costs(threshold, costs, old->value_count);
    cost_table *remade = table_has_diagonals(old)
                             ? table_from_diagonals(old->rows, old->columns, costs)
                             : table_from_costs(old->arity, old->shape, costs);
    free(costs);
    const bool is_made = remade && functions_retire(&model->functions, old);
    if (is_made)
        model->tables[number] = remade;
    else
        free(remade);
    return is_made;
}

lpmap_status forbid_entries_over_bound(lpmap_model *model, lpmap_error *error) {
    energy_range range;
    if (!find_range(model, &range))
        return FAIL_MEMORY(error);
    /* Decimals are rounded, and where huge ones cancel that is more than half a unit. */
    if (model->cost_unit < 1 && isfinite(model->upper_bound))
        model->bound_margin = fmax(model->bound_margin,
                                   range.rounding + DBL_EPSILON * fabs(lpmap_upper_bound(model)));
    for (size_t i = 0; i < model->variable_count; i++) {
        double *unary = model->unary + model->first_label[i];
        forbid_costs(threshold_for(model, &range, unary, label_count(model, i)), unary,
                     label_count(model, i));
    }
    for (size_t t = 0; t < model->table_count; t++)
        if (!forbid_in_table(model, &range, t))
            return FAIL_MEMORY(error);
    return LPMAP_OK;
}
