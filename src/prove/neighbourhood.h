/* Large neighbourhoods: some variables get their best labels, given the others, from a prover of
 * their own. */
#ifndef LPMAP_PROVE_NEIGHBOURHOOD_H
#define LPMAP_PROVE_NEIGHBOURHOOD_H

#include "base/index_set.h"
#include "base/random.h"
#include "prove/landscape.h"

/* Puts about `size` variables into the empty set: connected ones, drawn towards costly terms. */
void draw_neighbourhood(const landscape *land, const size_t *labels, size_t size, rng *random,
                        index_set *chosen);

/* Changes the chosen labels if it finds better ones within `work`. Returns whether they are
 * optimal. */
bool solve_neighbourhood(const landscape *land, prover *owner, const index_set *chosen,
                         size_t *labels, size_t work);

#endif
