/* The factors of a model, laid out for the kernels' MPLP steps. */
#ifndef SOLVERS_EDGE_PLAN_H
#define SOLVERS_EDGE_PLAN_H

#include "solvers/run.h"

enum { EDGE_WINDOW = 2048 }; /* a few rows of a large grid */

/* In a pairwise model the edges of each window are reordered, so that a step seldom waits for the
 * one before. Those of each node keep their order, and so no result changes. In any other model
 * edges[f] is factor f, if that is an edge. */
typedef struct edge_plan {
    edge_pass pass;
    planned_edge *edges;
    /* By window, and one more: the nodes before this one have no edge from that window on. */
    size_t *first_open;
} edge_plan;

/* NULL if the run must take every step in its parts, or if memory runs out. */
edge_plan *plan_edges(lpmap_run *run);

#endif
