/* A weighted graph, as in the G-set and Biq Mac. A variable's label is its vertex's side. */
#include "io/weighted_edges.h"

static lpmap_status read_maxcut(scanner *text, void *context) {
    const reading *into = context;
    int64_t vertices, edges;
    TRY(read_edge_header(text, into->builder, &vertices, &edges));
    if (vertices < 0 || edges < 0)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a graph has no negative count; is `format` qpbo meant?");
    note_maximized(into, "cut");
    for (size_t k = 0; k < (size_t)edges; k++) {
        weighted_edge edge;
        TRY(read_weighted_edge(text, into->builder, k, (size_t)edges, &edge));
        const double costs[] = {0, 0.0 - edge.weight, 0.0 - edge.weight, 0};
        if (edge.ends[0] != edge.ends[1])
            TRY(scan_locate(
                text, lpmap_builder_add_costs(into->builder, 2, edge.ends, costs, text->error)));
    }
    return expect_file_end(text, (size_t)edges, "edges");
}

lpmap_status parse_maxcut(scanner *text, void *context) {
    return read_model_text(text, context, read_maxcut);
}
