/* Takes a solver's records one by one, and keeps count of its steps. */
#include "verify/judge/judge.h"

#include "model/slack.h"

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
    model_energy_ceiling(model, &judge->cost_magnitude);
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
    made->claimed_epsilon = (tolerance){INFINITY, INFINITY};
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
    docket_free(judge->docket);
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

bool judge_pass_on(const lpmap_judge *judge, const lpmap_record *record, lpmap_watcher watcher) {
    if (!watcher.see)
        return true;
    lpmap_record judged = *record;
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        judged.failed_checks +=
            is_refuted(judge->ruled, check) || is_refuted(&judge->dual.all[0].ruled, check);
    return watcher.see(watcher.context, &judged);
}

static void see_phi(lpmap_judge *judge, const lpmap_link *link, const double *values) {
    const lpmap_model *model = judge->model;
    judge->has_phi_record = true;
    if (model->infeasible || judge->phi_is_broken)
        return;
    if (!judge->shows_phi && !judge->traits.tighter)
        judge->running_bound = judge->scale->first_bound;
    judge->shows_phi = true;
    for (size_t a = 0; a < label_count(model, link->variable); a++)
        if (!(fabs(values[a]) <= LARGEST_PHI) && !dead_labels(model, link->variable)[a]) {
            const size_t term = factor_term(model, link->factor);
            judge->phi_is_broken = true;
            rule_refuted(
                judge->ruled,
                judge_finding(judge, LPMAP_CHECK_REPARAMETRIZATION, term, NAN, values[a]),
                "phi from node %zu to %s is %g at the live label %zu, so energies are lost",
                link->variable, lpmap_name_term(model, term).text, values[a], a);
            return;
        }
    readings_set_phi(&judge->dual, link, values);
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
static void see_converged(lpmap_judge *judge, double epsilon) {
    const tolerance usual = {FIXED_POINT_EPSILON * judge->scale->ordinary,
                             FIXED_POINT_EPSILON * judge->scale->typical};
    const tolerance claimed = isnan(epsilon) ? usual : (tolerance){epsilon, epsilon};
    judge->claims_converged = true;
    judge->claimed_epsilon = (tolerance){lesser(claimed.tight, judge->claimed_epsilon.tight),
                                         lesser(claimed.loose, judge->claimed_epsilon.loose)};
}

void lpmap_judge_see(lpmap_judge *judge, const lpmap_record *record) {
    judge->step_is_open |= record->kind <= LPMAP_RECORD_STEP;
    switch (record->kind) {
    case LPMAP_RECORD_PHI:
        see_phi(judge, record->link, record->values);
        break;
    case LPMAP_RECORD_COSTS:
        judge_see_costs(judge, record->term, record->values);
        break;
    case LPMAP_RECORD_BOUND:
        judge_see_bound(judge, record->value);
        break;
    case LPMAP_RECORD_LABELING:
        judge_see_labeling(judge, record->labeling);
        break;
    case LPMAP_RECORD_ENERGY:
        judge_see_energy(judge, record->value);
        break;
    case LPMAP_RECORD_STEP:
        end_step(judge, record);
        break;
    case LPMAP_RECORD_START:
        see_start(judge);
        break;
    case LPMAP_RECORD_CONVERGED:
        see_converged(judge, record->value);
        break;
    case LPMAP_RECORD_OPTIMAL:
        judge->claims_optimal = true;
        break;
    case LPMAP_RECORD_EXACT:
        judge_see_optimum(judge, "exact");
        break;
    }
}
