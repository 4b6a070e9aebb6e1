/* The two halves of a recipe: which edges there are, and what each costs. */
#ifndef GENERATE_FAMILIES_H
#define GENERATE_FAMILIES_H

#include <lpmap/generate.h>

#include "base/random.h"

typedef lpmap_status edge_visitor(void *context, size_t from, size_t to, lpmap_error *error);

size_t recipe_node_count(const lpmap_recipe *recipe);

/* Visits each edge of the recipe's graph, with `from` < `to`. */
lpmap_status visit_edges(const lpmap_recipe *recipe, rng *random, edge_visitor *visit,
                         void *context, lpmap_error *error);

bool costs_are_binary(lpmap_cost_family family);

/* Whether every edge has the same table. */
bool costs_are_shared(lpmap_cost_family family);

/* Fills a table of `rows` by `columns` costs. */
void draw_costs(const lpmap_recipe *recipe, rng *random, size_t rows, size_t columns,
                double *costs);

#endif
