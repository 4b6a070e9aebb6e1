/* The labels that the LP is restricted to, with the phi and the mu found for them so far.
 *
 * A variable is free if it keeps two labels or more. Only a factor over two free variables needs
 * rows and columns: any other has its variables' mu, and phi folds its costs into them. */
#ifndef LP_WARM_RESTRICTION_H
#define LP_WARM_RESTRICTION_H

#include "lp/accept.h"

typedef struct restriction {
    const lpmap_model *model;
    double *phi;
    bool *dropped;  /* by label. Every kept one has a finite entry of kept ones in each factor. */
    size_t *kept;   /* by variable: how many */
    bool has_begun; /* every variable keeps a label */
    bool *unsolved; /* by variable: its part of the LP has changed since it was last solved */
    bool *unpriced; /* by variable: phi has moved near its dropped labels */

    double *label_weight; /* mu, by label */
    support *factor_mu;   /* by factor; empty for the product of its variables' mu */

    /* A term's key, as in the simplex for generalised upper bounds, is its heaviest entry. Reduced
     * costs are measured from it. */
    size_t *key_label; /* by variable */
    size_t *key_entry; /* by factor, where `factor_mu` is not empty */

    /* By table. A cost over it may stand for "forbidden", and is not relied on as a support. */
    double *ordinary_cost;
    size_t *pending; /* labels whose supports are yet to be kept, as variable and label in turn */
    pool memory;
} restriction;

/* Keeps no label yet. Must be freed also after a failure. */
lpmap_status restriction_init(restriction *part, const lpmap_model *model, double *phi,
                              lpmap_error *error);
void restriction_free(restriction *part);

/* Keeps a live label, and whatever others it needs to have a finite entry in every factor. Each
 * variable must keep a label already. Returns whether it was dropped before. */
bool restriction_keep(restriction *part, size_t variable, size_t label);

/* Keeps the labels that `dropped` has been set to leave, which must include every key. */
void restriction_begin(restriction *part);

/* The variable and those that share a factor with it. */
void restriction_mark_unpriced(restriction *part, size_t variable);

/* Makes phi zero at the variable's key, which changes no slack and leaves it no offset to carry.
 */
void restriction_center_phi(restriction *part, size_t variable);

size_t free_variables_of(const restriction *part, size_t factor);

/* theta^phi of a term's entries, less that of its key. Differences are taken first, so that an
 * offset in the costs takes no digits. */
typedef struct reducer {
    size_t arity;
    const double *phi[LPMAP_MAX_ARITY];
    double key_phi[LPMAP_MAX_ARITY];
    double key_cost;
    double magnitude; /* of the key's phi */
} reducer;

void reducer_init(reducer *from_key, const restriction *part, size_t factor);

static inline double reduced_entry(const reducer *from_key, const size_t *labels, double cost) {
    cost -= from_key->key_cost;
    for (size_t k = 0; k < from_key->arity; k++)
        cost -= from_key->phi[k][labels[k]] - from_key->key_phi[k];
    return cost;
}

/* The same for a label. `magnitude` gets the sum of those in it. */
double reduced_label(const restriction *part, size_t variable, size_t label, double *magnitude);

/* The product of the variables' mu at an entry of a factor. */
double product_weight(const restriction *part, size_t factor, const size_t *labels);

/* Appends mu on every term. False if memory ran out. */
bool restriction_read_mu(const restriction *part, support *mu);

#endif
