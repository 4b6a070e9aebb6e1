/* From the judge's last state to a verdict: the final checks, the outcome, and what was skipped. */
#include "verify/final.h"
#include "verify/truth.h"

/* A bound has reached the LP within this fraction of the way there from D(0). */
#define REACHED 1e-8

/* What the solver's final state shows, beyond the numbers in the verdict. */
typedef struct evidence {
    double rounding; /* by which a sound solver's bound could be higher */
    bool proves_optimal, proves_infeasible;
} evidence;

/* A phi that drowns the costs must not make every entry look tight. */
static double final_leniency(const lpmap_judge *judge) {
    const ledger *book = &judge->book;
    double peak = book->peak_limit;
    for (size_t k = 0; k < total_labels(judge->model); k++)
        if (!judge->model->dead[k])
            peak = greater(peak, book->peak[k]);
    const double leniency = judge->precision + ROUNDOFF * (double)book->most_updates;
    return peak > book->peak_limit ? leniency * (book->peak_limit / peak) : leniency;
}

static lpmap_status examine_phi(lpmap_judge *judge, lpmap_verdict *verdict, evidence *shown,
                                lpmap_error *error) {
    const ledger *book = &judge->book;
    const double leniency = final_leniency(judge);
    final_phi phi = {0};
    lpmap_status status = slacks_init(&phi.exact, judge->model, book->phi, 0, error);
    if (status == LPMAP_OK)
        status = slacks_init(&phi.lenient, judge->model, book->phi, leniency, error);
    if (status == LPMAP_OK) {
        verdict->bound = slacks_bound(&phi.exact);
        const double tolerance = judge_claim_tolerance(judge, verdict->bound);
        shown->rounding = lesser(ledger_bound(&judge->book).high - verdict->bound, tolerance);
        shown->proves_optimal =
            judge->has_labeling && slacks_prove_optimal(&phi.exact, judge->best);
        shown->proves_infeasible = slacks_prove_infeasible(&phi.exact);
        judge_check_under_truth(judge, verdict->bound, tolerance);
        check_slackness(judge, &phi, verdict);
        status = check_fixed_point(judge, &phi, verdict, error);
    }
    slacks_free(&phi.exact);
    slacks_free(&phi.lenient);
    return status;
}

static void examine_claims(lpmap_judge *judge, lpmap_verdict *verdict, evidence *shown) {
    verdict->bound = judge->phi_is_broken ? NAN : judge->claim;
    shown->rounding = judge_claim_tolerance(judge, judge->claim);
    if (judge->claims_optimal)
        judge_check_optimal_without_phi(judge);
    if (judge->claims_converged)
        check_fixed_point_without_phi(judge);
}

/* Whether a bound that is `left` under its target is there, for a solver that only approaches its
 * limit. Rounding counts in its favour only as far as it is small against the way from D(0). */
static bool reaches(const lpmap_judge *judge, const evidence *shown, double target, double left) {
    const lpmap_model *model = judge->model;
    const double way = greater(
        0, lesser(target - judge->first_bound, (double)term_count(model) * model->typical_cost));
    const double small = greater(1e-6, 64 * judge->traits.precision) * (way + model->typical_cost);
    return isfinite(target) && left <= REACHED * way + lesser(shown->rounding, small);
}

/* A sum of slacks has no constant in it to swallow its digits, as a difference of claims has. */
static double distance(const lpmap_gap *gap, double target, double bound) {
    return isnan(gap->total) ? target - bound + 2 * ROUNDOFF * fabs(target) : gap->total;
}

/* "optimal" needs a proof: the solver's own phi, or else the truth. */
static lpmap_status confirm_optimal(const lpmap_judge *judge, const lpmap_verdict *verdict,
                                    evidence *shown, lpmap_error *error) {
    const double energy = judge->best_energy;
    if (shown->proves_optimal ||
        !reaches(judge, shown, energy, distance(&verdict->labeling_gap, energy, verdict->bound)))
        return LPMAP_OK;
    return truth_confirms(judge->model, judge->truth, judge->best, &shown->proves_optimal, error);
}

static bool is_stalled(const lpmap_judge *judge, const lpmap_verdict *verdict) {
    const lpmap_model *model = judge->model;
    return verdict->epsilon <= FIXED_POINT_EPSILON * model->typical_cost &&
           distance(&verdict->lp_gap, judge->truth->lp.lower, verdict->bound) >
               2 * (double)term_count(model) * verdict->epsilon;
}

static lpmap_outcome outcome_of(const lpmap_judge *judge, const lpmap_verdict *verdict,
                                const evidence *shown) {
    const lpmap_truth *truth = judge->truth;
    if (shown->proves_infeasible || (judge->claim == INFINITY && truth->map == INFINITY))
        return LPMAP_OUTCOME_INFEASIBLE;
    if (shown->proves_optimal)
        return LPMAP_OUTCOME_OPTIMAL;
    const bool bound_is_false =
        !judge_follows_phi(judge) && judge->violations[LPMAP_CHECK_WEAK_DUALITY].count > 0;
    if (truth->lp.status == LPMAP_LP_LIMIT || bound_is_false)
        return LPMAP_OUTCOME_UNCONVERGED;
    const double lower = truth->lp.lower;
    if (reaches(judge, shown, lower, distance(&verdict->lp_gap, lower, verdict->bound)))
        return LPMAP_OUTCOME_LP_OPTIMAL;
    return is_stalled(judge, verdict) ? LPMAP_OUTCOME_STALLED : LPMAP_OUTCOME_UNCONVERGED;
}

static void skip_without_phi(const lpmap_judge *judge, const char **skipped) {
    const char *reason = "the solver shows no phi";
    if (judge->phi_is_broken)
        reason = "phi is not finite";
    else if (judge->traits.tighter && judge->has_phi_record)
        reason = "the solver's relaxation is tighter than its phi";
    skipped[LPMAP_CHECK_CLAIMED_BOUND] = skipped[LPMAP_CHECK_REPARAMETRIZATION] = reason;
    skipped[LPMAP_CHECK_SLACKNESS] = skipped[LPMAP_CHECK_LP_SLACKNESS] = reason;
    skipped[LPMAP_CHECK_CONVERGED] = judge->claims_converged ? reason : NULL;
    skipped[LPMAP_CHECK_FIXED_POINT] = promised_class(&judge->truth->summary) ? reason : NULL;
    skipped[LPMAP_CHECK_MONOTONE] = skipped[LPMAP_CHECK_WEAK_DUALITY] =
        judge->has_claim ? "weaker without phi: it rests on the claimed bounds, to a few ulps of "
                           "the largest cost"
                         : "the solver shows no bound";
}

static void skip_without_truth(const lpmap_judge *judge, const char **skipped) {
    const lpmap_truth *truth = judge->truth;
    if (truth->lp.status == LPMAP_LP_LIMIT) {
        const char *reason = "the LP was not solved";
        skipped[LPMAP_CHECK_WEAK_DUALITY] = skipped[LPMAP_CHECK_LP_SLACKNESS] = reason;
        skipped[LPMAP_CHECK_FIXED_POINT] = promised_class(&truth->summary) ? reason : NULL;
    } else if (!truth->map_known && judge->traits.tighter &&
               judge->highest_claim > truth->lp.upper) {
        skipped[LPMAP_CHECK_WEAK_DUALITY] =
            "the bound is above the LP and MAP is unknown, so it was held only to known energies";
    }
    if (!truth->map_known && judge->claims_exact)
        skipped[LPMAP_CHECK_OPTIMAL_LABELING] = "the MAP optimum is unknown";
}

/* Rounding that nobody declared must not pass for a sharp check. */
static void skip_under_rounding(const lpmap_judge *judge, const char **skipped) {
    const char *reason = "weaker: a huge cost, phi or constant takes part in the bound, and its "
                         "rounding could hide a small error";
    const double noticeable = greater(1e-4 * judge->model->typical_cost, DBL_MIN);
    if (judge->traits.precision > 0)
        return;
    if (judge->claim_doubt > noticeable)
        skipped[LPMAP_CHECK_CLAIMED_BOUND] = reason;
    if (judge->monotone_doubt > noticeable)
        skipped[LPMAP_CHECK_MONOTONE] = reason;
}

static void note_skipped(const lpmap_judge *judge, const char **skipped) {
    if (judge->model->infeasible)
        return;
    skip_under_rounding(judge, skipped);
    if (!judge_follows_phi(judge))
        skip_without_phi(judge, skipped);
    else if (!judge->has_claim)
        skipped[LPMAP_CHECK_CLAIMED_BOUND] = "the solver claims no bound";
    else if (judge->has_early_claim)
        skipped[LPMAP_CHECK_CLAIMED_BOUND] = "some bounds came before the solver showed any phi";
    if (!judge->has_labeling && judge->claim < INFINITY)
        skipped[LPMAP_CHECK_CLAIMED_ENERGY] = skipped[LPMAP_CHECK_SLACKNESS] =
            "the solver shows no labeling";
    if (judge->traits.not_monotone)
        skipped[LPMAP_CHECK_MONOTONE] = "the solver declares that its bound may fall";
    skip_without_truth(judge, skipped);
}

/* In the order in which they happened. */
static void list_violations(const lpmap_judge *judge, lpmap_verdict *verdict) {
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const lpmap_violation *violation = &judge->violations[check];
        if (violation->count == 0)
            continue;
        size_t place = verdict->violation_count++;
        for (; place > 0 && verdict->violations[place - 1].step > violation->step; place--)
            verdict->violations[place] = verdict->violations[place - 1];
        verdict->violations[place] = *violation;
        verdict->skipped[check] = NULL;
    }
}

static bool shows_nothing(const lpmap_judge *judge) {
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++)
        if (judge->violations[check].count > 0)
            return false;
    return !judge->cut_short && !judge->has_phi_record && judge->highest_claim == -INFINITY &&
           !judge->has_labeling;
}

static void measure_progress(const lpmap_judge *judge, const evidence *shown,
                             lpmap_verdict *verdict) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    const double way = lp->lower - judge->first_bound,
                 left = lp->lower - verdict->bound - shown->rounding;
    verdict->steps = judge->steps;
    verdict->steps_to_lp = judge->steps_to_lp;
    verdict->updates_to_lp = judge->updates_to_lp;
    verdict->shortfall = lp->status == LPMAP_LP_OPTIMAL && way > 0 ? greater(0, left / way) : NAN;
}

static lpmap_status conclude(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    if (judge->step_is_open)
        lpmap_judge_see(judge, &(lpmap_record){.kind = LPMAP_RECORD_STEP, .term = LPMAP_NONE});
    if (shows_nothing(judge))
        judge_flag(judge, (finding){LPMAP_CHECK_RUNS, LPMAP_NONE, NAN, NAN},
                   "the solver shows no phi, no bound and no labeling");
    evidence shown = {0};
    if (judge_follows_phi(judge))
        TRY(examine_phi(judge, verdict, &shown, error));
    else
        examine_claims(judge, verdict, &shown);
    TRY(confirm_optimal(judge, verdict, &shown, error));
    verdict->outcome = outcome_of(judge, verdict, &shown);
    if (verdict->outcome == LPMAP_OUTCOME_INFEASIBLE)
        verdict->bound = INFINITY;
    else if (judge->has_labeling)
        verdict->labeling =
            duplicate(judge->best, judge->model->variable_count, sizeof *judge->best);
    verdict->violations = allocate(LPMAP_CHECK_COUNT, sizeof *verdict->violations);
    if (!verdict->violations ||
        (judge->has_labeling && !verdict->labeling && verdict->outcome != LPMAP_OUTCOME_INFEASIBLE))
        return FAIL_MEMORY(error);
    measure_progress(judge, &shown, verdict);
    note_skipped(judge, verdict->skipped);
    list_violations(judge, verdict);
    return LPMAP_OK;
}

lpmap_status lpmap_judge_finish(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error) {
    const lpmap_gap unknown = {.total = NAN, .on_nodes = NAN, .on_factors = NAN};
    *verdict =
        (lpmap_verdict){.complete = judge->truth->lp.status != LPMAP_LP_LIMIT && !judge->cut_short,
                        .energy = judge->best_energy,
                        .epsilon = NAN,
                        .labeling_gap = unknown,
                        .lp_gap = unknown};
    const lpmap_status status = conclude(judge, verdict, error);
    if (status != LPMAP_OK)
        lpmap_verdict_free(verdict);
    lpmap_judge_free(judge);
    return status;
}
