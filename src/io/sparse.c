#include "io/sparse.h"

#include <stdlib.h>

lpmap_status list_entry(entry_list *list, size_t index, double cost, lpmap_error *error) {
    if (!RESERVE(list->entries, list->capacity, list->count + 1))
        return FAIL_MEMORY(error);
    list->entries[list->count] = (listed_entry){index, list->count, cost};
    list->count++;
    return LPMAP_OK;
}

static size_t diagonal_of(const size_t *shape, size_t index) {
    return shape[0] - 1 - index / shape[1] + index % shape[1];
}

static int compare_entries(const void *first, const void *second) {
    const listed_entry *a = first, *b = second;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Keeps the entries that count and differ from the default, by index, and gives their number. */
static size_t keep_exceptions(listed_entry *entries, size_t count, double default_cost) {
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_entries);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if ((k + 1 == count || entries[k + 1].index != entries[k].index) &&
            entries[k].cost != default_cost)
            entries[kept++] = entries[k];
    return kept;
}

/* Whether the exceptions fill whole diagonals, each with one cost: then each has an equal one at
 * its lower right and at its upper left, unless the table ends there. */
static bool fill_diagonals(const size_t *shape, const listed_entry *entries, size_t count) {
    size_t with_next = 0, with_previous = 0;
    for (size_t k = 0, next = 0; k < count; k++) {
        const size_t row = entries[k].index / shape[1], column = entries[k].index % shape[1];
        const size_t wanted = entries[k].index + shape[1] + 1;
        with_previous += row > 0 && column > 0;
        if (row + 1 == shape[0] || column + 1 == shape[1])
            continue;
        while (next + 1 < count && entries[next].index < wanted)
            next++;
        if (entries[next].index != wanted || entries[next].cost != entries[k].cost)
            return false;
        with_next++;
    }
    return with_next == with_previous;
}

void expand_entries(double default_cost, const entry_list *list, size_t size, double *costs) {
    for (size_t k = 0; k < size; k++)
        costs[k] = default_cost;
    for (size_t k = 0; k < list->count; k++)
        costs[list->entries[k].index] = list->entries[k].cost;
}

lpmap_status add_sparse_costs(lpmap_builder *builder, const read_scope *scope, double default_cost,
                              const entry_list *list, lpmap_error *error) {
    TRY(builder_afford(builder, scope->size, error));
    double *costs = allocate(scope->size, sizeof *costs);
    if (!costs)
        return FAIL_MEMORY(error);
    expand_entries(default_cost, list, scope->size, costs);
    const lpmap_status status =
        lpmap_builder_add_costs(builder, scope->arity, scope->variables, costs, error);
    free(costs);
    return status;
}

lpmap_status add_sparse_table(lpmap_builder *builder, const read_scope *scope, double default_cost,
                              listed_entry *entries, size_t count, size_t *table,
                              lpmap_error *error) {
    enum { SPARSE = 8 }; /* a fuller table is cheaper to expand than to sort */
    bool diagonals = scope->arity == 2 && count < scope->size / SPARSE;
    if (diagonals) {
        count = keep_exceptions(entries, count, default_cost);
        diagonals = fill_diagonals(scope->shape, entries, count);
    }
    const size_t size = diagonals ? scope->shape[0] + scope->shape[1] - 1 : scope->size;
    TRY(builder_afford(builder, size, error));
    double *costs = allocate(size, sizeof *costs);
    if (!costs)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < size; k++)
        costs[k] = default_cost;
    for (size_t k = 0; k < count; k++)
        costs[diagonals ? diagonal_of(scope->shape, entries[k].index) : entries[k].index] =
            entries[k].cost;
    const lpmap_status status =
        diagonals
            ? builder_add_diagonals(builder, scope->shape[0], scope->shape[1], costs, table, error)
            : lpmap_builder_add_table(builder, scope->arity, scope->shape, costs, table, error);
    free(costs);
    return status;
}
