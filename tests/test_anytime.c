/* That a longer run is never worse, and the ways to stop, save and resume one. */
#include "support/support.h"

static double energy_after(const lpmap_model *model, const lpmap_solver *solver,
                           lpmap_solve_options options) {
    lpmap_solution solution;
    assert_ok(lpmap_solve(model, solver, &options, &solution, &test_error));
    const double energy = solution.energy;
    lpmap_solution_free(&solution);
    return energy;
}

static void assert_longer_is_no_worse(const lpmap_model *model, const lpmap_solver *solver,
                                      bool no_local_search) {
    static const size_t counts[] = {1, 2, 3, 4, 7, 11, 23, 49, 50, 51, 130, 400};
    lpmap_solve_options options = {.ignore_stall = true, .no_local_search = no_local_search};
    double last = INFINITY;
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        options.iterations = counts[k];
        const double energy = energy_after(model, solver, options);
        assert_true(energy <= last);
        last = energy;
    }
    options.ignore_stall = false;
    assert_true(last <= energy_after(model, solver, options));
}

TEST(a_longer_run_is_never_worse) {
    for (size_t index = 0; index < case_count(12); index++) {
        lpmap_model *model =
            index % 3 == 0   ? recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS,
                                            4 + index / 3 * 4, 2, index)
            : index % 3 == 1 ? recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 7, 4, index)
                             : seeded_case(5, index);
        for (size_t k = 0; lpmap_solver_at(k); k++) {
            const lpmap_solver *solver = lpmap_solver_at(k);
            const bool is_costly = solver->has_regions && lpmap_variable_count(model) > 20;
            if (!is_costly && !solver->traits.tighter &&
                !(solver->refuses && solver->refuses(model)))
                assert_longer_is_no_worse(model, solver, index % 2);
        }
        lpmap_model_free(model);
    }
}

static json_t *solved(const char *path, const char *options) {
    return json_of(shell("lpmap solve %s --json %s", path, options), 0);
}

TEST(more_iterations_keep_the_labeling_of_the_fixed_point) {
    const char *path = shared_path("instances/grids/Grids_11.uai");
    const double by_default = number_at(solved(path, ""), "energy");
    assert_true(by_default < -375);
    assert_true(number_at(solved(path, "--iterations 2000"), "energy") <= by_default);
    assert_true(number_at(solved(path, "--no-local-search"), "energy") > by_default + 10);
}

TEST(a_run_ends_in_the_first_iteration_that_reaches_the_bound) {
    shell("lpmap generate grid --size 17x17 --costs potts --labels 5 --coupling 0.4 -o grid.LG");
    for (size_t single = 0; single < 2; single++) {
        const char *form = single ? "--single" : "";
        const double sixth =
            number_at(solved("grid.LG", formatted("%s --iterations 6", form)), "bound");
        const double seventh =
            number_at(solved("grid.LG", formatted("%s --iterations 7", form)), "bound");
        const double wanted = (sixth + seventh) / 2;
        const json_t *result = solved("grid.LG", formatted("%s --until-bound %.17g", form, wanted));
        assert_string_equal(text_at(result, "stop"), "bound-reached");
        assert_true(number_at(result, "bound") >= wanted);
        assert_in_range(number_at(result, "iterations"), 7, 7 + single);
    }
    assert_near(number_at(solved("grid.LG", "--until-bound -5"), "iterations"), 1, 0);
}

TEST(a_saved_phi_can_be_judged_and_resumed) {
    shell("lpmap generate grid --size 6x6 --labels 4 -o grid.LG");
    const double half =
        number_at(solved("grid.LG", "--solver mplp --iterations 4 --write-phi phi.gz"), "bound");
    const json_t *report = json_of(shell("lpmap verify grid.LG --trace phi.gz --json"), 0);
    assert_near(number_at(json_array_get(json_object_get(report, "solvers"), 0), "bound"), half,
                1e-12);
    assert_near(
        number_at(solved("grid.LG", "--solver mplp --iterations 4 --warm-start phi.gz"), "bound"),
        number_at(solved("grid.LG", "--solver mplp --iterations 8"), "bound"), 1e-12);
    solved("grid.LG", "--solver mplp --iterations 4 --write-trace whole.trace");
    assert_true(number_at(solved("grid.LG", "--iterations 1 --warm-start whole.trace"), "bound") >
                half);
}

TEST(a_wrong_warm_start_is_refused_with_its_cause) {
    static const char *const rows[][2] = {
        {"lpmap-trace 2\nphi 0 1 : 0 1\n", "no 'end'"},
        {"lpmap-trace 1\nphi 0 1 : 0 1 2\n", "start.trace:2"},
        {"lpmap-trace 1\nphi 0 9 : 0 1\n", "start.trace:2"},
        {"lpmap-trace 1\nphi 0 1 : 0 nan\n", "nan"},
        {"lpmap-trace 1\nbound 0\n", "shows no phi"},
        {"lpmap-trace 1\nphi 0 1 : 0 1\nfailed\n", "'failed'"},
        {"lpmap-trace 2\npart a 0 : 0 1\nend\n", "clusters or parts"}};
    const char *pair = source_path("instances/pair.LG");
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        put_file("start.trace", rows[k][0]);
        const outcome result = shell("lpmap solve %s --warm-start start.trace", pair);
        assert_int_equal(result.code, 2);
        assert_contains(result.err, rows[k][1]);
    }
    assert_int_equal(shell("lpmap solve %s --solver mplp-tight --write-phi x", pair).code, 2);
    assert_int_equal(
        shell("lpmap solve %s --warm-start start.trace --write-phi start.trace", pair).code, 2);
}

TEST(verdicts_do_not_depend_on_the_jobs) {
    const char *without_times = "| grep -v seconds";
    const char *path = source_path("instances/stall.LG");
    const outcome alone = shell("lpmap verify %s --jobs 1 %s", path, without_times);
    assert_contains(alone.out, "PASSED");
    assert_string_equal(shell("lpmap verify %s --jobs 4 %s", path, without_times).out, alone.out);
}

RUN_TESTS(T(a_longer_run_is_never_worse), T(more_iterations_keep_the_labeling_of_the_fixed_point),
          T(a_run_ends_in_the_first_iteration_that_reaches_the_bound),
          T(a_saved_phi_can_be_judged_and_resumed), T(a_wrong_warm_start_is_refused_with_its_cause),
          T(verdicts_do_not_depend_on_the_jobs))
