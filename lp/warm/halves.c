#include "lp/warm/halves.h"

/* The two entries of a term that get a half each. */
static void choose_entries(const lpmap_model *model, size_t term, size_t entries[2]) {
    entries[0] = 0;
    entries[1] = 1;
    if (term_is_node(model, term))
        return;
    const cost_table *table = factor_table(model, term_factor(model, term));
    const double *upper = table_row(table, 0), *lower = table_row(table, 1);
    const bool is_crossed = upper[1] + lower[0] < upper[0] + lower[1];
    entries[0] = is_crossed;
    entries[1] = table->columns + !is_crossed;
}

static bool meets(const lpmap_model *model, double bound) {
    wide_sum value = {model->constant, 0};
    for (size_t term = 0; term < term_count(model); term++) {
        size_t entries[2];
        if (term_is_node(model, term) && label_count(model, term) < 2)
            return false;
        choose_entries(model, term, entries);
        for (size_t k = 0; k < 2; k++)
            sum_add(&value, term_cost(model, term, entries[k]) / 2);
    }
    return sum_value(value) - bound <= MAX_RELATIVE_GAP * (fabs(bound) + model->typical_cost);
}

bool guess_halves(const lpmap_model *model, double bound, support *mu) {
    if (!model_is_pairwise(model) || !meets(model, bound))
        return true;
    for (size_t term = 0; term < term_count(model); term++) {
        size_t entries[2];
        choose_entries(model, term, entries);
        for (size_t k = 0; k < 2; k++)
            if (!support_add(mu, (lpmap_weight){term, entries[k], 0.5}))
                return false;
    }
    return true;
}
