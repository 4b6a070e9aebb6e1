/* Keeps a ledger's accounts current as phi changes, step by step. */
#ifndef JUDGE_LEDGER_H
#define JUDGE_LEDGER_H

#include "verify/judge/accounts.h"

/* What a step did to the bound. */
typedef struct step_change {
    bool fell; /* by more than the allowances */
    double gain, doubt;
    size_t worst_term;
} step_change;

/* The model must not be infeasible, and only dead labels may be excluded. The ledger keeps its
 * arguments, and must be freed also after a failure. */
lpmap_status ledger_init(ledger *book, const lpmap_model *model, const yardstick *scale,
                         const bool *excluded, double peak_limit, lpmap_error *error);
void ledger_free(ledger *book);

/* `values` must be finite on labels that a finite labeling may have. `are_moderate` says that
 * none at all is past LARGEST_PHI. */
void ledger_set_phi(ledger *book, const lpmap_link *link, const double *values, bool are_moderate);

/* Makes room for a link of the graph, which may be new. False if memory ran out. */
bool ledger_open_link(ledger *book, const lpmap_relaxation *graph, struct part_plans *plans,
                      const region_link *link);

/* To be called before `held` is copied into the link. Each is finite or INFINITY. */
void ledger_set_held(ledger *book, const region_link *link, const double *held);

/* With `must_rise`, a fall is looked at more closely before it is reported. */
void ledger_end_step(ledger *book, bool must_rise, step_change *change);

/* D(phi), the constant included; NO_ENTRY if a term has nothing finite left. */
amount ledger_bound(ledger *book);

/* Takes every minimum again in wide sums, for the last digits of a report. */
void ledger_sharpen(ledger *book);

#endif
