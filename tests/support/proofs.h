/* Seeded models and certificates, and the exact truth about them. */
#ifndef TESTS_PROOFS_H
#define TESTS_PROOFS_H

#include "base/random.h"
#include "support.h"

/* Writes a .LG file with up to four variables, and reads it. Its costs are whole, or fractions, or
 * from 1e-300 to 1e249; some are forbidden, and some scopes repeat. */
lpmap_model *random_proof_model(rng *random, const char *path);

/* A loose relaxation, and too many edges for cheap elimination. The styles are whole costs, ties
 * that rounding breaks in the last bit, no ties, and magnitudes far apart. */
lpmap_model *frustrated_model(rng *random);

/* Small whole costs, so many ties, and some forbidden entries, on one or two bands of variables. */
lpmap_model *clustered_model(rng *random);

typedef enum proof_kind {
    PROOF_ANY,      /* random moves, drops and branches, with a leaf anywhere */
    PROOF_LOCAL,    /* the same, with only moves that viprchk can follow */
    PROOF_COMPLETE, /* no drops, and every leaf is exact */
} proof_kind;

/* A valid certificate, with an optimal labeling if there is one. */
const char *random_certificate(rng *random, const lpmap_model *model, proof_kind kind);

/* Saves it as "proof". */
const char *put_proof(const char *text);

/* The text with a line or a token dropped, repeated, moved or replaced. */
const char *mutated(rng *random, const char *text);

/* The status, and unless it is "rejected" the two exact bounds. */
const char *summary_of(const lpmap_proof_verdict *verdict);

/* Fails unless all that the verdict says agrees with enumeration in rational numbers. */
void assert_verdict_is_true(const lpmap_model *model, const lpmap_proof_verdict *verdict);

/* Proofs for the checker in Python, which takes them all in one run. Start with two empty texts. */
typedef struct proof_batch {
    const char *files, *expected;
} proof_batch;

/* Checks the proof in the file K about the model in K.LG, and adds it unless it is past a limit. */
void add_to_batch(proof_batch *batch, const lpmap_model *model, size_t k);
void assert_second_checker_agrees(const proof_batch *batch);

#endif
