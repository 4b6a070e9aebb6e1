/* A graph as two vertex numbers a line. */
#include "base/memory.h"
#include "io/formats.h"

#include <stdlib.h>

static lpmap_status read_vertex(scanner *text, size_t *vertex) {
    TRY(token_size(text, "a vertex", vertex));
    if (*vertex >= LPMAP_MAX_LABELS)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "vertex %zu is past the limit of %zu", *vertex,
                         LPMAP_MAX_LABELS - 1);
    return LPMAP_OK;
}

static lpmap_status read_edge(scanner *text, lpmap_edge *edge) {
    TRY(read_vertex(text, &edge->from));
    if (scan_at_line_end(text))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "an edge needs two vertices, but this line has one");
    TRY(scan_next(text));
    TRY(read_vertex(text, &edge->to));
    if (!scan_at_line_end(text))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "an edge is two vertices, but this line has more");
    return LPMAP_OK;
}

static lpmap_status parse_edges(scanner *text, void *context) {
    lpmap_graph *graph = context;
    size_t capacity = 0;
    TRY(scan_next(text));
    if (!text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the file has no edge");
    while (text->token[0]) {
        if (!RESERVE(graph->edges, capacity, graph->edge_count + 1))
            return FAIL_MEMORY(text->error);
        TRY(read_edge(text, &graph->edges[graph->edge_count++]));
        TRY(scan_next(text));
    }
    return LPMAP_OK;
}

lpmap_status lpmap_read_edge_list(const char *path, lpmap_graph *graph, size_t *first_vertex,
                                  lpmap_error *error) {
    *graph = (lpmap_graph){0};
    const lpmap_status status =
        scan_file(path, (token_syntax){.separators = ",;"}, parse_edges, graph, error);
    if (status != LPMAP_OK) {
        lpmap_graph_free(graph);
        return status;
    }
    size_t first = 1;
    for (size_t k = 0; k < graph->edge_count; k++)
        first = min_size(first, min_size(graph->edges[k].from, graph->edges[k].to));
    for (size_t k = 0; k < graph->edge_count; k++) {
        lpmap_edge *edge = &graph->edges[k];
        *edge = (lpmap_edge){edge->from - first, edge->to - first};
        graph->vertex_count = max_size(graph->vertex_count, max_size(edge->from, edge->to) + 1);
    }
    if (first_vertex)
        *first_vertex = first;
    return LPMAP_OK;
}

void lpmap_graph_free(lpmap_graph *graph) {
    free(graph->edges);
    *graph = (lpmap_graph){0};
}
