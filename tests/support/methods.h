/* Each of the prover's methods alone, since the first to get a turn proves every small model. */
#ifndef LPMAP_TESTS_SUPPORT_METHODS_H
#define LPMAP_TESTS_SUPPORT_METHODS_H

#include "proofs.h"

typedef enum prover_method {
    BY_TREE,
    BY_DIVING,
    BY_GROUPS,
    BY_TIGHTENING,
    BY_DECIDING,
    PROVER_METHOD_COUNT
} prover_method;

/* Writes the method's best certificate within about that much work. Returns whether it is complete.
 * `believed` gets the bound that the method takes it to prove. */
bool write_proof_by(prover_method method, const lpmap_model *model, size_t best, size_t work,
                    const char *path, double *believed);

#endif
