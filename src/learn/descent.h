/* One stage of training: trials of minibatch descent, judged on validation data. */
#ifndef LEARN_DESCENT_H
#define LEARN_DESCENT_H

#include "base/stage.h"
#include "learn/predictor.h"

typedef struct training_job {
    const lpmap_train_options *options;
    example_set examples, validation;
    stage work;
} training_job;

/* Leaves in the predictor the best weights seen, which may be those that it came with. */
lpmap_status descend(training_job *job, lpmap_predictor *predictor, uint64_t seed,
                     lpmap_training_state *kept, lpmap_error *error);

void shuffle_indices(size_t *indices, size_t count, rng *random);

#endif
