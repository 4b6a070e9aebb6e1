/* The checks on the state that a solver ends with. */
#ifndef JUDGE_FINAL_H
#define JUDGE_FINAL_H

#include "verify/judge/judge.h"

/* Splits both gaps over their terms, and checks them. Returns whether phi proves the solver's best
 * labeling optimal. */
bool check_slackness(lpmap_judge *judge, lpmap_verdict *verdict);

/* Finds the verdict's epsilon, and checks what is claimed and promised at it. */
lpmap_status check_fixed_point(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error);

/* The claim of a fixed point, with clusters or parts. The verdict has its own LP by now. */
lpmap_status check_fixed_point_of_links(lpmap_judge *judge, const lpmap_verdict *verdict,
                                        lpmap_error *error);

/* The claim of a fixed point of belief propagation. */
lpmap_status check_beliefs(lpmap_judge *judge, lpmap_error *error);

/* For a solver whose bound is not that of a phi that the judge has. */
lpmap_status check_fixed_point_by_bound(lpmap_judge *judge, lpmap_error *error);

/* Which promise of the theory covers the model, in words; NULL if none does. */
const char *promised_class(const lpmap_summary *summary);

/* How far the solver got by its own showing, for the docket, and the verdict's figures of that. */
void measure_outcome(lpmap_judge *judge, bool proves_optimal, lpmap_verdict *verdict);

#endif
