/* The live entries of small factors, as flat lists. One loop over such a list is far quicker than a
 * nest of short ones, and passes over nothing that is forbidden. */
#ifndef LPMAP_MODEL_ENTRY_LISTS_H
#define LPMAP_MODEL_ENTRY_LISTS_H

#include "model/model.h"

enum { LISTED_ARITY = 5, MOST_LISTED_ENTRIES = 256 };

typedef struct live_entry {
    double cost;
    uint8_t labels[LISTED_ARITY]; /* 0 past the factor's arity */
} live_entry;

typedef struct entry_span {
    const live_entry *first, *end; /* NULL for a factor that is not listed */
} entry_span;

/* By factor. Edges are listed up to `most_in_an_edge` entries, and a large model in part.
 * `excluded` is by label. NULL, with memory->failed set, if memory runs out. */
entry_span *list_live_entries(const lpmap_model *model, const bool *excluded,
                              size_t most_in_an_edge, pool *memory);

#endif
