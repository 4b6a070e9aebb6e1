/* The tables of the solvers in kinds.h. */
#include "kinds.h"

#define SOLVER(label, kind, method, mistake)                                                       \
    {                                                                                              \
        .name = (label), .traits.not_monotone = (method) == BY_SUBGRADIENT,                        \
        .parameters = &(const variant){method, mistake}, .start = kind##_start,                    \
        .iterate = kind##_sweep                                                                    \
    }

const lpmap_solver sound_kinds[] = {
    SOLVER("mplp-on-triangles", clusters, BY_MPLP, SOUND),
    SOLVER("diffusion-on-triples", clusters, BY_DIFFUSION, SOUND),
    SOLVER("subgradient-on-paths", parts, BY_SUBGRADIENT, SOUND),
    SOLVER("averaging-on-cycles", parts, BY_AVERAGING, SOUND),
    SOLVER("mixture-of-labelings", primal, BY_MIXING, SOUND),
    SOLVER("mean-field", primal, BY_MEAN_FIELD, SOUND),
    SOLVER("votes-of-edges", primal, BY_VOTING, SOUND),
    SOLVER("dominance-by-differences", dominance, BY_DIFFERENCES, SOUND),
    SOLVER("dominance-by-ranges", dominance, BY_RANGES, SOUND)};

const size_t sound_kind_count = sizeof sound_kinds / sizeof *sound_kinds;

#define FAULTY(mistake, kind, method, check, what)                                                 \
    { SOLVER(#mistake, kind, method, mistake), LPMAP_CHECK_##check, what, 0 }

const faulty_solver faulty_kinds[] = {
    FAULTY(CLUSTER_TABLE_TRANSPOSED, clusters, BY_MPLP, MONOTONE,
           "a triplet's message to an edge is transposed"),
    FAULTY(CLUSTERS_LEFT_OUT, clusters, BY_DIFFUSION, CLAIMED_BOUND,
           "the bound leaves out the clusters' minima"),
    FAULTY(HALVES_OF_A_TRIPLET, clusters, BY_MPLP, MONOTONE, "three edges get a half each"),
    FAULTY(CLUSTER_SIGN_FLIPPED, clusters, BY_MPLP, CLAIMED_BOUND,
           "phi of a cluster is shown with the other sign"),
    FAULTY(LAST_LINK_HIDDEN, clusters, BY_DIFFUSION, CLAIMED_BOUND,
           "a triplet's third link is never shown"),

    FAULTY(SHARES_NOT_PROJECTED, parts, BY_SUBGRADIENT, CLAIMED_BOUND,
           "the shares stop summing to theta"),
    FAULTY(EDGE_IN_TWO_TREES, parts, BY_SUBGRADIENT, CLAIMED_BOUND, "two trees take a whole edge"),
    FAULTY(CYCLE_LEFT_OPEN, parts, BY_AVERAGING, CLAIMED_BOUND,
           "the minimum on a cycle ignores the edge that closes it"),
    FAULTY(NODE_IN_EVERY_TREE, parts, BY_SUBGRADIENT, CLAIMED_BOUND,
           "each tree takes all of a node's costs"),
    FAULTY(LONE_NODES_LEFT_OUT, parts, BY_AVERAGING, CLAIMED_BOUND,
           "the bound leaves out the nodes that are in no part"),

    FAULTY(MU_TRANSPOSED, primal, BY_MEAN_FIELD, PRIMAL, "mu of an edge is transposed"),
    FAULTY(MU_NOT_NORMALISED, primal, BY_MEAN_FIELD, PRIMAL, "mu does not sum to 1"),
    FAULTY(STEP_PAST_THE_VERTEX, primal, BY_MIXING, PRIMAL, "a step over 1 makes mu negative"),
    FAULTY(EDGES_COUNTED_TWICE, primal, BY_MIXING, PRIMAL,
           "the value has each edge from both ends"),
    FAULTY(RESIDUAL_OF_ONE_SIDE, primal, BY_VOTING, PRIMAL,
           "the residual leaves out each edge's second variable"),
    FAULTY(LOCAL_MINIMUM_CALLED_LP, primal, BY_MEAN_FIELD, LP_OPTIMAL,
           "mean field calls its fixed point the LP's optimum"),

    FAULTY(TIES_EXCLUDE_BOTH, dominance, BY_DIFFERENCES, PERSISTENCY,
           "two labels that tie exclude each other"),
    FAULTY(BEST_CASE_FOR_WORST, dominance, BY_DIFFERENCES, PERSISTENCY,
           "a label need only lose in some case"),
    FAULTY(LAST_NEIGHBOUR_SKIPPED, dominance, BY_DIFFERENCES, PERSISTENCY, "a loop ends one early"),
    FAULTY(EDGE_READ_BACKWARDS, dominance, BY_DIFFERENCES, PERSISTENCY, "a table is transposed"),
    FAULTY(UNARY_COSTS_ALONE, dominance, BY_RANGES, PERSISTENCY, "the edges are forgotten")};

const size_t faulty_kind_count = sizeof faulty_kinds / sizeof *faulty_kinds;
