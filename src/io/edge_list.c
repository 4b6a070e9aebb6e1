/* A graph as two vertex numbers a line. */
#include "base/memory.h"
#include "io/formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static lpmap_status read_vertex(scanner *text, size_t *vertex) {
    TRY(token_size(text, "a vertex", vertex));
    if (*vertex >= LPMAP_MAX_LABELS)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "vertex %zu is past the limit of %zu", *vertex,
                         LPMAP_MAX_LABELS - 1);
    return LPMAP_OK;
}

static lpmap_status read_edge(scanner *text, lpmap_edge *edge) {
    if (token_is(text, "e")) /* as in DIMACS */
        TRY(scan_next(text));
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
    if (token_is(text, "p")) { /* DIMACS has the two counts after "p edge" */
        TRY(scan_next(text));
        TRY(scan_next(text));
    } else if (isalpha((unsigned char)text->token[text->token[0] == '"']) && !token_is(text, "e")) {
        scan_past(text, '\n'); /* a title, or the names of the columns */
        TRY(scan_next(text));
    }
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

/* A first line "n m" is a header if m edges follow on vertices up to n. With fewer edges than
 * vertices it may well be an edge itself, and is taken for one. Returns n, or 0 for no header. */
static size_t drop_header(lpmap_graph *graph) {
    const lpmap_edge counts = graph->edges[0];
    if (counts.to != graph->edge_count - 1 || counts.to < counts.from || counts.from == 0)
        return 0;
    for (size_t k = 1; k < graph->edge_count; k++)
        if (max_size(graph->edges[k].from, graph->edges[k].to) > counts.from)
            return 0;
    memmove(graph->edges, graph->edges + 1, --graph->edge_count * sizeof *graph->edges);
    return counts.from;
}

lpmap_status lpmap_read_edge_list(const char *path, lpmap_graph *graph, size_t *first_vertex,
                                  lpmap_error *error) {
    *graph = (lpmap_graph){0};
    const lpmap_status status = scan_file(
        path, (token_syntax){.separators = ",;", .comment_line = 'c'}, parse_edges, graph, error);
    if (status != LPMAP_OK) {
        lpmap_graph_free(graph);
        return status;
    }
    graph->vertex_count = graph->edge_count > 1 ? drop_header(graph) : 0;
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
