/* Sums of doubles with no rounding at all, for the rare answer that a wide sum leaves in doubt. */
#ifndef BASE_EXACT_SUM_H
#define BASE_EXACT_SUM_H

#include <gmp.h>
#include <limits.h>
#include <stdbool.h>

/* From 142 bits under the least double to 63 bits over the greatest. */
enum { EXACT_SUM_BITS = 2304, EXACT_SUM_FRACTION_BITS = 1216 };
enum { EXACT_SUM_LIMBS = EXACT_SUM_BITS / GMP_NUMB_BITS };

/* A fixed-point number in two's complement. A zeroed one is 0. */
typedef struct exact_sum {
    mp_limb_t limbs[EXACT_SUM_LIMBS];
} exact_sum;

/* Adds term * 2^exponent. The term must be finite; bits under the last place are dropped. */
void exact_sum_add_scaled(exact_sum *sum, double term, int exponent);

static inline void exact_sum_add(exact_sum *sum, double term) {
    exact_sum_add_scaled(sum, term, 0);
}

static inline void exact_sum_add_sum(exact_sum *sum, const exact_sum *term) {
    mpn_add_n(sum->limbs, sum->limbs, term->limbs, EXACT_SUM_LIMBS);
}

static inline void exact_sum_subtract(exact_sum *sum, const exact_sum *term) {
    mpn_sub_n(sum->limbs, sum->limbs, term->limbs, EXACT_SUM_LIMBS);
}

bool exact_sum_is_less(const exact_sum *a, const exact_sum *b);

#define EXPONENT_OF_ZERO (INT_MIN / 2)

/* As ilogb, or EXPONENT_OF_ZERO. */
int exact_sum_exponent(const exact_sum *sum);

/* The double nearest to sum * 2^exponent. */
double exact_sum_scaled(const exact_sum *sum, int exponent);

static inline double exact_sum_value(const exact_sum *sum) {
    return exact_sum_scaled(sum, 0);
}

#endif
