/* The open nodes of a search, each with its own problem. The one with the least bound is taken
 * first. Once they fill much memory, new ones are taken last in, first out, which adds no more. */
#ifndef PROVE_FRONTIER_H
#define PROVE_FRONTIER_H

#include "prove/problem.h"

typedef struct open_node {
    problem *state;
    size_t index;       /* in the tree */
    size_t branched_on; /* the name of its parent's variable, or LPMAP_NONE */
    double bound;
} open_node;

/* A zeroed one is empty. */
typedef struct frontier {
    open_node *nodes; /* a binary heap, and then a stack */
    size_t heap_size, size, capacity;
    size_t bytes, heap_bytes; /* of the problems; the heap grows while they are under the second */
} frontier;

/* Takes the node's problem, also if memory runs out. */
bool frontier_add(frontier *self, open_node node);
open_node frontier_take(frontier *self);

/* INFINITY if it is empty. */
double frontier_bound(const frontier *self);
bool frontier_is_empty(const frontier *self);
void frontier_free(frontier *self);

#endif
