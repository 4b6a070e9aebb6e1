#include <lpmap/base.h>

#include <float.h>
#include <stdio.h>
#include <string.h>

static bool print_alike(double a, double b, int digits) {
    char first[32], second[32];
    snprintf(first, sizeof first, "%.*g", digits, a);
    snprintf(second, sizeof second, "%.*g", digits, b);
    return strcmp(first, second) == 0;
}

int lpmap_digits_apart(double a, double b, int least) {
    int digits = least;
    while ((a < b || a > b) && digits < DBL_DECIMAL_DIG && print_alike(a, b, digits))
        digits++;
    return digits;
}
