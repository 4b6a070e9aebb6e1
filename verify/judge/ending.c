/* From the judge's last state to a verdict: the final checks, and what had nothing to look at. */
#include "verify/judge/evidence.h"
#include "verify/judge/final.h"

/* A cluster or part has no finite entry, so there are no slacks. */
static lpmap_status examine_empty(lpmap_judge *judge) {
    if (judge->claims_optimal)
        judge_see_optimum(judge, "called optimal");
    return LPMAP_OK;
}

static lpmap_status examine_phi(lpmap_judge *judge, lpmap_verdict *verdict, bool *proves_optimal,
                                lpmap_error *error) {
    ledger_sharpen(judge->book);
    const amount bound = ledger_bound(judge->book);
    verdict->bound = sum_value(bound.value);
    judge_check_final_bound(judge, verdict->bound - bound.doubt);
    if (is_no_entry(&bound))
        return examine_empty(judge);
    *proves_optimal = check_slackness(judge, verdict);
    if (judge->book->graph)
        return LPMAP_OK;
    verdict->epsilon = INFINITY; /* its search is long, and a stopped run is inconclusive anyway */
    return judge->cut_short ? LPMAP_OK : check_fixed_point(judge, verdict, error);
}

static lpmap_status examine_claims(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    verdict->bound = judge->phi_is_broken ? NAN : judge->claim;
    if (judge->claims_optimal)
        judge_see_optimum(judge, "called optimal");
    return judge->claims_converged ? check_fixed_point_by_bound(judge, error) : LPMAP_OK;
}

static void skip_without_phi(const lpmap_judge *judge, const char **skipped) {
    const char *reason = "the solver shows no phi";
    if (judge->phi_is_broken)
        reason = "phi is not finite";
    else if (judge->is_lost)
        reason = "a cluster or part is too large";
    else if (judge->traits.tighter && judge->has_phi_record)
        reason = "the solver's relaxation is tighter than its phi";
    skipped[LPMAP_CHECK_CLAIMED_BOUND] = skipped[LPMAP_CHECK_REPARAMETRIZATION] = reason;
    skipped[LPMAP_CHECK_SLACKNESS] = skipped[LPMAP_CHECK_LP_SLACKNESS] = reason;
    skipped[LPMAP_CHECK_FIXED_POINT] = promised_class(&judge->truth->summary) ? reason : NULL;
    if (!judge->has_claim && judge->docket->lower.step > 0)
        skipped[LPMAP_CHECK_MONOTONE] = "the solver's bounds are all 'lower'";
    else if (!judge->has_claim)
        skipped[LPMAP_CHECK_MONOTONE] = skipped[LPMAP_CHECK_WEAK_DUALITY] =
            "the solver shows no bound";
}

static void note_skipped(const lpmap_judge *judge, const char **skipped) {
    if (judge->model->infeasible || judge->is_declined || (judge->cut_short && judge->steps == 0))
        return;
    if (!judge_follows_phi(judge))
        skip_without_phi(judge, skipped);
    else if (!judge->has_claim)
        skipped[LPMAP_CHECK_CLAIMED_BOUND] = "the solver claims no bound";
    if (!judge->has_labeling && judge->claim < INFINITY)
        skipped[LPMAP_CHECK_CLAIMED_ENERGY] = skipped[LPMAP_CHECK_SLACKNESS] =
            "the solver shows no labeling";
    if (judge->traits.not_monotone)
        skipped[LPMAP_CHECK_MONOTONE] = "the solver declares that its bound may fall";
    if (judge->truth->lp.status == LPMAP_LP_LIMIT) {
        const char *reason = "the LP was not solved";
        skipped[LPMAP_CHECK_WEAK_DUALITY] = skipped[LPMAP_CHECK_LP_SLACKNESS] = reason;
        skipped[LPMAP_CHECK_FIXED_POINT] = promised_class(&judge->truth->summary) ? reason : NULL;
    }
}

static void rule_on_run(lpmap_judge *judge) {
    const finding what = judge_finding(judge, LPMAP_CHECK_RUNS, LPMAP_NONE, NAN, NAN);
    const lpmap_docket *docket = judge->docket;
    const bool shows_nothing = !judge->has_phi_record && !judge->has_labeling &&
                               greater(docket->bound.value, docket->lower.value) == -INFINITY &&
                               !judge->last_value.is_primal && docket->persistency.count == 0 &&
                               !judge->is_declined;
    if (judge->cut_short)
        rule_undecided(judge->ruled, what, LPMAP_NEEDS_TIME, "the run was stopped before its end");
    else if (shows_nothing && worst_state(judge->ruled->claims) != LPMAP_CLAIM_REFUTED)
        rule_refuted(judge->ruled, what, "the solver shows no phi, no bound and no labeling");
    rule_confirmed(judge->ruled, LPMAP_CHECK_RUNS, "the solver showed its work, and ended well");
}

static lpmap_status examine(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    bool proves_optimal = false;
    TRY(judge_follows_phi(judge) ? examine_phi(judge, verdict, &proves_optimal, error)
                                 : examine_claims(judge, verdict, error));
    if (judge->claims_bp_converged)
        TRY(check_beliefs(judge, error));
    judge->docket->outcome = proves_optimal ? LPMAP_OUTCOME_OPTIMAL : LPMAP_OUTCOME_UNCONVERGED;
    TRY(judge_solve_own_lp(judge, verdict, error));
    if (judge->claims_converged && judge_follows_phi(judge) && judge->book->graph)
        TRY(check_fixed_point_of_links(judge, verdict, error));
    if (judge->docket->lower.value > verdict->bound)
        verdict->bound = judge->docket->lower.value;
    measure_outcome(judge, proves_optimal, verdict);
    return LPMAP_OK;
}

static lpmap_status conclude(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    if (judge->step_is_open)
        lpmap_judge_see(judge, &(lpmap_record){.kind = LPMAP_RECORD_STEP, .term = LPMAP_NONE});
    judge_plan_parts(judge);
    if (judge->memory.failed)
        return FAIL_MEMORY(error);
    judge_settle_claim(judge);
    readings_conclude(&judge->dual, judge->ruled);
    rule_on_run(judge);
    TRY(examine(judge, verdict, error));
    note_skipped(judge, judge->docket->skipped);
    if (judge->docket->outcome == LPMAP_OUTCOME_INFEASIBLE) {
        verdict->bound = INFINITY;
    } else if (judge->has_labeling) {
        verdict->labeling =
            duplicate(judge->best, judge->model->variable_count, sizeof *judge->best);
        if (!verdict->labeling)
            return FAIL_MEMORY(error);
    }
    verdict->violations = allocate(LPMAP_CHECK_COUNT, sizeof *verdict->violations);
    return verdict->violations ? LPMAP_OK : FAIL_MEMORY(error);
}

lpmap_status lpmap_judge_finish(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    const lpmap_truth *truth = judge->truth;
    const lpmap_monitor monitor = judge->monitor;
    const lpmap_gap unknown = {.total = NAN, .on_nodes = NAN, .on_factors = NAN};
    *verdict = (lpmap_verdict){
        .energy = judge->best_energy, .epsilon = NAN, .labeling_gap = unknown, .lp_gap = unknown};
    lpmap_status status = conclude(judge, verdict, error);
    verdict->docket = judge->docket;
    judge->docket = NULL;
    lpmap_judge_free(judge);
    if (status == LPMAP_OK)
        status = decide_alone(truth, monitor, verdict, error);
    if (status != LPMAP_OK)
        lpmap_verdict_free(verdict);
    return status;
}

lpmap_term_name lpmap_name_place(const lpmap_verdict *verdict, size_t place) {
    return name_region(verdict->docket->links, place);
}
