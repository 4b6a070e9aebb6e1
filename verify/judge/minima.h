/* theta^phi under a ledger's phi: an entry, its slack, and a term's minimum. */
#ifndef JUDGE_MINIMA_H
#define JUDGE_MINIMA_H

#include "verify/judge/accounts.h"

/* The entry with these labels, whose own cost is given. `summed` (may be NULL) gets the magnitudes
 * in it. */
amount entry_amount(const ledger *book, size_t term, const size_t *labels, double cost,
                    double *summed);

typedef struct slack_amount {
    double value, doubt;
    double unexplained; /* the part that a sound solver's rounding does not account for */
    double summed;
} slack_amount;

/* Of a live entry, under minima that are current. */
slack_amount slack_of_labels(const ledger *book, size_t term, const size_t *labels, double cost);

/* Of any entry: infinite unless it is live. */
slack_amount slack_of_entry(const ledger *book, size_t term, size_t entry);

/* That which a labeling selects in a term, a cluster or a part. */
slack_amount slack_of_labeling(const ledger *book, size_t term, const size_t *labeling);

/* NO_ENTRY if none is finite. Unless `sharply`, plain doubles do where they are close enough. */
amount find_minimum(const ledger *book, size_t term, bool sharply);

#endif
