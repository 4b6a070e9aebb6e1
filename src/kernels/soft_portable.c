/* Soft minima on any processor, two columns at a time, and the choice among instruction sets. */
#include "kernels/soft.h"

#include <string.h>

#define TARGET

enum { WIDTH = 2 };
typedef double lanes __attribute__((vector_size(WIDTH * sizeof(double))));

static inline lanes load_first(const double *values, size_t count) {
    return (lanes){values[0], values[count - 1]};
}

static inline void store_first(double *values, size_t count, lanes stored) {
    values[count - 1] = stored[1];
    values[0] = stored[0];
}

/* Like the instructions, these give `b` if either is NaN. */
static inline lanes lanes_min(lanes a, lanes b) {
    return (lanes){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}

static inline lanes lanes_max(lanes a, lanes b) {
    return (lanes){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

#include "kernels/soft_lanes.h"

TARGET void soft_minima_portable(const soft_matrix *matrices, size_t count, size_t columns,
                                 double temperature, double *minima, double *soft_minima) {
    soft_minima_in_lanes(matrices, count, columns, temperature, minima, soft_minima);
}

soft_kernel *soft_kernel_of(const kernel_set *set) {
#if defined(__x86_64__)
    if (strcmp(set->name, "avx512") == 0)
        return soft_minima_avx512;
    if (strcmp(set->name, "avx2") == 0)
        return soft_minima_avx2;
#endif
    (void)set;
    return soft_minima_portable;
}
