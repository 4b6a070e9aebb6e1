/* Every fault, and the check that must catch it. */
#include "faulty.h"

#include <string.h>

static bool is_chain(const lpmap_model *model) {
    return lpmap_summarize(model).chain;
}

/* Claims the least energy as its bound, as a solver that branches would. */
static void claim_the_optimum(lpmap_run *run, void *state) {
    (void)state;
    lpmap_solution exact;
    if (lpmap_solve(lpmap_run_model(run), lpmap_solver_named("brute"), NULL, &exact, NULL) !=
        LPMAP_OK)
        return;
    lpmap_offer_labeling(run, exact.labeling);
    lpmap_claim_bound(run, exact.bound);
    lpmap_solution_free(&exact);
}

/* clang-format off */
#define FAULTY(base, mistake, check)                                                               \
    {#mistake, .iterate = faulty_##base, .parameters = &(const fault){mistake}},                   \
    LPMAP_CHECK_##check, .what =
#define OWN_DIFFUSION(name, check, ...)                                                            \
    {#name, .start = own_diffusion_start, .iterate = own_diffusion_sweep,                          \
     .parameters = &(const own_style){__VA_ARGS__}}, LPMAP_CHECK_##check, .what =
#define OTHER(name, check, ...) {#name, __VA_ARGS__}, LPMAP_CHECK_##check, .what =

const faulty_solver faulty_solvers[] = {
    /* A message that is not the min-marginal takes more from its edge than the node gains. */
    {FAULTY(diffusion, TRANSPOSED_TABLE, MONOTONE)
     "reads a square table the same way from both ends"},
    {FAULTY(diffusion, WRONG_STRIDE, MONOTONE)
     "steps from row to row by the number of rows, which is right on square tables"},
    {FAULTY(diffusion, FORBIDDEN_AS_ZERO, MONOTONE)
     "reads an infinite cost as 0", .with = LPMAP_TWIST_FORBIDDEN},
    {FAULTY(diffusion, MESSAGE_FROM_THETA, MONOTONE)
     "minimises the original table, not the reparametrized one"},
    {FAULTY(diffusion, FAR_PHI_ADDED, MONOTONE)
     "adds the other end's phi to the table, where it must be subtracted"},
    {FAULTY(diffusion, MAX_FOR_MIN, MONOTONE)
     "keeps a maximum from max-product code"},
    {FAULTY(diffusion, LAST_LABEL_SKIPPED, MONOTONE)
     "ends the inner loop one label early"},
    {FAULTY(diffusion, VECTOR_TAIL_DROPPED, MONOTONE)
     "takes labels eight at a time, and forgets those left over"},
    {FAULTY(diffusion, STALE_MESSAGE, MONOTONE)
     "uses messages from before the sweep, after neighbours have changed their edges"},
    {FAULTY(diffusion, MESSAGE_SUBTRACTED, MONOTONE)
     "moves the message with the opposite sign"},

    /* The bound holds only if omega >= 0 and sums to at most 1. */
    {FAULTY(diffusion, WEIGHTS_OVER_ONE, MONOTONE)
     "over-relaxes, with weights that sum to 1.05"},
    {FAULTY(diffusion, NEGATIVE_WEIGHT, MONOTONE)
     "gives the first edge what the others leave of 1, which is negative from degree 3"},
    {FAULTY(diffusion, WRONG_AT_DEGREE_4, MONOTONE)
     "has 1/3 for 1/4 in its special case for grids"},
    {FAULTY(trws, WRONG_GAMMA, MONOTONE)
     "divides by the number of incoming edges, not the larger of incoming and outgoing"},
    {FAULTY(mplp, MISSING_HALF, MONOTONE)
     "gives each end its whole message"},
    {FAULTY(mplp, HALF_ON_LARGER_FACTORS, MONOTONE)
     "gives half a message whatever the arity", .with = LPMAP_TWIST_HIGHER_ORDER},
    {FAULTY(mplp, JACOBI_MPLP, MONOTONE)
     "updates all edges from the node costs before the sweep, so each takes them whole"},

    /* The state is lost. */
    {FAULTY(diffusion, STALE_HELD_COSTS, REPARAMETRIZATION)
     "does not update its copy of the node costs after sending"},
    {FAULTY(diffusion, NAN_WITH_ONE_LABEL, REPARAMETRIZATION)
     "centres a message on the mean of all labels but the first, which can be 0/0"},

    /* The steps are monotone, but a claim is false. */
    {FAULTY(trws, MIN_STARTS_AT_ZERO, CLAIMED_BOUND)
     "starts a minimum at 0, which leaves cost on edges that its bound takes for empty"},
    {FAULTY(claims, BOUND_TOO_HIGH, CLAIMED_BOUND)
     "adds 1e-6 to its bound"},
    {FAULTY(claims, STALE_BOUND, CLAIMED_BOUND)
     "claims the bound from before the sweep"},
    {FAULTY(claims, FLOAT_BOUND, CLAIMED_BOUND)
     "returns its bound as a float, and declares no precision"},
    {FAULTY(claims, ISOLATED_NODES_OMITTED, CLAIMED_BOUND)
     "sums its bound over the nodes that have an edge"},
    {FAULTY(claims, CONSTANT_OMITTED, CLAIMED_BOUND)
     "leaves the model's constant out of its bound"},
    {FAULTY(claims, FALSE_CONVERGED, CONVERGED)
     "calls it a fixed point when a sweep gains less than 1e-3"},
    {FAULTY(claims, ONE_BASED_LABELS, CLAIMED_ENERGY)
     "counts labels from 1"},
    {OWN_DIFFUSION(HIGH_BOUND_WITHOUT_PHI, WEAK_DUALITY, .bound_factor = 1 + 1e-6)
     "shows only a bound, which is too high by a millionth"},

    /* These would be sound with the right declaration. */
    {OWN_DIFFUSION(UNDECLARED_FLOATS, MONOTONE, .in_floats = true, .shows_phi = true,
                   .bound_factor = 1)
     "works in single precision"},
    {OTHER(UNDECLARED_SUBGRADIENT, MONOTONE, .iterate = subgradient_sweep)
     "takes subgradient steps, which overshoot"},
    {OTHER(UNDECLARED_TIGHTER, WEAK_DUALITY, .iterate = claim_the_optimum)
     "proves the MAP optimum, which is above a loose LP"},
    {OTHER(INEXACT_ROUNDING, OPTIMAL_LABELING, .iterate = sweep_and_round_with_theta,
           .is_exact_on = is_chain)
     "rounds with theta, and calls itself exact on chains"},

    /* It does not come back. */
    {FAULTY(diffusion, CRASH_AT_HIGH_DEGREE, RUNS)
     "asserts that a node has at most three edges"},
    {FAULTY(claims, HANG_ON_TIES, RUNS)
     "has <= for < in its search for the cheapest label, and goes round a tie for ever"},
};
/* clang-format on */

const size_t faulty_solver_count = sizeof faulty_solvers / sizeof *faulty_solvers;

const lpmap_solver *faulty_solver_named(const char *name) {
    for (size_t k = 0; k < faulty_solver_count; k++)
        if (strcmp(faulty_solvers[k].solver.name, name) == 0)
            return &faulty_solvers[k].solver;
    return NULL;
}
