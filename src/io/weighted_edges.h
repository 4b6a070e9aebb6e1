/* What .qpbo and max-cut files share: two counts, and then lines "i j w" that count from 1. */
#ifndef LPMAP_IO_WEIGHTED_EDGES_H
#define LPMAP_IO_WEIGHTED_EDGES_H

#include "io/reading.h"

/* From the current token. A negative count is the caller's to interpret. */
lpmap_status read_edge_header(scanner *text, lpmap_builder *builder, int64_t *nodes,
                              int64_t *edges);

typedef struct weighted_edge {
    size_t ends[2]; /* from 0 */
    double weight;
} weighted_edge;

/* The next line, after `done` of the `count` that were promised. */
lpmap_status read_weighted_edge(scanner *text, const lpmap_builder *builder, size_t done,
                                size_t count, weighted_edge *edge);

#endif
