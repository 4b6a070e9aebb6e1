/* The plain exact form of a model. */
#ifndef PROOF_EXACT_MODEL_H
#define PROOF_EXACT_MODEL_H

#include <lpmap/proof.h>

#include "base/streams.h"

typedef struct exact_model {
    const lpmap_model *model;
    size_t decimals;
} exact_model;

/* Its context is an exact_model. */
file_writer write_exact_model;

#endif
