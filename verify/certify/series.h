/* Many proofs under one time limit. */
#ifndef LPMAP_VERIFY_CERTIFY_SERIES_H
#define LPMAP_VERIFY_CERTIFY_SERIES_H

#include <lpmap/certify.h>

#include "base/stage.h"

typedef struct proof_series {
    lpmap_certify_options options;
    stage clock;
} proof_series;

/* `options` may be NULL. */
proof_series series_begin(const char *name, const lpmap_certify_options *options);

/* Certifies a model within a share of the time left, and frees it. `start` may be NULL. */
lpmap_status series_prove(proof_series *self, lpmap_model *model, const size_t *start, double share,
                          lpmap_proof_verdict *verdict, lpmap_error *error);

#endif
