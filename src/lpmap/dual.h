/* What a reparametrization proves, in plain compensated arithmetic that no solver's bound uses.
 *
 *     theta^phi_i(a) = theta_i(a) + sum over factors f of phi_i->f(a)
 *     theta^phi_f(x) = theta_f(x) - sum over variables i of phi_i->f(x_i)
 *     D(phi)         = constant + sum over terms of min theta^phi
 *
 * An entry's slack is its theta^phi minus its term's minimum. `phi` is lpmap_phi_size doubles,
 * finite on live labels, or NULL for zero. */
#ifndef LPMAP_DUAL_H
#define LPMAP_DUAL_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

/* D(phi), or INFINITY if a variable has no live label. */
lpmap_status lpmap_dual_bound(const lpmap_model *model, const double *phi, double *bound,
                              lpmap_error *error);

/* The slack that the labeling selects in each term. They sum to its energy minus D(phi). */
lpmap_status lpmap_labeling_slack(const lpmap_model *model, const double *phi,
                                  const size_t *labeling, double *slack_by_term,
                                  lpmap_error *error);

/* The least epsilon, rounded up by under 0.1%, at which the entries of slack at most epsilon hold
 * a non-empty arc-consistent set: 0 at a fixed point of block-coordinate ascent.
 * `greatest`, unless NULL, gets each variable's greatest label in that set. On a submodular model
 * no term of that labeling has a slack over twice epsilon. */
lpmap_status lpmap_arc_consistency(const lpmap_model *model, const double *phi, double *epsilon,
                                   size_t *greatest, lpmap_error *error);

LPMAP_END_DECLS

#endif
