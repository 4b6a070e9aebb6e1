/* A solver's primal iterate: how far mu is from the local polytope, and what it costs. A claim
 * takes time in proportion to the terms whose mu has changed, and to their links. */
#ifndef JUDGE_PRIMAL_H
#define JUDGE_PRIMAL_H

#include "base/index_set.h"
#include "verify/judge/rulings.h"

/* A zeroed one has seen no mu. */
typedef struct primal_book {
    struct primal_term *terms;
    struct primal_total *tree; /* a heap of sums and maxima, with the terms as its leaves */
    double *sums;              /* by label: the nodes' mu */
    double *marginals;         /* laid out as phi is: the factors' */
    index_set changed;
    size_t shown;
    pool memory;
} primal_book;

typedef struct primal_claim {
    double value, epsilon;
    size_t step;
} primal_claim;

/* False if memory ran out. */
bool primal_set_mu(primal_book *book, const lpmap_model *model, size_t term, const double *weights);

/* Rules on the claim, and returns what its value was allowed. */
tolerance primal_check(primal_book *book, const lpmap_model *model, const yardstick *scale,
                       const lpmap_lp_solution *lp, primal_claim claim, rulings *ruled);

void primal_free(primal_book *book);

#endif
