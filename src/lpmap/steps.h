/* What a solver's `start` and `iterate` call. Vectors have one double per label of the variable.
 * Values on dead labels are ignored coming in, and INFINITY going out. */
#ifndef LPMAP_STEPS_H
#define LPMAP_STEPS_H

#include <lpmap/solver.h>

LPMAP_BEGIN_DECLS

const lpmap_model *lpmap_run_model(const lpmap_run *run);
const void *lpmap_run_parameters(const lpmap_run *run);

/* The number of iterations that have ended. */
size_t lpmap_run_iteration(const lpmap_run *run);

/* Zeroed memory that lasts as long as the run. On NULL, return: the run ends with an error. */
void *lpmap_run_allocate(lpmap_run *run, size_t count, size_t size);

/* ---- Whole steps. Each of their parts ends a step, and is checked by itself. ---- */

/* The diffusion step DS(i, R, omega): lpmap_collect, then lpmap_distribute. Both arrays have one
 * element per link of the variable. Monotone if the weights are >= 0 and sum to at most 1. */
void lpmap_diffusion_step(lpmap_run *run, size_t variable, const bool *receive,
                          const double *weights);

/* Part I: moves the message of each chosen factor into the variable. NULL chooses all. */
void lpmap_collect(lpmap_run *run, size_t variable, const bool *receive);

/* Part II: moves weights[k] of the variable's slack into its k-th factor. The minimum stays with
 * the variable and is returned: that changes no bound or slack, and keeps phi from drifting. */
double lpmap_distribute(lpmap_run *run, size_t variable, const double *weights);

/* I, II: empties each variable into the factor. III: gives each its share of the factor's message.
 */
void lpmap_mplp_step(lpmap_run *run, size_t factor);

/* An MPLP step, then IV: what is left of the messages goes into the variables, last to first. */
void lpmap_mplp_plus_step(lpmap_run *run, size_t factor);

/* ---- The pieces of a step of your own ---- */

/* theta^phi of a variable. Valid until phi next changes. */
const double *lpmap_node_costs(const lpmap_run *run, size_t variable);

/* The message from the link's factor to its variable: the min-marginal of theta^phi_f. */
void lpmap_message(lpmap_run *run, const lpmap_link *link, double *message);

/* The link's vector of phi, which is 0 on dead labels. */
const double *lpmap_get_phi(const lpmap_run *run, const lpmap_link *link);
void lpmap_set_phi(lpmap_run *run, const lpmap_link *link, const double *values);

/* phi += weight * amount, which moves cost from the factor into the variable.
 * `amount` may be the variable's own lpmap_node_costs. */
void lpmap_add_phi(lpmap_run *run, const lpmap_link *link, double weight, const double *amount);

/* Ends a step. A failure is reported with `note` (may be NULL) and `term` (may be LPMAP_NONE). */
void lpmap_end_step(lpmap_run *run, const char *note, size_t term);

/* ---- Labelings ---- */

/* TRW-S rounding: the label that minimises theta^phi of the variable plus that of each factor in
 * which `partial` has a label already. Other variables hold LPMAP_NONE. Ties go to the lowest. */
size_t lpmap_round_variable(lpmap_run *run, size_t variable, const size_t *partial);

/* The run keeps the labeling if it is the best so far. */
void lpmap_offer_labeling(lpmap_run *run, const size_t *labeling);

/* ---- Claims, for a solver that keeps numbers of its own ---- */

/* D(phi) at the end of the current step. */
void lpmap_claim_bound(lpmap_run *run, double bound);

/* theta^phi of a term, as a full table. */
void lpmap_claim_costs(lpmap_run *run, size_t term, const double *costs);

/* A fixed point to this epsilon (NaN: 1e-6 of a typical cost). The run ends with this iteration. */
void lpmap_claim_converged(lpmap_run *run, double epsilon);

/* The solver has done what it can, and claims nothing. The run ends with this iteration, unless it
 * was told to `ignore_stall`. */
void lpmap_end_run(lpmap_run *run);

LPMAP_END_DECLS

#endif
