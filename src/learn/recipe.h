/* How long and how fast a stage trains by default. */
#ifndef LEARN_RECIPE_H
#define LEARN_RECIPE_H

#include "learn/predictor.h"

enum { MAX_CHOICES = 3 };

typedef struct recipe {
    size_t epochs, batch;
    size_t epoch_examples; /* all, or where inference is costly a new sample each time */
    size_t rate_count, decay_count;
    double rates[MAX_CHOICES];  /* tried with the first decay, until one beats the first */
    double decays[MAX_CHOICES]; /* the others are then tried with the best rate */
    double pace[PART_COUNT];    /* a part moves at the rate times this */
} recipe;

recipe recipe_for(const lpmap_predictor *predictor, size_t examples,
                  const lpmap_train_options *options);

#endif
