/* Turns a script into the text of a certificate, record by record, as the checker asks for it.
 *
 * Any node may be a leaf. So when time is up, the recital ends each open node at once, and what the
 * checker has read is a whole proof of a weaker bound. */
#ifndef PROVE_RECITAL_H
#define PROVE_RECITAL_H

#include "base/streams.h"
#include "prove/prover.h"

typedef struct recital {
    const prover *search; /* whose proof and labelings it recites */
    stage *work;
    FILE *copy;   /* gets all the text; may be NULL */
    size_t batch; /* bytes between two looks at the clock */
    bool was_cut;
    size_t bytes;

    script_reader records;
    size_t open_nodes;
    char *text;
    size_t size, capacity, given;
    bool failed;
} recital;

/* The first four fields must be set, and the rest zeroed. `origin` is the certificate's `model`
 * line without that word, or NULL. Call recital_free also after a failure. */
lpmap_status recital_begin(recital *self, const char *origin, lpmap_error *error);
void recital_free(recital *self);

/* Its context is a `recital`. */
byte_reader recital_read;

#endif
