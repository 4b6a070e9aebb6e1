/* Numbers the names that it is given, and finds them again. A zeroed dictionary is empty. */
#ifndef IO_DICTIONARY_H
#define IO_DICTIONARY_H

#include "base/hash_index.h"

typedef struct dictionary_word {
    size_t group; /* the same name may stand in several groups */
    size_t start; /* in `text` */
    size_t value; /* the owner's; LPMAP_NONE at first */
} dictionary_word;

typedef struct dictionary {
    dictionary_word *words;
    size_t count, capacity;
    char *text;
    size_t text_size, text_capacity;
    hash_index index;
} dictionary;

/* The word's number, or LPMAP_NONE. */
size_t dictionary_find(const dictionary *names, size_t group, const char *name);

/* Finds the word, or adds it. */
lpmap_status dictionary_enter(dictionary *names, size_t group, const char *name, size_t *word,
                              lpmap_error *error);
void dictionary_free(dictionary *names);

static inline const char *dictionary_name(const dictionary *names, size_t word) {
    return names->text + names->words[word].start;
}

#endif
