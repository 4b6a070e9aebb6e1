/* Unaries have fitted their training data, and so leave a top no errors to learn from. A handicap
 * makes them as unsure and as often wrong there as they are on validation data. */
#ifndef LPMAP_LEARN_HANDICAP_H
#define LPMAP_LEARN_HANDICAP_H

#include "learn/batch.h"

/* Sets the batch's handicap. It overwrites the batch's examples. */
void calibrate_handicap(example_batch *batch, const example_set *examples,
                        const example_set *validation, uint64_t seed);

#endif
