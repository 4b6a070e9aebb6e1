/* theta^phi of one term, for people to read. */
#include "verify/explain/tables.h"

#include "model/slack.h"

bool lpmap_is_tiny(const lpmap_model *model) {
    return term_count(model) <= LPMAP_TINY_TERMS && model->max_labels <= LPMAP_TINY_LABELS &&
           model_entry_count(model) <= LPMAP_TINY_ENTRIES;
}

size_t lpmap_table_size(const lpmap_model *model, size_t term) {
    return term_size(model, term);
}

size_t lpmap_table_columns(const lpmap_model *model, size_t term) {
    return label_count(model, term_variable(model, term, term_arity(model, term) - 1));
}

size_t lpmap_read_table(const lpmap_model *model, size_t term, const size_t *labeling,
                        double *costs) {
    for (size_t entry = 0; entry < term_size(model, term); entry++)
        costs[entry] = term_cost(model, term, entry);
    return labeling ? term_entry(model, term, labeling) : LPMAP_NONE;
}

double without_rounding(const lpmap_model *model, double value, double magnitude) {
    return fabs(value) <= lesser(16 * ROUNDOFF * magnitude, 1e-9 * model->fine_cost) ? 0 : value;
}

static double shown_cost(const lpmap_model *model, const double *phi, size_t term,
                         const entry_cursor *entry, double *magnitude) {
    const moved_cost moved = move_cost(model, phi, term, entry->labels, entry->cost);
    *magnitude = moved.magnitude;
    return without_rounding(model, sum_value(moved.cost), moved.magnitude);
}

double lpmap_reparametrize(const lpmap_model *model, const double *phi, size_t term,
                           double *costs) {
    double least = INFINITY, magnitude;
    FOR_EACH_ENTRY (entry, model, term) {
        const double cost = shown_cost(model, phi, term, entry, &magnitude);
        if (cost < least || isnan(cost))
            least = cost;
    }
    if (!costs)
        return least;
    for (size_t k = 0; k < term_size(model, term); k++)
        costs[k] = INFINITY;
    FOR_EACH_ENTRY (entry, model, term) {
        const double cost = shown_cost(model, phi, term, entry, &magnitude);
        costs[entry->index] = cost - least <= negligible_gap(model, magnitude) ? least : cost;
    }
    return least;
}
