/* Splits the factors into forests, and minimises one by dynamic programming. */
#ifndef SOLVERS_FORESTS_H
#define SOLVERS_FORESTS_H

#include "solvers/run.h"

typedef struct forest_node {
    size_t variable;
    size_t label;      /* in the forest's minimiser */
    double *share;     /* the forest's own costs of the variable */
    double *direction; /* in which the share moves */
    bool is_root;
} forest_node;

typedef struct forest {
    char name[32];
    forest_node *nodes;
    size_t node_count;
    const lpmap_link *
        *links; /* one for each factor, to its variable nearest the root; parents first */
    size_t link_count;
} forest;

typedef struct forest_cover {
    forest *forests;
    size_t count;
    size_t *copies;       /* by variable: the forests that have it */
    double *subtree;      /* by label: scratch */
    double *message;      /* one variable's labels: scratch */
    size_t *best_entries; /* laid out as phi is: scratch */
} forest_cover;

/* Each factor goes into the first forest in which it closes no cycle. All is in memory of the run,
 * and a failure is left there. The shares start at 0. */
void cover_with_forests(lpmap_run *run, forest_cover *cover);

/* The least sum of the shares and of the factors' costs less `least_costs`, which is by term. The
 * minimiser goes to the nodes, and to those variables of `labeling`. */
double minimise_forest(const lpmap_model *model, const forest_cover *cover, const forest *part,
                       const double *least_costs, size_t *labeling);

#endif
