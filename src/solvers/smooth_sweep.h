/* Soft-min diffusion on a phi of its own, which the run sees only when it is shown. */
#ifndef SOLVERS_SMOOTH_SWEEP_H
#define SOLVERS_SMOOTH_SWEEP_H

#include <lpmap/steps.h>

#include "base/stage.h"
#include "base/sum.h"
#include "kernels/soft.h"

typedef struct soft_dual {
    const lpmap_model *model;
    soft_kernel *kernel;
    double *phi;           /* -INFINITY on dead labels, which takes them out of every minimum */
    double *previous;      /* phi before the last extrapolation */
    soft_matrix *matrices; /* by link: its table, with a column for each label of its variable */

    /* Scratch. */
    double *minima, *messages; /* the labels of all links of one variable */
    double *share;             /* one variable's labels */
    double *columns, *others;  /* for factors over three variables or more */
} soft_dual;

/* Neither has the model's constant in it. */
typedef struct soft_bounds {
    wide_sum hard; /* D(phi) */
    wide_sum soft; /* D_T(phi), the same with soft minima */
} soft_bounds;

/* Starts from the run's phi, in the run's memory. False if that ran out. */
bool soft_dual_init(soft_dual *dual, lpmap_run *run);

/* Gives the run this phi; the second also takes the run's in return. */
void soft_dual_copy_to(const soft_dual *dual, lpmap_run *run);
void soft_dual_exchange(soft_dual *dual, lpmap_run *run);

/* Moves phi on by a fraction of its last move, and each number by `limit` at most. */
void soft_extrapolate(soft_dual *dual, double momentum, double limit);

/* A soft diffusion step on every variable in turn. `bounds`, unless NULL, gets those of the phi
 * that it leaves. Returns false if `work` stopped it halfway. */
bool soft_sweep(soft_dual *dual, double temperature, soft_bounds *bounds, stage *work);

#endif
