/* Four floats at a time, in vectors that the compiler maps to any processor. */
#include "kernels/single.h"

#include <math.h>

#define KERNEL static
#define INLINE __attribute__((always_inline)) static inline
#define BEYOND INFINITY
#define SCORE_OFFSET 0

enum { LANES = 4 };
typedef float number;
typedef number vector __attribute__((vector_size(LANES * sizeof(number)), may_alias));
typedef vector total;
typedef int32_t mask __attribute__((vector_size(sizeof(vector))));

INLINE vector minimum(vector a, vector b) {
    for (size_t k = 0; k < LANES; k++)
        a[k] = a[k] < b[k] ? a[k] : b[k];
    return a;
}

INLINE vector least_lane(vector value) {
    value = minimum(value, (vector){value[2], value[3], value[0], value[1]});
    return minimum(value, (vector){value[1], value[0], value[3], value[2]});
}

INLINE vector fold_pairs(vector a, vector b) {
    return minimum((vector){a[0], a[2], b[0], b[2]}, (vector){a[1], a[3], b[1], b[3]});
}

INLINE vector least_of_each(const vector *values) {
    return fold_pairs(fold_pairs(values[0], values[1]), fold_pairs(values[2], values[3]));
}

#include "kernels/node_loops.h"

const panel_kernels portable_float_panels = {LANES, sweep_step, label_step};
const node_kernels portable_float_nodes = {LANES, visit_nodes};
