/* The checks on the phi that a solver ends with. */
#ifndef VERIFY_FINAL_H
#define VERIFY_FINAL_H

#include "model/slack.h"
#include "verify/judge.h"

/* The default epsilon of a fixed point, as a fraction of a typical cost. */
#define FIXED_POINT_EPSILON 1e-6

typedef struct final_phi {
    slacks exact;
    slacks lenient; /* with the solver's rounding forgiven */
} final_phi;

/* `unexplained` is the part of the slack that rounding does not account for. */
void add_to_gap(lpmap_gap *gap, const lpmap_model *model, size_t term, double slack,
                double unexplained);
lpmap_gap split_labeling_gap(const final_phi *phi, const size_t *labeling);

/* Splits both gaps over their terms, and checks them. */
void check_slackness(lpmap_judge *judge, const final_phi *phi, lpmap_verdict *verdict);

/* Finds the verdict's epsilon, and checks what is claimed and promised at it. */
lpmap_status check_fixed_point(lpmap_judge *judge, const final_phi *phi, lpmap_verdict *verdict,
                               lpmap_error *error);

/* Holds the last claimed bound to what the theory promises of a fixed point. */
void check_fixed_point_without_phi(lpmap_judge *judge);

/* Which promise of the theory covers the model, in words; NULL if none does. */
const char *promised_class(const lpmap_summary *summary);

#endif
