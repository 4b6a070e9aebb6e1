/* Allocation with checked sizes. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed. NULL only on failure, also for a count of 0. */
void *allocate(size_t count, size_t size);
void *duplicate(const void *items, size_t count, size_t size);

/* Advice that speeds up passes over a large block. `block` may be NULL. */
void ask_for_huge_pages(void *block, size_t bytes);

/* Makes room for `needed` items in the array that `address_of_array` points at, by doubling.
 * On failure the array stays as it was. */
bool reserve(void *address_of_array, size_t *capacity, size_t needed, size_t size);
#define RESERVE(array, capacity, needed) reserve(&(array), &(capacity), (needed), sizeof *(array))

/* Allocations that are freed together. A failure is remembered, so one test serves a whole batch.
 * A zeroed pool is empty. */
typedef struct pool {
    union pool_block *blocks;
    bool failed;
} pool;

void *pool_allocate(pool *memory, size_t count, size_t size);

/* Starts on a cache line, and if it is large, asks for huge pages. */
void *pool_allocate_vectors(pool *memory, size_t count, size_t size);
void pool_free(pool *memory);
#define POOL_ARRAY(memory, array, count)                                                           \
    ((array) = pool_allocate((memory), (count), sizeof *(array)))

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

/* For qsort. */
static inline int compare_sizes(const void *first, const void *second) {
    const size_t a = *(const size_t *)first, b = *(const size_t *)second;
    return (a > b) - (a < b);
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

#endif
