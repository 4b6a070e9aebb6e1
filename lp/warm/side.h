/* The primal or the dual of a first-order method, laid out for speed.
 *
 * A side holds how far each variable has moved since the start. Single precision is enough for
 * that, since the next start is taken in doubles again. Variables with equally many nonzeros share
 * a slice, so every loop has a length that is known or predictable. */
#ifndef LP_WARM_SIDE_H
#define LP_WARM_SIDE_H

#include "base/memory.h"
#include "lp/sparse.h"

enum { LANES = 8 };

typedef struct slice {
    float point[LANES], anchor[LANES];
    float move[LANES], next[LANES]; /* of the last plain step */
    float step[LANES];
    float constant[LANES]; /* the gradient at the start */
    float lowest[LANES];
} slice;

typedef struct side {
    size_t slice_count;
    slice *slices;
    size_t *place;     /* by variable: its slice times LANES, plus its lane; or LPMAP_NONE */
    size_t *first;     /* per slice and one more: where it starts in `sources` */
    uint32_t *sources; /* indices into the other side's `shown`, whose sum adds to the gradient */
    float *shown;      /* by place, then the same negated, then a zero */
} side;

/* Lays out both sides at the LP's primal and a dual of 0, with costs in units of `cost_scale`.
 * Each step is one over the variable's nonzeros. An unused column that costs `dear` or more takes
 * no part. False if memory ran out. */
bool sides_init(side *primal, side *dual, const sparse_lp *lp, double cost_scale, double dear,
                pool *memory);

/* A projected gradient step, reflected, and then pulled towards the anchor. The other side is shown
 * the reflection if `extrapolates`, and otherwise the result. */
void side_advance(side *one, const side *other, float pull, bool extrapolates);

/* Starts again from `next`, with every step multiplied. */
void side_restart(side *one, float step_factor);

/* Sets the LP's primal and dual from `next`. */
void sides_read(const side *primal, const side *dual, double cost_scale, sparse_lp *lp);

#endif
