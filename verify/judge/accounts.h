/* The judge's own copy of phi, and of each term's minimum under it.
 *
 * A minimum is kept twice: as it truly is, and as the range that a sound solver could find. For the
 * range every label has an allowance: the largest magnitude that was ever summed on it, times the
 * solver's precision and the drift of its updates. The range runs from the least entry with its
 * allowances taken off to the least with them added. A huge cost therefore widens nothing unless it
 * takes part in a minimum. */
#ifndef VERIFY_JUDGE_ACCOUNTS_H
#define VERIFY_JUDGE_ACCOUNTS_H

#include "base/index_set.h"
#include "model/entry_lists.h"
#include "model/regions.h"
#include "verify/judge/amount.h"
#include "verify/judge/tolerance.h"

/* The sums over a subtree of terms, recomputed only when they are asked for. */
typedef struct subtotal {
    amount minimum;
    double magnitude;
    bool stale;
} subtotal;

/* What holders have taken from one entry of a factor or a cluster. */
typedef struct entry_account {
    wide_sum moved;
    double doubt, magnitude, peak; /* as for a label */
    size_t bars;                   /* the links that rule it out */
} entry_account;

typedef struct region_account {
    entry_account *entries; /* NULL for a node, and until a holder takes from it */
    size_t updates;
    double relative;
    bool is_empty; /* it has no finite entry left, so D is infinite */
} region_account;

/* Over the labels of one variable: the least cost, and the greatest peak. */
typedef struct survey {
    double least, peak;
} survey;

typedef struct ledger {
    const lpmap_model *model;
    const yardstick *scale;
    const bool *excluded; /* by label: those that no minimum ranges over */
    double *bars; /* by label: INFINITY on those, and on any that is infinite in its node; else 0 */
    double *phi;  /* -INFINITY on those, and where the solver has given up on a dead label */
    wide_sum *node_costs;    /* theta^phi, by label */
    double *node_doubt;      /* by label: what that sum may have lost */
    double *magnitude;       /* by label: of what is summed in it now */
    double *peak;            /* by label: the largest that magnitude has been */
    double peak_limit;       /* a solver cannot buy tolerance by blowing phi up */
    size_t *updates;         /* by variable */
    double *relative;        /* by variable: the error that its degree and its updates may leave */
    survey *surveys;         /* by variable */
    bool *has_lost_label;    /* by variable: some phi of it is, or has been, -INFINITY */
    const entry_span *lists; /* by factor */
    size_t total_updates;

    /* All NULL until there is a cluster or a part. From then on "term" covers those too. */
    const lpmap_relaxation *graph;
    struct part_plans *plans;
    region_account *accounts;
    size_t empty_count;
    bool was_empty; /* when this step began */

    size_t leaves;     /* room for terms */
    subtotal *tree;    /* a heap: node k has the children 2k and 2k + 1, and the terms are leaves */
    index_set stale;   /* terms whose leaf is out of date */
    index_set touched; /* terms that changed in this step */
    amount *before;    /* by term: its minimum when this step began */
    range *row_shifts, *column_shifts; /* scratch: what a factor's variables add to its entries */
    pool memory;
} ledger;

/* Of all minima, as of the last bound. */
static inline double ledger_magnitude(const ledger *book) {
    return book->tree[1].magnitude;
}

/* As of the last bound or step. */
static inline const amount *ledger_minimum(const ledger *book, size_t term) {
    return &book->tree[book->leaves + term].minimum;
}

static inline size_t ledger_terms(const ledger *book) {
    return book->graph ? book->graph->region_count : term_count(book->model);
}

/* Whether links beyond the model's own end at this term. */
static inline bool is_linked(const ledger *book, size_t term) {
    return book->graph && (book->graph->regions[term].up || book->graph->regions[term].down);
}

static inline lpmap_term_name ledger_name(const ledger *book, size_t term) {
    return book->graph ? name_region(book->graph, term) : lpmap_name_term(book->model, term);
}

static inline double ledger_allowance(const ledger *book, size_t variable, size_t label) {
    return book->relative[variable] *
           lesser(book->peak[book->model->first_label[variable] + label], book->peak_limit);
}

#endif
