/* What all attempts at a proof share: the best labeling, the best proof, and the clock. */
#ifndef PROVE_PROVER_H
#define PROVE_PROVER_H

#include "base/stage.h"
#include "model/model.h"
#include "prove/fixed.h"
#include "prove/script.h"

/* An attempt whose records outgrow this many cells is given up. */
#define MAX_SCRIPT_CELLS ((size_t)1 << 26)

typedef struct prover {
    const lpmap_model *model;
    bool model_terms_only; /* neither tightening nor elimination */
    fixed_scale scale;

    size_t *best;      /* a labeling, if `upper` is finite */
    size_t *candidate; /* room for another */
    fixed upper;
    fixed granularity;
    fixed goal; /* the least bound that leaves no room for a solution better than `best` */

    script proof; /* of the best lower bound so far */
    double proved;
    bool complete; /* that bound meets the goal */

    /* Effort is counted in table entries visited, so that no choice depends on the clock. */
    size_t work, next_report;
    size_t branches, most_branches; /* of all attempts together; the search ends at the limit */
    size_t growing_cells;           /* of the attempt under way */
    stage clock;
    bool out_of_memory;

    void *scratch;
    size_t scratch_size;
} prover;

/* False if memory ran out; the prover must be freed even so. */
bool prover_init(prover *self, const lpmap_model *model, stage clock);
void prover_free(prover *self);

/* Whether there is still something to prove, and time and memory to do it. Time is kept back for
 * the check. */
bool prover_continues(prover *self);

/* Whether an attempt's records may grow further. */
bool prover_has_room_for(prover *self, const script *growing);

/* These note a failure in `out_of_memory`. Scratch lasts until it is next asked for. */
void *prover_allocate(prover *self, size_t count, size_t size);
void *prover_scratch(prover *self, size_t bytes);
bool prover_needs(prover *self, bool allocated);

/* Keeps the labeling if its exact energy is the least so far. */
void prover_offer_labeling(prover *self, const size_t *labeling);

/* Shows a lower bound for which some attempt has a proof. */
void prover_show_bound(prover *self, double bound);

/* Takes a whole proof, keeps it if it is the best so far, and leaves `proof` empty. */
void prover_offer_proof(prover *self, script *proof, double bound, bool complete);

/* The best one, or NULL. */
const size_t *prover_labeling(const prover *self);

#endif
