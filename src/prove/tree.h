/* Branch and bound, with messages at every node. It dives from the open node with the least bound,
 * so both bounds move, and it can pause between any two nodes. */
#ifndef PROVE_TREE_H
#define PROVE_TREE_H

#include "prove/problem.h"

typedef struct tree tree;

/* Starts from a copy of the problem and of its proof so far. NULL if memory ran out. */
tree *tree_new(const problem *root);

/* Searches until the prover's work reaches `work_limit`. Returns false once there is no more that
 * it can do: the proof is complete, or too large to go on with. */
bool tree_grow(tree *self, size_t work_limit);

double tree_bound(const tree *self);

/* Offers its proof to the prover, with a leaf for each open node, and frees the tree. */
void tree_finish(tree *self);

#endif
