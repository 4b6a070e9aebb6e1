/* Extends phi to the dropped labels, and keeps those that it cannot be extended to. */
#ifndef LP_WARM_PRICING_H
#define LP_WARM_PRICING_H

#include "base/stage.h"
#include "lp/warm/restriction.h"

typedef struct pricer {
    restriction *part;
    stage *work;
    double *total, *magnitude; /* by label of one variable */
    double *minima;            /* by link and label of one variable */
    double *added;             /* by label of one neighbour */
    size_t *wanted;            /* by variable: its label of the most negative total, or NONE */
    pool memory;
} pricer;

/* Must be freed also after a failure. */
lpmap_status pricer_init(pricer *prices, restriction *part, stage *work, lpmap_error *error);
void pricer_free(pricer *prices);

/* Keeps the labels whose slack, with their factors' added, is within `margin` of their variable's
 * best, and puts mu on that best one. `labeling` (may be NULL) is kept too, and wins ties. */
void keep_low_slack_labels(pricer *prices, double margin, const size_t *labeling);

/* Prices the unpriced variables. Returns how many labels were under -`tolerance`, and now kept. */
size_t price_labels(pricer *prices, double tolerance);

#endif
