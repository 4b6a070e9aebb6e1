/* The judge's own copy of phi, and of each term's minimum under it.
 *
 * A solver rounds, so each minimum is kept as a range. Every label has an allowance: the largest
 * magnitude that was ever summed on it, times the solver's precision and the drift of its
 * updates. The range runs from the least entry with its allowances taken off to the least with
 * them added. A huge cost therefore widens nothing unless it takes part in a minimum. */
#ifndef VERIFY_LEDGER_H
#define VERIFY_LEDGER_H

#include "model/model.h"
#include "model/sum.h"

typedef struct range {
    double low, high;
} range;

static inline double middle(range values) {
    return (values.low + values.high) / 2;
}

/* A set of terms, in the order they came. */
typedef struct term_set {
    size_t *terms;
    bool *contains;
    size_t count;
} term_set;

/* The sums over a subtree of terms, recomputed only when they are asked for. */
typedef struct subtotal {
    range minimum;
    double magnitude;
    bool stale;
} subtotal;

typedef struct ledger {
    const lpmap_model *model;
    double precision, noise; /* relative, and absolute for each term */
    double *phi;
    wide_sum *node_costs; /* theta^phi, by label */
    double *magnitude;    /* by label: of what is summed in it now */
    double *peak;         /* by label: the largest that magnitude has been */
    double peak_limit;    /* a solver cannot buy tolerance by blowing phi up */
    size_t *updates;      /* by variable */
    double *drift;        /* by variable: the relative error that so many updates may leave */
    size_t total_updates, most_updates;

    subtotal *tree;   /* a heap: node k has the children 2k and 2k + 1, and the terms are leaves */
    term_set stale;   /* terms whose leaf is out of date */
    term_set touched; /* terms that changed in this step */
    range *before;    /* by term: its minimum when this step began */
    range *row_shifts, *column_shifts; /* scratch: what a factor's variables add to its entries */
    bool *none_excluded;               /* by label */
    pool memory;
} ledger;

/* What a step did to the bound. */
typedef struct step_change {
    bool fell; /* by more than the allowances */
    double amount;
    double doubt; /* a fall of up to this would have passed */
    size_t worst_term;
} step_change;

/* The model must not be infeasible. Must be freed also after a failure. */
lpmap_status ledger_init(ledger *book, const lpmap_model *model, double precision, double noise,
                         lpmap_error *error);
void ledger_free(ledger *book);

/* `values` must be finite on live labels. */
void ledger_set_phi(ledger *book, const lpmap_link *link, const double *values);

/* With `must_rise`, a fall is looked at more closely before it is reported. */
step_change ledger_end_step(ledger *book, bool must_rise);

/* The values that a sound solver could give for D(phi), the constant included. */
range ledger_bound(ledger *book);

/* The least that it could give if its minima also range over dead labels. Visits every entry. */
double ledger_bound_with_dead_labels(ledger *book);

double ledger_allowance(const ledger *book, size_t variable, size_t label);

/* The allowances on all labels of a labeling. */
double ledger_labeling_allowance(const ledger *book, const size_t *labeling);

#endif
