/* A set of the numbers under some size, in the order they came. */
#ifndef BASE_INDEX_SET_H
#define BASE_INDEX_SET_H

#include "base/memory.h"

typedef struct index_set {
    size_t *items;
    bool *contains;
    size_t count;
} index_set;

static inline void index_set_init(index_set *set, pool *memory, size_t size) {
    POOL_ARRAY(memory, set->items, size);
    POOL_ARRAY(memory, set->contains, size);
    set->count = 0;
}

/* Whether it is new. */
static inline bool index_set_add(index_set *set, size_t item) {
    if (set->contains[item])
        return false;
    set->contains[item] = true;
    set->items[set->count++] = item;
    return true;
}

static inline void index_set_empty(index_set *set) {
    while (set->count > 0)
        set->contains[set->items[--set->count]] = false;
}

#endif
