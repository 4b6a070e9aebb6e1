/* The claim that some optimal labeling avoids the excluded labels. It is decided by MAP of the
 * model without them. */
#ifndef JUDGE_PERSISTENCY_H
#define JUDGE_PERSISTENCY_H

#include "verify/judge/docket.h"

/* False if memory ran out. */
bool docket_exclude(lpmap_docket *docket, exclusion label);

lpmap_status decide_persistency(const lpmap_docket *docket, const lpmap_truth *truth,
                                rulings *ruled, lpmap_error *error);

/* Looks for the best labeling that avoids the labels, and offers it to the truth. If that refutes
 * the claim, the exclusions are cut down to the first ones that are false together. */
lpmap_status search_for_survivor(lpmap_docket *docket, lpmap_truth *truth,
                                 const lpmap_evidence_options *options, lpmap_error *error);

#endif
