#include "kernels/kernels.h"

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
