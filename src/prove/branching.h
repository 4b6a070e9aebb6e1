/* Where to branch. */
#ifndef PROVE_BRANCHING_H
#define PROVE_BRANCHING_H

#include "prove/problem.h"

/* What a search has learned of the model's variables, by their names. */
typedef struct experience {
    double *failures;    /* how often a branch on each closed at once */
    size_t last_failure; /* or LPMAP_NONE */
} experience;

/* Returns a variable with several labels, and marks in `promising` some of them, but not all. */
size_t choose_branch(const problem *self, const experience *past, bool *promising);

#endif
