/* Depth-first search with cheap nodes. Variables are chosen by the conflicts that their terms were
 * in, and each search starts from what the earlier ones have learnt about those. */
#ifndef LPMAP_PROVE_DIVE_H
#define LPMAP_PROVE_DIVE_H

#include "prove/ladder.h"
#include "prove/problem.h"

/* Zeroed, it has not begun. */
typedef struct diver {
    double *weights; /* by variable of the model */
    ladder pace;
    double bound; /* that it has proved */
    double gap;   /* of the last root */
} diver;

/* Searches once. Returns false if nothing more can be done. */
bool dive(diver *self, const problem *root);
void diver_free(diver *self);

#endif
