/* Functions over many variables, given by a rule and not by a table.
 *
 * Each becomes a chain of small factors, over new variables that stand for the states of an
 * automaton. The LP is the one that the whole table would give, except for "all different". Add
 * these after the last variable. A scope may have any length, and a cost may be INFINITY. A call
 * that runs into a limit may leave a part of its function behind. */
#ifndef LPMAP_AUTOMATA_H
#define LPMAP_AUTOMATA_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

#define LPMAP_MAX_STATES ((size_t)1 << 16) /* after any one variable */
#define LPMAP_MAX_SUM (INT64_C(1) << 60)   /* of the weights' magnitudes, and of a sum's limits */

/* Costs `cost` unless some variable has its label in `labels`. */
lpmap_status lpmap_builder_add_clause(lpmap_builder *builder, lpmap_scope scope,
                                      const size_t *labels, double cost, lpmap_error *error);

/* What it costs to miss a limit by d. */
typedef enum lpmap_penalty {
    LPMAP_PENALTY_FLAT,      /* the cost */
    LPMAP_PENALTY_LINEAR,    /* d times the cost */
    LPMAP_PENALTY_QUADRATIC, /* d^2 times the cost */
    LPMAP_PENALTY_PAIRS      /* d (d + 1) / 2 times the cost */
} lpmap_penalty;

typedef struct lpmap_sum_rule {
    const int64_t *weights; /* one for each label of each variable, in the order of the scope */
    int64_t least, most;
    lpmap_penalty penalty;
    double cost;
    bool is_inverted; /* the cost is paid, flat, for being within the limits */
} lpmap_sum_rule;

/* Holds the sum of the labels' weights to its limits: a count, a knapsack, "exactly one". */
lpmap_status lpmap_builder_add_sum(lpmap_builder *builder, lpmap_scope scope,
                                   const lpmap_sum_rule *rule, lpmap_error *error);

/* Each label that d + 1 variables share has its penalty for d. */
lpmap_status lpmap_builder_add_all_different(lpmap_builder *builder, lpmap_scope scope,
                                             lpmap_penalty penalty, double cost,
                                             lpmap_error *error);

typedef struct lpmap_transition {
    size_t from, label, to;
    double cost;
} lpmap_transition;

typedef struct lpmap_automaton {
    size_t state_count;
    const double *start_costs, *end_costs; /* by state; INFINITY where it may not start or end */
    const lpmap_transition *transitions;
    size_t transition_count;
} lpmap_automaton;

/* Costs the cheapest path that spells the scope's labels, and forbids those that have none. */
lpmap_status lpmap_builder_add_automaton(lpmap_builder *builder, lpmap_scope scope,
                                         const lpmap_automaton *automaton, lpmap_error *error);

LPMAP_END_DECLS

#endif
