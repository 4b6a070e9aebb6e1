/* Finding the labeling with the best score, with the loss added in training, and learning from it.
 */
#ifndef LEARN_INFERENCE_H
#define LEARN_INFERENCE_H

#include "learn/batch.h"

/* Sees each inner model, with what the solver made of it. */
typedef lpmap_status map_observer(void *context, size_t member, const lpmap_model *model,
                                  const lpmap_solution *solution, lpmap_error *error);

typedef struct inference {
    lpmap_inference_options options; /* with no default left open */
    map_observer *observe;           /* or NULL */
    void *context;
    size_t maps;   /* so far */
    uint64_t seed; /* of SPEN's start */
} inference;

lpmap_status check_inference_options(const lpmap_inference_options *options, lpmap_task task,
                                     lpmap_predictor_kind kind, lpmap_error *error);

/* Fills in the defaults. The method is DEFAULT for the kinds that need one MAP. */
inference inference_begin(const lpmap_predictor *predictor, const lpmap_inference_options *options,
                          bool training);

/* Sets the batch's labelings. */
lpmap_status infer(inference *how, example_batch *batch, lpmap_error *error);

/* The methods for a nonlinear top. They take their scratch from `memory`. */
lpmap_status infer_by_tangents(inference *how, example_batch *batch, pool *memory,
                               lpmap_error *error);
lpmap_status infer_by_saddle(inference *how, example_batch *batch, pool *memory,
                             lpmap_error *error);
lpmap_status infer_by_spen(const inference *how, example_batch *batch, pool *memory,
                           lpmap_error *error);

/* SPEN's y for the probabilities `p` of label 1, and the slope by p that g = dT/dy gives. */
void spen_potentials(const slot_graph *graph, const double *f, const double *p, double *y);
void spen_slopes(const slot_graph *graph, const double *f, const double *p, const double *g,
                 double *slopes);

/* The labeling with the greatest (lambda * f + l) . m that the solver finds. NULL stands for
 * lambda = 1. It overwrites the batch's scratch. */
lpmap_status inner_map(inference *how, const example_batch *batch, size_t member,
                       const double *lambda, size_t *labeling, lpmap_error *error);

/* After inference in training: the mean over the batch of max(0, J), where
 *
 *     J = T(f * b) + l . b - T(f * m(truth))
 *
 * Adds its gradient, with the answer's marks b held constant, unless `gradient` is NULL. `shares`
 * is room for a number a member. */
double batch_hinge(example_batch *batch, double *shares, double *gradient);

#endif
