/* The judge's own copy of phi, and of each term's minimum under it.
 *
 * A minimum is kept twice: as it truly is, and as the range that a sound solver could find. For the
 * range every label has an allowance: the largest magnitude that was ever summed on it, times the
 * solver's precision and the drift of its updates. The range runs from the least entry with its
 * allowances taken off to the least with them added. A huge cost therefore widens nothing unless it
 * takes part in a minimum. */
#ifndef VERIFY_JUDGE_ACCOUNTS_H
#define VERIFY_JUDGE_ACCOUNTS_H

#include "model/model.h"
#include "verify/judge/tolerance.h"

typedef struct range {
    double low, high;
} range;

static inline double width(range values) {
    return values.high - values.low;
}

/* An entry of theta^phi, a minimum, or a sum of minima. */
typedef struct amount {
    wide_sum value;
    double doubt;     /* the most by which the judge's own arithmetic may be off */
    double allowance; /* for the labels in it; not kept for sums */
    range allowed;    /* what a sound solver could make of it */
} amount;

/* A set of terms, in the order they came. */
typedef struct term_set {
    size_t *terms;
    bool *contains;
    size_t count;
} term_set;

/* The sums over a subtree of terms, recomputed only when they are asked for. */
typedef struct subtotal {
    amount minimum;
    double magnitude;
    bool stale;
} subtotal;

typedef struct ledger {
    const lpmap_model *model;
    const yardstick *scale;
    const bool *excluded; /* by label: those that no minimum ranges over */
    bool *left_node;      /* by label: those, and the ones that are infinite in their node */
    double *phi;          /* -INFINITY where the solver has given up on a dead label */
    wide_sum *node_costs; /* theta^phi, by label */
    double *node_doubt;   /* by label: what that sum may have lost */
    double *magnitude;    /* by label: of what is summed in it now */
    double *peak;         /* by label: the largest that magnitude has been */
    double peak_limit;    /* a solver cannot buy tolerance by blowing phi up */
    size_t *updates;      /* by variable */
    double *relative;     /* by variable: the error that its degree and its updates may leave */
    size_t total_updates;

    subtotal *tree;   /* a heap: node k has the children 2k and 2k + 1, and the terms are leaves */
    term_set stale;   /* terms whose leaf is out of date */
    term_set touched; /* terms that changed in this step */
    amount *before;   /* by term: its minimum when this step began */
    range *row_shifts, *column_shifts; /* scratch: what a factor's variables add to its entries */
    pool memory;
} ledger;

/* Of all minima, as of the last bound. */
static inline double ledger_magnitude(const ledger *book) {
    return book->tree[1].magnitude;
}

/* As of the last bound or step. */
static inline const amount *ledger_minimum(const ledger *book, size_t term) {
    return &book->tree[term_count(book->model) + term].minimum;
}

static inline double ledger_allowance(const ledger *book, size_t variable, size_t label) {
    return book->relative[variable] *
           lesser(book->peak[book->model->first_label[variable] + label], book->peak_limit);
}

#endif
