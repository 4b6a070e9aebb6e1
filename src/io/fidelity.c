#include "io/fidelity.h"

#include "base/error.h"
#include "base/sum.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* By this part of itself, a cost's distance from its table's least may change. */
#define MOST_DISTORTION 1e-9

typedef struct inspection {
    const lpmap_model *model;
    read_back *reread;
    const void *context;
    blurred_pair *pair;
} inspection;

/* Sums of decimals that the file meant to be equal, such as 0.1 + 0.2 and 0.3, may merge. */
static bool are_meant_to_differ(const lpmap_model *model, double lower, double higher) {
    return higher - lower > model->cost_unit / 2;
}

static void inspect_sorted(const inspection *job, const double *costs, size_t count) {
    const double least = costs[0], first = job->reread(job->context, least, least);
    double previous = first;
    for (size_t k = 1; k < count && !job->pair->found; k++) {
        const double reread = job->reread(job->context, costs[k], least);
        if (isinf(costs[k]) || isinf(reread))
            return;
        const double distance = costs[k] - least;
        const double allowed =
            MOST_DISTORTION * distance + 8 * DBL_EPSILON * (fabs(costs[k]) + fabs(least));
        if (reread <= previous && are_meant_to_differ(job->model, costs[k - 1], costs[k]))
            *job->pair = (blurred_pair){true, costs[k - 1], costs[k]};
        else if (fabs(reread - first - distance) > allowed &&
                 are_meant_to_differ(job->model, least, costs[k]))
            *job->pair = (blurred_pair){true, least, costs[k]};
        previous = reread;
    }
}

static lpmap_status inspect(const inspection *job, const double *costs, size_t count,
                            lpmap_error *error) {
    double *sorted = duplicate(costs, count, sizeof *costs);
    if (!sorted)
        return FAIL_MEMORY(error);
    qsort(sorted, count, sizeof *sorted, ascending);
    if (isfinite(sorted[0]))
        inspect_sorted(job, sorted, count);
    free(sorted);
    return LPMAP_OK;
}

lpmap_status find_blurred_pair(const lpmap_model *model, read_back *reread, const void *context,
                               blurred_pair *pair, lpmap_error *error) {
    const inspection job = {model, reread, context, pair};
    *pair = (blurred_pair){0};
    for (size_t i = 0; i < model->variable_count && !pair->found; i++)
        TRY(inspect(&job, lpmap_unary_costs(model, i), label_count(model, i), error));
    for (size_t t = 0; t < model->table_count && !pair->found; t++)
        TRY(inspect(&job, model->tables[t]->values, model->tables[t]->value_count, error));
    return LPMAP_OK;
}
