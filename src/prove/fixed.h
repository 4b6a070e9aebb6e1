/* Costs as whole multiples of one power of two, in as many limbs as the model needs. The search
 * decides with these, so it sees the very ties that the checker will see. The checker shares none
 * of this code. */
#ifndef PROVE_FIXED_H
#define PROVE_FIXED_H

#include <lpmap/model.h>

/* A number is `width` limbs in two's complement, the lowest first. */
typedef uint64_t limb;

enum { MAX_LIMBS = 32 }; /* enough for the least double beside the greatest cost */
#define INFINITE_TOP ((limb)1 << 62)

/* Room for one number of any width. A zeroed one is 0. */
typedef struct fixed {
    limb limbs[MAX_LIMBS];
} fixed;

typedef struct fixed_scale {
    size_t width;   /* at least 2 */
    int unit;       /* a number n stands for n * 2^unit */
    int finest_bit; /* every cost of the model is a multiple of 2^finest_bit */
    double limb_values[MAX_LIMBS];
} fixed_scale;

/* Holds the model's costs, fractions of them, and sums far larger than any. */
fixed_scale fixed_scale_of(const lpmap_model *model);

/* The exponent of the lowest bit that is set in a finite number other than 0. */
int lowest_bit_of(double number);

/* For such a number: its magnitude is the result, which is odd, times 2 to the `exponent`. */
limb odd_part(double number, int *exponent);

/* `number` is INFINITY, or a multiple of the unit. */
void fixed_from_double(const fixed_scale *scale, double number, limb *result);

/* Accurate to a few roundings, and 0 only for 0. */
double fixed_to_double(const fixed_scale *scale, const limb *number);

/* Two limbs serve nearly every model, so each operation spells that case out. */

static inline bool fixed_is_infinite(size_t width, const limb *a) {
    return a[width - 1] == INFINITE_TOP;
}

static inline bool fixed_is_negative(size_t width, const limb *a) {
    return (int64_t)a[width - 1] < 0;
}

static inline bool fixed_is_zero(size_t width, const limb *a) {
    limb bits = a[0] | a[1];
    for (size_t k = 2; k < width; k++)
        bits |= a[k];
    return bits == 0;
}

static inline void fixed_copy(size_t width, limb *to, const limb *from) {
    to[0] = from[0];
    to[1] = from[1];
    for (size_t k = 2; k < width; k++)
        to[k] = from[k];
}

static inline void fixed_set_infinite(size_t width, limb *a) {
    for (size_t k = 0; k < width; k++)
        a[k] = k + 1 < width ? 0 : INFINITE_TOP;
}

static inline bool fixed_less(size_t width, const limb *a, const limb *b) {
    if (width == 2)
        return (int64_t)a[1] < (int64_t)b[1] + (a[0] < b[0]);
    if (a[width - 1] != b[width - 1])
        return (int64_t)a[width - 1] < (int64_t)b[width - 1];
    size_t k = width - 2;
    while (k > 0 && a[k] == b[k])
        k--;
    return a[k] < b[k];
}

static inline void fixed_add(size_t width, limb *a, const limb *b) {
    if (fixed_is_infinite(width, a) || fixed_is_infinite(width, b)) {
        fixed_set_infinite(width, a);
    } else if (width == 2) {
        const limb low = a[0] + b[0];
        a[1] += b[1] + (low < a[0]);
        a[0] = low;
    } else {
        for (size_t k = 0, carry = 0; k < width; k++) {
            const limb sum = a[k] + b[k] + carry;
            carry = carry ? sum <= a[k] : sum < a[k];
            a[k] = sum;
        }
    }
}

/* An infinite `a` stays so. `b` is finite wherever `a` is. */
static inline void fixed_subtract(size_t width, limb *a, const limb *b) {
    if (fixed_is_infinite(width, a))
        return;
    if (width == 2) {
        a[1] -= b[1] + (a[0] < b[0]);
        a[0] -= b[0];
    } else {
        for (size_t k = 0, borrow = 0; k < width; k++) {
            const limb difference = a[k] - b[k] - borrow;
            borrow = borrow ? a[k] <= b[k] : a[k] < b[k];
            a[k] = difference;
        }
    }
}

#endif
