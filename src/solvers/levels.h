/* An order for the nodes of a pairwise model in which TRW-S gives the same bits as in their own
 * order, since each edge keeps its direction, but in which the next node seldom waits for the last.
 * On a grid it runs along the anti-diagonals of strips of a few rows. */
#ifndef SOLVERS_LEVELS_H
#define SOLVERS_LEVELS_H

#include "model/model.h"

enum { BLOCK_NODES = 64 };

typedef struct node_order {
    uint32_t *variables; /* by place */
    bool *starts_level;  /* by place. No edge joins two nodes of one level. */
    size_t strip;        /* places in a strip: whole blocks, and no edge skips a strip */
} node_order;

/* Sets memory->failed if memory runs out. */
node_order order_by_level(const lpmap_model *model, pool *memory);

/* A stable counting sort of the numbers below `count`. Every level is below `count` too, and
 * `starts` is scratch for one more than that. */
void sort_by_level(const uint32_t *levels, size_t count, uint32_t *starts, uint32_t *sorted);

static inline size_t block_count(const lpmap_model *model) {
    return (model->variable_count + BLOCK_NODES - 1) / BLOCK_NODES;
}

#endif
