/* Takes a solver's records one by one, and checks phi and each step. */
#include "verify/judge.h"

#include "model/slack.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Six printed digits are called a precision of 1e-6, but can be off by 5e-6. */
#define PRECISION_MARGIN 5

static lpmap_status prepare(lpmap_judge *judge, lpmap_error *error) {
    const lpmap_model *model = judge->model;
    POOL_ARRAY(&judge->memory, judge->last, model->variable_count);
    POOL_ARRAY(&judge->memory, judge->best, model->variable_count);
    POOL_ARRAY(&judge->memory, judge->scratch, model->variable_count);
    if (judge->memory.failed)
        return FAIL_MEMORY(error);
    if (model->infeasible)
        return LPMAP_OK;
    TRY(ledger_init(&judge->book, model, judge->precision, judge->noise, error));
    /* A step size that ignores the costs' scale is a poor choice, but no fault. */
    if (judge->traits.not_monotone)
        judge->book.peak_limit = greater(judge->book.peak_limit, 1024);
    judge->first_bound = ledger_bound(&judge->book).high;
    judge->running_bound = judge->first_bound;
    judge->shows_phi = model->phi_size == 0;
    model_energy_ceiling(model, &judge->cost_magnitude);
    return LPMAP_OK;
}

lpmap_status lpmap_judge_new(const lpmap_model *model, const lpmap_truth *truth,
                             const lpmap_traits *traits, lpmap_judge **judge, lpmap_error *error) {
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
    made->precision = PRECISION_MARGIN * declared.precision + 16 * ROUNDOFF;
    /* Printed decimals are off by an amount, not a fraction; so is anything under DBL_MIN. */
    made->noise = declared.precision * model->typical_cost + made->precision * DBL_MIN;
    made->rounded_lp_energy =
        truth->lp.labeling ? lpmap_energy(model, truth->lp.labeling) : INFINITY;
    made->steps_to_lp = made->updates_to_lp = LPMAP_NONE;
    made->claim = made->highest_claim = -INFINITY;
    made->last_energy = made->best_energy = INFINITY;
    const lpmap_status status = prepare(made, error);
    if (status == LPMAP_OK)
        *judge = made;
    else
        lpmap_judge_free(made);
    return status;
}

void lpmap_judge_free(lpmap_judge *judge) {
    if (!judge)
        return;
    ledger_free(&judge->book);
    pool_free(&judge->memory);
    free(judge);
}

static void suggest_precision(const lpmap_judge *judge, lpmap_violation *violation) {
    const double size = fabs(violation->expected) + fabs(judge->first_bound) +
                        sqrt((double)term_count(judge->model)) * judge->model->typical_cost;
    const double miss = fabs(violation->found - violation->expected);
    const size_t length = strlen(violation->message);
    violation->like_rounding = violation->check != LPMAP_CHECK_RUNS &&
                               judge->traits.precision < 1e-6 && isfinite(miss) &&
                               miss <= 5e-6 * size;
    if (violation->like_rounding)
        snprintf(
            violation->message + length, sizeof violation->message - length,
            ". That is as small as single-precision rounding: if the solver computes or prints "
            "with few digits, declare 'precision 1e-6'");
    else if (violation->check != LPMAP_CHECK_RUNS && isfinite(miss) &&
             judge->traits.precision == 1e-6 && miss <= 5e-5 * size)
        snprintf(violation->message + length, sizeof violation->message - length,
                 ". Single-precision rounding can add up to that in a long run: if the solver "
                 "changes its costs in place, declare 'precision 1e-5'");
}

void judge_flag(lpmap_judge *judge, finding what, const char *format, ...) {
    lpmap_violation *violation = &judge->violations[what.check];
    if (violation->count++ > 0)
        return;
    violation->check = what.check;
    violation->step = max_size(1, judge->steps + judge->step_is_open);
    violation->term = what.term;
    violation->expected = what.expected;
    violation->found = what.found;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(violation->message, sizeof violation->message, format, arguments);
    va_end(arguments);
    suggest_precision(judge, violation);
}

bool judge_pass_on(const lpmap_judge *judge, const lpmap_record *record, lpmap_watcher watcher) {
    if (!watcher.see)
        return true;
    lpmap_record judged = *record;
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++)
        judged.failed_checks += judge->violations[check].count > 0;
    return watcher.see(watcher.context, &judged);
}

static void see_phi(lpmap_judge *judge, const lpmap_link *link, const double *values) {
    const lpmap_model *model = judge->model;
    judge->has_phi_record = true;
    if (model->infeasible || judge->phi_is_broken)
        return;
    if (!judge->shows_phi)
        judge->running_bound = judge->first_bound;
    judge->shows_phi = true;
    for (size_t a = 0; a < label_count(model, link->variable); a++)
        if (!(fabs(values[a]) <= LARGEST_PHI) && !dead_labels(model, link->variable)[a]) {
            const size_t term = factor_term(model, link->factor);
            judge->phi_is_broken = true;
            judge_flag(judge, (finding){LPMAP_CHECK_REPARAMETRIZATION, term, NAN, values[a]},
                       "phi from node %zu to %s is %g at the live label %zu, so energies are lost",
                       link->variable, lpmap_name_term(model, term).text, values[a], a);
            return;
        }
    ledger_set_phi(&judge->book, link, values);
}

/* theta^phi of an entry, from the judge's copy of phi, give or take the allowances. */
static range expected_cost(const lpmap_judge *judge, size_t term, const entry_cursor *entry) {
    const lpmap_model *model = judge->model;
    const ledger *book = &judge->book;
    double cost = entry->cost, allowance = judge->precision * fabs(cost) + judge->noise;
    if (term_is_node(model, term)) {
        cost = sum_value(book->node_costs[model->first_label[term] + entry->index]);
        allowance += ledger_allowance(book, term, entry->index);
    } else {
        for (size_t k = 0; k < entry->arity; k++) {
            const lpmap_link *link = factor_link(model, term_factor(model, term), k);
            cost -= book->phi[link->offset + entry->labels[k]];
            allowance += ledger_allowance(book, link->variable, entry->labels[k]) +
                         ROUNDOFF * (double)book->updates[link->variable] * fabs(entry->cost);
        }
    }
    return (range){cost - 2 * allowance, cost + 2 * allowance};
}

/* If the costs that the solver holds are theta^phi, every labeling has kept its energy. */
static void see_costs(lpmap_judge *judge, size_t term, const double *held) {
    if (!judge_follows_phi(judge))
        return;
    FOR_EACH_ENTRY (entry, judge->model, term) {
        const range allowed = expected_cost(judge, term, entry);
        const double found = held[entry->index], expected = middle(allowed);
        if (!(found >= allowed.low && found <= allowed.high)) {
            judge_flag(judge, (finding){LPMAP_CHECK_REPARAMETRIZATION, term, expected, found},
                       "the solver holds %.12g in entry %zu of %s, but phi makes it %.12g, so "
                       "energies have changed",
                       found, entry->index, lpmap_name_term(judge->model, term).text, expected);
            return;
        }
    }
}

static double without_noise(double value, double doubt) {
    return fabs(value) <= doubt ? 0 : value;
}

static void flag_fall(lpmap_judge *judge, const lpmap_record *step, step_change change) {
    const lpmap_model *model = judge->model;
    const range bound = ledger_bound(&judge->book);
    const double doubt = lesser(bound.high - bound.low, 1e-6 * fabs(change.amount));
    const double after = without_noise(middle(bound), doubt);
    const double before = without_noise(after - change.amount, doubt);
    char during[256] = "";
    if (step->note && step->term < term_count(model))
        snprintf(during, sizeof during, " in %.100s at %s", step->note,
                 lpmap_name_term(model, step->term).text);
    else if (step->note)
        snprintf(during, sizeof during, " in %.100s", step->note);
    judge_flag(judge, (finding){LPMAP_CHECK_MONOTONE, change.worst_term, before, after},
               "the bound fell by %.3g%s, from %.12g to %.12g; %s lost the most", -change.amount,
               during, before, after, lpmap_name_term(model, change.worst_term).text);
}

static void note_progress(lpmap_judge *judge) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    const double enough = lp->lower - 1e-6 * (lp->lower - judge->first_bound) -
                          judge->precision * fabs(lp->lower) -
                          judge->noise * (double)term_count(judge->model);
    if (judge->steps_to_lp == LPMAP_NONE && lp->status == LPMAP_LP_OPTIMAL &&
        judge->running_bound >= enough) {
        judge->steps_to_lp = judge->steps;
        judge->updates_to_lp = judge_follows_phi(judge) ? judge->book.total_updates : LPMAP_NONE;
    }
}

static void end_step(lpmap_judge *judge, const lpmap_record *step) {
    if (judge_follows_phi(judge)) {
        const step_change change = ledger_end_step(&judge->book, !judge->traits.not_monotone);
        if (change.fell && !judge->traits.not_monotone)
            flag_fall(judge, step, change);
        judge->running_bound += change.amount;
        judge->monotone_doubt = greater(judge->monotone_doubt, change.doubt);
    }
    judge_settle_claim(judge);
    judge->steps++;
    judge->step_is_open = false;
    note_progress(judge);
}

static void see_start(lpmap_judge *judge) {
    if (judge->steps > 0 || judge->model->infeasible)
        return;
    ledger_end_step(&judge->book, false);
    judge->running_bound = ledger_bound(&judge->book).high;
}

void lpmap_judge_see(lpmap_judge *judge, const lpmap_record *record) {
    judge->step_is_open |= record->kind <= LPMAP_RECORD_STEP;
    switch (record->kind) {
    case LPMAP_RECORD_PHI:
        see_phi(judge, record->link, record->values);
        break;
    case LPMAP_RECORD_COSTS:
        see_costs(judge, record->term, record->values);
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
        judge->claims_converged = true;
        judge->claimed_epsilon = record->value;
        break;
    case LPMAP_RECORD_OPTIMAL:
        judge->claims_optimal = true;
        break;
    case LPMAP_RECORD_EXACT:
        judge_see_exact(judge);
        break;
    }
}
