/* Searches on mini-buckets, whose tables grow whenever a search costs about as much as they did. */
#ifndef LPMAP_PROVE_DEEPENING_H
#define LPMAP_PROVE_DEEPENING_H

#include "prove/ladder.h"
#include "prove/pseudo_tree.h"

/* Zeroed, it has not begun. */
typedef struct deepening {
    buckets tables;
    pseudo_tree shape;
    size_t allowance, building_work;
    double bound;      /* the best that it has proved, once it has an allowance */
    double root_bound; /* of the problem that the tables came from */
    ladder pace;
} deepening;

/* Builds tables from `root`, or searches once. Returns false if nothing more can be done. */
bool deepen(deepening *self, const problem *root);
void deepening_free(deepening *self);

#endif
