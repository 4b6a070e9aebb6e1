/* TRW-S in single precision: its bound against plain arithmetic and the doubles, and the same bits
 * from every set of kernels and count of threads. */
#include "support/support.h"

#include "base/random.h"
#include "solvers/grid_costs.h"

typedef enum grid_kind { POTTS, LINEAR, WHOLE_POTTS, WHOLE_LINEAR, BINARY, DENSE, KINDS } grid_kind;

static double draw(rng *random, grid_kind kind, double most) {
    const double value = most * random_unit(random);
    return kind == WHOLE_POTTS || kind == WHOLE_LINEAR ? floor(value) : value;
}

static void add_edge(lpmap_builder *builder, rng *random, grid_kind kind, size_t labels,
                     size_t from, size_t to) {
    double costs[20 * 20];
    const double slope = 3 + draw(random, kind, 6), offset = draw(random, kind, 4) - 2;
    const double cap =
        slope + (kind == LINEAR || kind == WHOLE_LINEAR ? draw(random, kind, 20) : 0);
    for (size_t a = 0; a < labels; a++)
        for (size_t b = 0; b < labels; b++)
            costs[a * labels + b] = kind >= BINARY
                                        ? draw(random, kind, 20) - 10
                                        : offset + fmin(slope * fabs((double)a - (double)b), cap);
    assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){from, to}, costs, &test_error));
}

/* Some unary costs are far past anything that the messages hold. */
static lpmap_model *random_grid(rng *random, grid_kind kind, size_t rows, size_t columns) {
    const size_t labels = kind == BINARY ? 2 : 3 + (size_t)(17 * random_unit(random));
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, rows * columns, labels, &test_error));
    for (size_t i = 0; i < rows * columns; i++) {
        double costs[20];
        for (size_t a = 0; a < labels; a++)
            costs[a] = draw(random, kind, random_unit(random) < 0.1 ? 5000 : 30) - 10;
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, costs, &test_error));
        if (i % columns + 1 < columns)
            add_edge(builder, random, kind, labels, i, i + 1);
        if (i + columns < rows * columns)
            add_edge(builder, random, kind, labels, i, i + columns);
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static lpmap_solution solved(const lpmap_model *model, const char *name,
                             lpmap_solve_options options) {
    lpmap_solution solution;
    assert_ok(lpmap_solve(model, lpmap_solver_named(name), &options, &solution, &test_error));
    return solution;
}

static void assert_true_result(const lpmap_model *model, const lpmap_solution *solution) {
    const double tolerance = 1e-13 * naive_magnitude(model);
    if (solution->stop == LPMAP_STOP_INFEASIBLE)
        return;
    assert_near(solution->bound, naive_bound(model, solution->phi), tolerance);
    if (isfinite(solution->energy))
        assert_near(solution->energy, naive_energy(model, solution->labeling), tolerance);
}

static void assert_same_everywhere(const lpmap_model *model, lpmap_solve_options options,
                                   const lpmap_solution *first) {
    for (size_t k = 0; lpmap_kernels_at(k); k++) {
        options.kernels = lpmap_kernels_at(k);
        options.threads = 1 + (k + 1) % 2;
        lpmap_solution other = solved(model, "trws-single", options);
        assert_near(other.bound, first->bound, 0);
        assert_int_equal(other.iterations, first->iterations);
        assert_memory_equal(other.phi, first->phi, lpmap_phi_size(model) * sizeof *other.phi);
        if (first->labeling)
            assert_memory_equal(other.labeling, first->labeling,
                                lpmap_variable_count(model) * sizeof *other.labeling);
        lpmap_solution_free(&other);
    }
}

static void assert_follows_doubles(const lpmap_model *model, const lpmap_solution *single) {
    lpmap_solution doubles =
        solved(model, "trws", (lpmap_solve_options){.iterations = single->iterations});
    double first_bound;
    assert_ok(lpmap_dual_bound(model, NULL, &first_bound, &test_error));
    const double way = doubles.bound - first_bound;
    assert_near(single->bound, doubles.bound, 2e-3 * way);
    assert_near(single->energy, doubles.energy, 0.1 * way);
    lpmap_solution_free(&doubles);
}

TEST(on_grids_it_is_true_follows_the_doubles_and_is_the_same_everywhere) {
    static const size_t sides[][2] = {{16, 16}, {17, 33}, {35, 19}, {16, 131}, {18, 530}};
    rng random = {1};
    for (size_t index = 0; index < case_count(KINDS * COUNT_OF(sides) - 1); index++) {
        const grid_kind kind = index % KINDS;
        const size_t *side = sides[index / KINDS % COUNT_OF(sides)];
        lpmap_model *model = random_grid(&random, kind, side[0], side[1]);
        grid_costs form;
        assert_int_equal(describe_grid(model, true, &form), kind != DENSE);
        assert_int_equal(form.in_shorts, kind == WHOLE_POTTS || kind == WHOLE_LINEAR);
        const lpmap_solve_options options = {.iterations = 10};
        lpmap_solution single = solved(model, "trws-single", options);
        assert_true_result(model, &single);
        assert_same_everywhere(model, options, &single);
        assert_follows_doubles(model, &single);
        lpmap_solution_free(&single);
        lpmap_model_free(model);
    }
}

TEST(on_any_pairwise_model_it_is_true_and_the_same_everywhere) {
    for (size_t index = 0; index < case_count(200); index++) {
        lpmap_model *model;
        assert_ok(lpmap_generate_case(3, index, LPMAP_TWISTS_ALL & ~LPMAP_TWIST_HIGHER_ORDER,
                                      &model, NULL, &test_error));
        lpmap_solution single = solved(model, "trws-single", (lpmap_solve_options){0});
        assert_true_result(model, &single);
        assert_same_everywhere(model, (lpmap_solve_options){0}, &single);
        assert_true(single.bound <= lp_optimum_of(model) + 1e-13 * naive_magnitude(model));
        lpmap_solution_free(&single);
        lpmap_model_free(model);
    }
}

TEST(the_judge_passes_it_on_every_kind_of_grid_also_from_a_warm_start) {
    rng random = {2};
    for (grid_kind kind = 0; kind < DENSE; kind++) {
        lpmap_model *model = random_grid(&random, kind, 16, 17);
        lpmap_solution start = solved(model, "mplp", (lpmap_solve_options){.iterations = 5});
        lpmap_truth truth;
        assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
        for (size_t is_warm = 0; is_warm < 2; is_warm++) {
            const lpmap_solve_options options = {.iterations = 60,
                                                 .warm_start = is_warm ? start.phi : NULL};
            lpmap_verdict verdict;
            assert_ok(lpmap_verify(model, &truth, lpmap_solver_named("trws-single"), &options,
                                   &verdict, &test_error));
            assert_true(lpmap_verdict_passed(&verdict));
            assert_true(verdict.bound > start.bound && verdict.shortfall < 1e-2);
            lpmap_verdict_free(&verdict);
        }
        lpmap_truth_free(&truth);
        lpmap_solution_free(&start);
        lpmap_model_free(model);
    }
}

TEST(a_grid_is_solved_without_the_links_of_its_model) {
    lpmap_model *model = random_grid(&(rng){3}, LINEAR, 20, 20);
    lpmap_solution single =
        solved(model, "trws-single", (lpmap_solve_options){.discard_phi = true});
    assert_string_equal(lpmap_stop_name(single.stop), "finished");
    lpmap_summarize(model);
    assert_false(atomic_load(&model->gate->is_open));
    assert_true(single.bound <= lp_optimum_of(model));
    lpmap_solution_free(&single);
    lpmap_model_free(model);
}

TEST(the_command_says_when_it_stays_in_doubles) {
    const char *stall = source_path("instances/stall.LG"),
               *alarm = source_path("instances/alarm.uai");
    assert_string_equal(
        text_at(json_of(shell("lpmap solve %s --single --json", stall), 0), "solver"),
        "trws-single");
    assert_contains(shell("lpmap verify %s --solver trws --single", stall).out, "trws-single");
    assert_contains(shell("lpmap solve %s --single", alarm).err, "more than two variables");
    assert_contains(shell("lpmap solve %s --single --solver mplp", stall).err, "runs in doubles");
}

RUN_TESTS(T(on_grids_it_is_true_follows_the_doubles_and_is_the_same_everywhere),
          T(on_any_pairwise_model_it_is_true_and_the_same_everywhere),
          T(the_judge_passes_it_on_every_kind_of_grid_also_from_a_warm_start),
          T(a_grid_is_solved_without_the_links_of_its_model),
          T(the_command_says_when_it_stays_in_doubles))
