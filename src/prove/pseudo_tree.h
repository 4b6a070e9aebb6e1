/* The variables of mini-buckets as a tree, in which the subtrees under a variable share no table.
 * Once a variable and those above it have labels, each of these subtrees is a problem of its own.
 */
#ifndef LPMAP_PROVE_PSEUDO_TREE_H
#define LPMAP_PROVE_PSEUDO_TREE_H

#include "prove/buckets.h"

typedef struct subtree {
    size_t variable;
    table *const *tables;
    size_t table_count;
    struct subtree *parent, *first_child, *next_sibling; /* the largest sibling comes last */
    size_t size;
    size_t check_work; /* for a branch on the variable */
    size_t *border;    /* the variables above it that its tables have */
    size_t border_count;
    bool matters; /* else it costs nothing under any border, and is no child of anything */
    bool is_kept; /* its border's labels can recur */
    size_t
        group; /* its number in the proof, or LPMAP_NONE if it is searched as part of its parent */
} subtree;

typedef struct pseudo_tree {
    subtree *nodes; /* in the order of elimination, and last the top, which has no variable */
    size_t count;   /* without that one */
    pool memory;
} pseudo_tree;

/* Adds to the buckets' proof, which then takes no more moves. Free the memory after a failure too.
 */
bool pseudo_tree_build(pseudo_tree *self, const buckets *tables);

#endif
