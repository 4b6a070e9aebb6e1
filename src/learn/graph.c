#include "learn/graph.h"

/* Edges come in the order of their later ends, so a shorter chain is a prefix. */
void graph_join_chain(slot_graph *graph, bool second_order, pool *memory) {
    graph->table_count = second_order ? 2 : 1;
    if (!POOL_ARRAY(memory, graph->edges, graph->table_count * graph->nodes))
        return;
    for (size_t to = 1; to < graph->nodes; to++)
        for (size_t table = 0; table < min_size(graph->table_count, to); table++)
            graph->edges[graph->edge_count++] = (tied_edge){to - 1 - table, to, table};
}

/* Table 0 serves the edges along a row, and table 1 those along a column. */
void graph_join_grid(slot_graph *graph, size_t columns, pool *memory) {
    graph->table_count = 2;
    if (!POOL_ARRAY(memory, graph->edges, 2 * graph->nodes))
        return;
    for (size_t from = 0; from < graph->nodes; from++) {
        if ((from + 1) % columns != 0)
            graph->edges[graph->edge_count++] = (tied_edge){from, from + 1, 0};
        if (from + columns < graph->nodes)
            graph->edges[graph->edge_count++] = (tied_edge){from, from + columns, 1};
    }
}

slot_graph graph_prefix(const slot_graph *graph, size_t nodes) {
    slot_graph prefix = *graph;
    prefix.nodes = nodes;
    while (prefix.edge_count > 0 && prefix.edges[prefix.edge_count - 1].to >= nodes)
        prefix.edge_count--;
    return prefix;
}
