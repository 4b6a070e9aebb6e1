/* Tables given as a default cost and a list of the other entries. */
#ifndef IO_SPARSE_H
#define IO_SPARSE_H

#include "io/reading.h"

typedef struct listed_entry {
    size_t index; /* in the full table, the last variable fastest */
    size_t place; /* in the list: of two with one index, the later counts */
    double cost;
} listed_entry;

/* A zeroed list is empty. Its owner frees `entries`. */
typedef struct entry_list {
    listed_entry *entries;
    size_t count, capacity;
} entry_list;

lpmap_status list_entry(entry_list *list, size_t index, double cost, lpmap_error *error);

/* Stores the table, and may reorder the entries. A large one that is constant along its diagonals
 * is never expanded. */
lpmap_status add_sparse_table(lpmap_builder *builder, const read_scope *scope, double default_cost,
                              listed_entry *entries, size_t count, size_t *table,
                              lpmap_error *error);

/* As lpmap_builder_add_costs. For unary costs, this spares a stored table. */
lpmap_status add_sparse_costs(lpmap_builder *builder, const read_scope *scope, double default_cost,
                              const entry_list *list, lpmap_error *error);

void expand_entries(double default_cost, const entry_list *list, size_t size, double *costs);

#endif
