/* Branch and bound on a pseudo tree: the bounds of subtrees add, and each is kept for when its
 * border's labels recur. The mini-buckets' tables are the heuristic, so no cost moves. */
#ifndef LPMAP_PROVE_AND_OR_H
#define LPMAP_PROVE_AND_OR_H

#include "prove/pseudo_tree.h"

/* Tries to raise the buckets' bound by `rise`, or up to the goal if that is less, and offers the
 * proof, and the optimum if it lies below. False if the prover's work, with that of the check,
 * reached `work_limit` first.
 */
bool search_and_or(const buckets *tables, const pseudo_tree *shape, double rise, size_t work_limit);

#endif
