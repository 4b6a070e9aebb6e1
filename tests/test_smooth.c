/* The soft minimum against libm, and the solver `smooth` against the LP. */
#include "support/support.h"

#include "base/random.h"
#include "kernels/soft.h"

enum { MOST_LINES = 19 };

static lpmap_solution smoothed(const lpmap_model *model, lpmap_solve_options options) {
    lpmap_solution solution;
    assert_ok(lpmap_solve(model, lpmap_solver_named("smooth"), &options, &solution, &test_error));
    return solution;
}

/* Frees the model. */
static void assert_reaches_lp(lpmap_model *model) {
    const double lp = lp_optimum_of(model);
    lpmap_solution solution = smoothed(model, (lpmap_solve_options){0});
    assert_true(solution.stop == LPMAP_STOP_FINISHED || solution.stop == LPMAP_STOP_GAP_CLOSED);
    assert_near(solution.bound, lp, 1e-4 * fabs(lp));
    assert_near(solution.bound, naive_bound(model, solution.phi), 1e-13 * naive_magnitude(model));
    lpmap_solution_free(&solution);
    lpmap_model_free(model);
}

static void assert_soft_minimum(const soft_matrix *matrix, size_t column, double temperature,
                                double minimum, double soft_minimum) {
    double entries[MOST_LINES], least = INFINITY, sum = 0;
    for (size_t a = 0; a < matrix->rows; a++) {
        entries[a] = matrix->first_row[a * MOST_LINES + column] - matrix->subtracted[a];
        least = fmin(least, entries[a]);
    }
    for (size_t a = 0; a < matrix->rows; a++)
        sum += exp((least - entries[a]) / temperature);
    assert_near(minimum, least, 0);
    assert_near(soft_minimum, isinf(least) ? least : least - temperature * log(sum),
                SOFT_PRECISION * temperature);
}

TEST(soft_minima_match_libm_and_each_other) {
    rng random = {1};
    double costs[MOST_LINES * MOST_LINES], subtracted[MOST_LINES];
    double minima[MOST_LINES], soft_minima[MOST_LINES], widest[MOST_LINES];
    for (size_t size = 0; size < COUNT_OF(costs); size++) {
        const size_t columns = size % MOST_LINES + 1;
        const soft_matrix matrix = {costs, MOST_LINES, size / MOST_LINES + 1, subtracted};
        const double temperature = pow(10, 2 - 5 * random_unit(&random));
        for (size_t k = 0; k < COUNT_OF(costs); k++)
            costs[k] = random_unit(&random) < 0.2 ? INFINITY : random_unit(&random);
        for (size_t a = 0; a < MOST_LINES; a++)
            subtracted[a] = random_unit(&random) < 0.2 ? -INFINITY : random_unit(&random);
        soft_kernel_of(kernels_at(0))(&matrix, 1, columns, temperature, minima, widest);
        for (size_t k = 0; kernels_at(k); k++) {
            soft_kernel_of(kernels_at(k))(&matrix, 1, columns, temperature, minima, soft_minima);
            assert_memory_equal(soft_minima, widest, columns * sizeof *widest);
            for (size_t b = 0; b < columns; b++)
                assert_soft_minimum(&matrix, b, temperature, minima[b], soft_minima[b]);
        }
    }
}

TEST(it_reaches_the_lp_on_complete_graphs) {
    for (uint64_t seed = 0; seed < case_count(1200) / 100; seed++)
        assert_reaches_lp(recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 12 - seed % 4,
                                       4 + seed % 4, seed));
}

TEST(it_reaches_the_lp_on_public_models) {
    static const char *const names[] = {"hard/stalls.LG",     "hard/one-huge-cost.LG",
                                        "hard/tiny-costs.LG", "hard/dead-labels.LG",
                                        "csp/CSP_11.uai",     "pedigree/pedigree1.uai"};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        assert_reaches_lp(model_from_file(shared_path(formatted("instances/%s", names[k]))));
}

/* A model on which TRW-S stalls, times `scale`, beside a long chain with costs near 1. */
static lpmap_model *beside_a_chain(double scale) {
    enum { NODES = 10, LABELS = 5, CHAIN = 200 };
    rng random = {2};
    lpmap_builder *builder;
    lpmap_model *model;
    double costs[LABELS * LABELS];
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, NODES + CHAIN, LABELS, &test_error));
    for (size_t j = 1; j < NODES + CHAIN; j++)
        for (size_t i = j < NODES ? 0 : j - 1; i < j; i++) {
            for (size_t k = 0; k < COUNT_OF(costs); k++)
                costs[k] = random_unit(&random) * (j < NODES ? scale : 1);
            assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){i, j}, costs, &test_error));
        }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

TEST(it_reaches_the_lp_when_scales_are_mixed) {
    static const double scales[] = {1e-2, 1e2, 1e4, 1e9};
    for (size_t k = 0; k < COUNT_OF(scales); k++)
        assert_reaches_lp(beside_a_chain(scales[k]));
}

/* The table over five variables is too large for a turned copy to be kept. */
TEST(it_reaches_the_lp_with_a_very_large_factor) {
    static const size_t scope[] = {0, 1, 2, 3, 4}, arities[] = {2, 5, 3, 2};
    static double costs[6 * 6 * 6 * 6 * 6];
    rng random = {3};
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, COUNT_OF(scope), 6, &test_error));
    for (size_t f = 0; f < COUNT_OF(arities); f++) {
        for (size_t k = 0; k < COUNT_OF(costs); k++)
            costs[k] = random_unit(&random) < 0.1 ? INFINITY : random_unit(&random);
        assert_ok(lpmap_builder_add_costs(builder, arities[f], scope + f / 2, costs, &test_error));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    assert_reaches_lp(model);
}

TEST(it_ends_by_itself_near_the_lp_on_campaign_cases) {
    for (size_t index = 0; index < case_count(300); index++) {
        lpmap_model *model = seeded_case(11, index);
        const double lp = lp_optimum_of(model);
        lpmap_solution solution = smoothed(model, (lpmap_solve_options){0});
        assert_int_not_equal(solution.stop, LPMAP_STOP_ITERATIONS);
        assert_near(solution.bound, lp,
                    isinf(lp) ? 0 : 1e-4 * fmax(fabs(lp), lpmap_summarize(model).typical_cost));
        lpmap_solution_free(&solution);
        lpmap_model_free(model);
    }
}

TEST(every_set_of_kernels_gives_the_same_phi) {
    for (size_t index = 0; index < case_count(100); index++) {
        lpmap_model *model = seeded_case(12, index);
        lpmap_solution first = smoothed(model, (lpmap_solve_options){0});
        for (size_t k = 1; lpmap_kernels_at(k); k++) {
            lpmap_solution again =
                smoothed(model, (lpmap_solve_options){.kernels = lpmap_kernels_at(k)});
            assert_memory_equal(again.phi, first.phi, lpmap_phi_size(model) * sizeof *first.phi);
            lpmap_solution_free(&again);
        }
        lpmap_solution_free(&first);
        lpmap_model_free(model);
    }
}

TEST(it_leaves_a_stall_and_keeps_a_warm_start_until_it_has_better) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 12, 5, 1);
    const double lp = lp_optimum_of(model);
    lpmap_solution stalled;
    assert_ok(lpmap_solve(model, lpmap_solver_named("trws"), NULL, &stalled, &test_error));
    assert_true(stalled.bound < 0.99 * lp);
    lpmap_solution freed = smoothed(model, (lpmap_solve_options){.warm_start = stalled.phi});
    assert_near(freed.bound, lp, 1e-4 * lp);
    lpmap_solution kept =
        smoothed(model, (lpmap_solve_options){.warm_start = freed.phi, .iterations = 2});
    assert_near(kept.bound, freed.bound, 1e-13);
    lpmap_solution_free(&kept);
    lpmap_solution_free(&freed);
    lpmap_solution_free(&stalled);
    lpmap_model_free(model);
}

static bool refuse_fixed_points(void *context, const lpmap_record *record) {
    (void)context;
    assert_int_not_equal(record->kind, LPMAP_RECORD_CONVERGED);
    return true;
}

TEST(it_claims_no_fixed_point_and_goes_on_when_told) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 8, 4, 1);
    lpmap_solution ended = smoothed(model, (lpmap_solve_options){.watcher = {refuse_fixed_points}});
    assert_string_equal(lpmap_stop_name(ended.stop), "finished");
    lpmap_solution longer =
        smoothed(model, (lpmap_solve_options){.iterations = 1000, .ignore_stall = true});
    assert_int_equal(longer.iterations, 1000);
    assert_true(longer.bound > ended.bound && longer.bound <= lp_optimum_of(model) + 1e-12);
    lpmap_solution_free(&longer);
    lpmap_solution_free(&ended);
    lpmap_model_free(model);
}

RUN_TESTS(T(soft_minima_match_libm_and_each_other), T(it_reaches_the_lp_on_complete_graphs),
          T(it_reaches_the_lp_on_public_models), T(it_reaches_the_lp_when_scales_are_mixed),
          T(it_reaches_the_lp_with_a_very_large_factor),
          T(it_ends_by_itself_near_the_lp_on_campaign_cases),
          T(every_set_of_kernels_gives_the_same_phi),
          T(it_leaves_a_stall_and_keeps_a_warm_start_until_it_has_better),
          T(it_claims_no_fixed_point_and_goes_on_when_told))
