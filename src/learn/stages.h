/* The predictor with which a stage of training starts. */
#ifndef LEARN_STAGES_H
#define LEARN_STAGES_H

#include "learn/batch.h"

/* Lays out a predictor of `kind`, with all weights 0. `earlier` is the stage before, or NULL. */
lpmap_status plan_stage(lpmap_predictor_kind kind, const lpmap_predictor *earlier,
                        const example_set *examples, const lpmap_train_options *options,
                        lpmap_predictor **predictor, lpmap_error *error);

/* Gives it its first weights: random unaries, or the earlier stage's and such new ones that the
 * score stays the same, or as nearly so as the top's activation allows. */
lpmap_status start_stage(lpmap_predictor *predictor, const lpmap_predictor *earlier,
                         const example_set *examples, rng *random, lpmap_error *error);

/* Sets `start` to the mean of f * m(truth) over the first few examples. `largest` gets the greatest
 * magnitude of their potentials. */
lpmap_status survey_potentials(lpmap_predictor *predictor, const example_set *examples,
                               double *largest, lpmap_error *error);

#endif
