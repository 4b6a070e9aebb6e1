/* The words for what a verdict holds. */
#include <lpmap/verify.h>

const char *lpmap_check_name(lpmap_check check) {
    static const char *const names[LPMAP_CHECK_COUNT] = {
        [LPMAP_CHECK_CLAIMED_BOUND] = "claimed-bound",
        [LPMAP_CHECK_CLAIMED_ENERGY] = "claimed-energy",
        [LPMAP_CHECK_WEAK_DUALITY] = "weak-duality",
        [LPMAP_CHECK_REPARAMETRIZATION] = "reparametrization",
        [LPMAP_CHECK_MONOTONE] = "monotone",
        [LPMAP_CHECK_SLACKNESS] = "slackness",
        [LPMAP_CHECK_LP_SLACKNESS] = "lp-slackness",
        [LPMAP_CHECK_CONVERGED] = "converged",
        [LPMAP_CHECK_FIXED_POINT] = "fixed-point",
        [LPMAP_CHECK_OPTIMAL_LABELING] = "optimal-labeling",
        [LPMAP_CHECK_RUNS] = "runs",
        [LPMAP_CHECK_PRIMAL] = "primal",
        [LPMAP_CHECK_LP_OPTIMAL] = "lp-optimal",
        [LPMAP_CHECK_PERSISTENCY] = "persistency",
        [LPMAP_CHECK_REACHES_LP] = "reaches-lp",
        [LPMAP_CHECK_OPTIMAL] = "optimal",
        [LPMAP_CHECK_NO_WORSE] = "no-worse-than"};
    return names[check];
}

const char *lpmap_outcome_name(lpmap_outcome outcome) {
    static const char *const names[] = {[LPMAP_OUTCOME_OPTIMAL] = "optimal",
                                        [LPMAP_OUTCOME_LP_OPTIMAL] = "lp-optimal",
                                        [LPMAP_OUTCOME_STALLED] = "stalled",
                                        [LPMAP_OUTCOME_UNCONVERGED] = "unconverged",
                                        [LPMAP_OUTCOME_INFEASIBLE] = "infeasible"};
    return names[outcome];
}

const char *lpmap_quality_name(lpmap_quality quality) {
    static const char *const names[] = {[LPMAP_QUALITY_UNDECIDED] = "undecided",
                                        [LPMAP_QUALITY_OPTIMAL] = "optimal",
                                        [LPMAP_QUALITY_SUBOPTIMAL] = "suboptimal",
                                        [LPMAP_QUALITY_FORBIDDEN] = "forbidden"};
    return names[quality];
}

const char *lpmap_claim_state_name(lpmap_claim_state state) {
    static const char *const names[] = {[LPMAP_CLAIM_NOT_MADE] = "not made",
                                        [LPMAP_CLAIM_CONFIRMED] = "confirmed",
                                        [LPMAP_CLAIM_UNDECIDED] = "undecided",
                                        [LPMAP_CLAIM_REFUTED] = "refuted"};
    return names[state];
}

const char *lpmap_need_text(lpmap_need need) {
    static const char *const texts[] = {
        [LPMAP_NEEDS_NOTHING] = "",
        [LPMAP_NEEDS_DIGITS] = ("write inf for huge costs, keep phi small, or use more digits, so "
                                "that rounding cannot hide an error"),
        [LPMAP_NEEDS_PHI] = "show the phi that the claim is about, or leave the claim out",
        [LPMAP_NEEDS_ONE_READING] =
            "take minima over live labels alone, or over all finite entries",
        [LPMAP_NEEDS_LP] = "give the LP more time, or use a smaller model",
        [LPMAP_NEEDS_MAP] = "show a better labeling, or give the prover more time",
        [LPMAP_NEEDS_TIME] = "let the solver run to its end",
        [LPMAP_NEEDS_NARROWER_PARTS] =
            "use narrower parts and smaller clusters, or a smaller model",
        [LPMAP_NEEDS_MU] = "show mu on every variable and factor",
        [LPMAP_NEEDS_ANOTHER_CLAIM] = "claim lp-optimal of parts, in place of converged",
        [LPMAP_NEEDS_ITERATION_COUNT] = "end each iteration with the record 'iteration'",
        [LPMAP_NEEDS_SUITED_MODEL] = "use a model that the solver takes"};
    return texts[need];
}

const char *lpmap_caveat_text(lpmap_caveat caveat) {
    static const char *const texts[] = {
        [LPMAP_CAVEAT_NONE] = "",
        [LPMAP_CAVEAT_NO_CLAIM] = "claims nothing: it shows only labelings, with no bound",
        [LPMAP_CAVEAT_USELESS_BOUND] =
            "claims only a useless bound: it is no higher than D(0), which needs no solver",
        [LPMAP_CAVEAT_WEAKER_LP] =
            "solves only the LP of the links that it showed, which is under the local LP"};
    return texts[caveat];
}
