#include "io/opengm_functions.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/logarithm.h"
#include "model/table.h"

#include <math.h>
#include <stdlib.h>

lpmap_status opengm_check_type(size_t id, lpmap_error *error) {
    static const struct {
        size_t id;
        const char *name;
    } others[] = {{16001, "sparse"},
                  {16009, "static single-site"},
                  {16010, "dynamic single-site"},
                  {16011, "generalised Potts"},
                  {16165, "learnable Potts"},
                  {16166, "learnable unary"}};
    if (id == OPENGM_EXPLICIT || (id >= OPENGM_ABSOLUTE && id <= OPENGM_CONSTANT))
        return LPMAP_OK;
    const char *name = "unknown";
    for (size_t k = 0; k < sizeof others / sizeof *others; k++)
        if (others[k].id == id)
            name = others[k].name;
    return FAIL(error, LPMAP_ERROR_INPUT,
                "function type %zu (%s) is not supported; save its functions as explicit ones", id,
                name);
}

bool opengm_is_pairwise(opengm_type type) {
    return type >= OPENGM_ABSOLUTE && type <= OPENGM_POTTS;
}

lpmap_status opengm_count_values(const opengm_function *function, size_t *count,
                                 lpmap_error *error) {
    const opengm_type type = function->type;
    TRY(table_check_shape(function->arity, function->shape, count, error));
    if (type != OPENGM_EXPLICIT)
        *count =
            type == OPENGM_ABSOLUTE || type == OPENGM_SQUARED || type == OPENGM_CONSTANT ? 1 : 2;
    return LPMAP_OK;
}

/* The file has the first variable fastest, and a table the last. */
static void fill_explicit(const opengm_function *function, size_t size, double *costs) {
    for (size_t source = 0; source < size; source++) {
        size_t entry = 0;
        for (size_t k = 0, rest = source; k < function->arity; rest /= function->shape[k++])
            entry = entry * function->shape[k] + rest % function->shape[k];
        costs[entry] = function->values[source];
    }
}

static void fill_potts(const opengm_function *function, size_t size, double *costs) {
    size_t step = 0, common_labels = size; /* from one entry with equal labels to the next */
    for (size_t k = 0; k < function->arity; k++) {
        step = step * function->shape[k] + 1;
        common_labels = min_size(common_labels, function->shape[k]);
    }
    for (size_t entry = 0; entry < size; entry++)
        costs[entry] = function->values[1];
    for (size_t label = 0; label < common_labels; label++)
        costs[label * step] = function->values[0];
}

static double difference_cost(const opengm_function *function, double distance) {
    const opengm_type type = function->type;
    if (type == OPENGM_SQUARED || type == OPENGM_TRUNCATED_SQUARED)
        distance *= distance;
    if (type == OPENGM_ABSOLUTE || type == OPENGM_SQUARED)
        return function->values[0] * distance;
    return function->values[1] * fmin(distance, function->values[0]);
}

/* The builder sees that these costs depend on b - a alone, and keeps only their diagonals. */
static void fill_differences(const opengm_function *function, double *costs) {
    const size_t rows = function->shape[0], columns = function->shape[1];
    for (size_t a = 0; a < rows; a++)
        for (size_t b = 0; b < columns; b++)
            costs[a * columns + b] = a > 0 && b > 0 ? costs[(a - 1) * columns + b - 1]
                                                    : difference_cost(function, (double)(a + b));
}

static lpmap_status make_costs(lpmap_values values, double *entries, size_t count,
                               lpmap_error *error) {
    for (size_t k = 0; values != LPMAP_VALUES_COST && k < count; k++) {
        const double value = entries[k];
        if (values == LPMAP_VALUES_PROB && !(value >= 0 && isfinite(value)))
            return FAIL(error, LPMAP_ERROR_INPUT, "%g is not a probability", value);
        entries[k] = values == LPMAP_VALUES_LOG ? 0.0 - value
                     : value == 0               ? INFINITY
                                                : minus_log(value);
    }
    return LPMAP_OK;
}

static lpmap_status store(lpmap_builder *builder, lpmap_values values, opengm_function *function,
                          lpmap_error *error) {
    const bool potts = function->type == OPENGM_POTTS || function->type == OPENGM_POTTS_N;
    if (potts && function->arity == 2) {
        double both[] = {function->values[0], function->values[1]};
        TRY(make_costs(values, both, 2, error));
        return lpmap_builder_add_potts(builder, function->shape[0], function->shape[1], both[0],
                                       both[1], &function->table, error);
    }
    size_t size;
    TRY(table_check_shape(function->arity, function->shape, &size, error));
    double *costs = allocate(size, sizeof *costs);
    if (!costs)
        return FAIL_MEMORY(error);
    if (function->type == OPENGM_EXPLICIT)
        fill_explicit(function, size, costs);
    else if (potts)
        fill_potts(function, size, costs);
    else
        fill_differences(function, costs);
    lpmap_status status = make_costs(values, costs, size, error);
    if (status == LPMAP_OK)
        status = lpmap_builder_add_table(builder, function->arity, function->shape, costs,
                                         &function->table, error);
    free(costs);
    return status;
}

lpmap_status opengm_add_factor(lpmap_builder *builder, lpmap_values values,
                               opengm_function *function, const size_t *scope, lpmap_error *error) {
    if (function->type == OPENGM_CONSTANT) {
        double constant = function->values[0];
        TRY(make_costs(values, &constant, 1, error));
        return lpmap_builder_add_costs(builder, 0, scope, &constant, error);
    }
    if (function->type == OPENGM_EXPLICIT && function->arity < 2 && values == LPMAP_VALUES_COST)
        return lpmap_builder_add_costs(builder, function->arity, scope, function->values, error);
    if (function->table == LPMAP_NONE)
        TRY(store(builder, values, function, error));
    return lpmap_builder_add_factor(builder, scope, function->table, error);
}
