#include "io/decimal.h"

#include <math.h>
#include <stdlib.h>

static long double times_power_of_ten(long double number, long power) {
    for (; power > 0 && number != 0 && isfinite(number); power--)
        number *= 10;
    return number;
}

bool parse_decimal(const char *text, decimal *number) {
    enum { FAR = 100000 }; /* an exponent past every double's, which leaves room to add */
    const bool negative = *text == '-';
    const char *at = text + (negative || *text == '+');
    long zeros = 0, decimals = 0, power = 0;
    bool after_point = false, has_digit = false;
    long double digits = 0;
    for (; (*at >= '0' && *at <= '9') || (*at == '.' && !after_point); at++) {
        has_digit |= *at != '.';
        decimals += after_point;
        after_point |= *at == '.';
        zeros += *at == '0';
        if (*at > '0') {
            digits = times_power_of_ten(digits, zeros + 1) + (*at - '0');
            zeros = 0;
        }
    }
    if ((*at == 'e' || *at == 'E') && at[1]) {
        char *end;
        power = strtol(at + 1, &end, 10);
        power = power > FAR ? FAR : power < -FAR ? -FAR : power;
        at = end;
    }
    *number = (decimal){negative ? -digits : digits, digits == 0 ? 0 : zeros - decimals + power,
                        decimals > power ? decimals - power : 0};
    return has_digit && !*at;
}

long double decimal_in_units(const decimal *number, long decimals) {
    return times_power_of_ten(number->digits, number->exponent + decimals);
}
