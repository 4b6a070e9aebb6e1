/* The LP against brute force and duality, and our check of it against wrong answers. */
#include "support/support.h"

#include "base/random.h"
#include "lp/accept.h"
#include "lp/engine.h"

#include <glpk.h>

static lpmap_lp_solution solved(const lpmap_model *model, lpmap_lp_options options) {
    lpmap_lp_solution lp;
    assert_ok(lpmap_solve_lp(model, &options, &lp, &test_error));
    return lp;
}

static double optimum_of(const lpmap_model *model, lpmap_lp_options options) {
    lpmap_lp_solution lp = solved(model, options);
    assert_string_equal(lp.reason, "");
    lpmap_lp_solution_free(&lp);
    return lp.optimum;
}

TEST(the_lp_is_under_brute_force_and_its_duals_attain_it) {
    size_t loose = 0, infeasible = 0;
    for (size_t index = 0; index < case_count(400); index++) {
        lpmap_model *model = seeded_case(5, index);
        const lpmap_summary summary = lpmap_summarize(model);
        lpmap_lp_solution lp = solved(model, (lpmap_lp_options){0});
        assert_string_equal(lp.reason, "");
        const double tolerance = 1e-11 * (fabs(lp.optimum) + 100 * summary.typical_cost);
        if (lp.status == LPMAP_LP_OPTIMAL)
            assert_near(naive_bound(model, lp.phi), lp.optimum, tolerance);
        if (summary.log10_labelings < 4 && summary.variables < 9 && summary.max_labels < 9) {
            const double map = naive_optimum(model);
            assert_true(lp.optimum <= map + 1e-15 * fabs(map) + 1e-13 * summary.typical_cost);
            if (lp.integral || summary.forest || summary.submodular)
                assert_near(lp.optimum, map, tolerance);
            if (lp.integral || summary.submodular)
                assert_near(naive_energy(model, lp.labeling), map, tolerance);
            assert_near(optimum_of(model, (lpmap_lp_options){.polytope = LPMAP_POLYTOPE_MARGINAL,
                                                             .exact = index % 2}),
                        map, 1e-15 * (fabs(map) + summary.typical_cost));
            assert_near(optimum_of(model, (lpmap_lp_options){.exact = true}), lp.optimum,
                        tolerance);
            loose += lp.optimum < map - tolerance;
            infeasible += isinf(map) != 0;
        }
        lpmap_lp_solution_free(&lp);
        lpmap_model_free(model);
    }
    assert_true(loose > 10 && infeasible > 0);
}

/* A grid whose costs are scaled, with `extra` added to one entry of every `period`-th edge. */
static lpmap_model *altered_grid(double scale, double extra, size_t period, double offset) {
    lpmap_model *grid = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 5, 3, 2), *model;
    lpmap_builder *builder;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, 25, 3, &test_error));
    for (size_t f = 0; f < lpmap_factor_count(grid); f++) {
        double costs[9];
        for (size_t k = 0; k < 9; k++)
            costs[k] =
                scale *
                    ldexp(floor(ldexp(lpmap_factor_cost(grid, f, (size_t[]){k / 3, k % 3}), 10)),
                          -10) +
                (f == 0 ? offset : 0) + (f % period == 0 && k == f % 9 ? extra : 0);
        assert_ok(
            lpmap_builder_add_costs(builder, 2, lpmap_factor_scope(grid, f), costs, &test_error));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    lpmap_model_free(grid);
    return model;
}

static double altered_optimum(double scale, double extra, size_t period, double offset,
                              bool exact) {
    lpmap_model *model = altered_grid(scale, extra, period, offset);
    const double optimum = optimum_of(model, (lpmap_lp_options){.exact = exact});
    assert_near(optimum_of(model, (lpmap_lp_options){.cold = true}), optimum,
                1e-14 * fabs(optimum));
    lpmap_model_free(model);
    return optimum;
}

TEST(scale_offsets_and_unused_huge_costs_change_nothing) {
    for (int exact = 0; exact < 2; exact++)
        for (size_t period = 1; period < 100; period *= 7) {
            const double forbidden = altered_optimum(1, INFINITY, period, 0, exact);
            static const double huge[] = {1e6, 1e9, 1e12, 1e30, 1e200};
            for (size_t k = 0; k < COUNT_OF(huge); k++) {
                assert_near(altered_optimum(1, huge[k], period, 0, exact), forbidden, 1e-12);
                assert_near(altered_optimum(1 / huge[k], 1, period, 0, exact) * huge[k], forbidden,
                            1e-12);
            }
            assert_near(altered_optimum(1, INFINITY, period, 0x1p40, exact) - 0x1p40, forbidden,
                        0x1p-12);
        }
}

TEST(mostly_huge_costs_take_the_rescaled_route) {
    lpmap_model *model = model_from_costs("MARKOV 3 3 3 3 3  2 0 1  2 1 2  2 0 2 "
                                          "9 0.002 1e15 1e15 1e15 0.001 1e15 1e15 1e15 0.003 "
                                          "9 0.001 1e15 1e15 1e15 0.003 1e15 1e15 1e15 0 "
                                          "9 0.002 1e15 1e15 1e15 0.002 1e15 1e15 1e15 0.001");
    lpmap_lp_solution lp = solved(model, (lpmap_lp_options){0});
    assert_near(lp.optimum, 0.004, 1e-18);
    assert_string_equal(lp.route, "rescaled");
    lpmap_lp_solution_free(&lp);
    lpmap_model_free(model);
}

TEST(an_empty_polytope_with_live_labels_comes_with_its_proof) {
    /* x0 = x1 = x2, yet exactly one of the three is 1, while x0 != x3 = x1 makes each mu a half. */
    lpmap_model *model =
        model_from_costs("MARKOV 4 2 2 2 2 6  2 0 1  2 1 2  2 1 3  2 0 3  3 0 1 2  1 0 "
                         "4 0 inf inf 0  4 0 inf inf 0  4 0 inf inf 0  4 inf 0 0 inf "
                         "8 inf 0 0 inf 0 inf inf inf  2 5 7");
    assert_int_equal(lpmap_summarize(model).dead_labels, 0);
    for (int exact = 0; exact < 2; exact++) {
        lpmap_lp_solution lp = solved(model, (lpmap_lp_options){.exact = exact});
        assert_int_equal(lp.status, LPMAP_LP_INFEASIBLE);
        assert_true(naive_bound(model, lp.phi) > 7);
        lpmap_lp_solution_free(&lp);
    }
    lpmap_model_free(model);
}

TEST(the_check_rejects_wrong_answers) {
    lpmap_model *model = altered_grid(1, 1e12, 5, 0);
    lpmap_lp_solution lp = solved(model, (lpmap_lp_options){0});
    support mu = {lp.mu, lp.mu_count, lp.mu_count};
    acceptor check;
    slacks view;
    assert_ok(acceptor_init(&check, model, 1000, &test_error));
    assert_ok(slacks_init(&view, model, lp.phi, 0, &test_error));
    assert_true(answer_is_acceptable(&check, &mu, &view));
    for (size_t k = 0; k < mu.count; k += 9) {
        const double weight = mu.weights[k].weight;
        mu.weights[k].weight = k % 2 ? NAN : weight - 1e-7;
        assert_false(answer_is_acceptable(&check, &mu, &view));
        mu.weights[k].weight = weight;
    }
    lpmap_weight corner[65]; /* feasible, but not optimal */
    for (size_t term = 0; term < COUNT_OF(corner); term++)
        corner[term] = (lpmap_weight){term, 0, 1};
    assert_near(primal_residual(&check, &(support){corner, 65, 65}), 0, 0);
    assert_false(answer_is_acceptable(&check, &(support){corner, 65, 65}, &view));
    rng random = {1};
    for (size_t k = 0; k < lpmap_phi_size(model); k++)
        lp.phi[k] += 1e-7 * random_unit(&random);
    slacks_update(&view, lp.phi);
    assert_false(answer_is_acceptable(&check, &mu, &view));
    slacks_free(&view);
    acceptor_free(&check);
    lpmap_lp_solution_free(&lp);
    lpmap_model_free(model);
}

static void add_no_rows(engine *glpk, void *reached_end) {
    engine_add_rows(glpk, 0, 0);
    *(bool *)reached_end = true;
}

TEST(a_glpk_error_spares_the_process_and_its_own_problems) {
    glp_prob *own = glp_create_prob();
    glp_add_rows(own, 3);
    stage work = stage_begin("LP", 0, (lpmap_monitor){0});
    char failure[ENGINE_FAILURE_SIZE];
    bool reached_end = false;
    assert_ok(engine_run(add_no_rows, &reached_end, &work, failure, &test_error));
    assert_false(reached_end);
    assert_contains(failure, "glp_add_rows");
    assert_int_equal(glp_get_num_rows(own), 3);
    glp_free_env();
}

static bool refuse(void *context, const lpmap_progress *progress) {
    (void)context;
    return strcmp(progress->stage, "LP") != 0;
}

TEST(a_limit_gives_no_optimum) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 8, 4, 1);
    const double optimum = optimum_of(model, (lpmap_lp_options){0});
    const lpmap_lp_options limits[] = {{.time_limit = 1e-9},
                                       {.monitor = {refuse, NULL}},
                                       {.time_limit = 1e-9, .cold = true},
                                       {.monitor = {refuse, NULL}, .cold = true}};
    for (size_t k = 0; k < COUNT_OF(limits); k++) {
        lpmap_lp_solution lp = solved(model, limits[k]);
        assert_true(lp.status == LPMAP_LP_LIMIT && isnan(lp.optimum) && !lp.mu);
        assert_true(lp.lower <= optimum && optimum <= lp.upper);
        assert_contains(lp.reason, k % 2 ? "interrupted" : "time limit");
        lpmap_lp_solution_free(&lp);
    }
    lpmap_lp_solution lp;
    assert_refused(lpmap_solve_lp(model, &(lpmap_lp_options){.polytope = LPMAP_POLYTOPE_MARGINAL},
                                  &lp, &test_error),
                   LPMAP_ERROR_LIMIT, "3.4e+38 labelings, past the limit of 1048576");
    lpmap_model_free(model);
}

/* Potts edges of 3000 labels, so each has nine million columns, and unary costs with one best. */
TEST(an_lp_too_large_to_build_is_solved_if_few_labels_matter) {
    enum { LABELS = 3000, VARIABLES = 7 };
    static double unary[LABELS];
    lpmap_builder *builder;
    lpmap_model *model;
    size_t potts;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, VARIABLES, LABELS, &test_error));
    assert_ok(lpmap_builder_add_potts(builder, LABELS, LABELS, 0, 0.25, &potts, &test_error));
    for (size_t i = 0; i < VARIABLES; i++) {
        for (size_t a = 0; a < LABELS; a++)
            unary[a] = a != i;
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, unary, &test_error));
        if (i > 0)
            assert_ok(lpmap_builder_add_factor(builder, (size_t[]){i - 1, i}, potts, &test_error));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    lpmap_lp_solution lp = solved(model, (lpmap_lp_options){0});
    assert_near(lp.optimum, 0.25 * (VARIABLES - 1), 0);
    lpmap_lp_solution_free(&lp);
    assert_refused(lpmap_solve_lp(model, &(lpmap_lp_options){.cold = true}, &lp, &test_error),
                   LPMAP_ERROR_LIMIT, "54021000 columns, past the limit of 50000000");
    lpmap_model_free(model);
}

TEST(an_lp_past_the_memory_is_refused_with_both_numbers) {
    assert_refused(engine_check_memory(5, 1e18, &test_error), LPMAP_ERROR_LIMIT,
                   "needs about 1000000000000 MB, but only");
}

RUN_TESTS(T(an_lp_too_large_to_build_is_solved_if_few_labels_matter),
          T(an_lp_past_the_memory_is_refused_with_both_numbers),
          T(the_lp_is_under_brute_force_and_its_duals_attain_it),
          T(scale_offsets_and_unused_huge_costs_change_nothing),
          T(mostly_huge_costs_take_the_rescaled_route),
          T(an_empty_polytope_with_live_labels_comes_with_its_proof),
          T(the_check_rejects_wrong_answers),
          T(a_glpk_error_spares_the_process_and_its_own_problems), T(a_limit_gives_no_optimum))
