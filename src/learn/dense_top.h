/* The first weights of a top that is one hidden layer over all slots, and how fast each moves. */
#ifndef LPMAP_LEARN_DENSE_TOP_H
#define LPMAP_LEARN_DENSE_TOP_H

#include "learn/batch.h"

static inline bool has_dense_top(const lpmap_predictor *predictor) {
    return kind_is_nonlinear(predictor->plan.kind) &&
           predictor->shape.task != LPMAP_TASK_SEGMENTATION;
}

/* Leaves every labeling's score as the sum has it, up to a constant. `largest` is the greatest
 * magnitude of a potential. */
lpmap_status start_dense_top(lpmap_predictor *predictor, const example_set *examples,
                             double largest, rng *random, lpmap_error *error);

/* For each of the top's weights, so that a step of any of them moves scores by about as much. */
void find_dense_paces(const lpmap_predictor *predictor, float *paces);

#endif
