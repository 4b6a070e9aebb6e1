/* Collects variables and costs, sorting scopes, adding repeated ones and sharing equal tables. */
#include "model/builder.h"

#include "base/error.h"
#include "base/hash_index.h"
#include "model/permutations.h"
#include "model/upper_bound.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct lpmap_builder {
    lpmap_model *model;
    size_t variable_capacity, label_capacity, factor_capacity, scope_capacity, table_capacity;
    size_t unary_count; /* labels that have their costs yet: a header alone allocates none */
    hash_index tables_by_content, factors_by_scope;
    /* While scopes come sorted by their first variables or by their last ones, none can have come
     * before, and `factors_by_scope` stays empty. */
    bool unsorted_by_first, unsorted_by_last;
    permutations permuted;
    size_t costs_stored, costs_made;
    const size_t *bytes_read;
    double largest_sum;
    size_t function;  /* that gets what is added; LPMAP_NONE for none */
    bool adds_states; /* so the added variables are in range */
};

/* A scope in ascending order: variables[k] stood at order[k]. */
typedef struct sorted_scope {
    const lpmap_model *model;
    size_t arity;
    size_t variables[LPMAP_MAX_ARITY], order[LPMAP_MAX_ARITY];
    bool was_sorted;
} sorted_scope;

lpmap_status lpmap_builder_new(lpmap_builder **builder, lpmap_error *error) {
    lpmap_builder *made = allocate(1, sizeof *made);
    *builder = NULL;
    if (made)
        made->model = allocate(1, sizeof *made->model);
    if (!made || !made->model || !RESERVE(made->model->first_label, made->variable_capacity, 1)) {
        lpmap_builder_free(made);
        return FAIL_MEMORY(error);
    }
    made->model->first_label[0] = 0;
    made->model->upper_bound = INFINITY;
    made->function = LPMAP_NONE;
    *builder = made;
    return LPMAP_OK;
}

static void free_indices(lpmap_builder *builder) {
    hash_index_free(&builder->tables_by_content);
    hash_index_free(&builder->factors_by_scope);
    permutations_free(&builder->permuted);
}

void lpmap_builder_free(lpmap_builder *builder) {
    if (!builder)
        return;
    lpmap_model_free(builder->model);
    free_indices(builder);
    free(builder);
}

const lpmap_model *builder_model(const lpmap_builder *builder) {
    return builder->model;
}

void builder_follow_file(lpmap_builder *builder, const size_t *bytes_read) {
    builder->bytes_read = bytes_read;
}

lpmap_status builder_afford(const lpmap_builder *builder, size_t costs, lpmap_error *error) {
    enum { FOR_ANY_FILE = 50000000, FOR_EACH_BYTE = 100 };
    if (!builder->bytes_read)
        return LPMAP_OK;
    const size_t limit = FOR_ANY_FILE + FOR_EACH_BYTE * *builder->bytes_read;
    if (builder->costs_made + costs > limit)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the file expands to %zu costs, past the limit of %zu for %zu bytes",
                    builder->costs_made + costs, limit, *builder->bytes_read);
    return LPMAP_OK;
}

lpmap_status builder_spend(lpmap_builder *builder, size_t costs, lpmap_error *error) {
    TRY(builder_afford(builder, costs, error));
    builder->costs_made += costs;
    return LPMAP_OK;
}

double builder_largest_sum(const lpmap_builder *builder) {
    return builder->largest_sum;
}

void builder_note_sums(lpmap_builder *builder, const double *sums, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (fabs(sums[k]) > builder->largest_sum && isfinite(sums[k]))
            builder->largest_sum = fabs(sums[k]);
}

lpmap_status lpmap_builder_add_variables(lpmap_builder *builder, size_t count, size_t labels,
                                         lpmap_error *error) {
    lpmap_model *model = builder->model;
    if (model->added_count > 0 && !builder->adds_states)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "variables must be added before any clause, sum or automaton");
    if (labels == 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "variable %zu has no label", model->variable_count);
    if (labels > LPMAP_MAX_LABELS)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "%zu labels for one variable are past the limit of %zu", labels,
                    LPMAP_MAX_LABELS);
    if (count > LPMAP_MAX_VARIABLES - model->variable_count)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%.0f variables are past the limit of %zu",
                    (double)model->variable_count + (double)count, LPMAP_MAX_VARIABLES);
    if (count > (LPMAP_MAX_TOTAL_LABELS - total_labels(model)) / labels)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%.0f labels in all are past the limit of %zu",
                    (double)total_labels(model) + (double)count * (double)labels,
                    LPMAP_MAX_TOTAL_LABELS);
    if (!RESERVE(model->first_label, builder->variable_capacity, model->variable_count + count + 1))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++, model->variable_count++)
        model->first_label[model->variable_count + 1] = total_labels(model) + labels;
    model->added_count += builder->adds_states ? count : 0;
    return LPMAP_OK;
}

/* Gives the variables before `end` their unary costs, as zeros. */
static lpmap_status provide_unaries(lpmap_builder *builder, size_t end, lpmap_error *error) {
    lpmap_model *model = builder->model;
    if (model->first_label[end] > builder->unary_count)
        TRY(builder_spend(builder, model->first_label[end] - builder->unary_count, error));
    if (!RESERVE(model->unary, builder->label_capacity, model->first_label[end]))
        return FAIL_MEMORY(error);
    while (builder->unary_count < model->first_label[end])
        model->unary[builder->unary_count++] = 0;
    return LPMAP_OK;
}

lpmap_status builder_provide_unaries(lpmap_builder *builder, lpmap_error *error) {
    return provide_unaries(builder, builder->model->variable_count, error);
}

void builder_set_upper_bound(lpmap_builder *builder, long double bound, double unit) {
    builder->model->upper_bound = bound;
    builder->model->cost_unit = unit;
    builder->model->bound_margin = unit / 2;
}

void lpmap_builder_set_upper_bound(lpmap_builder *builder, double bound) {
    builder_set_upper_bound(builder, isnan(bound) ? INFINITY : bound, 0);
    if (isfinite(bound))
        builder->model->bound_margin = 4 * DBL_EPSILON * fabs(bound);
}

void builder_note_rounding(lpmap_builder *builder) {
    builder->model->was_rounded = true;
}

lpmap_status builder_forbid_over_bound(lpmap_builder *builder, lpmap_error *error) {
    TRY(builder_provide_unaries(builder, error));
    return forbid_entries_over_bound(builder->model, error);
}

void builder_add_states(lpmap_builder *builder, bool adds_states) {
    builder->adds_states = adds_states;
}

void lpmap_builder_adopt_added(lpmap_builder *builder) {
    builder->model->added_count = 0;
}

lpmap_model *builder_annotations(lpmap_builder *builder) {
    return builder->model;
}

lpmap_status lpmap_builder_begin_function(lpmap_builder *builder, const char *name,
                                          lpmap_error *error) {
    function_list *functions = &builder->model->functions;
    if (name)
        TRY(functions_add(functions, name, error));
    builder->function = name ? functions->count - 1 : LPMAP_NONE;
    return LPMAP_OK;
}

size_t builder_function(const lpmap_builder *builder) {
    return builder->function;
}

void builder_resume_function(lpmap_builder *builder, size_t function) {
    builder->function = function;
}

static lpmap_status note_piece(lpmap_builder *builder, size_t table, size_t place,
                               lpmap_error *error) {
    const function_piece piece = {builder->model->tables[table], place, builder->function};
    return builder->function == LPMAP_NONE
               ? LPMAP_OK
               : functions_add_piece(&builder->model->functions, piece, error);
}

lpmap_status builder_check_variable(const lpmap_builder *builder, size_t variable,
                                    lpmap_error *error) {
    const lpmap_model *model = builder->model;
    const size_t count = builder->adds_states ? model->variable_count : own_variable_count(model);
    if (variable >= count)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "variable %zu is out of range: the model has %zu, counted from 0", variable,
                    count);
    return LPMAP_OK;
}

lpmap_status builder_check_scope(const lpmap_builder *builder, size_t arity, const size_t *scope,
                                 size_t *shape, size_t *size, lpmap_error *error) {
    for (size_t k = 0; k < min_size(arity, LPMAP_MAX_ARITY); k++) {
        TRY(builder_check_variable(builder, scope[k], error));
        for (size_t earlier = 0; earlier < k; earlier++)
            if (scope[earlier] == scope[k])
                return FAIL(error, LPMAP_ERROR_INPUT, "variable %zu is twice in one scope",
                            scope[k]);
        shape[k] = label_count(builder->model, scope[k]);
    }
    return table_check_shape(arity, shape, size, error);
}

static void sort_scope(const lpmap_model *model, size_t arity, const size_t *scope,
                       sorted_scope *sorted) {
    sorted->model = model;
    sorted->arity = arity;
    sorted->was_sorted = true;
    for (size_t k = 0; k < arity; k++) {
        size_t rank = 0;
        for (size_t other = 0; other < arity; other++)
            rank += scope[other] < scope[k];
        sorted->variables[rank] = scope[k];
        sorted->order[rank] = k;
        sorted->was_sorted &= rank == k;
    }
}

typedef struct table_key {
    const lpmap_model *model;
    const cost_table *table;
} table_key;

static bool is_same_table(const void *key, size_t item) {
    const table_key *wanted = key;
    return tables_equal(wanted->table, wanted->model->tables[item]);
}

/* Takes a new table (NULL if making it failed), and gives the number of its one stored copy. */
static lpmap_status store_table(lpmap_builder *builder, cost_table *table, size_t *number,
                                lpmap_error *error) {
    if (!table)
        return FAIL_MEMORY(error);
    lpmap_model *model = builder->model;
    builder->costs_made += table->value_count;
    const uint64_t hash = table_hash(table);
    *number = hash_index_find(&builder->tables_by_content, hash, is_same_table,
                              &(table_key){model, table});
    if (*number != LPMAP_NONE) {
        free(table);
        return LPMAP_OK;
    }
    const size_t stored = builder->costs_stored + table->value_count;
    if (stored > LPMAP_MAX_STORED) {
        free(table);
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu stored entries are past the limit of %zu",
                    stored, LPMAP_MAX_STORED);
    }
    if (!reserve(&model->tables, &builder->table_capacity, model->table_count + 1,
                 sizeof(cost_table *)) ||
        !hash_index_add(&builder->tables_by_content, hash, model->table_count)) {
        free(table);
        return FAIL_MEMORY(error);
    }
    builder->costs_stored = stored;
    *number = model->table_count;
    model->tables[model->table_count++] = table;
    return LPMAP_OK;
}

static bool is_same_scope(const void *key, size_t item) {
    const sorted_scope *scope = key;
    return factor_arity(scope->model, item) == scope->arity &&
           memcmp(factor_scope(scope->model, item), scope->variables,
                  scope->arity * sizeof(size_t)) == 0;
}

static lpmap_status add_to_factor(lpmap_builder *builder, size_t factor, size_t table,
                                  lpmap_error *error) {
    lpmap_model *model = builder->model;
    const cost_table *old = factor_table(model, factor), *added = model->tables[table];
    size_t sum;
    TRY(builder_afford(builder, max_size(old->value_count, added->value_count), error));
    TRY(store_table(builder, table_sum(old, added), &sum, error));
    builder_note_sums(builder, model->tables[sum]->values, model->tables[sum]->value_count);
    model->factors[factor].table = (uint32_t)sum;
    return LPMAP_OK;
}

static bool sorts_after(const sorted_scope *scope, size_t factor, bool by_last) {
    const size_t arity = factor_arity(scope->model, factor);
    const size_t *earlier = factor_scope(scope->model, factor);
    for (size_t k = 0; k < min_size(arity, scope->arity); k++) {
        const size_t own = scope->variables[by_last ? scope->arity - 1 - k : k];
        const size_t other = earlier[by_last ? arity - 1 - k : k];
        if (own != other)
            return own > other;
    }
    return scope->arity > arity;
}

static uint64_t hash_scope(size_t arity, const size_t *variables) {
    return hash_bytes(0, variables, arity * sizeof *variables);
}

/* The factor that has this scope already, or LPMAP_NONE. */
static lpmap_status find_twin(lpmap_builder *builder, const sorted_scope *scope, size_t *twin,
                              lpmap_error *error) {
    const lpmap_model *model = builder->model;
    hash_index *index = &builder->factors_by_scope;
    *twin = LPMAP_NONE;
    if (model->factor_count > 0) {
        builder->unsorted_by_first |= !sorts_after(scope, model->factor_count - 1, false);
        builder->unsorted_by_last |= !sorts_after(scope, model->factor_count - 1, true);
    }
    if (!builder->unsorted_by_first || !builder->unsorted_by_last)
        return LPMAP_OK;
    for (size_t f = index->count; f < model->factor_count; f++)
        if (!hash_index_add(index, hash_scope(factor_arity(model, f), factor_scope(model, f)), f))
            return FAIL_MEMORY(error);
    *twin =
        hash_index_find(index, hash_scope(scope->arity, scope->variables), is_same_scope, scope);
    return LPMAP_OK;
}

/* `table` is stored already, in the order of the sorted scope. */
static lpmap_status attach(lpmap_builder *builder, const sorted_scope *scope, size_t table,
                           lpmap_error *error) {
    lpmap_model *model = builder->model;
    INVARIANT(scope->arity >= 2 && model->tables[table]->arity == scope->arity);
    size_t twin;
    TRY(find_twin(builder, scope, &twin, error));
    if (twin != LPMAP_NONE) {
        TRY(add_to_factor(builder, twin, table, error));
        return note_piece(builder, table, twin, error);
    }
    if (model->factor_count == LPMAP_MAX_FACTORS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu factors are past the limit of %zu",
                    model->factor_count + 1, LPMAP_MAX_FACTORS);
    if (model->link_count + scope->arity > LPMAP_MAX_LINKS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "the factors' arities sum to over the limit of %zu",
                    LPMAP_MAX_LINKS);
    if (!RESERVE(model->factors, builder->factor_capacity, model->factor_count + 1) ||
        !RESERVE(model->scopes, builder->scope_capacity, model->link_count + scope->arity))
        return FAIL_MEMORY(error);
    model->factors[model->factor_count++] =
        (model_factor){(uint32_t)model->link_count, (uint32_t)table};
    memcpy(model->scopes + model->link_count, scope->variables, scope->arity * sizeof(size_t));
    model->link_count += scope->arity;
    return note_piece(builder, table, model->factor_count - 1, error);
}

/* Arity 0 and 1 make no factor. */
static lpmap_status add_low_order(lpmap_builder *builder, size_t arity, const size_t *scope,
                                  const double *costs, lpmap_error *error) {
    lpmap_model *model = builder->model;
    if (builder->function != LPMAP_NONE) {
        const size_t labels = arity > 0 ? label_count(model, scope[0]) : 1;
        size_t table;
        TRY(store_table(builder, table_from_costs(arity, &labels, costs), &table, error));
        TRY(note_piece(builder, table, arity > 0 ? scope[0] : 0, error));
    }
    if (arity == 0) {
        model->constant += costs[0];
        builder_note_sums(builder, &model->constant, 1);
        return LPMAP_OK;
    }
    TRY(provide_unaries(builder, scope[0] + 1, error));
    const size_t labels = label_count(model, scope[0]);
    double *unary = model->unary + model->first_label[scope[0]];
    TRY(builder_spend(builder, labels, error));
    for (size_t a = 0; a < labels; a++)
        unary[a] += costs[a];
    builder_note_sums(builder, unary, labels);
    return LPMAP_OK;
}

lpmap_status lpmap_builder_add_costs(lpmap_builder *builder, size_t arity, const size_t *scope,
                                     const double *costs, lpmap_error *error) {
    size_t shape[LPMAP_MAX_ARITY], size, number;
    TRY(builder_check_scope(builder, arity, scope, shape, &size, error));
    TRY(table_check_costs(costs, size, error));
    if (arity < 2)
        return add_low_order(builder, arity, scope, costs, error);
    sorted_scope sorted;
    sort_scope(builder->model, arity, scope, &sorted);
    cost_table *table = table_from_costs(arity, shape, costs);
    if (table && !sorted.was_sorted) {
        cost_table *as_given = table;
        table = table_permuted(as_given, sorted.order);
        free(as_given);
    }
    TRY(store_table(builder, table, &number, error));
    return attach(builder, &sorted, number, error);
}

lpmap_status lpmap_builder_add_table(lpmap_builder *builder, size_t arity, const size_t *shape,
                                     const double *costs, size_t *table, lpmap_error *error) {
    size_t size;
    TRY(table_check_shape(arity, shape, &size, error));
    TRY(table_check_costs(costs, size, error));
    return store_table(builder, table_from_costs(arity, shape, costs), table, error);
}

lpmap_status lpmap_builder_add_potts(lpmap_builder *builder, size_t rows, size_t columns,
                                     double equal, double unequal, size_t *table,
                                     lpmap_error *error) {
    size_t size;
    TRY(table_check_shape(2, (size_t[]){rows, columns}, &size, error));
    TRY(table_check_costs((double[]){equal, unequal}, 2, error));
    TRY(builder_afford(builder, rows + columns - 1, error));
    return store_table(builder, table_potts(rows, columns, equal, unequal), table, error);
}

lpmap_status builder_add_diagonals(lpmap_builder *builder, size_t rows, size_t columns,
                                   const double *diagonals, size_t *table, lpmap_error *error) {
    size_t size;
    TRY(table_check_shape(2, (size_t[]){rows, columns}, &size, error));
    TRY(table_check_costs(diagonals, rows + columns - 1, error));
    return store_table(builder, table_from_diagonals(rows, columns, diagonals), table, error);
}

/* Replaces a stored table by the one for the sorted scope. A large one is permuted only once. */
static lpmap_status permute(lpmap_builder *builder, const sorted_scope *scope, size_t *table,
                            lpmap_error *error) {
    enum { WORTH_REMEMBERING = 64 };
    const cost_table *stored = builder->model->tables[*table];
    const permutation wanted = permutation_of(*table, scope->arity, scope->order);
    *table = permutations_find(&builder->permuted, &wanted);
    if (*table != LPMAP_NONE)
        return LPMAP_OK;
    TRY(builder_afford(builder, stored->value_count, error));
    TRY(store_table(builder, table_permuted(stored, scope->order), table, error));
    if (stored->value_count >= WORTH_REMEMBERING &&
        !permutations_add(&builder->permuted, &wanted, *table))
        return FAIL_MEMORY(error);
    return LPMAP_OK;
}

lpmap_status lpmap_builder_add_factor(lpmap_builder *builder, const size_t *scope, size_t table,
                                      lpmap_error *error) {
    if (table >= builder->model->table_count)
        return FAIL(error, LPMAP_ERROR_INPUT, "table %zu has not been added", table);
    const cost_table *stored = builder->model->tables[table];
    size_t shape[LPMAP_MAX_ARITY], size;
    TRY(builder_check_scope(builder, stored->arity, scope, shape, &size, error));
    for (size_t k = 0; k < stored->arity; k++)
        if (shape[k] != stored->shape[k])
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "variable %zu has %zu labels, but the table has %zu for it", scope[k],
                        shape[k], stored->shape[k]);
    if (stored->arity < 2)
        return add_low_order(builder, stored->arity, scope, stored->values, error);
    sorted_scope sorted;
    sort_scope(builder->model, stored->arity, scope, &sorted);
    if (!sorted.was_sorted)
        TRY(permute(builder, &sorted, &table, error));
    return attach(builder, &sorted, table, error);
}

lpmap_status builder_check_label(const lpmap_builder *builder, size_t variable, size_t label,
                                 lpmap_error *error) {
    const lpmap_model *model = builder->model;
    TRY(builder_check_variable(builder, variable, error));
    if (label >= label_count(model, variable))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "label %zu is out of range: variable %zu has %zu, counted from 0", label,
                    variable, label_count(model, variable));
    return LPMAP_OK;
}

lpmap_status lpmap_builder_name_variable(lpmap_builder *builder, size_t variable, const char *name,
                                         lpmap_error *error) {
    TRY(builder_check_variable(builder, variable, error));
    return name_list_set(&builder->model->variable_names, variable, name, error);
}

lpmap_status lpmap_builder_name_label(lpmap_builder *builder, size_t variable, size_t label,
                                      const char *name, lpmap_error *error) {
    lpmap_model *model = builder->model;
    TRY(builder_check_label(builder, variable, label, error));
    return name_list_set(&model->label_names, model->first_label[variable] + label, name, error);
}

lpmap_status lpmap_builder_fix(lpmap_builder *builder, size_t variable, size_t label,
                               lpmap_error *error) {
    lpmap_model *model = builder->model;
    TRY(builder_check_label(builder, variable, label, error));
    TRY(provide_unaries(builder, variable + 1, error));
    for (size_t a = 0; a < label_count(model, variable); a++)
        if (a != label)
            model->unary[model->first_label[variable] + a] = INFINITY;
    return LPMAP_OK;
}

lpmap_status lpmap_builder_finish(lpmap_builder *builder, lpmap_model **model, lpmap_error *error) {
    free_indices(builder);
    lpmap_status status = builder_provide_unaries(builder, error);
    if (status == LPMAP_OK)
        status = model_complete(builder->model, error);
    *model = status == LPMAP_OK ? builder->model : NULL;
    if (*model)
        builder->model = NULL;
    lpmap_builder_free(builder);
    return status;
}

lpmap_status build_model(builder_filler *fill, void *context, lpmap_model **model,
                         lpmap_error *error) {
    lpmap_builder *builder;
    *model = NULL;
    TRY(lpmap_builder_new(&builder, error));
    const lpmap_status status = fill(builder, context, error);
    if (status == LPMAP_OK)
        return lpmap_builder_finish(builder, model, error);
    lpmap_builder_free(builder);
    return status;
}
