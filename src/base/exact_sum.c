#include "base/exact_sum.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb must hold the digits of a double");

void exact_sum_add_scaled(exact_sum *sum, double term, int exponent) {
    int own_exponent;
    uint64_t digits = (uint64_t)ldexp(frexp(fabs(term), &own_exponent), DBL_MANT_DIG);
    int place = own_exponent - DBL_MANT_DIG + exponent + EXACT_SUM_FRACTION_BITS;
    if (place < 0) {
        digits = place > -DBL_MANT_DIG ? digits >> -place : 0;
        place = 0;
    }
    if (digits == 0)
        return;
    const int first = place / GMP_NUMB_BITS, shift = place % GMP_NUMB_BITS;
    const mp_limb_t shifted[] = {digits << shift, shift ? digits >> (GMP_NUMB_BITS - shift) : 0};
    mp_limb_t *limbs = sum->limbs + first;
    if (term < 0)
        mpn_sub(limbs, limbs, EXACT_SUM_LIMBS - first, shifted, 2);
    else
        mpn_add(limbs, limbs, EXACT_SUM_LIMBS - first, shifted, 2);
}

static bool is_negative(const exact_sum *sum) {
    return sum->limbs[EXACT_SUM_LIMBS - 1] >> (GMP_NUMB_BITS - 1);
}

bool exact_sum_is_less(const exact_sum *a, const exact_sum *b) {
    if (is_negative(a) != is_negative(b))
        return is_negative(a);
    return mpn_cmp(a->limbs, b->limbs, EXACT_SUM_LIMBS) < 0;
}

static exact_sum magnitude_of(const exact_sum *sum) {
    exact_sum magnitude = *sum;
    if (is_negative(sum))
        mpn_neg(magnitude.limbs, sum->limbs, EXACT_SUM_LIMBS);
    return magnitude;
}

/* 0 for the number 0. */
static int bit_count(const exact_sum *magnitude) {
    int limbs = EXACT_SUM_LIMBS;
    while (limbs > 0 && magnitude->limbs[limbs - 1] == 0)
        limbs--;
    return limbs > 0 ? (int)mpn_sizeinbase(magnitude->limbs, limbs, 2) : 0;
}

int exact_sum_exponent(const exact_sum *sum) {
    const exact_sum magnitude = magnitude_of(sum);
    const int bits = bit_count(&magnitude);
    return bits > 0 ? bits - 1 - EXACT_SUM_FRACTION_BITS : EXPONENT_OF_ZERO;
}

/* The top 64 bits round as the whole number does, if their last says whether any bit follows. */
double exact_sum_scaled(const exact_sum *sum, int exponent) {
    const exact_sum magnitude = magnitude_of(sum);
    const int bits = bit_count(&magnitude);
    const int dropped = bits > GMP_NUMB_BITS ? bits - GMP_NUMB_BITS : 0;
    const int first = dropped / GMP_NUMB_BITS, shift = dropped % GMP_NUMB_BITS;
    uint64_t top = magnitude.limbs[first] >> shift;
    if (shift > 0)
        top |= magnitude.limbs[first + 1] << (GMP_NUMB_BITS - shift);
    if (dropped > 0 && mpn_scan1(magnitude.limbs, 0) < (mp_bitcnt_t)dropped)
        top |= 1;
    const double value = ldexp((double)top, dropped - EXACT_SUM_FRACTION_BITS + exponent);
    return is_negative(sum) ? -value : value;
}
