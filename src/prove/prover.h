/* What all attempts at a proof share: the best labeling, the best proof, and the clock. */
#ifndef PROVE_PROVER_H
#define PROVE_PROVER_H

#include "base/stage.h"
#include "model/model.h"
#include "prove/fixed.h"
#include "prove/script.h"

/* An attempt whose records outgrow this many bytes is given up. */
#define MAX_SCRIPT_BYTES ((size_t)1 << 30)

typedef struct prover {
    const lpmap_model *model;
    bool model_terms_only; /* neither tightening, elimination nor dominance */
    bool is_nested;        /* solves a small part for another prover, which wants only a labeling */
    size_t wanted;         /* K for a proof of the K best, which may lose no labeling; else 0 */
    size_t memory;         /* about what the search may take, in bytes */
    fixed_scale scale;
    void (*search)(struct prover *self); /* the one under way, for a nested prover to run too */
    struct lane *lane;                   /* if it has a partner on another core */
    void (*meet_partner)(
        struct prover *self); /* then called at points that depend on the work alone */

    size_t *best; /* labelings, end to end and least first */
    limb *energies;
    size_t found;
    size_t improvements; /* so far */
    size_t *candidate;   /* room for another labeling */
    fixed granularity;
    fixed goal; /* the least bound that leaves no room for a solution that `best` lacks */

    script proof; /* of the best lower bound so far */
    double proved;
    struct {
        double bound;
        size_t work; /* 0 if there was none */
    } resumed;       /* what an earlier run proved, and about what that took */
    bool complete;   /* that bound meets the goal */

    /* Effort is counted in table entries visited, so that no choice depends on the clock. */
    size_t work, next_report, most_work;
    size_t check_work;              /* that the attempts so far would have asked of the checker */
    size_t branches, most_branches; /* of all attempts together; the search ends at the limit */
    size_t growing_bytes;           /* of the attempt under way */
    size_t dominance_credit;        /* tests of dominance that it can afford */
    script preferences;             /* those made at the root while the terms were the energy */
    stage clock;
    bool out_of_memory;

    void *scratch;
    size_t scratch_size;
} prover;

/* False if memory ran out; the prover must be freed even so. */
bool prover_init(prover *self, const lpmap_model *model, size_t wanted, stage clock);
void prover_free(prover *self);

/* Whether there is still something to prove, and time and memory to do it. Time is kept back for
 * the check. */
bool prover_continues(prover *self);

/* How much of that work fits the time left. */
size_t prover_affords(const prover *self, size_t work);

/* Whether an attempt's records may grow further. */
bool prover_has_room_for(prover *self, const script *growing);

/* These note a failure in `out_of_memory`. Scratch lasts until it is next asked for. */
void *prover_allocate(prover *self, size_t count, size_t size);
void *prover_scratch(prover *self, size_t bytes);
bool prover_needs(prover *self, bool allocated);

/* Keeps the labeling if its exact energy is among the least so far. */
void prover_offer_labeling(prover *self, const size_t *labeling);

/* Shows a lower bound for which some attempt has a proof. */
void prover_show_bound(prover *self, double bound);

/* Takes a whole proof, keeps it if it is the best so far, and leaves `proof` empty. */
void prover_offer_proof(prover *self, script *proof, double bound, bool complete);

/* Rank 0 is the best one. NULL if there is none. */
const size_t *prover_labeling(const prover *self, size_t rank);

/* Gives the best labeling the labels that were preferred at the root, so that it is in the proof's
 * open leaves wherever they agree. */
void prover_follow_preferences(prover *self);

#endif
