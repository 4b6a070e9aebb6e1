/* Finds the items of somebody else's array by their hash. A zeroed index is empty. */
#ifndef BASE_HASH_INDEX_H
#define BASE_HASH_INDEX_H

#include <lpmap/base.h>

typedef struct hash_index {
    struct hash_slot *slots;
    size_t capacity; /* a power of two */
    size_t count;
} hash_index;

/* Continues `hash` over the bytes. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

typedef bool hash_matcher(const void *key, size_t item);

/* The item with this hash that `matches` accepts, or LPMAP_NONE. */
size_t hash_index_find(const hash_index *index, uint64_t hash, hash_matcher *matches,
                       const void *key);

/* Items must be under 2^32 - 1. False if memory ran out. */
bool hash_index_add(hash_index *index, uint64_t hash, size_t item);
void hash_index_free(hash_index *index);

#endif
