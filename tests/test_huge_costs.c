/* Huge costs that stand for "forbidden": the built-in solvers do as well as with infinity. */
#include "support/verdicts.h"

#include "base/random.h"

enum { LABELS = 3 };

typedef struct twin_plan {
    uint64_t seed;
    size_t variables, extra_edges; /* beyond those of a tree */
    double share;                  /* of the entries that are huge */
} twin_plan;

static void add_table(lpmap_builder *builder, rng *random, size_t arity, const size_t *scope,
                      double share, double huge) {
    double costs[LABELS * LABELS];
    for (size_t k = 0; k < COUNT_OF(costs); k++)
        costs[k] = random_chance(random, share) ? huge : random_unit(random);
    assert_ok(lpmap_builder_add_costs(builder, arity, scope, costs, &test_error));
}

static lpmap_model *twin(twin_plan plan, double huge) {
    rng random = {scramble(plan.seed)};
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, plan.variables, LABELS, &test_error));
    for (size_t i = 0; i < plan.variables; i++)
        add_table(builder, &random, 1, &i, plan.share / 2, huge);
    for (size_t k = 0; k < plan.variables - 1 + plan.extra_edges; k++) {
        const size_t child = 1 + k % (plan.variables - 1);
        add_table(builder, &random, 2, (size_t[]){random_below(&random, child), child}, plan.share,
                  huge);
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static lpmap_solution solved(const lpmap_model *model, const lpmap_solver *solver) {
    lpmap_solution solution;
    assert_ok(lpmap_solve(model, solver, &(lpmap_solve_options){.iterations = 60}, &solution,
                          &test_error));
    return solution;
}

/* Returns whether the twin with infinite costs has a finite bound to be compared with. */
static bool assert_as_good(const lpmap_model *huge, const lpmap_model *forbidden,
                           const lpmap_truth *truth, const lpmap_solver *solver) {
    lpmap_solution own = solved(huge, solver), ideal = solved(forbidden, solver);
    lpmap_verdict verdict;
    assert_ok(lpmap_verify(huge, truth, solver, &(lpmap_solve_options){.iterations = 60}, &verdict,
                           &test_error));
    if (verdict.violation_count > 0)
        fail_msg("%s: %s", solver->name, verdict.violations[0].message);
    assert_near(own.energy, lpmap_energy(huge, own.labeling), 0);
    assert_true(isfinite(own.bound) && isfinite(own.energy));
    const bool is_comparable = isfinite(ideal.bound);
    if (is_comparable) {
        assert_near(own.bound, ideal.bound, 0);
        assert_true(naive_bound(huge, own.phi) >= own.bound - 1e-12);
        assert_true(own.energy <= ideal.energy);
        assert_all_confirmed(&verdict);
    }
    assert_false(truth->summary.forest && verdict.outcome == LPMAP_OUTCOME_STALLED);
    lpmap_verdict_free(&verdict);
    lpmap_solution_free(&own);
    lpmap_solution_free(&ideal);
    return is_comparable;
}

TEST(every_solver_reaches_the_bound_that_it_reaches_with_infinity) {
    static const double stand_ins[] = {1e12, 1e15, 1e20, 1e100};
    size_t compared = 0, paid = 0;
    for (size_t index = 0; index < case_count(120); index++) {
        const twin_plan plan = {index, 3 + index % 7, index % 3 * 3, 0.1 * (double)(1 + index % 5)};
        lpmap_model *huge = twin(plan, stand_ins[index % 4]), *forbidden = twin(plan, INFINITY);
        lpmap_truth truth;
        assert_ok(lpmap_find_truth(huge, NULL, &truth, &test_error));
        for (size_t k = 0; lpmap_solver_at(k); k++) {
            const lpmap_solver *solver = lpmap_solver_at(k);
            if (solver->forbids_huge_costs && !(solver->refuses && solver->refuses(huge)))
                ++*(assert_as_good(huge, forbidden, &truth, solver) ? &compared : &paid);
        }
        lpmap_truth_free(&truth);
        lpmap_model_free(huge);
        lpmap_model_free(forbidden);
    }
    assert_true(compared > paid && paid > 0);
}

/* One huge unary cost rules out a label at every node, through 2,000 edges. */
TEST(a_long_chain_of_huge_costs_is_solved_in_one_iteration) {
    enum { NODES = 2000 };
    lpmap_builder *builder;
    lpmap_model *model;
    size_t equal;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, NODES, 2, &test_error));
    assert_ok(lpmap_builder_add_potts(builder, 2, 2, 0, 1e15, &equal, &test_error));
    for (size_t i = 0; i < NODES; i++) {
        const double unary[] = {i == 0 ? 1e15 : 0, 0.3};
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, unary, &test_error));
        if (i > 0)
            assert_ok(lpmap_builder_add_factor(builder, (size_t[]){i - 1, i}, equal, &test_error));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    lpmap_solution solution = solved(model, lpmap_solver_named("trws"));
    assert_true(solution.stop == LPMAP_STOP_GAP_CLOSED && solution.iterations == 1);
    assert_near(solution.bound, 0.3 * NODES, 1e-10);
    assert_near(naive_bound(model, solution.phi), 0.3 * NODES, 1e-10);
    lpmap_solution_free(&solution);
    lpmap_model_free(model);
}

/* No label dies, yet no mu avoids a huge cost: see the test of the empty polytope. */
TEST(a_huge_cost_that_must_be_paid_is_not_called_infeasible) {
    lpmap_model *model = model_from_costs(
        "MARKOV 4 2 2 2 2 6  2 0 1  2 1 2  2 1 3  2 0 3  3 0 1 2  1 0  4 0 1e15 1e15 0 "
        "4 0 1e15 1e15 0  4 0 1e15 1e15 0  4 1e15 0 0 1e15  8 1e15 0 0 1e15 0 1e15 1e15 1e15  2 5 "
        "7");
    lpmap_truth truth;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    for (size_t k = 0; k < 5; k++) {
        lpmap_verdict verdict;
        assert_ok(lpmap_verify(model, &truth, lpmap_solver_at(k), NULL, &verdict, &test_error));
        assert_int_equal(verdict.violation_count, 0);
        assert_true(verdict.outcome != LPMAP_OUTCOME_INFEASIBLE && isfinite(verdict.energy));
        lpmap_verdict_free(&verdict);
    }
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

TEST(a_large_offset_does_not_hide_the_huge_costs) {
    lpmap_model *model = model_from_costs("MARKOV 3 2 2 2 4 1 0 1 1 2 0 1 1 2  2 0.5 0.2  2 0.6 0  "
                                          "4 0.1 0.1 1e15 1e15  2 1e8 1e8");
    lpmap_solution solution = solved(model, lpmap_solver_named("trws"));
    assert_near(solution.bound, 1e8 + 0.6, 1e-6);
    lpmap_solution_free(&solution);
    lpmap_model_free(model);
}

RUN_TESTS(T(a_large_offset_does_not_hide_the_huge_costs),
          T(every_solver_reaches_the_bound_that_it_reaches_with_infinity),
          T(a_long_chain_of_huge_costs_is_solved_in_one_iteration),
          T(a_huge_cost_that_must_be_paid_is_not_called_infeasible))
