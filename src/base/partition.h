/* Disjoint sets of the numbers under some count. Each item points towards the root of its set. */
#ifndef BASE_PARTITION_H
#define BASE_PARTITION_H

#include "base/memory.h"

static inline void partition_reset(size_t *parents, size_t count) {
    for (size_t item = 0; item < count; item++)
        parents[item] = item;
}

/* Each item by itself. NULL if memory ran out. */
static inline size_t *partition_new(pool *memory, size_t count) {
    size_t *parents = pool_allocate(memory, count, sizeof *parents);
    if (parents)
        partition_reset(parents, count);
    return parents;
}

static inline size_t partition_root(size_t *parents, size_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

/* False if the two were in one set already. */
static inline bool partition_join(size_t *parents, size_t a, size_t b) {
    const size_t first = partition_root(parents, a), second = partition_root(parents, b);
    parents[second] = first;
    return first != second;
}

#endif
