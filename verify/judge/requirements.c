#include "verify/judge/requirements.h"

#include "verify/judge/docket.h"
#include "verify/judge/evidence.h"
#include "verify/judge/truth.h"

static finding at_end(const lpmap_verdict *verdict, lpmap_check check, double expected,
                      double found) {
    return (finding){check, max_size(1, verdict->steps), LPMAP_NONE, expected, found};
}

/* For a bound that is `short_by` under a mark that it must reach. */
static lpmap_claim_state weigh_shortfall(const lpmap_docket *docket, double mark, double short_by) {
    const double size = isfinite(mark) ? fabs(mark - docket->model->constant) : 0;
    const double tight = tight_for_dual(&docket->scale, size);
    return weigh(short_by, short_by, (tolerance){tight, BLATANT_FACTOR * tight});
}

static double shortfall(double mark, double bound) {
    return bound >= mark ? 0 : mark - bound;
}

static void require_lp(const lpmap_lp_solution *lp, double part, lpmap_verdict *verdict) {
    lpmap_docket *docket = verdict->docket;
    const finding what = at_end(verdict, LPMAP_CHECK_REACHES_LP, lp->optimum, verdict->bound);
    if (lp->status == LPMAP_LP_LIMIT) {
        rule_undecided(&docket->ruled, what, LPMAP_NEEDS_LP, "the LP was not solved");
        return;
    }
    const double way = isfinite(lp->lower) ? greater(0, lp->lower - docket->scale.first_bound) : 0;
    const double left = shortfall(lp->lower, verdict->bound);
    const lpmap_claim_state state = weigh_shortfall(docket, lp->lower, left - part * way);
    const number_pair shown = apart(verdict->bound, lp->optimum, 12);
    if (state == LPMAP_CLAIM_CONFIRMED)
        rule_confirmed(&docket->ruled, what.check, "the bound ends at the local LP");
    else if (!(verdict->bound > -INFINITY))
        rule_missed(&docket->ruled, state, what, "the solver shows no bound");
    else
        rule_missed(&docket->ruled, state, what,
                    "the bound ends at %s and the local LP is %s, so %.3g of the way from D(0) is "
                    "left, where %.3g is allowed",
                    shown.first, shown.second, left / way, part);
}

static void require_optimum(const lpmap_truth *truth, lpmap_optimal_on kind,
                            lpmap_verdict *verdict) {
    const bool applies[] = {[LPMAP_OPTIMAL_ON_ALL] = true,
                            [LPMAP_OPTIMAL_ON_CHAINS] = truth->summary.chain,
                            [LPMAP_OPTIMAL_ON_FORESTS] = truth->summary.forest,
                            [LPMAP_OPTIMAL_ON_SUBMODULAR] = truth->summary.submodular,
                            [LPMAP_OPTIMAL_ON_TIGHT] = true};
    if (!applies[kind]) {
        verdict->docket->skipped[LPMAP_CHECK_OPTIMAL] = "the model is not of the kind required";
        return;
    }
    verdict->docket->required = (optimum_claim){.check = LPMAP_CHECK_OPTIMAL,
                                                .word = "required to be optimal",
                                                .labeling = verdict->labeling,
                                                .step = max_size(1, verdict->steps)};
    verdict->docket->is_required_if_tight = kind == LPMAP_OPTIMAL_ON_TIGHT;
}

/* ---- No worse than another solver ---- */

/* Rules as `ruled` would on the comparison with one run of the peer. */
static void compare_with(const lpmap_solution *peer, const char *name, const lpmap_verdict *verdict,
                         rulings *ruled) {
    const lpmap_docket *docket = verdict->docket;
    const lpmap_claim_state bound =
        weigh_shortfall(docket, peer->bound, shortfall(peer->bound, verdict->bound));
    const loss lost = measure_loss(docket, &(optimum_claim){.labeling = verdict->labeling},
                                   isfinite(peer->energy) ? peer->labeling : NULL);
    const lpmap_claim_state energy = weigh(lost.excess, lost.excess, lost.allowed);
    const bool is_bound = bound >= energy;
    const finding what =
        at_end(verdict, LPMAP_CHECK_NO_WORSE, is_bound ? peer->bound : peer->energy,
               is_bound ? verdict->bound : verdict->energy);
    const number_pair shown = apart(what.found, what.expected, 12);
    if (bound == LPMAP_CLAIM_CONFIRMED && energy == LPMAP_CLAIM_CONFIRMED)
        rule_confirmed(ruled, what.check, "the bound and the energy are as good as the other's");
    else
        rule_missed(ruled, is_bound ? bound : energy, what,
                    "the %s is %s, but %s reaches %s in %zu iteration%s",
                    is_bound ? "bound" : "energy", shown.first, name, shown.second,
                    peer->iterations, peer->iterations == 1 ? "" : "s");
}

static lpmap_status run_peer(const lpmap_solver *peer, const lpmap_solve_options *options,
                             const lpmap_verdict *verdict, rulings *ruled, lpmap_error *error) {
    lpmap_solution solution;
    TRY(lpmap_solve(verdict->docket->model, peer, options, &solution, error));
    if (solution.stop == LPMAP_STOP_TIME || solution.stop == LPMAP_STOP_INTERRUPTED)
        rule_undecided(ruled, at_end(verdict, LPMAP_CHECK_NO_WORSE, NAN, NAN), LPMAP_NEEDS_TIME,
                       "%s was stopped before it had made as many iterations", peer->name);
    else
        compare_with(&solution, peer->name, verdict, ruled);
    lpmap_solution_free(&solution);
    return LPMAP_OK;
}

/* A trace that marks no iteration has made from one to as many as it has steps. Only a solver in
 * lpmap's own loop has had the help of local search, so only then does the peer get it. */
static lpmap_status require_as_good(const lpmap_truth *truth, const lpmap_subject *subject,
                                    const lpmap_solve_options *given, lpmap_verdict *verdict,
                                    lpmap_error *error) {
    const lpmap_solver *peer = subject->required.no_worse_than;
    lpmap_docket *docket = verdict->docket;
    lpmap_solve_options options = {.iterations = max_size(1, verdict->iterations),
                                   .time_limit = given->time_limit,
                                   .kernels = given->kernels,
                                   .discard_phi = true,
                                   .monitor = given->monitor,
                                   .no_local_search = given->no_local_search ||
                                                      !(subject->solver || subject->plugin)};
    if (peer->refuses && peer->refuses(docket->model)) {
        docket->skipped[LPMAP_CHECK_NO_WORSE] = "the other solver does not take the model";
        return LPMAP_OK;
    }
    TRY(run_peer(peer, &options, verdict, &docket->ruled, error));
    if (verdict->iterations > 0 || verdict->steps <= 1 ||
        is_refuted(&docket->ruled, LPMAP_CHECK_NO_WORSE))
        return LPMAP_OK;
    rulings at_most = {0};
    options.iterations =
        min_size(verdict->steps, 10 * default_iterations(docket->model, &truth->summary));
    TRY(run_peer(peer, &options, verdict, &at_most, error));
    if (at_most.claims[LPMAP_CHECK_NO_WORSE].state != LPMAP_CLAIM_CONFIRMED)
        rule_undecided(&docket->ruled, at_end(verdict, LPMAP_CHECK_NO_WORSE, NAN, NAN),
                       LPMAP_NEEDS_ITERATION_COUNT,
                       "%s, and the trace does not say how many it made",
                       at_most.claims[LPMAP_CHECK_NO_WORSE].reason);
    return LPMAP_OK;
}

lpmap_status hold_to_requirements(const lpmap_truth *truth, const lpmap_subject *subject,
                                  const lpmap_solve_options *options, lpmap_verdict *verdict,
                                  lpmap_error *error) {
    const lpmap_requirements *required = &subject->required;
    if ((unsigned)required->optimal > LPMAP_OPTIMAL_ON_TIGHT || !(required->reaches_lp >= 0))
        return FAIL(error, LPMAP_ERROR_INPUT, "a requirement is out of range");
    /* A run that did not end well has its verdict already. */
    if (!requires_anything(required) ||
        verdict->claims[LPMAP_CHECK_RUNS].state != LPMAP_CLAIM_CONFIRMED)
        return LPMAP_OK;
    if (required->reaches_lp > 0)
        require_lp(&truth->lp, required->reaches_lp, verdict);
    if (required->optimal)
        require_optimum(truth, required->optimal, verdict);
    if (required->no_worse_than)
        TRY(require_as_good(truth, subject, options, verdict, error));
    return decide_alone(truth, options->monitor, verdict, error);
}
