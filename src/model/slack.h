/* A model under a fixed phi: its bound and its slacks, in compensated arithmetic. */
#ifndef MODEL_SLACK_H
#define MODEL_SLACK_H

#include "base/sum.h"
#include "model/entries.h"

/* theta^phi of one entry, and the sum of the magnitudes in it. */
typedef struct moved_cost {
    wide_sum cost;
    double magnitude;
} moved_cost;

/* `phi` may be NULL. */
moved_cost move_cost(const lpmap_model *model, const double *phi, size_t term, const size_t *labels,
                     double cost);

typedef struct slacks {
    const lpmap_model *model;
    const double *phi; /* NULL for zero */
    /* 0 for true slacks. Otherwise every entry may be off by this fraction of the magnitudes summed
     * in it, and gets the benefit of the doubt: minima are raised, and slacks lowered. */
    double leniency;
    wide_sum *node_costs;   /* theta^phi, by label */
    double *node_magnitude; /* by label */
    wide_sum *minimum;      /* by term */
    wide_sum bound;         /* D(phi), without the constant */
    pool memory;
} slacks;

/* The model must not be infeasible, and phi must outlive the slacks. */
lpmap_status slacks_init(slacks *view, const lpmap_model *model, const double *phi, double leniency,
                         lpmap_error *error);

/* Looks at another phi, or at the same one after it changed. */
void slacks_update(slacks *view, const double *phi);
void slacks_free(slacks *view);

/* D(phi), with the constant. */
double slacks_bound(const slacks *view);

/* The slack of the live entry under a cursor. */
double cursor_slack(const slacks *view, size_t term, const entry_cursor *entry);

/* The slack of any entry: INFINITY unless it is live. `magnitude` (may be NULL) gets the sum of
 * the magnitudes in its theta^phi. */
double entry_slack(const slacks *view, size_t term, size_t index, double *magnitude);

/* The labeling's energy less D(phi). `summed` (may be NULL) gets the magnitudes in its entries. */
double labeling_slack(const slacks *view, const size_t *labeling, double *summed);

/* The most that rounding may explain of a gap in a sum of this magnitude. It stays far under the
 * model's fine costs, so that huge offsets cannot hide a real difference between labelings. */
double negligible_gap(const lpmap_model *model, double magnitude);

/* Whether the labeling's slack is zero but for rounding. However large phi is, a labeling that
 * passes is within 1e-11 of the optimum, relative to the magnitudes in the two energies. */
bool slacks_prove_optimal(const slacks *view, const size_t *labeling);

/* Whether D(phi) exceeds the sum of every term's greatest finite cost, so no labeling is finite. */
bool slacks_prove_infeasible(const slacks *view);

/* That sum, without the constant. `magnitude` gets the sum of the greatest magnitudes. */
double model_energy_ceiling(const lpmap_model *model, double *magnitude);

/* Past this, sums of phi could overflow. */
#define LARGEST_PHI 1e290

/* No ascent needs a larger phi, and the rounding of one would drown the costs. */
static inline double largest_useful_phi(const lpmap_model *model) {
    return 0x1p16 * (double)term_count(model) * greater(model->largest_cost, model->typical_cost);
}

/* Refuses a phi that is not within `limit` of 0 on a live label. */
lpmap_status check_phi(const lpmap_model *model, const double *phi, double limit,
                       lpmap_error *error);

#endif
