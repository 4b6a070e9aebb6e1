/* The search for cycles to tighten a relaxation with, for the prover and for mplp-tight. */
#ifndef SOLVERS_CYCLES_H
#define SOLVERS_CYCLES_H

#include "base/memory.h"

/* Two variables are neighbours if they share a term. It is built one variable after the other. */
typedef struct neighbour_graph {
    size_t count;       /* of the variables whose list is closed */
    size_t *first;      /* by variable and one more; the caller's, and zeroed */
    size_t *neighbours; /* each list ascending; released with free() */
    size_t length, capacity;
} neighbour_graph;

/* To the open list: the variables of a term, but for the list's own. False if memory ran out. */
bool add_neighbours(neighbour_graph *graph, size_t arity, const size_t *variables);
void close_neighbours(neighbour_graph *graph);

#define FOR_EACH_NEIGHBOUR(other, graph, variable)                                                 \
    for (const size_t *other = (graph)->neighbours + (graph)->first[variable];                     \
         other < (graph)->neighbours + (graph)->first[(variable) + 1]; other++)

typedef struct cycle_search {
    /* Gets a cycle's variables in its order. */
    void (*visit)(void *context, size_t length, const size_t *variables);
    bool (*goes_on)(void *context);
    void *context;
    size_t *work; /* counts what the search does, for `goes_on` */
} cycle_search;

/* The triangles, and the cycles of four without a chord. Each starts at its least variable. */
void find_short_cycles(const neighbour_graph *graph, const cycle_search *search);

/* Each variable's labels are split in two. The weight is what the edge saves if its ends are on
 * like sides, and so is negative if it wants unlike ones. */
typedef struct signed_edge {
    size_t ends[2];
    double weight;
} signed_edge;

enum { LONGEST_FRUSTRATED_CYCLE = 64 };

/* The cycles on which not every edge can have its way. That whose weakest edge is strongest comes
 * first, as the bound gains that edge's weight. It reorders the edges. False if memory ran out. */
bool find_frustrated_cycles(size_t variable_count, signed_edge *edges, size_t count,
                            const cycle_search *search);

#endif
