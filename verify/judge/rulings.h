/* What the judge has found of each kind of claim. A state only ever gets worse, and the words are
 * those of the first claim that made it so. */
#ifndef JUDGE_RULINGS_H
#define JUDGE_RULINGS_H

#include "base/error.h"
#include "verify/judge/tolerance.h"

/* A zeroed one has seen no claim. */
typedef struct rulings {
    lpmap_claim claims[LPMAP_CHECK_COUNT];
    lpmap_violation violations[LPMAP_CHECK_COUNT]; /* `count` is 0 where none was refuted */
} rulings;

/* Which claim, where, and with which numbers. */
typedef struct finding {
    lpmap_check check;
    size_t step, term;
    double expected, found;
} finding;

void rule_confirmed(rulings *ruled, lpmap_check check, const char *reason);
void rule_refuted(rulings *ruled, finding what, const char *format, ...) PRINTF_LIKE(3);
void rule_undecided(rulings *ruled, finding what, lpmap_need need, const char *format, ...)
    PRINTF_LIKE(4);

/* A claim that missed its mark: it is refuted, or undecided because rounding might explain that. */
void rule_missed(rulings *ruled, lpmap_claim_state state, finding what, const char *format, ...)
    PRINTF_LIKE(4);

static inline bool is_refuted(const rulings *ruled, lpmap_check check) {
    return ruled->claims[check].state == LPMAP_CLAIM_REFUTED;
}

lpmap_claim_state worst_state(const lpmap_claim *claims);

/* Adds later findings, or those made under one reading of the bound. */
void rulings_merge(rulings *ruled, const rulings *more);

/* Writes the claims, and the violations in the order in which they happened. */
void rulings_publish(const rulings *ruled, const yardstick *scale, lpmap_verdict *verdict);

/* Two numbers, with as many digits as tell them apart. */
typedef struct number_pair {
    char first[32], second[32];
} number_pair;

number_pair apart(double first, double second, int least_digits);

#endif
