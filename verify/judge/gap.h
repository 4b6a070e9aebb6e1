/* A gap as the sum of the slacks that carry it. */
#ifndef JUDGE_GAP_H
#define JUDGE_GAP_H

#include <lpmap/verify.h>

/* `unexplained` is the part of the slack that rounding does not account for. */
void add_to_gap(lpmap_gap *gap, const lpmap_model *model, size_t term, double slack,
                double unexplained);

#endif
