/* Users write 1e15 or 1e20 for "forbidden". A message that carries such a cost loses every other
 * digit, so solvers work on a copy of the model in which those costs are infinite.
 *
 * Some labels are dead in that copy alone. They get a fixed phi, which in the model itself makes
 * them dear in every term. So D(phi) is the same in both models, and nobody has to trust the copy.
 */
#ifndef SOLVERS_HARDENING_H
#define SOLVERS_HARDENING_H

#include "model/model.h"

typedef struct hardening {
    const lpmap_model *model;
    lpmap_model *hard; /* NULL if no cost is so huge that it may as well be infinite */
    double *fixed_phi; /* a whole phi, which is 0 except on the labels that only the copy loses */
    double margin;     /* by which those labels are dear; other phi must stay well under it */
} hardening;

/* Must be freed also after a failure. */
lpmap_status harden(const lpmap_model *model, hardening *copy, lpmap_error *error);
void hardening_free(hardening *copy);

/* Turns the link's vector of the copy's phi into the model's. */
void restore_phi(const hardening *copy, const lpmap_link *link, double *values);

/* For a solver whose bound is a plain sum of doubles. */
const char *refuse_huge_gains(const lpmap_model *model);

#endif
