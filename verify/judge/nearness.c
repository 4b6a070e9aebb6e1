/* The LP of the solver's own links, and the claims to be near its optimum. Links are only ever
 * added, so a claim is held to the LP of those that there were when it was made. */
#include "lp/linked.h"
#include "verify/judge/judge.h"

#include <stdio.h>

enum { MOST_WAITING_CLAIMS = 1024 };

/* For an LP that is only reported, and for one that decides a claim. */
#define REPORTED_LP_SECONDS 10.0
#define DECIDING_LP_SECONDS 60.0

/* Some of the model's own links give an LP that nobody is after, so it is not worth a wait. */
enum { MOST_COLUMNS_FOR_A_PARTIAL_LP = 20000 };

void judge_note_value(lpmap_judge *judge, double value, tolerance allowed, bool is_primal) {
    judge->last_value = (nearness_claim){
        .value = value, .allowed = allowed, .step = judge_step(judge), .is_primal = is_primal};
}

static lpmap_lp_solution without_arrays(lpmap_lp_solution lp) {
    lp.mu = NULL;
    lp.mu_count = 0;
    lp.labeling = NULL;
    lp.phi = NULL;
    return lp;
}

static lpmap_lp_solution unsolved(const char *reason) {
    lpmap_lp_solution lp = {.status = LPMAP_LP_LIMIT,
                            .optimum = NAN,
                            .lower = -INFINITY,
                            .upper = INFINITY,
                            .route = "simplex"};
    snprintf(lp.reason, sizeof lp.reason, "%s", reason);
    return lp;
}

static lpmap_status solve_lp_of(lpmap_judge *judge, size_t serials, double usual_seconds,
                                lpmap_lp_solution *lp, lpmap_error *error) {
    const lpmap_lp_options options = {.time_limit =
                                          judge->lp_seconds > 0 ? judge->lp_seconds : usual_seconds,
                                      .monitor = judge->monitor};
    bool is_local = judge->model->infeasible;
    *lp = unsolved(judge->is_lost ? "a cluster or part is too large" : "phi is not finite");
    if (judge->is_lost || judge->phi_is_broken)
        return LPMAP_OK;
    if (!is_local)
        TRY(has_local_optimum(judge->links, serials, &is_local, error));
    if (is_local)
        *lp = without_arrays(judge->truth->lp);
    return is_local ? LPMAP_OK : solve_linked_lp(judge->links, serials, &options, lp, error);
}

/* Where the LP is only known to lie in a range, the claim must hold, or fail, all over it. */
static void decide(lpmap_judge *judge, const nearness_claim *claim, const lpmap_lp_solution *lp) {
    const double first = judge->scale->first_bound, value = claim->value;
    const double least_way = greater(0, greater(lp->lower - first, first - lp->upper));
    const double most_way = greater(lp->upper - first, first - lp->lower);
    const bool is_empty = lp->status == LPMAP_LP_INFEASIBLE;
    const double least_miss = greater(0, greater(lp->lower - value, value - lp->upper));
    const double most_miss = greater(lp->upper - value, value - lp->lower);
    const tolerance allowed = {claim->allowed.tight + claim->part * least_way,
                               greater(claim->allowed.loose, claim->allowed.tight) +
                                   (claim->part > 0 ? claim->part * most_way : 0)};
    lpmap_claim_state state = weigh(least_miss, most_miss, allowed);
    if (is_empty || !isfinite(value))
        state = value == INFINITY && is_empty ? LPMAP_CLAIM_CONFIRMED : LPMAP_CLAIM_REFUTED;
    if (value == INFINITY && lp->status == LPMAP_LP_LIMIT)
        state = LPMAP_CLAIM_UNDECIDED;
    const double optimum = value < lp->lower ? lp->lower : lp->upper;
    const finding what = {LPMAP_CHECK_LP_OPTIMAL, claim->step, LPMAP_NONE, optimum, value};
    const number_pair shown = apart(value, optimum, 12);
    if (state == LPMAP_CLAIM_CONFIRMED)
        rule_confirmed(judge->ruled, what.check, "the value is that near its relaxation's optimum");
    else if (state == LPMAP_CLAIM_UNDECIDED && lp->status == LPMAP_LP_LIMIT)
        rule_undecided(judge->ruled, what, LPMAP_NEEDS_LP,
                       "the LP of the solver's links was not solved: %s", lp->reason);
    else
        rule_missed(judge->ruled, state, what,
                    "the %s %s is said to be within %.3g of the way to its relaxation's optimum, "
                    "but that is %s",
                    claim->is_primal ? "primal value" : "bound", shown.first, claim->part,
                    shown.second);
}

/* `whole`, unless NULL, is the LP of all links so far. */
static lpmap_status decide_waiting(lpmap_judge *judge, const lpmap_lp_solution *whole,
                                   lpmap_error *error) {
    lpmap_lp_solution lp;
    for (size_t k = 0; k < judge->nearness_count; k++) {
        const nearness_claim *claim = &judge->nearness[k];
        if (whole && claim->serials == judge->links->serials)
            lp = *whole;
        else if (k == 0 || claim->serials != claim[-1].serials)
            TRY(solve_lp_of(judge, claim->serials, DECIDING_LP_SECONDS, &lp, error));
        decide(judge, claim, &lp);
    }
    judge->nearness_count = 0;
    return LPMAP_OK;
}

/* Without a `bound` or a `primal`, the claim is about D, or else about `lower`. */
static nearness_claim value_in_question(lpmap_judge *judge) {
    const bound_claim *lower = &judge->docket->lower;
    if (judge->last_value.step > 0)
        return judge->last_value;
    double value = lower->step > 0 ? lower->value : NAN;
    if (judge_follows_phi(judge))
        value = greater(value, sum_value(ledger_bound(judge->book).value));
    return (nearness_claim){.value = value, .allowed = judge_bound_tolerance(judge, value)};
}

void judge_see_lp_optimal(lpmap_judge *judge, double part) {
    nearness_claim claim = value_in_question(judge);
    claim.part = part;
    claim.step = judge_step(judge);
    claim.serials = judge->links->serials;
    if (isnan(claim.value) || !(part >= 0)) {
        rule_refuted(judge->ruled,
                     judge_finding(judge, LPMAP_CHECK_LP_OPTIMAL, LPMAP_NONE, NAN, NAN),
                     part >= 0 ? "the optimum of the LP is said to be reached, but no bound and no "
                                 "primal value was shown"
                               : "a distance from the LP's optimum must be at least 0");
        return;
    }
    if ((judge->nearness_count == MOST_WAITING_CLAIMS &&
         decide_waiting(judge, NULL, NULL) != LPMAP_OK) ||
        !RESERVE(judge->nearness, judge->nearness_capacity, judge->nearness_count + 1))
        judge->memory.failed = true;
    else
        judge->nearness[judge->nearness_count++] = claim;
}

/* D <= LP <= MAP is a theorem, and so holds the LP and the judge to each other. */
static void check_chain(lpmap_judge *judge, const lpmap_lp_solution *lp, double bound) {
    const double energy = lesser(judge->best_energy, judge->known_energy);
    const bound_claim dual = {bound, judge_bound_tolerance(judge, bound), judge_step(judge), NULL};
    const bound_claim optimum = {lp->lower, judge_bound_tolerance(judge, lp->lower), dual.step,
                                 NULL};
    if (judge_follows_phi(judge))
        refute_bound(judge->ruled, &dual, lp->upper + dual.allowed.tight,
                     "the optimum of its own relaxation");
    refute_bound(judge->ruled, &optimum, energy + optimum.allowed.tight,
                 "a labeling's energy (the bound is the optimum of its relaxation)");
}

/* Where D meets an energy, or the local LP that these links are some of, no LP need be solved. */
static bool is_squeezed(const lpmap_judge *judge, const lpmap_verdict *verdict,
                        lpmap_lp_solution *lp) {
    const lpmap_lp_solution *local = &judge->truth->lp;
    if (judge->docket->outcome == LPMAP_OUTCOME_OPTIMAL)
        *lp = (lpmap_lp_solution){.status = LPMAP_LP_OPTIMAL,
                                  .optimum = judge->best_energy,
                                  .lower = lesser(verdict->bound, judge->best_energy),
                                  .upper = judge->best_energy,
                                  .integral = true,
                                  .route = "closed-gap"};
    else if (judge->links->link_count == 0 &&
             verdict->lp_gap.total <= TIGHT_SHARE * judge->scale->ordinary)
        *lp = without_arrays(*local);
    else
        return false;
    return true;
}

static lpmap_status find_own_lp(lpmap_judge *judge, const lpmap_verdict *verdict,
                                lpmap_lp_solution *lp, lpmap_error *error) {
    const lpmap_relaxation *links = judge->links;
    const bool is_needed =
        judge->nearness_count > 0 || (links->parts > 0 && judge->claims_converged);
    const bool is_partial =
        links->link_count == 0 && links->serials > 0 && links->serials < judge->model->link_count;
    const bool is_own = is_partial || links->link_count > 0;
    if (is_own && is_squeezed(judge, verdict, lp))
        return LPMAP_OK;
    if (is_own && !is_needed && (judge->cut_short || judge->truth->lp.status == LPMAP_LP_LIMIT))
        *lp = unsolved("no claim needs it, and time was short");
    else if (is_partial && !is_needed && judge->truth->lp.columns > MOST_COLUMNS_FOR_A_PARTIAL_LP)
        *lp = unsolved("no claim needs it, and it is large");
    else
        return solve_lp_of(judge, links->serials,
                           is_needed ? DECIDING_LP_SECONDS : REPORTED_LP_SECONDS, lp, error);
    return LPMAP_OK;
}

lpmap_status judge_solve_own_lp(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    lpmap_own_lp *own = &verdict->relaxation;
    *own = (lpmap_own_lp){
        .clusters = judge->links->clusters, .parts = judge->links->parts, .links = judge->links};
    TRY(find_own_lp(judge, verdict, &own->lp, error));
    if (judge->links->link_count > 0 && judge->book)
        check_chain(judge, &own->lp, verdict->bound);
    return decide_waiting(judge, &own->lp, error);
}
