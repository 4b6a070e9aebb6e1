#include "prove/frontier.h"

#include <math.h>
#include <stdlib.h>

/* Of equal bounds the newest goes first, so that a search for any labeling at all stays deep. */
static bool goes_before(const open_node *a, const open_node *b) {
    return a->bound != b->bound ? a->bound < b->bound : a->index > b->index;
}

bool frontier_add(frontier *self, open_node node) {
    if (!RESERVE(self->nodes, self->capacity, self->size + 1)) {
        problem_free(node.state);
        return false;
    }
    size_t at = self->size++;
    if (at == self->heap_size && self->bytes < self->heap_bytes) {
        self->heap_size++;
        for (; at > 0 && goes_before(&node, &self->nodes[(at - 1) / 2]); at = (at - 1) / 2)
            self->nodes[at] = self->nodes[(at - 1) / 2];
    }
    self->nodes[at] = node;
    self->bytes += problem_bytes(node.state);
    return true;
}

/* Puts `node` in the place of the heap's first, and returns that one. */
static open_node replace_first(frontier *self, open_node node) {
    const open_node first = self->nodes[0];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < self->heap_size; at = child) {
        if (child + 1 < self->heap_size &&
            goes_before(&self->nodes[child + 1], &self->nodes[child]))
            child++;
        if (!goes_before(&self->nodes[child], &node))
            break;
        self->nodes[at] = self->nodes[child];
    }
    self->nodes[at] = node;
    return first;
}

open_node frontier_take(frontier *self) {
    open_node node = self->nodes[--self->size];
    if (self->heap_size > self->size) {
        self->heap_size--;
        node = replace_first(self, node);
    }
    self->bytes -= problem_bytes(node.state);
    return node;
}

double frontier_bound(const frontier *self) {
    double bound = self->heap_size > 0 ? self->nodes[0].bound : INFINITY;
    for (size_t k = self->heap_size; k < self->size; k++)
        bound = fmin(bound, self->nodes[k].bound);
    return bound;
}

bool frontier_is_empty(const frontier *self) {
    return self->size == 0;
}

void frontier_free(frontier *self) {
    for (size_t k = 0; k < self->size; k++)
        problem_free(self->nodes[k].state);
    free(self->nodes);
    *self = (frontier){0};
}
