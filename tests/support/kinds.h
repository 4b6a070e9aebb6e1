/* Solvers of the kinds that trace 2 is for: clusters, parts, primal iterates and persistency. They
 * take finite pairwise models, and use the public headers alone. Their parameters are a `variant`.
 */
#ifndef LPMAP_TESTS_SUPPORT_KINDS_H
#define LPMAP_TESTS_SUPPORT_KINDS_H

#include "faulty.h"

typedef enum kind_fault {
    SOUND,
    /* clusters */
    CLUSTER_TABLE_TRANSPOSED,
    CLUSTERS_LEFT_OUT,
    HALVES_OF_A_TRIPLET,
    CLUSTER_SIGN_FLIPPED,
    LAST_LINK_HIDDEN,
    /* parts */
    SHARES_NOT_PROJECTED,
    EDGE_IN_TWO_TREES,
    CYCLE_LEFT_OPEN,
    NODE_IN_EVERY_TREE,
    LONE_NODES_LEFT_OUT,
    /* primal iterates */
    MU_TRANSPOSED,
    MU_NOT_NORMALISED,
    STEP_PAST_THE_VERTEX,
    EDGES_COUNTED_TWICE,
    RESIDUAL_OF_ONE_SIDE,
    LOCAL_MINIMUM_CALLED_LP,
    /* persistency */
    TIES_EXCLUDE_BOTH,
    BEST_CASE_FOR_WORST,
    LAST_NEIGHBOUR_SKIPPED,
    EDGE_READ_BACKWARDS,
    UNARY_COSTS_ALONE
} kind_fault;

/* Each kind has two or three methods. */
typedef enum method {
    BY_MPLP,
    BY_DIFFUSION,
    BY_SUBGRADIENT,
    BY_AVERAGING,
    BY_MIXING,
    BY_MEAN_FIELD,
    BY_VOTING,
    BY_DIFFERENCES,
    BY_RANGES
} method;

typedef struct variant {
    method by;
    kind_fault fault;
} variant;

static inline bool works(const lpmap_run *run, method by) {
    return ((const variant *)lpmap_run_parameters(run))->by == by;
}

static inline bool errs(const lpmap_run *run, kind_fault mistake) {
    return ((const variant *)lpmap_run_parameters(run))->fault == mistake;
}

static inline lpmap_scope edge_scope(const lpmap_model *model, size_t factor) {
    return (lpmap_scope){2, lpmap_factor_scope(model, factor)};
}

/* The factor on two variables in any order, or LPMAP_NONE. */
static inline size_t edge_between(const lpmap_model *model, size_t i, size_t j) {
    return lpmap_find_factor(model, 2, (size_t[]){i < j ? i : j, i < j ? j : i});
}

void *clusters_start(lpmap_run *run);
void clusters_sweep(lpmap_run *run, void *state);
void *parts_start(lpmap_run *run);
void parts_sweep(lpmap_run *run, void *state);
void *primal_start(lpmap_run *run);
void primal_sweep(lpmap_run *run, void *state);
void *dominance_start(lpmap_run *run);
void dominance_sweep(lpmap_run *run, void *state);

extern const lpmap_solver sound_kinds[];
extern const size_t sound_kind_count;
extern const faulty_solver faulty_kinds[];
extern const size_t faulty_kind_count;

#endif
