/* How large a model's costs are. Quantiles, since one huge cost must not set the scale. */
#include "base/error.h"
#include "base/sum.h"
#include "model/model.h"

#include <stdlib.h>

enum { LOWEST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG, EXPONENTS = DBL_MAX_EXP - LOWEST_EXPONENT };

/* The distances of costs from their table's least, by binary exponent. */
typedef struct histogram {
    double weight[EXPONENTS];
    double total;
    double ceiling;                     /* greater distances are left out */
    double largest_cost, smallest_cost; /* in magnitude, 0 aside */
} histogram;

static bool counts_as_distance(const histogram *counts, double distance) {
    return distance > 0 && distance <= counts->ceiling;
}

/* Every term that is not flat weighs the same, whatever its size. */
static void count_costs(histogram *counts, const double *costs, size_t size, size_t uses) {
    double least = INFINITY;
    size_t above = 0;
    for (size_t k = 0; k < size; k++)
        if (isfinite(costs[k])) {
            least = lesser(least, costs[k]);
            if (costs[k] != 0)
                counts->smallest_cost = lesser(counts->smallest_cost, fabs(costs[k]));
            counts->largest_cost = greater(counts->largest_cost, fabs(costs[k]));
        }
    for (size_t k = 0; k < size; k++)
        above += counts_as_distance(counts, costs[k] - least);
    if (above == 0)
        return;
    const double share = (double)uses / (double)above;
    for (size_t k = 0; k < size; k++)
        if (counts_as_distance(counts, costs[k] - least))
            counts->weight[ilogb(costs[k] - least) - LOWEST_EXPONENT] += share;
    counts->total += (double)uses;
}

static double quantile(const histogram *counts, double fraction) {
    double below = 0;
    for (int k = 0; k < EXPONENTS && counts->total > 0; k++) {
        below += counts->weight[k];
        if (below >= fraction * counts->total)
            return ldexp(1, k + LOWEST_EXPONENT);
    }
    return 1;
}

static lpmap_status count_all(const lpmap_model *model, histogram *counts, lpmap_error *error) {
    size_t *uses = allocate(model->table_count, sizeof *uses);
    if (!uses)
        return FAIL_MEMORY(error);
    for (size_t f = 0; f < model->factor_count; f++)
        uses[model->factors[f].table]++;
    for (size_t i = 0; i < model->variable_count; i++)
        count_costs(counts, lpmap_unary_costs(model, i), label_count(model, i), 1);
    for (size_t t = 0; t < model->table_count; t++)
        count_costs(counts, model->tables[t]->values, model->tables[t]->value_count, uses[t]);
    free(uses);
    return LPMAP_OK;
}

lpmap_status model_measure_costs(lpmap_model *model, lpmap_error *error) {
    histogram counts = {.ceiling = DBL_MAX, .smallest_cost = INFINITY};
    TRY(count_all(model, &counts, error));
    /* Where most costs are a huge number that stands for "forbidden", the others set the scale. */
    model->finest_cost = lesser(quantile(&counts, DBL_MIN), counts.smallest_cost);
    model->fine_cost = lesser(quantile(&counts, 0.05), greater(1, 1024 * model->finest_cost));
    model->typical_cost = lesser(quantile(&counts, 0.5), greater(1, 1024 * model->fine_cost));
    model->largest_cost = counts.largest_cost;
    return LPMAP_OK;
}

lpmap_status model_median_cost_under(const lpmap_model *model, double ceiling, double *median,
                                     lpmap_error *error) {
    histogram counts = {.ceiling = ceiling};
    TRY(count_all(model, &counts, error));
    *median = counts.total > 0 ? quantile(&counts, 0.5) : 0;
    return LPMAP_OK;
}
