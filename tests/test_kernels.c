/* Every instruction set against the definition, on every shape around the vector widths. */
#include "support/support.h"

#include "base/random.h"
#include "kernels/kernels.h"

/* Exactly sized, so that a sanitizer sees any access past the end. */
static double *random_costs(rng *random, size_t count) {
    double *costs = malloc(count * sizeof *costs);
    for (size_t k = 0; k < count; k++)
        costs[k] = random_chance(random, 0.2) ? INFINITY : floor(64 * random_unit(random)) / 7 - 3;
    return costs;
}

static void check_kernel(min_plus_kernel *kernel, const cost_matrix *matrix, bool by_row,
                         rng *random) {
    const size_t outputs = by_row ? matrix->rows : matrix->columns;
    const size_t inputs = by_row ? matrix->columns : matrix->rows;
    double *added = random_costs(random, inputs), *minima = random_costs(random, outputs);
    kernel(matrix, added, minima);
    for (size_t out = 0; out < outputs; out++) {
        double least = INFINITY;
        for (size_t in = 0; in < inputs; in++)
            least =
                fmin(least, matrix_row(matrix, by_row ? out : in)[by_row ? in : out] + added[in]);
        assert_memory_equal(&minima[out], &least, sizeof least);
    }
    free(added);
    free(minima);
}

static void check_shape(const kernel_set *set, size_t rows, size_t columns, rng *random) {
    double *dense = random_costs(random, rows * columns);
    double *diagonals = random_costs(random, rows + columns - 1);
    const cost_matrix matrices[] = {{dense, (ptrdiff_t)columns, rows, columns},
                                    {diagonals + rows - 1, -1, rows, columns}};
    for (size_t k = 0; k < COUNT_OF(matrices); k++) {
        check_kernel(set->row_minima, &matrices[k], true, random);
        check_kernel(set->column_minima, &matrices[k], false, random);
    }
    free(dense);
    free(diagonals);
}

TEST(kernels_match_the_definition) {
    rng random = {1};
    for (size_t k = 0; kernels_at(k); k++)
        for (size_t rows = 1; rows <= 35; rows++)
            for (size_t columns = 1; columns <= 35; columns++)
                check_shape(kernels_at(k), rows, columns, &random);
}

TEST(the_widest_set_is_the_default_and_portable_is_always_there) {
    assert_ptr_equal(kernels_named(NULL), kernels_at(0));
    assert_ptr_equal(kernels_named("portable"), &portable_kernels);
    assert_null(kernels_named("sse9"));
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        assert_ptr_not_equal(kernels_at(0), &portable_kernels);
#endif
}

RUN_TESTS(T(kernels_match_the_definition),
          T(the_widest_set_is_the_default_and_portable_is_always_there))
