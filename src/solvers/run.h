/* The state that every solver works on. */
#ifndef SOLVERS_RUN_H
#define SOLVERS_RUN_H

#include <lpmap/steps.h>

#include "base/stage.h"
#include "base/sum.h"
#include "kernels/kernels.h"
#include "model/entry_lists.h"

typedef struct packing packing;

/* Steps that a solver puts off until somebody reads phi; see run_complete_phi. */
typedef struct phi_completion {
    void (*complete)(lpmap_run *run, void *state);
    void (*find_bound)(lpmap_run *run, void *state); /* if the run's bound is an estimate */
    void *state;
} phi_completion;

/* The one vector that TRW-S keeps for an edge, until the next call. On dead labels it holds
 * anything but NaN and -INFINITY. */
typedef const double *message_reader(void *store, size_t factor);

typedef struct message_store {
    message_reader *read;
    void *state;
} message_store;

struct lpmap_run {
    const lpmap_model *model;
    const lpmap_solver *solver;
    const kernel_set *kernels; /* fitted to the model */
    const char *kernels_name;  /* of the set that was asked for */
    const entry_span *lists;   /* by factor; NULL in a pairwise model */
    size_t threads;
    lpmap_watcher watcher;
    stage work;

    double *phi;          /* 0 on dead labels, so that no sum meets both infinities */
    double *node_costs;   /* theta^phi by label, kept current as phi changes; INFINITY if dead */
    message_store stored; /* if it is set it holds phi, and those two are out of date */
    packing *packed;      /* that store, for TRW-S in doubles */
    phi_completion completion;
    bool is_warm;       /* phi did not start at 0 */
    bool ends_with_phi; /* this is the last iteration, and the caller wants its phi */
    bool owes_rounding; /* the solver skipped its rounding in the last iteration */

    double bound;
    bool bound_is_current; /* claimed since phi last changed */
    size_t *best;
    double best_energy, best_magnitude;
    bool has_labeling, best_is_unreported;
    bool searches_locally; /* the caller allows that */
    bool searches_itself;  /* so the loop around the solver need not */
    /* The best labeling before any local search, and the last one's energy. */
    size_t *offered;
    double offered_energy, last_offered_energy;
    bool has_offer, offer_is_new;
    bool claims_converged, is_finished;
    double claimed_epsilon;
    bool claims_optimal, claims_bp_converged;
    bool keeps_own_books;     /* it has shown more than `phi`, which so says little about it */
    double lower;             /* the highest such claim */
    lpmap_error misuse;       /* of a call by the solver; ends the run */
    bool leaves_fixed_points; /* so a flat bound is no reason to stop */

    /* Scratch. No call keeps anything in it. */
    double *added, *minima, *scores;   /* one variable's labels each */
    double *factor_messages;           /* the labels of all variables of one factor */
    double *combined, *partial_minima; /* the entries of one factor over three variables or more */
    bool *excluded;                    /* by label; equal to model->dead between calls */
    size_t *labeling;
    bool *settled; /* by variable: no change of its label alone would help */

    pool memory; /* `failed` ends the run with an error */
};

lpmap_status run_init(lpmap_run *run, const lpmap_model *model, const lpmap_solver *solver,
                      const lpmap_solve_options *options, lpmap_error *error);
void run_free(lpmap_run *run);

static inline void run_report(lpmap_run *run, lpmap_record record) {
    if (run->watcher.see && !run->watcher.see(run->watcher.context, &record))
        run->work.interrupted = true;
}

/* To be called after writing to the link's vector of phi. */
static inline void run_phi_changed(lpmap_run *run, const lpmap_link *link) {
    run->bound_is_current = false;
    if (run->watcher.see)
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_PHI,
                                       .link = link,
                                       .values = run->phi + link->offset});
}

/* To be called between iterations before phi is read. The bound may rise. */
void run_complete_phi(lpmap_run *run);

/* To be called between iterations before the bound is handed on. */
void run_settle_bound(lpmap_run *run);

/* As lpmap_offer_labeling, for one that local search has finished with. */
void run_keep_labeling(lpmap_run *run, const size_t *labeling);

/* Sums theta^phi of a variable afresh, which drops the rounding errors of its updates. Returns its
 * minimum. */
double run_refresh_node(lpmap_run *run, size_t variable);

/* Claims the bound where every factor's minimum is known to be 0. */
void run_claim_node_minima(lpmap_run *run);

/* The same in parts: refresh a range of nodes and add their minima, then claim the whole sum. */
wide_sum run_add_node_minima(lpmap_run *run, size_t first, size_t end, wide_sum minima);
void run_claim_minima(lpmap_run *run, wide_sum minima);

/* The message to the link's variable before its own phi is taken off: the minimum of theta_f less
 * the other variables' phi, over their labels that are not `excluded`. */
void factor_minima(lpmap_run *run, const lpmap_link *link, const bool *excluded, double *minima);

double least_of(const double *values, size_t count);

/* D(phi) by the kernels, without the constant and with it. */
wide_sum run_sum_minima(lpmap_run *run);
double run_compute_bound(lpmap_run *run);

#endif
