#include "model/permutations.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct known_permutation {
    permutation key;
    size_t result;
};

typedef struct search {
    const permutations *all;
    const permutation *wanted;
} search;

permutation permutation_of(size_t table, size_t arity, const size_t *order) {
    permutation made = {.table = table};
    for (size_t k = 0; k < arity; k++)
        made.order[k] = (unsigned char)order[k];
    return made;
}

static bool is_wanted(const void *key, size_t item) {
    const search *query = key;
    return memcmp(&query->all->known[item].key, query->wanted, sizeof(permutation)) == 0;
}

size_t permutations_find(const permutations *all, const permutation *wanted) {
    const size_t item = hash_index_find(&all->index, hash_bytes(0, wanted, sizeof *wanted),
                                        is_wanted, &(search){all, wanted});
    return item == LPMAP_NONE ? LPMAP_NONE : all->known[item].result;
}

bool permutations_add(permutations *all, const permutation *made, size_t result) {
    const size_t item = all->index.count;
    if (!RESERVE(all->known, all->capacity, item + 1))
        return false;
    all->known[item] = (struct known_permutation){*made, result};
    return hash_index_add(&all->index, hash_bytes(0, made, sizeof *made), item);
}

void permutations_free(permutations *all) {
    free(all->known);
    hash_index_free(&all->index);
    *all = (permutations){0};
}
