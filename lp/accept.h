/* Our own check of an LP answer. It reads the model, not the LP that GLPK was given. */
#ifndef LP_ACCEPT_H
#define LP_ACCEPT_H

#include <lpmap/lp.h>

#include "model/slack.h"

#define MAX_RESIDUAL 1e-9
#define MAX_RELATIVE_GAP 1e-10

/* The positive entries of mu, ordered by term. */
typedef struct support {
    lpmap_weight *weights;
    size_t count, capacity;
} support;

/* Appends a weight if it is positive, to a support that free() releases. False if memory ran out.
 */
bool support_add(support *mu, lpmap_weight weight);

typedef struct acceptor {
    const lpmap_model *model;
    slacks unmoved;          /* under phi = 0 */
    double *rows;            /* what mu misses each by: those of the variables, then those of phi */
    double *weights, *costs; /* along a support */
    pool memory;
} acceptor;

/* For supports of up to `largest_support` entries. Must be freed also after a failure. */
lpmap_status acceptor_init(acceptor *check, const lpmap_model *model, size_t largest_support,
                           lpmap_error *error);
void acceptor_free(acceptor *check);

/* The most by which mu misses a row of the local polytope. NaN counts as infinite. */
double primal_residual(acceptor *check, const support *mu);

/* The sum of mu * slack, which is <theta, mu> - D(phi) without their cancellation. */
double weighted_slack(const support *mu, const slacks *view);
double largest_slack(const support *mu, const slacks *view);

/* Whether mu is feasible and phi proves it optimal, to 1e-10 of the distance from D(0) to the
 * optimum. That distance ignores unused costs and constant offsets, and scales with tiny costs. */
bool answer_is_acceptable(acceptor *check, const support *mu, const slacks *view);

/* Where huge costs cancel, a gap that is small against them can still be large against the optimum.
 */
bool gap_resolves_optimum(const support *mu, const slacks *view);

/* Whether the gap is as small as the proof of a labeling's optimality needs it to be. */
bool gap_is_negligible(const support *mu, const slacks *view);

#endif
