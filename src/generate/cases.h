/* Drawing small models, for a caller that may reject one and draw again. */
#ifndef LPMAP_GENERATE_CASES_H
#define LPMAP_GENERATE_CASES_H

#include "generate/case_plan.h"

/* The turns of the families and the twists all change over this many. */
enum { TURNS_TO_OTHER_FAMILIES = 13 };

/* `used` (may be NULL) gets the twists. */
lpmap_status draw_case(const case_order *order, lpmap_model **model, unsigned *used,
                       lpmap_error *error);

/* Whether the turn is that of a twist or a family that should be left as it is. */
bool is_reserved_turn(size_t turn);

#endif
