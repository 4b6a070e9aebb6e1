/* Decimal numbers as integers, by their digits and with no rounding. */
#ifndef IO_DECIMAL_H
#define IO_DECIMAL_H

#include <stdbool.h>

/* The number digits * 10^exponent, where `digits` does not end in 0. */
typedef struct decimal {
    long double digits; /* signed; exact while under 2^64 */
    long exponent;
    long written_decimals; /* trailing zeros included */
} decimal;

/* Whether all of `text` is a sign, digits with at most one point, and perhaps an exponent. */
bool parse_decimal(const char *text, decimal *number);

/* The number times 10^decimals, which must be whole. Exact if under 2^64, and else not under. */
long double decimal_in_units(const decimal *number, long decimals);

#endif
