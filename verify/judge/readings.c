#include "verify/judge/readings.h"

#include "model/slack.h"

#include <stdio.h>

static lpmap_status add_reading(readings *set, const lpmap_model *model, const yardstick *scale,
                                const bool *excluded, lpmap_error *error) {
    const double limit =
        greater(largest_useful_phi(model), set->must_rise ? 0 : LARGEST_BLIND_STEP);
    return ledger_init(&set->all[set->count++].book, model, scale, excluded, limit, error);
}

lpmap_status readings_init(readings *set, const lpmap_model *model, const lpmap_truth *truth,
                           const yardstick *scale, bool must_rise, bool live_only,
                           lpmap_error *error) {
    set->truth = truth;
    set->must_rise = must_rise;
    if (model->infeasible)
        return LPMAP_OK;
    TRY(add_reading(set, model, scale, model->dead, error));
    if (model->dead_count == 0 || live_only)
        return LPMAP_OK;
    bool *forbidden = pool_allocate(&set->memory, total_labels(model), sizeof *forbidden);
    const bool *none = pool_allocate(&set->memory, total_labels(model), sizeof *none);
    if (set->memory.failed)
        return FAIL_MEMORY(error);
    size_t forbidden_count = 0;
    for (size_t k = 0; k < total_labels(model); k++) {
        forbidden[k] = isinf(model->unary[k]);
        forbidden_count += forbidden[k];
    }
    if (forbidden_count > 0 && forbidden_count < model->dead_count)
        TRY(add_reading(set, model, scale, forbidden, error));
    return add_reading(set, model, scale, none, error);
}

void readings_free(readings *set) {
    for (size_t k = 0; k < set->count; k++)
        ledger_free(&set->all[k].book);
    part_plans_free(&set->plans);
    pool_free(&set->memory);
}

void readings_set_phi(readings *set, const lpmap_link *link, const double *values,
                      bool are_moderate) {
    for (size_t k = 0; k < set->count; k++)
        ledger_set_phi(&set->all[k].book, link, values, are_moderate);
}

bool readings_open_link(readings *set, const lpmap_relaxation *graph, const region_link *link) {
    for (size_t k = 0; k < set->count; k++)
        if (!ledger_open_link(&set->all[k].book, graph, &set->plans, link))
            return false;
    return true;
}

void readings_set_held(readings *set, const region_link *link, const double *held) {
    for (size_t k = 0; k < set->count; k++)
        ledger_set_held(&set->all[k].book, link, held);
}

void readings_restart(readings *set) {
    for (size_t k = 0; k < set->count; k++)
        ledger_end_step(&set->all[k].book, false, &(step_change){0});
}

/* ---- That the bound never falls ---- */

static void describe_step(const lpmap_model *model, const lpmap_record *step, char *text,
                          size_t size) {
    text[0] = '\0';
    if (step->note && step->term < term_count(model))
        snprintf(text, size, " in %.100s at %s", step->note,
                 lpmap_name_term(model, step->term).text);
    else if (step->note)
        snprintf(text, size, " in %.100s", step->note);
}

static double without_noise(double value, double noise) {
    return fabs(value) <= noise ? 0 : value;
}

static void rule_on_fall(reading *view, lpmap_claim_state state, const lpmap_record *step,
                         size_t number, step_change change) {
    const lpmap_model *model = view->book.model;
    const double fall = change.fell ? -change.gain : view->deficit;
    const amount bound = ledger_bound(&view->book);
    const double noise = lesser(width(bound.allowed), PRINTED_AS_ZERO * fall);
    const double after = without_noise(sum_value(bound.value), noise);
    const double before = without_noise(after + fall, noise);
    const finding what = {LPMAP_CHECK_MONOTONE, number, change.worst_term, before, after};
    char during[256], ends[96] = "";
    describe_step(model, step, during, sizeof during);
    const number_pair shown = apart(before, after, 12);
    if (before != after)
        snprintf(ends, sizeof ends, ", from %s to %s", shown.first, shown.second);
    if (!change.fell && change.doubt > fall)
        rule_missed(&view->ruled, state, what, "phi is too large%s to tell whether the bound fell",
                    during);
    else
        rule_missed(&view->ruled, state, what, "the bound fell by %.3g%s%s; %s lost the most", fall,
                    during, ends, ledger_name(&view->book, change.worst_term).text);
}

/* Falls that rounding excuses one by one must not add up, so this keeps their total. */
static bool is_still_confirmed(reading *view, const step_change *change) {
    view->deficit = greater(0, view->deficit - change->gain);
    return !change->fell && view->deficit + change->doubt <= view->tight &&
           view->ruled.claims[LPMAP_CHECK_MONOTONE].state == LPMAP_CLAIM_CONFIRMED;
}

static void weigh_step(reading *view, const lpmap_record *step, size_t number, step_change change) {
    const lpmap_claim_state so_far = view->ruled.claims[LPMAP_CHECK_MONOTONE].state;
    view->tight = tight_for_dual(view->book.scale, 0);
    const bool is_sure = view->deficit + change.doubt <= view->tight;
    if (change.fell)
        rule_on_fall(view, LPMAP_CLAIM_REFUTED, step, number, change);
    else if (is_sure)
        rule_confirmed(&view->ruled, LPMAP_CHECK_MONOTONE, "D(phi) fell in no step");
    else if (so_far < LPMAP_CLAIM_UNDECIDED)
        rule_on_fall(view, LPMAP_CLAIM_UNDECIDED, step, number, change);
}

double readings_end_step(readings *set, const lpmap_record *step, size_t number) {
    double gain = 0;
    for (size_t k = 0; k < set->count; k++) {
        reading *view = &set->all[k];
        const bool is_open = k == 0 || !is_refuted(&view->ruled, LPMAP_CHECK_MONOTONE);
        const bool must_rise = set->must_rise && is_open;
        step_change change;
        ledger_end_step(&view->book, must_rise, &change);
        if (must_rise && !is_still_confirmed(view, &change))
            weigh_step(view, step, number, change);
        if (k == 0)
            gain = change.gain;
    }
    return gain;
}

/* ---- That it is what the solver claims ---- */

/* Infinity stands for a bound above every finite energy, which only an empty LP allows. */
static lpmap_claim_state weigh_infinity(const readings *set) {
    if (set->all[0].book.graph) /* the docket holds it to MAP */
        return LPMAP_CLAIM_CONFIRMED;
    switch (set->truth->lp.status) {
    case LPMAP_LP_INFEASIBLE:
        return LPMAP_CLAIM_CONFIRMED;
    case LPMAP_LP_OPTIMAL:
        return LPMAP_CLAIM_REFUTED;
    default:
        return LPMAP_CLAIM_UNDECIDED;
    }
}

static lpmap_claim_state weigh_claim(const readings *set, ledger *book) {
    const double claim = set->open_claim;
    if (claim == INFINITY)
        return weigh_infinity(set);
    const amount bound = ledger_bound(book);
    if (!(claim >= bound.allowed.low && claim <= bound.allowed.high))
        return LPMAP_CLAIM_REFUTED;
    const double miss = fabs(claim - sum_value(bound.value)) + bound.doubt;
    return miss <= tight_for_dual(book->scale, fabs(claim - book->model->constant))
               ? LPMAP_CLAIM_CONFIRMED
               : LPMAP_CLAIM_UNDECIDED;
}

void readings_open_claim(readings *set, double claim) {
    set->has_open_claim = true;
    set->open_claim = claim;
    for (size_t k = 0; k < set->count; k++)
        set->all[k].match = weigh_claim(set, &set->all[k].book);
}

/* A solver that has dropped only some dead labels claims a true bound, but none that can be
 * recomputed. */
static bool is_between_readings(readings *set) {
    return set->open_claim < ledger_bound(&set->all[0].book).allowed.low &&
           set->open_claim >= ledger_bound(&set->all[set->count - 1].book).allowed.low;
}

/* Where to look for a difference between a claim and D: at a term whose minimum is just that, or
 * else at the one in which the parts have left the most. LPMAP_NONE if none stands out. */
static size_t find_suspect(const ledger *book, double difference) {
    size_t suspect = LPMAP_NONE;
    double most = SUSPECT_SHARE * fabs(difference) / (double)ledger_terms(book);
    for (size_t term = 0; book->graph && term < ledger_terms(book); term++) {
        const double least = fabs(sum_value(ledger_minimum(book, term)->value));
        const region_link *up = book->graph->regions[term].up;
        if (fabs(least - fabs(difference)) <= SUSPECT_SHARE * fabs(difference))
            return term;
        if (up && region_is_part(book->graph, up->holder) && least > most) {
            most = least;
            suspect = term;
        }
    }
    return suspect;
}

static void describe_suspect(const ledger *book, size_t term, char *text, size_t size) {
    text[0] = '\0';
    if (term != LPMAP_NONE)
        snprintf(
            text, size, "; D counts %.6g for %s%s", sum_value(ledger_minimum(book, term)->value),
            book->graph->regions[term].up ? "what is left in " : "", ledger_name(book, term).text);
}

static void rule_on_claim(readings *set, reading *view, lpmap_claim_state state, size_t step) {
    const bool is_first = view->ruled.claims[LPMAP_CHECK_CLAIMED_BOUND].state < state;
    if (is_first)
        ledger_sharpen(&view->book);
    const double claim = set->open_claim, bound = sum_value(ledger_bound(&view->book).value);
    const size_t suspect =
        is_first && isfinite(claim - bound) ? find_suspect(&view->book, claim - bound) : LPMAP_NONE;
    const finding what = {LPMAP_CHECK_CLAIMED_BOUND, step, suspect, bound, claim};
    char hint[192];
    describe_suspect(&view->book, suspect, hint, sizeof hint);
    const number_pair shown = apart(claim, bound, 12);
    if (view == set->all && state == LPMAP_CLAIM_REFUTED && is_between_readings(set))
        rule_undecided(&view->ruled, what, LPMAP_NEEDS_ONE_READING,
                       "the claimed bound %s is under D(phi), %s, as if some dead labels were kept",
                       shown.first, shown.second);
    else if (claim == INFINITY && state == LPMAP_CLAIM_UNDECIDED)
        rule_undecided(&view->ruled, what, LPMAP_NEEDS_LP, "an infinite bound is claimed");
    else if (claim == bound)
        rule_missed(&view->ruled, state, what, "phi is too large for D(phi) to be recomputed");
    else
        rule_missed(&view->ruled, state, what,
                    "the claimed bound is %s, but D(phi) is %s: off by %.3g%s", shown.first,
                    shown.second, claim - bound, hint);
}

void readings_settle_claim(readings *set, size_t step) {
    for (size_t k = 0; k < set->count && set->has_open_claim; k++) {
        reading *view = &set->all[k];
        if (k > 0 && is_refuted(&view->ruled, LPMAP_CHECK_CLAIMED_BOUND))
            continue;
        const lpmap_claim_state now =
            view->match == LPMAP_CLAIM_CONFIRMED ? view->match : weigh_claim(set, &view->book);
        const lpmap_claim_state state = now < view->match ? now : view->match;
        if (state == LPMAP_CLAIM_CONFIRMED)
            rule_confirmed(&view->ruled, LPMAP_CHECK_CLAIMED_BOUND, "every bound is D(phi)");
        else
            rule_on_claim(set, view, state, step);
    }
    set->has_open_claim = false;
}

void readings_conclude(readings *set, rulings *ruled) {
    rulings *best = &set->all[0].ruled;
    if (best->claims[LPMAP_CHECK_CLAIMED_BOUND].need == LPMAP_NEEDS_ONE_READING &&
        is_refuted(best, LPMAP_CHECK_MONOTONE)) { /* the bound that fell is not the solver's */
        best->claims[LPMAP_CHECK_MONOTONE].state = LPMAP_CLAIM_UNDECIDED;
        best->claims[LPMAP_CHECK_MONOTONE].need = LPMAP_NEEDS_ONE_READING;
        best->violations[LPMAP_CHECK_MONOTONE].count = 0;
    }
    for (size_t k = 1; k < set->count; k++)
        if (worst_state(set->all[k].ruled.claims) < worst_state(best->claims))
            best = &set->all[k].ruled;
    rulings_merge(ruled, best);
}
