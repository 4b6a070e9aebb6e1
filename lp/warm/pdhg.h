/* The primal or the dual of a first-order method, laid out for speed.
 *
 * An iterate holds how far each variable has moved since the start. Single precision is enough for
 * that, since the next start is taken in doubles again. Variables with equally many nonzeros share
 * a slice, so every loop has a length that is known or predictable. */
#ifndef LP_WARM_PDHG_H
#define LP_WARM_PDHG_H

#include "base/memory.h"
#include "lp/sparse.h"

enum { LANES = 8 };

/* What every step reads. */
typedef struct slice {
    float point[LANES], anchor[LANES];
    float constant[LANES]; /* the gradient at the start */
} slice;

/* The last plain step, which is kept only when it will be looked at. */
typedef struct slice_step {
    float move[LANES], next[LANES];
} slice_step;

typedef struct pdhg_iterate {
    size_t slice_count;
    slice *slices;
    slice_step *last;
    float *step;   /* by slice */
    float *lowest; /* by place; NULL for the dual, which has no bounds */
    size_t *place; /* by variable: its slice times LANES, plus its lane; or LPMAP_NONE */
    size_t *first; /* per slice and one more: where it starts in `sources` */
    uint32_t
        *sources; /* indices into the other iterate's `shown`, whose sum adds to the gradient */
    float *shown; /* by place, then the same negated, then a zero */
} pdhg_iterate;

/* Lays out both iterates at the LP's primal and a dual of 0, with costs in units of `cost_scale`.
 * A step is one over the nonzeros of a variable. An unused column that costs `screening_cost` or
 * more takes no part. False if memory ran out. */
bool iterates_init(pdhg_iterate *primal, pdhg_iterate *dual, const sparse_lp *lp, double cost_scale,
                   double screening_cost, pool *memory);

/* A projected gradient step, reflected, and then pulled towards the anchor. The dual is
 * shown the primal's reflection, and the primal the dual's result. */
void iterate_advance(pdhg_iterate *one, const pdhg_iterate *other, float pull, bool keeps_step);

/* Starts again from `next`, with every step multiplied. */
void iterate_restart(pdhg_iterate *one, float step_factor);

/* Sets the LP's primal and dual from `next`. */
void iterates_read(const pdhg_iterate *primal, const pdhg_iterate *dual, double cost_scale,
                   sparse_lp *lp);

#endif
