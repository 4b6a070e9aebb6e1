/* The shape of a small model: its families, twists, labels and numbering. */
#ifndef LPMAP_GENERATE_CASE_PLAN_H
#define LPMAP_GENERATE_CASE_PLAN_H

#include <lpmap/generate.h>

#include "base/random.h"

enum { MAX_CASE_NODES = 16 };

typedef struct case_order {
    uint64_t seed;
    size_t index, attempt; /* with the seed, these choose the random numbers */
    size_t turn;           /* chooses the families, and one twist */
    unsigned allowed;      /* twists */
    lpmap_model_class within;
    size_t cycle;     /* if not 0: a frustrated cycle of this length, in place of the families */
    bool leans_loose; /* a graph with cycles, and costs that are likely to make the LP loose */
} case_order;

typedef enum scaling {
    SCALE_NONE,
    SCALE_ALL,      /* every cost is tiny, or every cost is large */
    SCALE_BY_TERM,  /* each table has a scale of its own */
    SCALE_OUTLIERS, /* a few entries are huge */
    SCALE_OFFSETS,  /* a few tables are far from zero */
    SCALING_COUNT
} scaling;

typedef struct case_plan {
    const case_order *order;
    rng random;
    lpmap_recipe recipe;
    unsigned twists;
    scaling scales;
    double scale;
    size_t nodes; /* with the isolated one, which comes last in the recipe's order */
    size_t number[MAX_CASE_NODES]; /* the variable that each of the recipe's nodes becomes */
    size_t labels[MAX_CASE_NODES]; /* by variable */
} case_plan;

/* Fills in all but the first two fields. */
void plan_case(case_plan *plan);

double power_of_ten(case_plan *plan, int least, int most);

static inline bool has_twist(const case_plan *plan, lpmap_twist twist) {
    return (plan->twists & twist) != 0;
}

static inline size_t between(case_plan *plan, size_t least, size_t most) {
    return least + random_below(&plan->random, most - least + 1);
}

#endif
