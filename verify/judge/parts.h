/* The judge's own minimum of a part, by variable elimination. */
#ifndef JUDGE_PARTS_H
#define JUDGE_PARTS_H

#include "model/cliques.h"
#include "verify/judge/accounts.h"

/* Serves every ledger. A zeroed one has planned nothing. */
typedef struct part_plans {
    clique_tree *trees; /* by region, from the first that is not the model's */
    size_t tree_count, tree_capacity;
    size_t planned_links;
    amount *table, *messages; /* scratch: one clique's entries, and all cliques' minima */
    size_t *first_message;
    size_t table_capacity, message_capacity, first_capacity;
} part_plans;

/* Plans each part again that has a new link. LPMAP_ERROR_LIMIT if one is too wide. */
lpmap_status plan_parts(part_plans *plans, const lpmap_relaxation *graph, lpmap_error *error);
void part_plans_free(part_plans *plans);

/* The ledger's plans must be current. */
amount part_minimum(const ledger *book, size_t part);

/* The sum of the entries that a labeling selects. `summed` gets their magnitudes. */
amount part_amount(const ledger *book, size_t part, const size_t *labeling, double *summed);

#endif
