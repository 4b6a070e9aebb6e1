/* The judge's test of a fixed point: which labels keep, in every factor, an entry of small slack.
 * The solvers stop by a test of their own. */
#ifndef JUDGE_CONSISTENCY_H
#define JUDGE_CONSISTENCY_H

#include "verify/judge/ledger.h"

typedef enum slack_measure {
    SLACK_AS_IT_IS,
    SLACK_UNEXPLAINED /* less all that a sound solver's rounding could explain */
} slack_measure;

typedef struct consistency {
    double epsilon;   /* the least that leaves every variable a label, rounded up */
    size_t emptied;   /* a variable that has none left at a smaller one */
    size_t *greatest; /* the caller's room for each variable's greatest label at it; may be NULL */
} consistency;

/* Looks at no epsilon under `least`. The ledger's minima must be current. */
lpmap_status find_consistency(const ledger *book, slack_measure measure, double least,
                              consistency *found, lpmap_error *error);

#endif
