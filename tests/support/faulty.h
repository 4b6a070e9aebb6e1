/* Solvers with one realistic fault each. Most are a correct base solver that asks, at the place of
 * each fault, whether it is to make that one. faulty.c says what each fault is. */
#ifndef TESTS_FAULTY_H
#define TESTS_FAULTY_H

#include "sound.h"

typedef enum fault {
    NO_FAULT,
    /* in a message */
    TRANSPOSED_TABLE,
    WRONG_STRIDE,
    FORBIDDEN_AS_ZERO,
    MESSAGE_FROM_THETA,
    FAR_PHI_ADDED,
    MAX_FOR_MIN,
    LAST_LABEL_SKIPPED,
    VECTOR_TAIL_DROPPED,
    MIN_STARTS_AT_ZERO,
    NAN_WITH_ONE_LABEL,
    /* in a step */
    WEIGHTS_OVER_ONE,
    NEGATIVE_WEIGHT,
    WRONG_AT_DEGREE_4,
    MESSAGE_SUBTRACTED,
    STALE_MESSAGE,
    STALE_HELD_COSTS,
    CRASH_AT_HIGH_DEGREE,
    WRONG_GAMMA,
    MISSING_HALF,
    HALF_ON_LARGER_FACTORS,
    JACOBI_MPLP,
    /* in what is claimed */
    BOUND_TOO_HIGH,
    STALE_BOUND,
    FLOAT_BOUND,
    ISOLATED_NODES_OMITTED,
    CONSTANT_OMITTED,
    FALSE_CONVERGED,
    ONE_BASED_LABELS,
    HANG_ON_TIES
} fault;

typedef struct faulty_solver {
    lpmap_solver solver;
    lpmap_check caught_by;
    const char *what;
    unsigned with; /* the twists that its fault needs beyond finite pairwise models */
} faulty_solver;

extern const faulty_solver faulty_solvers[];
extern const size_t faulty_solver_count;

const lpmap_solver *faulty_solver_named(const char *name);

/* ---- The base solvers. Their parameters are a `fault`. ---- */

static inline bool makes(const lpmap_run *run, fault mistake) {
    return *(const fault *)lpmap_run_parameters(run) == mistake;
}

/* Like lpmap_message, on an edge. */
void faulty_message(lpmap_run *run, const lpmap_link *link, double *message);

void faulty_diffusion(lpmap_run *run, void *state);
void faulty_trws(lpmap_run *run, void *state);
void faulty_mplp(lpmap_run *run, void *state);

/* MPLP, with its own bound, stopping rule and rounding. */
void faulty_claims(lpmap_run *run, void *state);

#endif
