#include "model/table.h"

#include "base/error.h"
#include "base/hash_index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

lpmap_status table_check_shape(size_t arity, const size_t *shape, size_t *size,
                               lpmap_error *error) {
    if (arity > LPMAP_MAX_ARITY)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "a factor over %zu variables is past the limit of %zu", arity, LPMAP_MAX_ARITY);
    double product = 1; /* a double cannot wrap around, and is exact up to the limit */
    for (size_t k = 0; k < arity; k++)
        product *= (double)shape[k];
    if (!(product > 0))
        return FAIL(error, LPMAP_ERROR_INPUT, "a table needs at least one label a variable");
    if (product > (double)LPMAP_MAX_TABLE)
        return FAIL(error, LPMAP_ERROR_LIMIT, "a table of %.15g entries is past the limit of %zu",
                    product, LPMAP_MAX_TABLE);
    *size = (size_t)product;
    return LPMAP_OK;
}

lpmap_status table_check_costs(const double *costs, size_t count, lpmap_error *error) {
    for (size_t k = 0; k < count; k++) {
        if (isnan(costs[k]) || costs[k] == -INFINITY)
            return FAIL(error, LPMAP_ERROR_INPUT, "a cost is %s, but must be finite or +inf",
                        isnan(costs[k]) ? "NaN" : "-inf");
        if (isfinite(costs[k]) && fabs(costs[k]) > LPMAP_MAX_COST)
            return FAIL(error, LPMAP_ERROR_LIMIT,
                        "a cost of %g is past the limit of %g; an infinite cost forbids an entry",
                        costs[k], LPMAP_MAX_COST);
    }
    return LPMAP_OK;
}

/* One block holds the header, the values and the shape. */
static cost_table *table_new(size_t arity, const size_t *shape, bool diagonals) {
    size_t rows = 1;
    for (size_t k = 0; k + 1 < arity; k++)
        rows *= shape[k];
    const size_t columns = arity ? shape[arity - 1] : 1;
    const size_t count = diagonals ? rows + columns - 1 : rows * columns;
    cost_table *table = calloc(1, sizeof *table + count * sizeof(double) + arity * sizeof *shape);
    if (!table)
        return NULL;
    *table = (cost_table){.arity = arity,
                          .rows = rows,
                          .columns = columns,
                          .row_stride = diagonals ? -1 : (ptrdiff_t)columns,
                          .value_count = count,
                          .shape = (void *)(table->values + count)};
    for (size_t k = 0; k < arity; k++)
        table->shape[k] = shape[k];
    return table;
}

static bool constant_along_diagonals(size_t rows, size_t columns, const double *costs) {
    for (size_t a = 1; a < rows; a++)
        for (size_t b = 1; b < columns; b++)
            if (costs[a * columns + b] != costs[(a - 1) * columns + b - 1])
                return false;
    return true;
}

cost_table *table_from_costs(size_t arity, const size_t *shape, const double *costs) {
    const bool diagonals = arity == 2 && constant_along_diagonals(shape[0], shape[1], costs);
    cost_table *table = table_new(arity, shape, diagonals);
    for (size_t a = 0; table && a < table->rows; a++) {
        double *row = table->values + (table_row(table, a) - table->values);
        for (size_t b = 0; b < table->columns; b++)
            row[b] =
                costs[a * table->columns + b] + 0.0; /* -0 becomes 0, so bits can be compared */
    }
    return table;
}

cost_table *table_potts(size_t rows, size_t columns, double equal, double unequal) {
    cost_table *table = table_new(2, (size_t[]){rows, columns}, true);
    for (size_t k = 0; table && k < table->value_count; k++)
        table->values[k] = (k == rows - 1 ? equal : unequal) + 0.0;
    return table;
}

cost_table *table_from_diagonals(size_t rows, size_t columns, const double *diagonals) {
    cost_table *table = table_new(2, (size_t[]){rows, columns}, true);
    for (size_t k = 0; table && k < table->value_count; k++)
        table->values[k] = diagonals[k] + 0.0;
    return table;
}

/* A dense result may turn out to have diagonals after all. */
static cost_table *canonical(cost_table *table) {
    if (!table || table->arity != 2 ||
        !constant_along_diagonals(table->rows, table->columns, table->values))
        return table;
    cost_table *compact = table_from_costs(2, table->shape, table->values);
    free(table);
    return compact;
}

cost_table *table_sum(const cost_table *a, const cost_table *b) {
    const bool diagonals = table_has_diagonals(a) && table_has_diagonals(b);
    cost_table *sum = table_new(a->arity, a->shape, diagonals);
    for (size_t k = 0; sum && k < sum->value_count; k++)
        sum->values[k] =
            diagonals ? a->values[k] + b->values[k] : table_entry(a, k) + table_entry(b, k);
    return diagonals ? sum : canonical(sum);
}

static void permute_dense(const cost_table *from, const size_t *order, cost_table *to) {
    size_t strides[LPMAP_MAX_ARITY], labels[LPMAP_MAX_ARITY] = {0}, source = 0;
    for (size_t k = from->arity, stride = 1; k-- > 0; stride *= from->shape[k])
        strides[k] = stride;
    for (size_t entry = 0; entry < to->value_count; entry++) {
        to->values[entry] = from->values[source];
        for (size_t k = from->arity; k-- > 0;) {
            source += strides[order[k]];
            if (++labels[k] < to->shape[k])
                break;
            source -= labels[k] * strides[order[k]];
            labels[k] = 0;
        }
    }
}

cost_table *table_permuted(const cost_table *table, const size_t *order) {
    size_t shape[LPMAP_MAX_ARITY] = {0};
    for (size_t k = 0; k < table->arity; k++)
        shape[k] = table->shape[order[k]];
    cost_table *permuted = table_new(table->arity, shape, table_has_diagonals(table));
    if (!permuted)
        return NULL;
    if (table_has_diagonals(table))
        for (size_t k = 0; k < table->value_count; k++)
            permuted->values[k] = table->values[order[0] ? table->value_count - 1 - k : k];
    else
        permute_dense(table, order, permuted);
    return permuted;
}

bool table_has_forbidden(const cost_table *table) {
    for (size_t k = 0; k < table->value_count; k++)
        if (isinf(table->values[k]))
            return true;
    return false;
}

/* The values and the shape lie end to end. */
static size_t content_size(const cost_table *table) {
    return table->value_count * sizeof(double) + table->arity * sizeof(size_t);
}

bool tables_equal(const cost_table *a, const cost_table *b) {
    return a->arity == b->arity && a->value_count == b->value_count &&
           memcmp((const void *)a->values, (const void *)b->values, content_size(a)) == 0;
}

uint64_t table_hash(const cost_table *table) {
    return hash_bytes(0, table->values, content_size(table));
}
