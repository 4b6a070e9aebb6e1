#include "verify/proof/exact.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* The magnitude of a finite double that is not 0, as odd * 2^exponent. */
static word split(double cost, int *exponent) {
    word bits;
    memcpy(&bits, &cost, sizeof bits);
    const int biased = (int)(bits >> 52 & 0x7FF);
    const word hidden_bit = (word)1 << 52;
    const word significand = (bits & (hidden_bit - 1)) | (biased ? hidden_bit : 0);
    const int zeros = __builtin_ctzll(significand);
    *exponent = (biased ? biased : 1) - 1075 + zeros;
    return significand >> zeros;
}

static int bit_length(word magnitude) {
    return magnitude ? 64 - __builtin_clzll(magnitude) : 0;
}

void bit_range_include(bit_range *range, const double *costs, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (costs[k] == 0 || isinf(costs[k]))
            continue;
        int lowest;
        const int length = bit_length(split(costs[k], &lowest));
        if (lowest < range->lowest)
            range->lowest = lowest;
        if (lowest + length > range->highest)
            range->highest = lowest + length;
    }
}

exact_format exact_format_for(bit_range range) {
    if (range.lowest > range.highest)
        return (exact_format){2, 0};
    const size_t bits = (size_t)(range.highest - range.lowest) + 2;
    return (exact_format){max_size(2, (bits + 63) / 64), range.lowest};
}

static bool fits(size_t bits, exact_format format) {
    return bits <= 64 * format.width - 2;
}

/* Puts magnitude * 2^shift, which must fit, into a number that is 0. */
static void place(word *number, word magnitude, size_t shift) {
    number[shift / 64] = magnitude << shift % 64;
    if (shift % 64 && magnitude >> (64 - shift % 64))
        number[shift / 64 + 1] = magnitude >> (64 - shift % 64);
}

void exact_set_cost(word *number, double cost, exact_format format) {
    memset(number, 0, format.width * sizeof *number);
    if (isinf(cost)) {
        exact_set_infinite(number, format.width);
    } else if (cost != 0) {
        int exponent;
        const word odd = split(cost, &exponent);
        place(number, odd, (size_t)(exponent - format.exponent));
        if (cost < 0)
            mpn_neg(number, number, (mp_size_t)format.width);
    }
}

bool exact_set_integer(word *number, const mpz_t integer, exact_format format) {
    if (!fits(mpz_sizeinbase(integer, 2), format))
        return false;
    memset(number, 0, format.width * sizeof *number);
    mpz_export(number, NULL, -1, sizeof *number, 0, 0, integer);
    if (mpz_sgn(integer) < 0)
        mpn_neg(number, number, (mp_size_t)format.width);
    return true;
}

static bool place_long(word *number, const char *digits, size_t shift, exact_format format) {
    mpz_t integer;
    mpz_init_set_str(integer, digits, 10);
    mpz_mul_2exp(integer, integer, shift);
    const bool fit = exact_set_integer(number, integer, format);
    mpz_clear(integer);
    return fit;
}

bool exact_set_text(word *number, const char *text, int exponent, exact_format format) {
    enum { DIGITS_IN_A_WORD = 19 };
    const char *digits = text + (*text == '-');
    const size_t shift = (size_t)(exponent - format.exponent);
    memset(number, 0, format.width * sizeof *number);
    word magnitude = 0;
    size_t length = 0;
    for (; digits[length] && length < DIGITS_IN_A_WORD; length++)
        magnitude = 10 * magnitude + (word)(digits[length] - '0');
    if (!digits[length] && fits(shift + 64, format))
        place(number, magnitude, shift);
    else if (!place_long(number, digits, shift, format))
        return false;
    if (*text == '-')
        mpn_neg(number, number, (mp_size_t)format.width);
    return true;
}

void exact_get(mpz_t integer, const word *number, size_t width) {
    word magnitude[EXACT_MAX_WIDTH] = {0};
    const bool negative = number[width - 1] >> 63;
    exact_copy(magnitude, number, width);
    if (negative)
        mpn_neg(magnitude, magnitude, (mp_size_t)width);
    mpz_import(integer, width, -1, sizeof *magnitude, 0, 0, magnitude);
    if (negative)
        mpz_neg(integer, integer);
}

void exact_get_cost(mpz_t integer, double cost, exact_format format) {
    word number[EXACT_MAX_WIDTH];
    exact_set_cost(number, cost, format);
    exact_get(integer, number, format.width);
}
