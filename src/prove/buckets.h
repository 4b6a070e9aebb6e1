/* Mini-bucket elimination. Each variable in turn is minimized out of its terms. Where one table
 * for them all would be too large they are joined in several, which only gives a bound. What is
 * left of each table says what a label costs once the later variables have theirs, so a search in
 * the reverse order needs no further move. If no variable was split, it needs no branch either. */
#ifndef PROVE_BUCKETS_H
#define PROVE_BUCKETS_H

#include "prove/order.h"

typedef struct buckets {
    problem *state;
    elimination_step *order;
    table **tables;
    size_t table_count, table_capacity;
    size_t *first_table; /* by position in the order, and one more */
} buckets;

/* Tries a proof from `root` in about `budget` work, and offers what it gets to the prover. Returns
 * false if a larger budget would be of no use. */
bool try_buckets(const problem *root, size_t budget);

/* Continues the state's proof with a whole tree, which has a leaf for each node that is still open
 * when the prover's work reaches `work_limit`. Returns the least bound of those, or INFINITY. */
double search_buckets(const buckets *tables, size_t work_limit);

#endif
