/* A number that the judge has recomputed, with the range that a sound solver could make of it. */
#ifndef JUDGE_AMOUNT_H
#define JUDGE_AMOUNT_H

#include "base/sum.h"

typedef struct range {
    double low, high;
} range;

static inline double width(range values) {
    return values.high - values.low;
}

static inline range lower_to(range least, double low, double high) {
    return (range){lesser(low, least.low), lesser(high, least.high)};
}

/* An entry of theta^phi, a minimum, or a sum of minima. */
typedef struct amount {
    wide_sum value;
    double doubt;     /* the most by which the judge's own arithmetic may be off */
    double allowance; /* for the labels in it; not kept for the sum of all minima */
    range allowed;    /* what a sound solver could make of it */
} amount;

#define NO_ENTRY ((amount){{INFINITY, 0}, 0, 0, {INFINITY, INFINITY}})

static inline bool is_no_entry(const amount *entry) {
    return entry->value.high == INFINITY;
}

static inline amount with_allowance(wide_sum value, double doubt, double allowance) {
    const double plain = sum_value(value);
    return (amount){
        value, doubt, allowance, {plain - allowance - doubt, plain + allowance + doubt}};
}

static inline void add_amount(amount *total, const amount *more) {
    if (is_no_entry(total) || is_no_entry(more)) {
        *total = NO_ENTRY;
        return;
    }
    sum_add_sum(&total->value, more->value);
    total->doubt += more->doubt + 2 * ROUNDOFF * fabs(total->value.low);
    total->allowance += more->allowance;
    total->allowed.low += more->allowed.low;
    total->allowed.high += more->allowed.high;
}

/* The greater of the two adds to the doubt and the allowance only as far as they reach down. */
static inline void take_lesser(amount *least, const amount *entry) {
    if (is_no_entry(entry))
        return;
    const double rise = sum_difference(entry->value, least->value);
    const amount *lower = rise < 0 ? entry : least, *higher = rise < 0 ? least : entry;
    *least = (amount){lower->value, greater(lower->doubt, higher->doubt - fabs(rise)),
                      greater(lower->allowance, higher->allowance - fabs(rise)),
                      lower_to(least->allowed, entry->allowed.low, entry->allowed.high)};
}

#endif
