/* Takes a solver's records one by one, and keeps count of its steps. */
#include "verify/judge/judge.h"

#include "model/slack.h"
#include "solvers/records.h"
#include "verify/judge/persistency.h"

#include <stdlib.h>

static lpmap_status prepare(lpmap_judge *judge, judge_scope scope, lpmap_error *error) {
    const lpmap_model *model = judge->model;
    POOL_ARRAY(&judge->memory, judge->last, model->variable_count);
    POOL_ARRAY(&judge->memory, judge->best, model->variable_count);
    POOL_ARRAY(&judge->memory, judge->scratch, model->variable_count);
    judge->docket = docket_new(model);
    if (judge->memory.failed || !judge->docket)
        return FAIL_MEMORY(error);
    judge->scale = &judge->docket->scale;
    judge->ruled = &judge->docket->ruled;
    judge->links = judge->docket->links;
    TRY(yardstick_init(judge->scale, model, judge->truth, judge->traits.precision, error));
    if (scope == JUDGE_NOTHING)
        return LPMAP_OK;
    TRY(readings_init(&judge->dual, model, judge->truth, judge->scale, !judge->traits.not_monotone,
                      scope == JUDGE_LIVE_LABELS || judge->traits.tighter, error));
    if (model->infeasible)
        return LPMAP_OK;
    judge->book = &judge->dual.all[0].book;
    judge->scale->first_bound = ledger_bound(judge->book).allowed.high;
    judge->scale->first_magnitude = ledger_magnitude(judge->book);
    judge->running_bound = judge->scale->first_bound;
    judge->shows_phi = model->phi_size == 0;
    judge->energy_ceiling = model->constant + model_energy_ceiling(model, &judge->cost_magnitude);
    return LPMAP_OK;
}

lpmap_status judge_new(const lpmap_model *model, const lpmap_truth *truth,
                       const lpmap_traits *traits, judge_scope scope, lpmap_judge **judge,
                       lpmap_error *error) {
    const lpmap_traits declared = traits ? *traits : (lpmap_traits){0};
    *judge = NULL;
    if (!(declared.precision >= 0 && declared.precision <= LPMAP_MAX_PRECISION))
        return FAIL(error, LPMAP_ERROR_INPUT, "a precision must be from 0 to %g, not %g",
                    LPMAP_MAX_PRECISION, declared.precision);
    lpmap_judge *made = allocate(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->model = model;
    made->truth = truth;
    made->traits = declared;
    made->known_energy = lpmap_best_energy(model, truth);
    made->steps_to_lp = made->updates_to_lp = LPMAP_NONE;
    made->claim = -INFINITY;
    made->claimed_epsilon = made->bp_epsilon = (tolerance){INFINITY, INFINITY};
    made->own_seconds = NAN;
    made->last_energy = made->best_energy = INFINITY;
    const lpmap_status status = prepare(made, scope, error);
    if (status == LPMAP_OK)
        *judge = made;
    else
        lpmap_judge_free(made);
    return status;
}

lpmap_status lpmap_judge_new(const lpmap_model *model, const lpmap_truth *truth,
                             const lpmap_traits *traits, lpmap_judge **judge, lpmap_error *error) {
    return judge_new(model, truth, traits, JUDGE_EVERY_READING, judge, error);
}

void lpmap_judge_free(lpmap_judge *judge) {
    if (!judge)
        return;
    readings_free(&judge->dual);
    primal_free(&judge->primal);
    docket_free(judge->docket);
    free(judge->table);
    free(judge->nearness);
    pool_free(&judge->memory);
    free(judge);
}

void judge_note_offset(lpmap_judge *judge, double offset) {
    judge->scale->own_constant =
        lesser(fabs(judge->model->constant - offset), judge->scale->constant);
}

void judge_forget_open_step(lpmap_judge *judge) {
    judge->step_is_open = judge->dual.has_open_claim = false;
}

void judge_note_declined(lpmap_judge *judge, const char *reason) {
    judge->is_declined = true;
    rule_undecided(judge->ruled, judge_finding(judge, LPMAP_CHECK_RUNS, LPMAP_NONE, NAN, NAN),
                   LPMAP_NEEDS_SUITED_MODEL, "the solver declines this model%s%s",
                   reason[0] ? ": " : "", reason);
}

bool judge_pass_on(const lpmap_judge *judge, const lpmap_record *record, lpmap_watcher watcher) {
    if (!watcher.see)
        return true;
    lpmap_record judged = *record;
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        judged.failed_checks +=
            is_refuted(judge->ruled, check) || is_refuted(&judge->dual.all[0].ruled, check);
    return watcher.see(watcher.context, &judged);
}

static void note_progress(lpmap_judge *judge) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    const yardstick *scale = judge->scale;
    const double enough = lp->lower - NEARLY_REACHED * (lp->lower - scale->first_bound) -
                          scale->relative * fabs(lp->lower) -
                          scale->declared * scale->terms * scale->ordinary;
    if (judge->steps_to_lp == LPMAP_NONE && lp->status == LPMAP_LP_OPTIMAL &&
        judge->running_bound >= enough) {
        judge->steps_to_lp = judge->steps;
        judge->updates_to_lp = judge_follows_phi(judge) ? judge->book->total_updates : LPMAP_NONE;
    }
}

static void end_step(lpmap_judge *judge, const lpmap_record *step) {
    if (judge_follows_phi(judge))
        judge->running_bound += readings_end_step(&judge->dual, step, judge_step(judge));
    judge_settle_claim(judge);
    judge->steps++;
    judge->iterations += step->ends_iteration;
    judge->step_is_open = false;
    note_progress(judge);
}

static void see_start(lpmap_judge *judge) {
    if (judge->steps > 0 || !judge_follows_phi(judge))
        return;
    readings_restart(&judge->dual);
    judge->running_bound = ledger_bound(judge->book).allowed.high;
}

/* Each such record is a claim about the final phi, so the least epsilon counts. */
static void claim_epsilon(const lpmap_judge *judge, tolerance *least, double epsilon) {
    const tolerance usual = {FIXED_POINT_EPSILON * judge->scale->ordinary,
                             FIXED_POINT_EPSILON * judge->scale->typical};
    const tolerance claimed = isnan(epsilon) ? usual : (tolerance){epsilon, epsilon};
    *least = (tolerance){lesser(claimed.tight, least->tight), lesser(claimed.loose, least->loose)};
}

static void see_mu(lpmap_judge *judge, const lpmap_record *record) {
    sorted_scope over;
    sort_scope(judge->model, record->scope, &over, NULL);
    const size_t term = find_term(judge->model, scope_view(&over));
    if (term == LPMAP_NONE) /* a cluster has no cost, and no row in the local polytope */
        return;
    const double *weights = judge_sort_values(judge, record, scope_view(&over));
    if (weights && !primal_set_mu(&judge->primal, judge->model, term, weights))
        judge->memory.failed = true;
}

static void see_primal(lpmap_judge *judge, const lpmap_record *record) {
    const primal_claim claim = {record->value, record->epsilon, judge_step(judge)};
    const tolerance allowed = primal_check(&judge->primal, judge->model, judge->scale,
                                           &judge->truth->lp, claim, judge->ruled);
    judge_note_value(judge, record->value, allowed, true);
}

static void see_exclusions(lpmap_judge *judge, const lpmap_record *record) {
    for (size_t k = 0; k < record->label_count; k++)
        if (!docket_exclude(judge->docket,
                            (exclusion){record->term, record->labels[k], judge_step(judge)}))
            judge->memory.failed = true;
}

static void see_claim(lpmap_judge *judge, const lpmap_record *record) {
    judge->claim_count++;
    switch (record->kind) {
    case LPMAP_RECORD_COSTS:
        judge_see_costs(judge, record->term, record->values);
        break;
    case LPMAP_RECORD_BOUND:
        judge_see_bound(judge, record->value);
        break;
    case LPMAP_RECORD_LOWER:
        judge_see_lower(judge, record->value);
        break;
    case LPMAP_RECORD_PRIMAL:
        see_primal(judge, record);
        break;
    case LPMAP_RECORD_LP_OPTIMAL:
        judge_see_lp_optimal(judge, record->epsilon);
        break;
    case LPMAP_RECORD_EXCLUDE:
        see_exclusions(judge, record);
        break;
    case LPMAP_RECORD_CONVERGED:
        judge->claims_converged = true;
        claim_epsilon(judge, &judge->claimed_epsilon, record->value);
        break;
    case LPMAP_RECORD_BP_CONVERGED:
        judge->claims_bp_converged = true;
        claim_epsilon(judge, &judge->bp_epsilon, record->value);
        break;
    case LPMAP_RECORD_LOCAL_OPTIMUM:
        judge_see_local_optimum(judge);
        break;
    case LPMAP_RECORD_OPTIMAL:
        judge->claims_optimal = true;
        break;
    default:
        judge_see_optimum(judge, "called exact");
    }
}

/* Returns false for a record that sets no table. */
static bool see_table(lpmap_judge *judge, const lpmap_record *record) {
    const lpmap_link *own =
        record->kind == LPMAP_RECORD_PHI ? record->link : model_link_of(judge->model, record);
    if (own)
        judge_see_phi(judge, own, record->values);
    else if (record->kind == LPMAP_RECORD_CLUSTER_PHI || record->kind == LPMAP_RECORD_PART)
        judge_see_transfer(judge, record);
    else if (record->kind == LPMAP_RECORD_MU)
        see_mu(judge, record);
    else
        return false;
    return true;
}

/* The others speak of a state, and may follow the last step. */
static bool is_part_of_a_step(lpmap_record_kind kind) {
    return kind <= LPMAP_RECORD_STEP ||
           (kind >= LPMAP_RECORD_CLUSTER_PHI && kind <= LPMAP_RECORD_LOWER) ||
           kind == LPMAP_RECORD_EXCLUDE;
}

void lpmap_judge_see(lpmap_judge *judge, const lpmap_record *record) {
    lpmap_error fault;
    judge->step_is_open |= is_part_of_a_step(record->kind);
    if (record->kind >= LPMAP_RECORD_CLUSTER_PHI &&
        check_record(judge->model, record, &fault) != LPMAP_OK) {
        rule_refuted(judge->ruled, judge_finding(judge, LPMAP_CHECK_RUNS, LPMAP_NONE, NAN, NAN),
                     "%s", fault.message);
        return;
    }
    if (judge->memory.failed || see_table(judge, record))
        return;
    judge_plan_parts(judge);
    if (judge->memory.failed)
        return;
    if (record->kind == LPMAP_RECORD_STEP)
        end_step(judge, record);
    else if (record->kind == LPMAP_RECORD_LABELING)
        judge_see_labeling(judge, record->labeling);
    else if (record->kind == LPMAP_RECORD_ENERGY)
        judge_see_energy(judge, record->value);
    else if (record->kind == LPMAP_RECORD_START)
        see_start(judge);
    else if (record->kind == LPMAP_RECORD_TIME)
        judge->own_seconds = record->value;
    else
        see_claim(judge, record);
}
