/* Simulated annealing. A forbidden entry costs a penalty, which rises while it is in use and then
 * fades, so the walk crosses hard constraints and is driven out of them again. */
#ifndef LPMAP_PROVE_ANNEALING_H
#define LPMAP_PROVE_ANNEALING_H

#include "base/random.h"
#include "prove/landscape.h"

typedef struct annealing_run {
    size_t *labels; /* where it starts, and then the best that it met, if that is better */
    double energy;  /* of those; INFINITY if they are forbidden */
    double ceiling; /* an entry from here up counts as forbidden */
    double heat;    /* 1 forgets the start, and towards 0 it stays near */
    size_t work;    /* about how much it may do */
    rng *random;
} annealing_run;

void run_annealing(const landscape *land, prover *owner, annealing_run *run);

#endif
