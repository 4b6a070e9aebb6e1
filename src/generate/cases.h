/* Drawing small models, for a caller that may reject one and draw again. */
#ifndef LPMAP_GENERATE_CASES_H
#define LPMAP_GENERATE_CASES_H

#include <lpmap/generate.h>

/* The turns of the families and the twists all change over this many. */
enum { TURNS_TO_OTHER_FAMILIES = 13 };

typedef struct case_order {
    uint64_t seed;
    size_t index, attempt; /* with the seed, these choose the random numbers */
    size_t turn;           /* chooses the families, and one twist */
    unsigned allowed;      /* twists */
    lpmap_model_class within;
    size_t cycle;     /* if not 0: a frustrated cycle of this length, in place of the families */
    bool leans_loose; /* a graph with cycles, and costs that are likely to make the LP loose */
} case_order;

/* `used` (may be NULL) gets the twists. */
lpmap_status draw_case(const case_order *order, lpmap_model **model, unsigned *used,
                       lpmap_error *error);

/* Whether the turn is that of a twist or a family that should be left as it is. */
bool is_reserved_turn(size_t turn);

#endif
