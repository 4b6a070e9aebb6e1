/* Remembers which stored table is another with its variables reordered. Zeroed, it is empty. */
#ifndef MODEL_PERMUTATIONS_H
#define MODEL_PERMUTATIONS_H

#include "base/hash_index.h"

typedef struct permutation {
    size_t table;
    unsigned char order[LPMAP_MAX_ARITY]; /* as for table_permuted, then zeros */
} permutation;

typedef struct permutations {
    struct known_permutation *known;
    size_t capacity;
    hash_index index;
} permutations;

permutation permutation_of(size_t table, size_t arity, const size_t *order);

/* The resulting table, or LPMAP_NONE. */
size_t permutations_find(const permutations *all, const permutation *wanted);

/* False if memory ran out. */
bool permutations_add(permutations *all, const permutation *made, size_t result);
void permutations_free(permutations *all);

#endif
