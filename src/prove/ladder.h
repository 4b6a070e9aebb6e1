/* Paces depth-first searches for ever higher bounds, each with a few times the work of the last.
 * So the bound rises as time goes by, at a small cost to the last search. */
#ifndef LPMAP_PROVE_LADDER_H
#define LPMAP_PROVE_LADDER_H

#include "prove/problem.h"

typedef struct ladder {
    double rise, step; /* that the last search has proved, and from there to the next one's aim */
    size_t last_work;
} ladder;

/* `known` is a bound that is not worth proving again. */
ladder ladder_begin(const problem *root, double known);
size_t ladder_work_allowed(const ladder *self);

/* After a search, whether it has reached its aim or run out of work. */
void ladder_climb(ladder *self, bool has_reached, size_t work, double gap);

#endif
