#include "solvers/cycles.h"

#include "base/partition.h"

#include <math.h>
#include <stdlib.h>

bool add_neighbours(neighbour_graph *graph, size_t arity, const size_t *variables) {
    if (!RESERVE(graph->neighbours, graph->capacity, graph->length + arity))
        return false;
    for (size_t k = 0; k < arity; k++)
        if (variables[k] != graph->count)
            graph->neighbours[graph->length++] = variables[k];
    return true;
}

void close_neighbours(neighbour_graph *graph) {
    const size_t first = graph->first[graph->count], end = graph->length;
    if (end > first)
        qsort(graph->neighbours + first, end - first, sizeof(size_t), compare_sizes);
    graph->length = first;
    for (size_t k = first; k < end; k++)
        if (k == first || graph->neighbours[k] != graph->neighbours[graph->length - 1])
            graph->neighbours[graph->length++] = graph->neighbours[k];
    graph->first[++graph->count] = graph->length;
}

/* ---- Short cycles ---- */

static bool are_neighbours(const neighbour_graph *graph, size_t a, size_t b, size_t *work) {
    *work += 16;
    return bsearch(&b, graph->neighbours + graph->first[a], graph->first[a + 1] - graph->first[a],
                   sizeof b, compare_sizes) != NULL;
}

/* The cycles that pass through b, a and c in turn, where a is their least. */
static void close_path(const neighbour_graph *graph, const cycle_search *search, size_t b, size_t a,
                       size_t c) {
    if (are_neighbours(graph, b, c, search->work)) {
        search->visit(search->context, 3, (size_t[]){a, b, c});
        return;
    }
    FOR_EACH_NEIGHBOUR (d, graph, b)
        if (*d > a && are_neighbours(graph, c, *d, search->work) &&
            !are_neighbours(graph, a, *d, search->work))
            search->visit(search->context, 4, (size_t[]){a, b, *d, c});
}

void find_short_cycles(const neighbour_graph *graph, const cycle_search *search) {
    for (size_t a = 0; a < graph->count; a++)
        FOR_EACH_NEIGHBOUR (b, graph, a)
            FOR_EACH_NEIGHBOUR (c, graph, a) {
                ++*search->work;
                if (!search->goes_on(search->context))
                    return;
                if (a < *b && *b < *c)
                    close_path(graph, search, *b, a, *c);
            }
}

/* ---- Frustrated cycles ---- */

/* The strongest edges that can all have their way. An edge is listed as two halves. */
typedef struct content_graph {
    const signed_edge *edges;
    size_t *sides;     /* a partition of two items a variable: those that are on like sides */
    size_t *last_half; /* by variable, counted from 1 */
    size_t *next_half; /* by half */
    size_t *came_from, *queue, *seen_for;
} content_graph;

static int strongest_first(const void *first, const void *second) {
    const signed_edge *a = first, *b = second;
    if (fabs(a->weight) != fabs(b->weight))
        return fabs(a->weight) > fabs(b->weight) ? -1 : 1;
    return a->ends[0] != b->ends[0] ? compare_sizes(a->ends, b->ends)
                                    : compare_sizes(a->ends + 1, b->ends + 1);
}

/* False if the edge cannot have its way beside those that came before. */
static bool content_edge(content_graph *graph, size_t index) {
    const signed_edge *edge = &graph->edges[index];
    const size_t a = 2 * edge->ends[0], b = 2 * edge->ends[1], flip = edge->weight < 0;
    if (partition_root(graph->sides, a) == partition_root(graph->sides, b + 1 - flip))
        return false;
    for (size_t side = 0; side < 2; side++) {
        partition_join(graph->sides, a + side, b + (side ^ flip));
        graph->next_half[2 * index + side] = graph->last_half[edge->ends[side]];
        graph->last_half[edge->ends[side]] = 2 * index + side + 1;
    }
    return true;
}

/* Every path between the edge's ends closes a frustrated cycle, so the shortest is taken. */
static void visit_cycle_through(content_graph *graph, size_t index, const cycle_search *search) {
    const size_t from = graph->edges[index].ends[0], to = graph->edges[index].ends[1];
    size_t queued = 0, length = 0, variables[LONGEST_FRUSTRATED_CYCLE];
    graph->queue[queued++] = from;
    graph->seen_for[from] = index + 1;
    for (size_t k = 0; k < queued && graph->seen_for[to] != index + 1; k++)
        for (size_t half = graph->last_half[graph->queue[k]]; half-- > 0;
             half = graph->next_half[half]) {
            const size_t other = graph->edges[half / 2].ends[1 - half % 2];
            ++*search->work;
            if (graph->seen_for[other] == index + 1)
                continue;
            graph->seen_for[other] = index + 1;
            graph->came_from[other] = graph->queue[k];
            graph->queue[queued++] = other;
        }
    for (size_t at = to; length < LONGEST_FRUSTRATED_CYCLE; at = graph->came_from[at]) {
        variables[length++] = at;
        if (at == from) {
            search->visit(search->context, length, variables);
            return;
        }
    }
}

bool find_frustrated_cycles(size_t variable_count, signed_edge *edges, size_t count,
                            const cycle_search *search) {
    pool memory = {0};
    content_graph graph = {.edges = edges, .sides = partition_new(&memory, 2 * variable_count)};
    POOL_ARRAY(&memory, graph.last_half, variable_count);
    POOL_ARRAY(&memory, graph.next_half, 2 * count);
    POOL_ARRAY(&memory, graph.came_from, variable_count);
    POOL_ARRAY(&memory, graph.queue, variable_count);
    POOL_ARRAY(&memory, graph.seen_for, variable_count);
    if (count > 0)
        qsort(edges, count, sizeof *edges, strongest_first);
    for (size_t k = 0;
         k < count && graph.sides && !memory.failed && search->goes_on(search->context); k++)
        if (!content_edge(&graph, k))
            visit_cycle_through(&graph, k, search);
    pool_free(&memory);
    return !memory.failed;
}
