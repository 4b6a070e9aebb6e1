/* The two models that make a point: a loose LP, and NP-hardness. */
#include <lpmap/generate.h>

#include "base/error.h"
#include "model/builder.h"

#include <math.h>
#include <stdlib.h>

/* The model is a complete graph, with n^4 / 2 entries. */
#define MAX_HAMILTONIAN_VERTICES ((size_t)200)

/* Every edge wants equal labels but the last, which wants unequal ones. */
static lpmap_status fill_cycle(lpmap_builder *builder, void *context, lpmap_error *error) {
    const size_t nodes = *(const size_t *)context;
    size_t attract, repel;
    TRY(lpmap_builder_add_variables(builder, nodes, 2, error));
    TRY(lpmap_builder_add_potts(builder, 2, 2, 0, 1, &attract, error));
    TRY(lpmap_builder_add_potts(builder, 2, 2, 1, 0, &repel, error));
    for (size_t i = 0; i + 1 < nodes; i++)
        TRY(lpmap_builder_add_factor(builder, (size_t[]){i, i + 1}, attract, error));
    return lpmap_builder_add_factor(builder, (size_t[]){0, nodes - 1}, repel, error);
}

lpmap_status lpmap_generate_frustrated_cycle(size_t nodes, lpmap_model **model,
                                             lpmap_error *error) {
    *model = NULL;
    if (nodes < 3)
        return FAIL(error, LPMAP_ERROR_INPUT, "a cycle needs at least 3 nodes, not %zu", nodes);
    return build_model(fill_cycle, &nodes, model, error);
}

typedef struct adjacency {
    size_t vertices;
    double *costs; /* 0 between neighbours, else infinite */
} adjacency;

static lpmap_status fill_hamiltonian(lpmap_builder *builder, void *context, lpmap_error *error) {
    const adjacency *graph = context;
    const size_t n = graph->vertices;
    size_t adjacent, distinct;
    TRY(lpmap_builder_add_variables(builder, n, n, error));
    TRY(lpmap_builder_add_table(builder, 2, (size_t[]){n, n}, graph->costs, &adjacent, error));
    TRY(lpmap_builder_add_potts(builder, n, n, INFINITY, 0, &distinct, error));
    for (size_t p = 0; p < n; p++)
        for (size_t q = p + 1; q < n; q++) {
            const bool consecutive = q - p == 1 || q - p == n - 1;
            TRY(lpmap_builder_add_factor(builder, (size_t[]){p, q},
                                         consecutive ? adjacent : distinct, error));
        }
    return LPMAP_OK;
}

static lpmap_status check_graph(const lpmap_graph *graph, lpmap_error *error) {
    const size_t n = graph->vertex_count;
    if (n < 3)
        return FAIL(error, LPMAP_ERROR_INPUT, "a cycle needs at least 3 vertices, not %zu", n);
    if (n > MAX_HAMILTONIAN_VERTICES)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu vertices are past the limit of %zu", n,
                    MAX_HAMILTONIAN_VERTICES);
    for (size_t k = 0; k < graph->edge_count; k++)
        if (graph->edges[k].from >= n || graph->edges[k].to >= n)
            return FAIL(error, LPMAP_ERROR_INPUT, "edge %zu has a vertex out of range", k);
    return LPMAP_OK;
}

lpmap_status lpmap_generate_hamiltonian(const lpmap_graph *graph, lpmap_model **model,
                                        lpmap_error *error) {
    *model = NULL;
    TRY(check_graph(graph, error));
    const size_t n = graph->vertex_count;
    double *costs = allocate(n * n, sizeof *costs);
    if (!costs)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < n * n; k++)
        costs[k] = INFINITY;
    for (size_t k = 0; k < graph->edge_count; k++) {
        const lpmap_edge edge = graph->edges[k];
        if (edge.from != edge.to) /* a loop is in no cycle through three vertices */
            costs[edge.from * n + edge.to] = costs[edge.to * n + edge.from] = 0;
    }
    const lpmap_status status = build_model(fill_hamiltonian, &(adjacency){n, costs}, model, error);
    free(costs);
    return status;
}
