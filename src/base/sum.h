/* Sums that keep their rounding errors, and so carry about 32 digits. */
#ifndef BASE_SUM_H
#define BASE_SUM_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* The relative error of one rounded operation. */
#define ROUNDOFF (DBL_EPSILON / 2)

/* Before a loop whose rounds touch nothing in common, so that several may be taken at a time. */
#ifdef _OPENMP
#define INDEPENDENT_ROUNDS _Pragma("omp simd")
#else
#define INDEPENDENT_ROUNDS
#endif

typedef struct wide_sum {
    double high; /* the plain running sum */
    double low;  /* what its roundings lost; meaningless once `high` is infinite */
} wide_sum;

/* Knuth's two-sum. */
static inline void sum_add(wide_sum *sum, double term) {
    const double total = sum->high + term;
    const double kept = total - sum->high;
    sum->low += (sum->high - (total - kept)) + (term - kept);
    sum->high = total;
}

/* The same, and adds to `lost` the most that this addition has lost for good. */
static inline void sum_add_counting_loss(wide_sum *sum, double term, double *lost) {
    sum_add(sum, term);
    *lost += ROUNDOFF * fabs(sum->low);
}

static inline void sum_add_sum(wide_sum *sum, wide_sum term) {
    sum_add(sum, term.high);
    sum->low += term.low;
}

static inline double sum_value(wide_sum sum) {
    return isfinite(sum.high) ? sum.high + sum.low : sum.high;
}

/* a - b, accurate even where the two nearly cancel. */
static inline double sum_difference(wide_sum a, wide_sum b) {
    sum_add_sum(&a, (wide_sum){-b.high, -b.low});
    return sum_value(a);
}

/* The most that a wide sum loses, over `count` terms whose magnitudes add up to `magnitude`. */
static inline double wide_sum_error(size_t count, double magnitude) {
    const double relative = (double)count * ROUNDOFF;
    return relative * relative * magnitude;
}

/* Unlike fmin and fmax these compile to one instruction. They return `b` if either is NaN. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

/* For qsort. */
static inline int ascending(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

#endif
