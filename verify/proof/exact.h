/* The checker's numbers: whole multiples of one power of two, or +infinity.
 *
 * A number is `width` words in two's complement, the lowest first. The top word of a finite number
 * is in [-2^62, 2^62), so no sum of two wraps round, and a result outside that range is reported.
 * A top word of INT64_MAX is infinity. */
#ifndef PROOF_EXACT_H
#define PROOF_EXACT_H

#include <lpmap/base.h>

#include <stdio.h> /* first, for GMP to declare its functions on files */

#include <gmp.h>

typedef uint64_t word;

/* Enough for any costs with any unit. */
enum { EXACT_MAX_WIDTH = 40 };

typedef struct exact_format {
    size_t width; /* at least 2 */
    int exponent; /* the integer n stands for n * 2^exponent */
} exact_format;

/* Finite numbers are under 2 to this power in magnitude. */
static inline int exact_limit_exponent(exact_format format) {
    return 64 * (int)format.width - 2 + format.exponent;
}

/* Some numbers are multiples of 2^lowest, and under 2^highest in magnitude. */
typedef struct bit_range {
    int lowest, highest;
} bit_range;

#define NO_BITS ((bit_range){INT16_MAX, INT16_MIN})

void bit_range_include(bit_range *range, const double *costs, size_t count);
exact_format exact_format_for(bit_range range);

/* The format must be one for a range that includes the cost. */
void exact_set_cost(word *number, double cost, exact_format format);

/* Sets it to text * 2^exponent, where `text` is digits after an optional '-' and `exponent` is no
 * less than the format's. False if that does not fit. */
bool exact_set_text(word *number, const char *text, int exponent, exact_format format);

/* False if it does not fit. */
bool exact_set_integer(word *number, const mpz_t integer, exact_format format);

/* The integer of a finite number, and of a finite cost. */
void exact_get(mpz_t integer, const word *number, size_t width);
void exact_get_cost(mpz_t integer, double cost, exact_format format);

static inline bool exact_is_infinite(const word *number, size_t width) {
    return number[width - 1] == INT64_MAX;
}

static inline void exact_set_infinite(word *number, size_t width) {
    number[width - 1] = INT64_MAX;
}

static inline void exact_copy(word *to, const word *from, size_t width) {
    to[0] = from[0];
    to[1] = from[1];
    for (size_t k = 2; k < width; k++)
        to[k] = from[k];
}

/* Either answer may be given for two infinities. */
static inline bool exact_is_less(const word *a, const word *b, size_t width) {
    if (width == 2)
        return ((int64_t)a[1] < (int64_t)b[1]) | ((a[1] == b[1]) & (a[0] < b[0]));
    bool less = false;
    for (size_t k = 0; k + 1 < width; k++)
        less = (a[k] < b[k]) | ((a[k] == b[k]) & less);
    const int64_t top_a = (int64_t)a[width - 1], top_b = (int64_t)b[width - 1];
    return (top_a < top_b) | ((top_a == top_b) & less);
}

/* a += b or a -= b, where an infinite operand makes the result infinite. False on overflow. */
static inline bool exact_add(word *a, const word *b, bool subtract, size_t width) {
    if (exact_is_infinite(a, width) || exact_is_infinite(b, width)) {
        exact_set_infinite(a, width);
        return true;
    }
    if (width == 2) { /* a call would take longer than the sum */
        const word low = subtract ? a[0] - b[0] : a[0] + b[0];
        a[1] = subtract ? a[1] - b[1] - (a[0] < b[0]) : a[1] + b[1] + (low < a[0]);
        a[0] = low;
    } else {
        (subtract ? mpn_sub_n : mpn_add_n)(a, a, b, (mp_size_t)width);
    }
    return (a[width - 1] + ((word)1 << 62)) >> 63 == 0;
}

#endif
