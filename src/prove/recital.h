/* Turns a script into the text of a certificate, record by record, as the checker asks for it.
 *
 * Any node may be a leaf. So when time is up, the recital ends each open node at once, and what the
 * checker has read is a whole proof of a weaker bound. */
#ifndef PROVE_RECITAL_H
#define PROVE_RECITAL_H

#include "base/stage.h"
#include "base/streams.h"
#include "prove/script.h"

typedef struct recital {
    const script *proof;
    stage *work;
    FILE *copy; /* gets all the text; may be NULL */
    bool was_cut;
    size_t bytes;

    int unit;
    size_t next_cell, open_nodes;
    FILE *stream; /* into `text`, which holds one record */
    char *text;
    size_t size, given;
} recital;

/* The first three fields must be set, and the rest zeroed. `labeling` may be NULL. Call
 * recital_free also after a failure. */
lpmap_status recital_begin(recital *self, const size_t *labeling, size_t variables,
                           lpmap_error *error);
void recital_free(recital *self);

/* Its context is a `recital`. */
byte_reader recital_read;

#endif
