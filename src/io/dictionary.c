#include "io/dictionary.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct word_key {
    const dictionary *names;
    size_t group;
    const char *name;
} word_key;

static uint64_t hash_of(size_t group, const char *name) {
    return hash_bytes(hash_bytes(0, &group, sizeof group), name, strlen(name));
}

static bool is_same_word(const void *key, size_t word) {
    const word_key *wanted = key;
    return wanted->names->words[word].group == wanted->group &&
           strcmp(dictionary_name(wanted->names, word), wanted->name) == 0;
}

size_t dictionary_find(const dictionary *names, size_t group, const char *name) {
    return hash_index_find(&names->index, hash_of(group, name), is_same_word,
                           &(word_key){names, group, name});
}

lpmap_status dictionary_enter(dictionary *names, size_t group, const char *name, size_t *word,
                              lpmap_error *error) {
    *word = dictionary_find(names, group, name);
    if (*word != LPMAP_NONE)
        return LPMAP_OK;
    const size_t size = strlen(name) + 1;
    if (!RESERVE(names->words, names->capacity, names->count + 1) ||
        !RESERVE(names->text, names->text_capacity, names->text_size + size) ||
        !hash_index_add(&names->index, hash_of(group, name), names->count))
        return FAIL_MEMORY(error);
    memcpy(names->text + names->text_size, name, size);
    names->words[names->count] = (dictionary_word){group, names->text_size, LPMAP_NONE};
    names->text_size += size;
    *word = names->count++;
    return LPMAP_OK;
}

void dictionary_free(dictionary *names) {
    free(names->words);
    free(names->text);
    hash_index_free(&names->index);
}
