#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *allocate(size_t count, size_t size) {
    return calloc(count ? count : 1, size);
}

void *duplicate(const void *items, size_t count, size_t size) {
    void *copy = allocate(count, size);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

bool reserve(void *address_of_array, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity)
        return true;
    const size_t grown = max_size(max_size(needed, 16), *capacity * 2);
    void *array;
    memcpy(&array, address_of_array, sizeof array);
    array = reallocarray(array, grown, size);
    if (!array)
        return false;
    memcpy(address_of_array, &array, sizeof array);
    *capacity = grown;
    return true;
}

union pool_block {
    union pool_block *next;
    max_align_t alignment;
};

void *pool_allocate(pool *memory, size_t count, size_t size) {
    union pool_block *block = NULL;
    if (size == 0 || count <= (SIZE_MAX - sizeof *block) / size)
        block = calloc(1, sizeof *block + count * size);
    if (!block) {
        memory->failed = true;
        return NULL;
    }
    block->next = memory->blocks;
    memory->blocks = block;
    return block + 1;
}

static char *aligned_up(char *address, size_t alignment) {
    return address + (alignment - (uintptr_t)address % alignment) % alignment;
}

void ask_for_huge_pages(void *block, size_t bytes) {
    const size_t huge_page = (size_t)1 << 21;
    if (!block || bytes < 2 * huge_page)
        return;
    char *first = aligned_up(block, huge_page);
    const size_t pages = (bytes - (size_t)(first - (char *)block)) / huge_page;
    madvise(first, pages * huge_page, MADV_HUGEPAGE);
}

void *pool_allocate_vectors(pool *memory, size_t count, size_t size) {
    enum { CACHE_LINE = 64 };
    char *block = pool_allocate(memory, count + CACHE_LINE / size + 1, size);
    ask_for_huge_pages(block, count * size);
    return block ? aligned_up(block, CACHE_LINE) : NULL;
}

void pool_free(pool *memory) {
    while (memory->blocks) {
        union pool_block *next = memory->blocks->next;
        free(memory->blocks);
        memory->blocks = next;
    }
}
