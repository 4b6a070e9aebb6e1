/* An order in which a part's variables are eliminated, and the cliques that it makes. They form a
 * junction tree: a part is minimised over them, and its distribution is written over them. */
#ifndef MODEL_CLIQUES_H
#define MODEL_CLIQUES_H

#include "model/regions.h"

typedef struct clique {
    lpmap_scope over; /* its last variable goes here, and the others are shared with the parent */
    size_t size;
    size_t parent; /* a later clique; LPMAP_NONE if there is only the one variable */
    size_t first_child, next_sibling;
    size_t first_link, link_count; /* in the tree's `links` */
} clique;

typedef struct clique_tree {
    clique *cliques;
    size_t count;
    const region_link **links; /* by clique: each is in the first one that has its variables */
    size_t link_count;
    size_t entries, largest;
    bool is_forest; /* no two of its links close a cycle */
    pool memory;
} clique_tree;

/* Of the part's links up to the serial `until`. It takes next the variable with the fewest
 * neighbours. LPMAP_ERROR_LIMIT means too wide. The tree must be freed also after a failure. */
lpmap_status plan_elimination(const lpmap_relaxation *graph, size_t part, size_t until,
                              clique_tree *tree, lpmap_error *error);
void clique_tree_free(clique_tree *tree);

static inline lpmap_scope separator_of(const clique *own) {
    return (lpmap_scope){own->over.arity - 1, own->over.variables};
}

#endif
