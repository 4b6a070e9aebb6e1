#include "prove/fixed.h"

#include "model/model.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    HEADROOM_BITS = 38, /* over the largest cost: for sums, the sign and infinity */
    FEWEST_FRACTION_BITS = 8,
    MOST_FRACTION_BITS = 30,
    LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG
};

limb odd_part(double number, int *exponent) {
    enum { FRACTION_BITS = DBL_MANT_DIG - 1 };
    const limb hidden_bit = (limb)1 << FRACTION_BITS;
    limb bits;
    memcpy(&bits, &number, sizeof bits);
    const int biased = (int)(bits >> FRACTION_BITS & 0x7FF);
    const limb digits = (bits & (hidden_bit - 1)) | (biased ? hidden_bit : 0);
    const int zeros = __builtin_ctzll(digits);
    *exponent = LEAST_EXPONENT + (biased ? biased - 1 : 0) + zeros;
    return digits >> zeros;
}

int lowest_bit_of(double number) {
    int exponent;
    odd_part(number, &exponent);
    return exponent;
}

typedef struct bit_range {
    int lowest;
    double largest;
} bit_range;

static void include_costs(bit_range *range, const double *costs, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (costs[k] == 0 || isinf(costs[k]))
            continue;
        const int lowest = lowest_bit_of(costs[k]);
        range->lowest = lowest < range->lowest ? lowest : range->lowest;
        range->largest = fmax(range->largest, fabs(costs[k]));
    }
}

fixed_scale fixed_scale_of(const lpmap_model *model) {
    bit_range range = {INT_MAX, 0};
    include_costs(&range, &model->constant, 1);
    include_costs(&range, model->unary, total_labels(model));
    for (size_t t = 0; t < model->table_count; t++)
        include_costs(&range, model->tables[t]->values, model->tables[t]->value_count);
    if (range.largest == 0)
        range = (bit_range){0, 1};

    const int whole_bits = ilogb(range.largest) + 1 - range.lowest + HEADROOM_BITS;
    const size_t width = max_size(2, (size_t)(whole_bits + FEWEST_FRACTION_BITS + 63) / 64);
    const size_t fraction_bits = min_size(64 * width - (size_t)whole_bits, MOST_FRACTION_BITS);
    const int unit = range.lowest - (int)fraction_bits;
    fixed_scale scale = {width, unit > LEAST_EXPONENT ? unit : LEAST_EXPONENT, range.lowest, {0}};
    for (size_t k = 0; k < width; k++)
        scale.limb_values[k] = ldexp(1, scale.unit + 64 * (int)k);
    return scale;
}

static void negate(size_t width, limb *number) {
    for (size_t k = 0, carry = 1; k < width; k++) {
        number[k] = ~number[k] + carry;
        carry = carry && number[k] == 0;
    }
}

void fixed_from_double(const fixed_scale *scale, double number, limb *result) {
    fixed_set_infinite(scale->width, result);
    if (isinf(number))
        return;
    result[scale->width - 1] = 0;
    if (number == 0)
        return;
    int exponent;
    const limb digits = odd_part(number, &exponent);
    const size_t at = (size_t)(exponent - scale->unit) / 64;
    const size_t shift = (size_t)(exponent - scale->unit) % 64;
    result[at] = digits << shift;
    if (shift > 0 && at + 1 < scale->width)
        result[at + 1] = digits >> (64 - shift);
    if (number < 0)
        negate(scale->width, result);
}

static double magnitude(const fixed_scale *scale, const limb *number) {
    double sum = 0;
    for (size_t k = 0; k < scale->width; k++) /* halves convert without a branch */
        sum += ((double)(int64_t)(number[k] >> 1) * 2 + (double)(int64_t)(number[k] & 1)) *
               scale->limb_values[k];
    return sum;
}

double fixed_to_double(const fixed_scale *scale, const limb *number) {
    if (fixed_is_infinite(scale->width, number))
        return INFINITY;
    if ((int64_t)number[scale->width - 1] >= 0)
        return magnitude(scale, number);
    limb opposite[MAX_LIMBS];
    fixed_copy(scale->width, opposite, number);
    negate(scale->width, opposite);
    return -magnitude(scale, opposite);
}
