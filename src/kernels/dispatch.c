#include "kernels/single.h"

#include <string.h>

static const kernel_set *const widest_first[] = {
#if defined(__x86_64__)
    &avx512_kernels, &avx2_kernels,
#endif
    &portable_kernels, NULL};

const kernel_set *kernels_at(size_t index) {
    for (const kernel_set *const *set = widest_first; *set; set++)
        if ((*set)->is_supported() && index-- == 0)
            return *set;
    return NULL;
}

const kernel_set *kernels_named(const char *name) {
    const kernel_set *set = kernels_at(0);
    for (size_t index = 1; name && set && strcmp(set->name, name) != 0; index++)
        set = kernels_at(index);
    return set;
}

const kernel_set *kernels_fitted(const kernel_set *set, size_t max_labels, bool binary_pairwise) {
#if defined(__x86_64__)
    if (set != &portable_kernels && binary_pairwise)
        return &binary_kernels;
    if (set == &avx512_kernels && max_labels <= avx2_kernels.width)
        return &avx2_kernels;
#endif
    (void)max_labels;
    (void)binary_pairwise;
    return set;
}

/* AVX-512 has 16-bit arithmetic only in an extension, and 32 lanes would leave many idle. */
const panel_kernels *panel_kernels_of(const kernel_set *set, bool shorts) {
#if defined(__x86_64__)
    if (set != &portable_kernels && shorts)
        return &avx2_short_panels;
    if (set != &portable_kernels)
        return set == &avx512_kernels ? &avx512_float_panels : &avx2_float_panels;
#endif
    (void)set;
    return shorts ? &portable_short_panels : &portable_float_panels;
}

const node_kernels *node_kernels_of(const kernel_set *set, size_t max_labels) {
#if defined(__x86_64__)
    if (set != &portable_kernels && max_labels > portable_float_nodes.lanes)
        return &avx2_float_nodes;
#endif
    (void)set;
    (void)max_labels;
    return &portable_float_nodes;
}
