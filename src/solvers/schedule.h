/* Room for the R and omega of one diffusion step, with one element per link of a variable. */
#ifndef SOLVERS_SCHEDULE_H
#define SOLVERS_SCHEDULE_H

#include "solvers/run.h"

typedef struct schedule {
    bool *receive;
    double *weights;
} schedule;

static inline void *schedule_new(lpmap_run *run) {
    schedule *step = lpmap_run_allocate(run, 1, sizeof *step);
    if (step) {
        POOL_ARRAY(&run->memory, step->receive, run->model->max_degree);
        POOL_ARRAY(&run->memory, step->weights, run->model->max_degree);
    }
    return step;
}

#endif
