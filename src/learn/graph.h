/* The graph of an example, and its slots: every node's labels, then every edge's pairs of labels.
 */
#ifndef LEARN_GRAPH_H
#define LEARN_GRAPH_H

#include "base/memory.h"

typedef struct tied_edge {
    size_t from, to; /* from < to */
    size_t table;    /* edges with the same one share their parameters */
} tied_edge;

typedef struct slot_graph {
    size_t nodes, labels, edge_count;
    tied_edge *edges;
    size_t table_count;
    bool by_agreement; /* a table has two parameters, agree and disagree, and not one a slot */
} slot_graph;

/* Each fills in the edges and tables of a graph that has its nodes and labels. */
void graph_join_chain(slot_graph *graph, bool second_order, pool *memory);
void graph_join_grid(slot_graph *graph, size_t columns, pool *memory);

/* A chain's first nodes, with the edges among them. Any other graph must be asked for whole. */
slot_graph graph_prefix(const slot_graph *graph, size_t nodes);

static inline size_t node_slots(const slot_graph *graph) {
    return graph->nodes * graph->labels;
}

static inline size_t edge_slot(const slot_graph *graph, size_t edge) {
    return node_slots(graph) + edge * graph->labels * graph->labels;
}

static inline size_t slot_count(const slot_graph *graph) {
    return edge_slot(graph, graph->edge_count);
}

/* A labeling marks one slot for each node, then one for each edge. */
static inline size_t mark_count(const slot_graph *graph) {
    return graph->nodes + graph->edge_count;
}

static inline size_t marked_slot(const slot_graph *graph, const size_t *labeling, size_t mark) {
    if (mark < graph->nodes)
        return mark * graph->labels + labeling[mark];
    const tied_edge *edge = &graph->edges[mark - graph->nodes];
    return edge_slot(graph, mark - graph->nodes) + labeling[edge->from] * graph->labels +
           labeling[edge->to];
}

static inline size_t table_parameters(const slot_graph *graph) {
    return graph->by_agreement ? 2 : graph->labels * graph->labels;
}

/* The parameter behind one of an edge's slots. */
static inline size_t edge_parameter(const slot_graph *graph, size_t edge, size_t pair) {
    return graph->edges[edge].table * table_parameters(graph) +
           (graph->by_agreement ? pair == 1 || pair == 2 : pair);
}

#endif
