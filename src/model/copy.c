#include "model/copy.h"

#include "base/error.h"
#include "model/builder.h"

#include <stdlib.h>
#include <string.h>

typedef struct copier {
    const lpmap_model *model;
    cost_changer *change;
    const void *context;
    double *costs;
    size_t *table_numbers;
} copier;

static const double *changed(const copier *job, size_t variable, const double *costs,
                             size_t count) {
    if (!job->change)
        return costs;
    job->change(job->context, variable, memcpy(job->costs, costs, count * sizeof *costs), count);
    return job->costs;
}

static lpmap_status add_table(lpmap_builder *builder, const copier *job, const cost_table *table,
                              size_t *number, lpmap_error *error) {
    const double *costs = changed(job, LPMAP_NONE, table->values, table->value_count);
    return table_has_diagonals(table)
               ? builder_add_diagonals(builder, table->rows, table->columns, costs, number, error)
               : lpmap_builder_add_table(builder, table->arity, table->shape, costs, number, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    const copier *job = context;
    const lpmap_model *model = job->model;
    TRY(lpmap_builder_add_costs(builder, 0, NULL, &model->constant, error));
    for (size_t i = 0; i < model->variable_count; i++) {
        const size_t labels = label_count(model, i);
        TRY(lpmap_builder_add_variables(builder, 1, labels, error));
        TRY(lpmap_builder_add_costs(builder, 1, &i,
                                    changed(job, i, lpmap_unary_costs(model, i), labels), error));
    }
    for (size_t t = 0; t < model->table_count; t++)
        TRY(add_table(builder, job, model->tables[t], &job->table_numbers[t], error));
    for (size_t f = 0; f < model->factor_count; f++)
        TRY(lpmap_builder_add_factor(builder, factor_scope(model, f),
                                     job->table_numbers[model->factors[f].table], error));
    builder_annotations(builder)->added_count = model->added_count;
    return LPMAP_OK;
}

lpmap_status copy_model(const lpmap_model *model, cost_changer *change, const void *context,
                        lpmap_model **copy, lpmap_error *error) {
    size_t most_values = model->max_labels;
    for (size_t t = 0; t < model->table_count; t++)
        most_values = max_size(most_values, model->tables[t]->value_count);
    pool memory = {0};
    copier job = {.model = model, .change = change, .context = context};
    POOL_ARRAY(&memory, job.costs, most_values);
    POOL_ARRAY(&memory, job.table_numbers, model->table_count);
    const lpmap_status status =
        memory.failed ? FAIL_MEMORY(error) : build_model(fill, &job, copy, error);
    pool_free(&memory);
    return status;
}

static lpmap_status copy_names(lpmap_builder *builder, const lpmap_model *model,
                               lpmap_error *error) {
    for (size_t i = 0; i < own_variable_count(model); i++) {
        if (lpmap_variable_name(model, i))
            TRY(lpmap_builder_name_variable(builder, i, lpmap_variable_name(model, i), error));
        for (size_t a = 0; model->label_names.count > 0 && a < label_count(model, i); a++)
            if (lpmap_label_name(model, i, a))
                TRY(lpmap_builder_name_label(builder, i, a, lpmap_label_name(model, i, a), error));
    }
    return LPMAP_OK;
}

static lpmap_status copy_functions(lpmap_builder *builder, const lpmap_model *model,
                                   lpmap_error *error) {
    lpmap_model *copy = builder_annotations(builder);
    for (size_t k = 0; k < model->functions.count; k++)
        TRY(functions_add(&copy->functions, lpmap_function_name(model, k), error));
    for (size_t k = 0; k < model->functions.piece_count; k++) {
        function_piece piece = model->functions.pieces[k];
        size_t number;
        TRY(add_table(builder, &(copier){0}, piece.table, &number, error));
        piece.table = copy->tables[number];
        TRY(functions_add_piece(&copy->functions, piece, error));
    }
    copy->maximized = model->maximized;
    copy->decimals = model->decimals;
    return LPMAP_OK;
}

static lpmap_status fill_alike(lpmap_builder *builder, const lpmap_model *model,
                               lpmap_error *error) {
    copier job = {model, .table_numbers = allocate(model->table_count, sizeof *job.table_numbers)};
    const lpmap_status status = job.table_numbers ? fill(builder, &job, error) : FAIL_MEMORY(error);
    free(job.table_numbers);
    TRY(status);
    builder_set_upper_bound(builder, model->upper_bound, model->cost_unit);
    if (model->was_rounded)
        builder_note_rounding(builder);
    TRY(copy_functions(builder, model, error));
    return copy_names(builder, model, error);
}

lpmap_status lpmap_builder_from_model(const lpmap_model *model, lpmap_builder **builder,
                                      lpmap_error *error) {
    TRY(lpmap_builder_new(builder, error));
    const lpmap_status status = fill_alike(*builder, model, error);
    if (status != LPMAP_OK) {
        lpmap_builder_free(*builder);
        *builder = NULL;
    }
    return status;
}
