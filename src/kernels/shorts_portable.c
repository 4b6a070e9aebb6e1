/* Eight 16-bit integers at a time, in vectors that the compiler maps to any processor. */
#include "kernels/single.h"

#define KERNEL static
#define INLINE __attribute__((always_inline)) static inline
#define BEYOND (INT16_MAX - MOST_SHORT_CAP)
#define SCORE_OFFSET BEYOND

enum { LANES = 8 };
typedef int16_t number;
typedef number vector __attribute__((vector_size(LANES * sizeof(number)), may_alias));
typedef vector mask;
typedef uint16_t total __attribute__((vector_size(sizeof(vector))));

INLINE vector minimum(vector a, vector b) {
    for (size_t k = 0; k < LANES; k++)
        a[k] = (number)(a[k] < b[k] ? a[k] : b[k]);
    return a;
}

#include "kernels/panel_loops.h"

const panel_kernels portable_short_panels = {LANES, sweep_step, label_step};
