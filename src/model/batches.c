/* Many tables in one call, for callers to whom each call is dear. */
#include "base/error.h"
#include "model/builder.h"

static lpmap_status check_fit(const lpmap_builder *builder, const lpmap_batch *batch,
                              const size_t *scope, lpmap_error *error) {
    size_t shape[LPMAP_MAX_ARITY], size;
    TRY(builder_check_scope(builder, batch->arity, scope, shape, &size, error));
    for (size_t k = 0; k < batch->arity; k++)
        if (shape[k] != batch->shape[k])
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "variable %zu has %zu labels, but the table's shape has %zu for it",
                        scope[k], shape[k], batch->shape[k]);
    return LPMAP_OK;
}

static size_t size_of_tables(const lpmap_batch *batch) {
    size_t size = 1;
    for (size_t k = 0; k < batch->arity; k++)
        size *= batch->shape[k];
    return size;
}

/* `index` gets the table that is wrong. */
static lpmap_status check_batch(const lpmap_builder *builder, const lpmap_batch *batch,
                                size_t *index, lpmap_error *error) {
    const size_t size = size_of_tables(batch);
    for (size_t k = 0; k < batch->count; k++, ++*index) {
        TRY(check_fit(builder, batch, batch->scopes + k * batch->arity, error));
        if (k == 0 || !batch->is_shared)
            TRY(table_check_costs(batch->costs + k * size, size, error));
    }
    return LPMAP_OK;
}

static lpmap_status add_batch(lpmap_builder *builder, const lpmap_batch *batch,
                              lpmap_error *error) {
    const bool stores_once = batch->is_shared && batch->arity >= 2 && batch->count > 1;
    const size_t stride = batch->is_shared ? 0 : size_of_tables(batch);
    size_t table = 0;
    if (stores_once)
        TRY(lpmap_builder_add_table(builder, batch->arity, batch->shape, batch->costs, &table,
                                    error));
    for (size_t k = 0; k < batch->count; k++) {
        const size_t *scope = batch->scopes + k * batch->arity;
        TRY(stores_once ? lpmap_builder_add_factor(builder, scope, table, error)
                        : lpmap_builder_add_costs(builder, batch->arity, scope,
                                                  batch->costs + k * stride, error));
    }
    return LPMAP_OK;
}

lpmap_status lpmap_builder_add_batches(lpmap_builder *builder, const lpmap_batch *batches,
                                       size_t count, lpmap_error *error) {
    size_t index = 0;
    for (size_t b = 0; b < count; b++) {
        const lpmap_status status = check_batch(builder, &batches[b], &index, error);
        if (status != LPMAP_OK && (count > 1 || batches[b].count > 1))
            error_prefix(error, "table %zu: ", index);
        TRY(status);
    }
    for (size_t b = 0; b < count; b++)
        TRY(add_batch(builder, &batches[b], error));
    return LPMAP_OK;
}

typedef struct grid_arrays {
    size_t rows, columns, labels;
    const double *unary, *pairwise;
} grid_arrays;

static lpmap_status fill_grid(lpmap_builder *builder, void *context, lpmap_error *error) {
    const grid_arrays *grid = context;
    const size_t count = grid->rows * grid->columns, labels = grid->labels;
    size_t table;
    TRY(lpmap_builder_add_variables(builder, count, labels, error));
    TRY(lpmap_builder_add_table(builder, 2, (size_t[]){labels, labels}, grid->pairwise, &table,
                                error));
    for (size_t i = 0, column = 0; i < count; i++) {
        TRY(lpmap_builder_add_costs(builder, 1, &i, grid->unary + i * labels, error));
        column = column + 1 < grid->columns ? column + 1 : 0; /* of the next variable */
        if (column > 0)
            TRY(lpmap_builder_add_factor(builder, (size_t[]){i, i + 1}, table, error));
        if (i + grid->columns < count)
            TRY(lpmap_builder_add_factor(builder, (size_t[]){i, i + grid->columns}, table, error));
    }
    return LPMAP_OK;
}

lpmap_status lpmap_make_grid(size_t rows, size_t columns, size_t labels, const double *unary,
                             const double *pairwise, lpmap_model **model, lpmap_error *error) {
    *model = NULL;
    if (columns > 0 && rows > LPMAP_MAX_VARIABLES / columns)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "a grid of %zu by %zu is past the limit of %zu variables", rows, columns,
                    LPMAP_MAX_VARIABLES);
    return build_model(fill_grid, &(grid_arrays){rows, columns, labels, unary, pairwise}, model,
                       error);
}
