/* A place where TRW-S keeps one message for each edge, in numbers narrower than doubles. Between
 * iterations that is the message to the edge's earlier end. */
#ifndef LPMAP_SOLVERS_NARROW_STORE_H
#define LPMAP_SOLVERS_NARROW_STORE_H

#include "solvers/run.h"

typedef struct narrow_store {
    void *state; /* NULL if this kind of store does not suit the model, or memory ran out */

    /* A pass in each direction. Returns a number that is a rounding under the bound, or at it. */
    double (*iterate)(void *state);

    /* The k-th of the edges from a variable to later ones, or LPMAP_NONE. */
    size_t (*later_edge)(const void *state, size_t variable, size_t k);
    message_reader *read;

    /* Before the first pass. A constant may be lost. */
    void (*write)(void *state, size_t factor, const double *message);

    /* Offers a labeling, after local search if the run allows it. NULL leaves both to others. */
    void (*round)(void *state);
} narrow_store;

/* For a grid with Potts, truncated linear or binary edges. It needs none of the model's links. */
narrow_store grid_store(lpmap_run *run);

/* For any pairwise model. */
narrow_store float_store(lpmap_run *run);

#endif
