/* Derives the dead labels and the other facts that a finished model keeps at hand. */
#include "base/error.h"
#include "base/partition.h"
#include "model/domains.h"

#include <math.h>
#include <stdlib.h>

/* Sorting scopes and adding repeated factors leaves tables behind that nothing uses. */
static lpmap_status drop_unused_tables(lpmap_model *model, lpmap_error *error) {
    size_t *renumbered = allocate(model->table_count, sizeof *renumbered);
    if (!renumbered)
        return FAIL_MEMORY(error);
    for (size_t f = 0; f < model->factor_count; f++)
        renumbered[model->factors[f].table] = 1;
    size_t kept = 0;
    bool has_room = true;
    for (size_t t = 0; t < model->table_count; t++) {
        if (!renumbered[t] && has_room)
            has_room = functions_retire(&model->functions, model->tables[t]);
        if (renumbered[t] || !has_room) {
            renumbered[t] = kept;
            model->tables[kept++] = model->tables[t];
        }
    }
    model->table_count = kept;
    for (size_t f = 0; f < model->factor_count; f++)
        model->factors[f].table = (uint32_t)renumbered[model->factors[f].table];
    free(renumbered);
    return has_room ? LPMAP_OK : FAIL_MEMORY(error);
}

static void find_band(cost_table *table) {
    if (!table_has_diagonals(table) || table->rows != table->columns)
        return;
    const size_t middle = table->rows - 1;
    table->banded = true;
    for (size_t k = 0; k < table->value_count; k++) {
        const size_t distance = k < middle ? middle - k : k - middle;
        table->banded &= table->values[k] <= table->values[0];
        if (table->values[k] != table->values[0] && distance > table->radius)
            table->radius = (uint32_t)distance;
    }
}

static void find_maxima(lpmap_model *model) {
    for (size_t i = 0; i < model->variable_count; i++) {
        model->max_labels = max_size(model->max_labels, label_count(model, i));
        model->max_degree = max_size(model->max_degree, lpmap_degree(model, i));
        model->max_arity = 1;
    }
    for (size_t t = 0; t < model->table_count; t++) {
        size_t labels = 0;
        for (size_t k = 0; k < model->tables[t]->arity; k++)
            labels += model->tables[t]->shape[k];
        model->max_arity = max_size(model->max_arity, model->tables[t]->arity);
        model->max_factor_labels = max_size(model->max_factor_labels, labels);
        if (model->tables[t]->arity > 2)
            model->max_higher_order_size =
                max_size(model->max_higher_order_size, table_size(model->tables[t]));
    }
}

/* A factor closes a cycle if two of its variables are connected already. */
static lpmap_status find_cycle(lpmap_model *model, lpmap_error *error) {
    size_t *parent = allocate(model->variable_count, sizeof *parent);
    if (!parent)
        return FAIL_MEMORY(error);
    partition_reset(parent, model->variable_count);
    model->forest = true;
    for (size_t f = 0; f < model->factor_count && model->forest; f++)
        for (size_t k = 1; k < factor_arity(model, f); k++)
            model->forest &=
                partition_join(parent, factor_scope(model, f)[0], factor_scope(model, f)[k]);
    free(parent);
    return LPMAP_OK;
}

static bool has_forbidden_entry(const lpmap_model *model) {
    for (size_t k = 0; k < total_labels(model); k++)
        if (isinf(model->unary[k]))
            return true;
    for (size_t t = 0; t < model->table_count; t++)
        if (table_has_forbidden(model->tables[t]))
            return true;
    return false;
}

static lpmap_status find_dead_labels(lpmap_model *model, lpmap_error *error) {
    model->infeasible = isinf(model->constant);
    model->conflict.variable = LPMAP_NONE;
    if (!has_forbidden_entry(model))
        return LPMAP_OK;
    domains live;
    TRY(domains_init(&live, model, error));
    model->infeasible |= !domains_restrict(&live, NULL, INFINITY);
    for (size_t k = 0; k < total_labels(model); k++) {
        model->dead[k] = live.removed[k];
        model->dead_count += live.removed[k];
    }
    const lpmap_status status =
        live.emptied == LPMAP_NONE ? LPMAP_OK : record_conflict(model, &live, error);
    domains_free(&live);
    return status;
}

lpmap_status model_complete(lpmap_model *model, lpmap_error *error) {
    TRY(drop_unused_tables(model, error));
    POOL_ARRAY(&model->derived, model->first_link, model->variable_count + 1);
    POOL_ARRAY(&model->derived, model->gate, 1);
    model->links = pool_allocate_vectors(&model->derived, model->link_count, sizeof *model->links);
    POOL_ARRAY(&model->derived, model->scope_links, model->link_count);
    POOL_ARRAY(&model->derived, model->dead, total_labels(model));
    if (model->derived.failed)
        return FAIL_MEMORY(error);
    for (size_t t = 0; t < model->table_count; t++)
        find_band(model->tables[t]);
    model->gate->opening = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    functions_sort(&model->functions);
    count_links(model);
    find_maxima(model);
    TRY(find_cycle(model, error));
    TRY(find_dead_labels(model, error));
    return model_measure_costs(model, error);
}
