/* Mini-bucket elimination. Each variable in turn is minimized out of its terms. Where one table
 * for them all would be too large they are joined in several, which only gives a bound. What is
 * left of each table says what a label costs once the later variables have theirs, so a search in
 * the reverse order needs no further move. If no variable was split, it needs no branch either. */
#ifndef LPMAP_PROVE_BUCKETS_H
#define LPMAP_PROVE_BUCKETS_H

#include "prove/order.h"

/* Zeroed, it has no tables. */
typedef struct buckets {
    script proof;
    problem *state;
    elimination_step *order;
    table **tables;
    size_t table_count, table_capacity;
    size_t *first_table; /* by position in the order, and one more */
} buckets;

/* Makes tables of about `allowance` entries in all. False if it was stopped. Free them even so. */
bool buckets_build(buckets *self, const problem *root, size_t allowance);
void buckets_free(buckets *self);

/* Searches for all labelings under the prover's goal, and offers the proof. Nodes that are still
 * open when the prover's work reaches `work_limit` become leaves. */
void list_by_buckets(const buckets *tables, size_t work_limit);

#endif
