#include "verify/judge/rulings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Whether the claim is the first to reach this state, and so gets to give the reason. */
static bool worsens(lpmap_claim *claim, lpmap_claim_state state, size_t step, lpmap_need need) {
    if (claim->state >= state)
        return false;
    claim->state = state;
    claim->step = step;
    claim->need = need;
    return true;
}

void rule_confirmed(rulings *ruled, lpmap_check check, const char *reason) {
    lpmap_claim *claim = &ruled->claims[check];
    if (worsens(claim, LPMAP_CLAIM_CONFIRMED, 0, LPMAP_NEEDS_NOTHING))
        snprintf(claim->reason, sizeof claim->reason, "%s", reason);
}

static void rule(rulings *ruled, lpmap_need need, finding what, const char *format,
                 va_list arguments) __attribute__((format(printf, 4, 0)));

/* A claim that needs nothing more is refuted. */
static void rule(rulings *ruled, lpmap_need need, finding what, const char *format,
                 va_list arguments) {
    const bool refuted = need == LPMAP_NEEDS_NOTHING;
    lpmap_claim *claim = &ruled->claims[what.check];
    lpmap_violation *violation = &ruled->violations[what.check];
    if (!worsens(claim, refuted ? LPMAP_CLAIM_REFUTED : LPMAP_CLAIM_UNDECIDED, what.step, need)) {
        violation->count += refuted;
        return;
    }
    vsnprintf(claim->reason, sizeof claim->reason, format, arguments);
    if (!refuted)
        return;
    *violation = (lpmap_violation){.check = what.check,
                                   .step = what.step,
                                   .term = what.term,
                                   .count = 1,
                                   .expected = what.expected,
                                   .found = what.found};
    memcpy(violation->message, claim->reason, sizeof violation->message);
}

void rule_refuted(rulings *ruled, finding what, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rule(ruled, LPMAP_NEEDS_NOTHING, what, format, arguments);
    va_end(arguments);
}

void rule_undecided(rulings *ruled, finding what, lpmap_need need, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rule(ruled, need, what, format, arguments);
    va_end(arguments);
}

void rule_missed(rulings *ruled, lpmap_claim_state state, finding what, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rule(ruled, state == LPMAP_CLAIM_REFUTED ? LPMAP_NEEDS_NOTHING : LPMAP_NEEDS_DIGITS, what,
         format, arguments);
    va_end(arguments);
}

lpmap_claim_state worst_state(const lpmap_claim *claims) {
    lpmap_claim_state worst = LPMAP_CLAIM_NOT_MADE;
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++)
        worst = claims[check].state > worst ? claims[check].state : worst;
    return worst;
}

void rulings_merge(rulings *ruled, const rulings *more) {
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const size_t count = ruled->violations[check].count + more->violations[check].count;
        if (more->claims[check].state > ruled->claims[check].state) {
            ruled->claims[check] = more->claims[check];
            ruled->violations[check] = more->violations[check];
        }
        ruled->violations[check].count = count;
    }
}

static void suggest_precision(const yardstick *scale, lpmap_violation *violation) {
    const double size =
        fabs(violation->expected) + fabs(scale->first_bound) + sqrt(scale->terms) * scale->ordinary;
    const double miss = fabs(violation->found - violation->expected) / PRECISION_MARGIN;
    if (violation->check == LPMAP_CHECK_RUNS || !isfinite(miss))
        return;
    const char *advice = "";
    violation->like_rounding =
        scale->declared < SINGLE_PRECISION && miss <= SINGLE_PRECISION * size;
    if (violation->like_rounding)
        advice = ". That is as small as single-precision rounding: if the solver computes or "
                 "prints with few digits, declare 'precision 1e-6'";
    else if (scale->declared == SINGLE_PRECISION && miss <= DRIFTING_SINGLE_PRECISION * size)
        advice = ". Single-precision rounding can add up to that in a long run: if the solver "
                 "changes its costs in place, declare 'precision 1e-5'";
    const size_t length = strlen(violation->message);
    snprintf(violation->message + length, sizeof violation->message - length, "%s", advice);
}

void rulings_publish(const rulings *ruled, const yardstick *scale, lpmap_verdict *verdict) {
    memcpy(verdict->claims, ruled->claims, sizeof verdict->claims);
    verdict->violation_count = 0;
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const lpmap_violation *violation = &ruled->violations[check];
        if (violation->count == 0)
            continue;
        size_t place = verdict->violation_count++;
        for (; place > 0 && verdict->violations[place - 1].step > violation->step; place--)
            verdict->violations[place] = verdict->violations[place - 1];
        verdict->violations[place] = *violation;
        suggest_precision(scale, &verdict->violations[place]);
    }
}

number_pair apart(double first, double second, int least_digits) {
    const int digits = lpmap_digits_apart(first, second, least_digits);
    number_pair texts;
    snprintf(texts.first, sizeof texts.first, "%.*g", digits, first + 0.0);
    snprintf(texts.second, sizeof texts.second, "%.*g", digits, second + 0.0);
    return texts;
}
