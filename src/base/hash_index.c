#include "base/hash_index.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

struct hash_slot {
    uint32_t hash;
    uint32_t item_plus_one; /* 0 marks a free slot */
};

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, min_size(sizeof word, size - at));
        hash = scramble(hash + word + 1);
    }
    return hash;
}

size_t hash_index_find(const hash_index *index, uint64_t hash, hash_matcher *matches,
                       const void *key) {
    if (index->count == 0)
        return LPMAP_NONE;
    const size_t mask = index->capacity - 1;
    for (size_t at = (uint32_t)hash & mask; index->slots[at].item_plus_one; at = (at + 1) & mask) {
        const struct hash_slot slot = index->slots[at];
        if (slot.hash == (uint32_t)hash && matches(key, slot.item_plus_one - 1))
            return slot.item_plus_one - 1;
    }
    return LPMAP_NONE;
}

static void place(hash_index *index, struct hash_slot slot) {
    const size_t mask = index->capacity - 1;
    size_t at = slot.hash & mask;
    while (index->slots[at].item_plus_one)
        at = (at + 1) & mask;
    index->slots[at] = slot;
    index->count++;
}

static bool grow(hash_index *index) {
    hash_index grown = {.capacity = max_size(16, 2 * index->capacity)};
    grown.slots = allocate(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t at = 0; at < index->capacity; at++)
        if (index->slots[at].item_plus_one)
            place(&grown, index->slots[at]);
    free(index->slots);
    *index = grown;
    return true;
}

bool hash_index_add(hash_index *index, uint64_t hash, size_t item) {
    if (2 * index->count >= index->capacity && !grow(index))
        return false;
    place(index, (struct hash_slot){(uint32_t)hash, (uint32_t)item + 1});
    return true;
}

void hash_index_free(hash_index *index) {
    free(index->slots);
    *index = (hash_index){0};
}
