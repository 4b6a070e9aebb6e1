/* Costs that span hundreds of digits, against brute force in GMP's rationals. */
#include "support/support.h"

#include "base/exact_sum.h"
#include "base/random.h"

enum { MOST_VARIABLES = 5, MOST_LABELS = 3 };

/* Few scales in one model, so that huge costs often tie or cancel and tiny ones decide. */
static double wide_cost(rng *random, const int *exponents) {
    if (random_chance(random, 0.05))
        return INFINITY;
    const double digit = (double)random_below(random, 5) - 2;
    return digit * pow(10, exponents[random_below(random, 4)]);
}

static lpmap_model *wide_model(uint64_t seed) {
    rng random = {scramble(seed)};
    int exponents[4];
    for (size_t k = 0; k < COUNT_OF(exponents); k++)
        exponents[k] = (int)random_below(&random, 568) - 320;
    lpmap_builder *builder;
    lpmap_model *model;
    const size_t count = 3 + random_below(&random, MOST_VARIABLES - 2);
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, count, 2 + seed % 2, &test_error));
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i <= j; i++) {
            double costs[MOST_LABELS * MOST_LABELS];
            for (size_t k = 0; k < COUNT_OF(costs); k++)
                costs[k] = wide_cost(&random, exponents);
            if (random_chance(&random, 0.7))
                assert_ok(lpmap_builder_add_costs(builder, i < j ? 2 : 1, (size_t[]){i, j}, costs,
                                                  &test_error));
        }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static bool add_cost(mpq_t sum, double cost) {
    if (isinf(cost))
        return false;
    mpq_t term;
    mpq_init(term);
    mpq_set_d(term, cost);
    mpq_add(sum, sum, term);
    mpq_clear(term);
    return true;
}

/* Returns whether it is finite. */
static bool rational_energy(const lpmap_model *model, const size_t *labeling, mpq_t energy) {
    bool finite = true;
    mpq_set_si(energy, 0, 1);
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        finite &= add_cost(energy, lpmap_unary_costs(model, i)[labeling[i]]);
    for (size_t f = 0; f < lpmap_factor_count(model); f++) {
        const size_t *scope = lpmap_factor_scope(model, f);
        const size_t labels[] = {labeling[scope[0]], labeling[scope[1]]};
        finite &= add_cost(energy, lpmap_factor_cost(model, f, labels));
    }
    return finite;
}

static void assert_exactly_optimal(const lpmap_model *model, const size_t *labeling, double value) {
    mpq_t own, other;
    mpq_inits(own, other, NULL);
    assert_true(rational_energy(model, labeling, own));
    assert_near(value, mpq_get_d(own), 3e-16 * fabs(value));
    size_t rival[MOST_VARIABLES + 1] = {0};
    while (rival[lpmap_variable_count(model)] == 0) {
        assert_true(!rational_energy(model, rival, other) || mpq_cmp(own, other) <= 0);
        size_t i = 0;
        for (; i < lpmap_variable_count(model) && rival[i] + 1 == lpmap_label_count(model, i); i++)
            rival[i] = 0;
        rival[i]++;
    }
    mpq_clears(own, other, NULL);
}

static lpmap_lp_solution answered(const lpmap_model *model, lpmap_lp_options options) {
    lpmap_lp_solution lp;
    assert_ok(lpmap_solve_lp(model, &options, &lp, &test_error));
    assert_string_equal(lp.reason, "");
    return lp;
}

TEST(the_exact_lp_is_exact_on_both_polytopes) {
    size_t fractional = 0;
    for (size_t index = 0; index < case_count(300); index++) {
        lpmap_model *model = wide_model(index);
        lpmap_lp_solution local = answered(model, (lpmap_lp_options){.exact = true});
        lpmap_lp_solution marginal =
            answered(model, (lpmap_lp_options){.exact = true, .polytope = LPMAP_POLYTOPE_MARGINAL});
        assert_true(local.optimum <= marginal.optimum);
        if (marginal.status == LPMAP_LP_OPTIMAL)
            assert_exactly_optimal(model, marginal.labeling, marginal.optimum);
        if (local.integral)
            assert_exactly_optimal(model, local.labeling, local.optimum);
        if (lpmap_summarize(model).forest)
            assert_near(local.optimum, marginal.optimum, 0);
        fractional += local.optimum < marginal.optimum;
        lpmap_lp_solution_free(&local);
        lpmap_lp_solution_free(&marginal);
        lpmap_model_free(model);
    }
    assert_true(fractional > 0);
}

/* The triangle's LP pays nothing on its edges, and so half of each unary cost. */
TEST(a_fractional_optimum_keeps_its_digits_under_huge_costs) {
    lpmap_model *model = model_from_costs(
        "MARKOV 3 2 2 2 6  1 0  1 1  1 2  2 0 1  2 1 2  2 0 2  2 3e-200 0  2 1e100 0  2 0 -1e100"
        "  4 0 1e200 1e200 0  4 0 1e200 1e200 0  4 1e200 0 0 1e200");
    for (int exact = 0; exact < 2; exact++) {
        lpmap_lp_solution lp = answered(model, (lpmap_lp_options){.exact = exact});
        assert_near(lp.optimum, 3e-200 / 2, exact ? 0 : 1e-9 * 1e100);
        assert_false(lp.integral);
        lpmap_lp_solution_free(&lp);
    }
    lpmap_model_free(model);
}

/* A bound in doubles can be truly false, by a rounding of the typical cost. */
static void assert_only_truly_false_bounds(const lpmap_verdict *verdict, const lpmap_truth *truth) {
    for (size_t k = 0; k < verdict->violation_count; k++) {
        const lpmap_violation *violation = &verdict->violations[k];
        if (violation->check != LPMAP_CHECK_WEAK_DUALITY || violation->found <= truth->lp.optimum)
            fail_msg("%s: %s", verdict->name, violation->message);
    }
}

TEST(the_judges_enumeration_is_exact_and_it_raises_no_false_alarm) {
    for (size_t index = 0; index < case_count(150); index++) {
        lpmap_model *model = wide_model(index);
        lpmap_truth truth;
        assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
        assert_string_equal(truth.lp.reason, "");
        if (truth.map_labeling)
            assert_exactly_optimal(model, truth.map_labeling, truth.map);
        for (size_t k = 0; lpmap_solver_at(k); k++) {
            const lpmap_solver *solver = lpmap_solver_at(k);
            lpmap_verdict verdict;
            if (solver->refuses && solver->refuses(model))
                continue;
            assert_ok(lpmap_verify(model, &truth, solver, &(lpmap_solve_options){.iterations = 30},
                                   &verdict, &test_error));
            assert_only_truly_false_bounds(&verdict, &truth);
            if (verdict.outcome == LPMAP_OUTCOME_OPTIMAL)
                assert_near(verdict.energy, truth.map,
                            1e-10 * fabs(truth.map) + 1e-6 * truth.summary.typical_cost);
            lpmap_verdict_free(&verdict);
        }
        lpmap_truth_free(&truth);
        lpmap_model_free(model);
    }
}

static void assert_bounds_hold(uint64_t seed) {
    lpmap_model *model = wide_model(seed);
    lpmap_truth truth;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    const double most = truth.map + 1e-10 * fabs(truth.map) + 1e-6 * truth.summary.typical_cost;
    for (size_t k = 0; lpmap_solver_at(k); k++) {
        lpmap_solution found;
        const lpmap_status status =
            lpmap_solve(model, lpmap_solver_at(k), &(lpmap_solve_options){.iterations = 30}, &found,
                        &test_error);
        if (status == LPMAP_ERROR_UNSUITED)
            continue;
        assert_ok(status);
        if (!(found.bound <= most))
            fail_msg("%s on %zu: %g is over %g", lpmap_solver_at(k)->name, (size_t)seed,
                     found.bound, truth.map);
        assert_true(found.stop != LPMAP_STOP_GAP_CLOSED || found.energy <= most);
        assert_true(found.stop != LPMAP_STOP_INFEASIBLE || isinf(truth.map));
        lpmap_solution_free(&found);
    }
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

TEST(no_solver_reports_a_bound_above_map) {
    static const uint64_t with_cancelling_gains[] = {702,  786,  2788,  3208,  6043,
                                                     7972, 9030, 11556, 11838, 14364};
    for (size_t k = 0; k < COUNT_OF(with_cancelling_gains); k++)
        assert_bounds_hold(with_cancelling_gains[k]);
    for (size_t index = 0; index < case_count(150); index++)
        assert_bounds_hold(index);
}

TEST(an_exact_sum_loses_nothing_and_rounds_to_nearest) {
    static const struct {
        double terms[5], sum;
    } rows[] = {{{1e250, 1e100, 5e-324, -1e250, -1e100}, 5e-324},
                {{-1, 0x1p-54}, -1},
                {{1, 0x1p-53}, 1},
                {{1, 0x1p-53, 0x1p-900}, 1 + 0x1p-52},
                {{-1, -0x1p-53, -0x1p-900}, -1 - 0x1p-52},
                {{1.7e308, 1.7e308, -1.7e308}, 1.7e308},
                {{3, -3}, 0}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        exact_sum sum = {0};
        for (size_t t = 0; t < COUNT_OF(rows[k].terms); t++)
            exact_sum_add(&sum, rows[k].terms[t]);
        assert_near(exact_sum_value(&sum), rows[k].sum, 0);
    }
}

RUN_TESTS(T(the_exact_lp_is_exact_on_both_polytopes),
          T(a_fractional_optimum_keeps_its_digits_under_huge_costs),
          T(the_judges_enumeration_is_exact_and_it_raises_no_false_alarm),
          T(no_solver_reports_a_bound_above_map),
          T(an_exact_sum_loses_nothing_and_rounds_to_nearest))
