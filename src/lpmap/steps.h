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

/* A lower bound on MAP and no more, such as the best D so far. The solution reports the highest. */
void lpmap_claim_lower(lpmap_run *run, double bound);

/* The last bound or primal value is within `part` of the optimum of the solver's relaxation, as a
 * part of the way from D(0). */
void lpmap_claim_lp_optimal(lpmap_run *run, double part);

/* Some optimal labeling avoids these labels of the variable, and all that were excluded before. */
void lpmap_claim_excluded(lpmap_run *run, size_t variable, size_t count, const size_t *labels);

/* No change of one variable improves this labeling, which is also offered. */
void lpmap_claim_local_optimum(lpmap_run *run, const size_t *labeling);

/* phi, read as messages into the variables, is a fixed point of min-sum belief propagation to this
 * epsilon (NaN: 1e-6 of a typical cost). The run ends with this iteration. */
void lpmap_claim_bp_converged(lpmap_run *run, double epsilon);

/* The best labeling has no slack in any term or part. The run ends with this iteration. */
void lpmap_claim_optimal(lpmap_run *run);

/* The solver has done what it can, and claims nothing. The run ends with this iteration, unless it
 * was told to `ignore_stall`. */
void lpmap_end_run(lpmap_run *run);

/* ---- Clusters, parts and primal iterates ----
 *
 * The solver keeps these numbers itself, and shows each table when it changes. The steps above see
 * only the links between a variable and a factor. So from the first of these calls on, nothing is
 * claimed for the solver, and it ends only by its own word or at a limit. A scope that is wrong
 * ends the run with an error. */

/* Sets the phi that is added to `term` and taken from the larger term `holder`. Either may be new,
 * and then starts at zero. For a variable and one of its factors this is lpmap_set_phi. */
void lpmap_show_phi(lpmap_run *run, lpmap_scope term, lpmap_scope holder, const double *values);

/* The part of this name now holds these costs, which are taken from `term`. If `fixed`, they will
 * never change. A name is one word, without any of # : ( ) [ ]. */
void lpmap_show_part(lpmap_run *run, const char *name, lpmap_scope term, bool fixed,
                     const double *costs);

/* Sets the primal iterate on a term. */
void lpmap_show_mu(lpmap_run *run, lpmap_scope term, const double *weights);

/* mu is in the local polytope to `epsilon` (NaN: to rounding), and has this value. */
void lpmap_claim_primal(lpmap_run *run, double value, double epsilon);

LPMAP_END_DECLS

#endif
