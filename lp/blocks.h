/* What clusters and parts add to an LP.
 *
 * A block is a distribution: one for each term and cluster, and one for each clique of a part. A
 * tie is a set of rows that give two blocks the same marginal on some variables. There is one for
 * each link that is not fixed, and one between each clique and its parent. A fixed link has none,
 * and only moves its costs. */
#ifndef LP_BLOCKS_H
#define LP_BLOCKS_H

#include "model/cliques.h"

typedef struct block_tie {
    size_t lower, upper; /* blocks */
    lpmap_scope over;
    size_t first_place; /* of its entries, among those of all ties */
    bool joins_cliques;
} block_tie;

/* A tie or a fixed link, as one of its two blocks sees it. */
typedef struct block_end {
    double sign;
    const size_t *strides; /* from the block's labels into the entries of the tie or link */
    size_t first_place;    /* of a tie */
    const double *held;    /* of a fixed link; else NULL */
    const struct block_end *next;
} block_end;

typedef struct block {
    lpmap_scope over;
    size_t region;
    bool is_upper; /* of some tie, so that its weights sum to 1 if those below do */
    const block_end *ends;
} block;

typedef struct block_list {
    const lpmap_relaxation *graph;
    size_t until;  /* the last serial of a link that counts */
    block *blocks; /* the model's terms first */
    size_t count, capacity;
    block_tie *ties;
    size_t tie_count, tie_capacity, places;
    size_t most_ends;
    pool memory;
} block_list;

/* Must be freed also after a failure. LPMAP_ERROR_LIMIT if a part is too wide. */
lpmap_status blocks_init(block_list *list, const lpmap_relaxation *graph, size_t until,
                         lpmap_error *error);
void blocks_free(block_list *list);

static inline bool counts_link(const block_list *list, const lpmap_link *link) {
    const size_t serial = list->graph->serial[link - all_links(list->graph->model)];
    return serial > 0 && serial <= list->until;
}

/* Once the fixed links have moved theirs. */
double block_cost(const block_list *list, size_t index, const table_cursor *at);

#endif
