/* Soft arc consistency in the manner of EDAC, on tables that never change. It works only from what
 * has changed, and can undo just that. Costs are whole numbers of `unit`, rounded down from the
 * problem's, so the checker's bound is never under the one here. */
#ifndef LPMAP_PROVE_SOFT_ARCS_H
#define LPMAP_PROVE_SOFT_ARCS_H

#include "base/index_set.h"
#include "prove/landscape.h"

typedef struct arc {
    size_t term, variable;
    double *moved;  /* by label: from the term to the variable */
    double *unsaid; /* the part of that which is not in the proof yet */
    size_t
        *supports; /* by label: the other variable's label in a cheapest entry, if it is a pair */
    bool is_unsaid;
} arc;

/* The labels left are the first `count`. */
typedef struct domain {
    size_t *labels, *places;
    size_t count;
    double *costs;
    size_t best; /* a label that had no cost, nor needed any from its neighbours */
} domain;

typedef struct soft_arcs {
    const problem *source;
    script *proof;
    landscape land;
    double unit, bound, limit; /* a node is closed once its bound reaches the limit */
    domain *domains;
    arc *arcs;
    size_t *first_arc; /* by term */
    size_t culprit;    /* the term that has last moved costs */

    index_set shrunk,
        narrowed; /* variables that have lost labels: for forbidden entries, and for costs */
    index_set raised, unsupported;
    bool *may_forbid; /* by term */
    size_t *unsaid_arcs, unsaid_count;
    struct old_cost *old_costs;
    size_t old_cost_count, old_cost_capacity;
    size_t *losers, loss_count; /* the variable of each label that has gone */
    double *minima, *addends;   /* scratch */
    size_t *offsets, *listed;
} soft_arcs;

typedef struct arcs_mark {
    size_t costs, losses;
    double bound;
} arcs_mark;

enum { MOST_COMBINATIONS = 1 << 10 }; /* of a term's other variables, for it to be looked at */

/* `range` is about the most that the bound will have to rise. Free it after a failure too. */
bool arcs_init(soft_arcs *self, const problem *source, double range);
void arcs_free(soft_arcs *self);

/* Moves costs and prunes labels, and records both. Returns whether the node is still open. */
bool arcs_propagate(soft_arcs *self);

/* ---- The steps of that ---- */

/* Moves an amount for one label from the term to the variable. */
void arcs_move(soft_arcs *self, arc *along, size_t label, double amount);

/* Moves the variable's least cost into the bound. */
void arcs_normalize(soft_arcs *self, size_t variable);
void arcs_record_moves(soft_arcs *self);

/* Records and removes the labels whose cost closes the gap. Returns whether there were any. */
bool arcs_prune(soft_arcs *self);

/* Records and removes the labels, in `listed`, that one term or their own cost rules out. */
void arcs_prune_listed(soft_arcs *self, size_t variable, size_t count);

/* ---- For the search ---- */

/* Leaves the labels from `first` to `last`, or all the others. This is not recorded. */
void arcs_restrict(soft_arcs *self, size_t variable, size_t first, size_t last, bool keeps_them);

/* Records a branch whose first node has those labels. */
void arcs_record_branch(soft_arcs *self, size_t variable, size_t first, size_t last);

arcs_mark arcs_now(const soft_arcs *self);
void arcs_undo(soft_arcs *self, arcs_mark mark);

/* Whether the term has two variables with several labels. */
bool arcs_is_active(const soft_arcs *self, size_t term);

static inline bool domain_has(const domain *own, size_t label) {
    return own->places[label] < own->count;
}

#endif
