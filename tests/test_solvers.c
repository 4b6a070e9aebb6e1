/* The solvers against the theory, with no judge involved. */
#include "support/support.h"

#include "base/random.h"
#include "solvers/edge_plan.h"

static const char *const ascent[] = {"trws", "mplp", "mplp++", "diffusion"};

static lpmap_solution solved(const lpmap_model *model, const char *name,
                             lpmap_solve_options options) {
    lpmap_solution solution;
    assert_ok(lpmap_solve(model, lpmap_solver_named(name), &options, &solution, &test_error));
    return solution;
}

static void assert_sound(const lpmap_model *model, const char *name, double map) {
    const double tolerance = 1e-13 * naive_magnitude(model);
    lpmap_solution solution = solved(model, name, (lpmap_solve_options){.iterations = 100});
    assert_true(solution.bound <= map + tolerance);
    assert_int_equal(isinf(solution.energy), isinf(map)); /* the search finds a finite labeling */
    if (solution.labeling)
        assert_near(solution.energy, naive_energy(model, solution.labeling), tolerance);
    if (solution.stop != LPMAP_STOP_INFEASIBLE && strcmp(name, "brute") != 0 &&
        !lpmap_solver_named(name)->has_regions)
        assert_near(solution.bound, naive_bound(model, solution.phi), tolerance);
    if (solution.stop == LPMAP_STOP_GAP_CLOSED || strcmp(name, "brute") == 0 ||
        strcmp(name, "dp") == 0)
        assert_near(solution.energy, map,
                    1e-11 * fabs(map) + 1e-12 * lpmap_summarize(model).typical_cost);
    lpmap_solution_free(&solution);
}

TEST(bounds_and_labelings_agree_with_brute_force) {
    for (size_t index = 0; index < case_count(300); index++) {
        lpmap_model *model = seeded_case(6, index);
        const lpmap_summary summary = lpmap_summarize(model);
        if (pow((double)summary.max_labels, (double)summary.variables) < 4e4) {
            const double map = naive_optimum(model);
            for (size_t k = 0; lpmap_solver_at(k); k++)
                if (!lpmap_solver_at(k)->refuses || !lpmap_solver_at(k)->refuses(model))
                    assert_sound(model, lpmap_solver_at(k)->name, map);
        }
        lpmap_model_free(model);
    }
}

TEST(one_trws_iteration_solves_a_chain) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        lpmap_model *model =
            recipe_model(LPMAP_GRAPH_CHAIN, (lpmap_cost_family)(seed % 4), 5, 4, seed);
        lpmap_solution solution = solved(model, "trws", (lpmap_solve_options){0});
        assert_true(solution.iterations == 1 && solution.stop == LPMAP_STOP_GAP_CLOSED);
        assert_near(solution.bound, naive_optimum(model), 1e-14);
        lpmap_solution_free(&solution);
        lpmap_model_free(model);
    }
}

TEST(fixed_points_reach_the_lp_where_the_theory_says_so) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        lpmap_model *models[] = {
            recipe_model(LPMAP_GRAPH_TREE, LPMAP_COSTS_DENSE, 9, 4, seed),
            recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SUBMODULAR, 3, 4, seed),
            recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_SPIN_GLASS, 6, 2, seed)};
        for (size_t kind = 0; kind < 3; kind++) {
            const double optimum = lp_optimum_of(models[kind]);
            for (size_t k = 0; k < COUNT_OF(ascent); k++) {
                lpmap_solution solution =
                    solved(models[kind], ascent[k], (lpmap_solve_options){.iterations = 100000});
                assert_near(solution.bound, optimum, 1e-7);
                if (kind < 2)
                    assert_near(solution.energy, optimum, 1e-12);
                lpmap_solution_free(&solution);
            }
            lpmap_model_free(models[kind]);
        }
    }
}

TEST(the_greatest_labels_of_a_tied_submodular_fixed_point_are_optimal) {
    /* All zeros and all ones both cost 1; each node's own argmin is wrong. */
    lpmap_model *model = model_from_costs("MARKOV 3 2 2 2 5  1 0  1 2  2 0 1  2 1 2  2 0 2 "
                                          "2 0 1  2 1 0  4 0 3 3 0  4 0 3 3 0  4 0 3 3 0");
    lpmap_solution solution = solved(model, "diffusion", (lpmap_solve_options){0});
    double epsilon;
    size_t greatest[3];
    assert_ok(lpmap_arc_consistency(model, solution.phi, &epsilon, greatest, &test_error));
    assert_near(epsilon, 0, 1e-8);
    assert_near(lpmap_energy(model, greatest), 1, 0);
    lpmap_solution_free(&solution);
    lpmap_model_free(model);
}

typedef struct random_walk {
    rng random;
    double *phi;
    double bound;
} random_walk;

static random_walk walk;

/* Follows phi, and recomputes the whole bound after every elementary step. */
static bool watch_bound(void *context, const lpmap_record *record) {
    const lpmap_model *model = context;
    if (record->kind == LPMAP_RECORD_PHI)
        memcpy(walk.phi + record->link->offset, record->values,
               lpmap_label_count(model, record->link->variable) * sizeof(double));
    if (record->kind == LPMAP_RECORD_STEP) {
        const double bound = naive_bound(model, walk.phi);
        assert_true(bound >= walk.bound - 1e-14 * naive_magnitude(model));
        walk.bound = bound;
    }
    return true;
}

static void random_steps(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    for (size_t step = 0; step < 8; step++) {
        const size_t i = random_below(&walk.random, lpmap_variable_count(model));
        bool receive[32];
        double weights[32], left = 1;
        for (size_t k = 0; k < lpmap_degree(model, i); k++) {
            receive[k] = random_chance(&walk.random, 0.5);
            weights[k] = left * fmin(1, 1.2 * random_unit(&walk.random));
            left -= weights[k];
        }
        lpmap_diffusion_step(run, i, receive, weights);
    }
    if (lpmap_factor_count(model) > 0)
        lpmap_mplp_plus_step(run, random_below(&walk.random, lpmap_factor_count(model)));
}

TEST(every_part_of_a_step_is_monotone_for_any_valid_r_and_omega) {
    const lpmap_solver solver = {.name = "random", .iterate = random_steps};
    for (size_t index = 0; index < 150; index++) {
        lpmap_model *model = seeded_case(7, index);
        walk = (random_walk){{index}, calloc(lpmap_phi_size(model) + 1, sizeof(double)), 0};
        walk.bound = naive_bound(model, walk.phi);
        lpmap_solution solution;
        assert_ok(
            lpmap_solve(model, &solver,
                        &(lpmap_solve_options){.iterations = 3, .watcher = {watch_bound, model}},
                        &solution, &test_error));
        lpmap_solution_free(&solution);
        free(walk.phi);
        lpmap_model_free(model);
    }
}

static void assert_same_run(const lpmap_model *model, lpmap_solution *found,
                            const lpmap_solution *expected) {
    assert_near(found->bound, expected->bound, 0);
    assert_near(found->energy, expected->energy, 0);
    assert_memory_equal(found->phi, expected->phi, lpmap_phi_size(model) * sizeof(double));
    lpmap_solution_free(found);
}

static bool count_record(void *count, const lpmap_record *record) {
    (void)record;
    return ++*(size_t *)count > 0;
}

/* The watched run is the one that the judge checks, so every faster way must equal it. */
static void assert_every_way_agrees(const lpmap_model *model, const char *name, size_t iterations) {
    size_t records = 0;
    lpmap_solution watched = solved(
        model, name,
        (lpmap_solve_options){.iterations = iterations, .watcher = {count_record, &records}});
    assert_true(records > 0);
    for (size_t k = 0; lpmap_kernels_at(k); k++) {
        lpmap_solve_options options = {
            .iterations = iterations, .kernels = lpmap_kernels_at(k), .threads = 2 - k % 2};
        lpmap_solution again = solved(model, name, options);
        assert_string_equal(again.kernels, lpmap_kernels_at(k));
        assert_same_run(model, &again, &watched);
        options.discard_phi = true;
        again = solved(model, name, options);
        assert_null(again.phi);
        assert_near(again.bound, watched.bound, 0);
        assert_near(again.energy, watched.energy, 0);
        lpmap_solution_free(&again);
    }
    lpmap_solution_free(&watched);
}

TEST(watching_and_kernels_change_no_bit) {
    for (size_t index = 0; index < case_count(240); index++) {
        lpmap_model *model = seeded_case(8, index);
        assert_every_way_agrees(model, index % 2 ? "trws" : ascent[index / 2 % COUNT_OF(ascent)],
                                index % 3 ? 8 : 60);
        lpmap_model_free(model);
    }
}

/* A table that is not symmetric, and constant outside a band. Every third has no band, since an
 * entry inside it is the greatest, and some have forbidden entries outside it. */
static lpmap_model *banded_grid(size_t side, size_t labels, rng *random) {
    const size_t radius = random_below(random, labels / 3 + 1);
    const double outside = random_chance(random, 0.2) ? INFINITY : 1;
    const double inside = random_chance(random, 0.3) ? 2 : 1;
    double diagonals[160], costs[80 * 80];
    for (size_t k = 0; k < 2 * labels; k++)
        diagonals[k] =
            k + radius < labels || k > labels + radius ? outside : inside * random_unit(random);
    lpmap_builder *builder;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, side * side, labels, &test_error));
    for (size_t i = 0; i < side * side; i++) {
        for (size_t a = 0; a < labels; a++)
            costs[a] = a > 0 && labels % 4 == 1 && random_chance(random, 0.1) ? INFINITY
                                                                              : random_unit(random);
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, costs, &test_error));
        for (size_t k = 0; k < labels * labels; k++)
            costs[k] = diagonals[labels + k % labels - k / labels];
        for (size_t step = 1; step <= side; step += side - 1)
            if (i + step < side * side)
                assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){i, i + step}, costs,
                                                  &test_error));
    }
    lpmap_model *model;
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

TEST(bands_give_the_bound_of_the_full_table) {
    rng random = {5};
    for (size_t labels = 2; labels < 80; labels += 1 + labels / 36 * 6) {
        lpmap_model *model = banded_grid(4, labels, &random);
        for (size_t k = 0; k < COUNT_OF(ascent); k++) {
            assert_every_way_agrees(model, ascent[k], 3);
            lpmap_solution found = solved(model, ascent[k], (lpmap_solve_options){.iterations = 3});
            assert_near(found.bound, naive_bound(model, found.phi), 1e-12);
            lpmap_solution_free(&found);
        }
        lpmap_model_free(model);
    }
}

TEST(threads_change_no_bit) {
    lpmap_model *models[] = {recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS, 50, 2, 1),
                             recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_POTTS, 31, 5, 1),
                             recipe_model(LPMAP_GRAPH_TREE, LPMAP_COSTS_DENSE, 3000, 3, 1), NULL};
    for (size_t k = 0; models[k]; k++) {
        assert_every_way_agrees(models[k], "trws", 6);
        lpmap_model_free(models[k]);
    }
}

/* Edges in no order, between nodes with 2 to 10 labels. The first node and the last have none. */
static lpmap_model *scattered_edges(size_t nodes, size_t edges, rng *random) {
    lpmap_builder *builder;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    double costs[10 * 10];
    for (size_t k = 0; k < nodes + edges; k++) {
        for (size_t entry = 0; entry < COUNT_OF(costs); entry++)
            costs[entry] = random_unit(random);
        const size_t i = 1 + random_below(random, nodes - 2);
        const size_t scope[] = {i, 1 + (i + random_below(random, 5)) % (nodes - 2)};
        if (k < nodes)
            assert_ok(lpmap_builder_add_variables(builder, 1, 2 + k % 9, &test_error));
        assert_ok(lpmap_builder_add_costs(builder, k < nodes ? 1 : 2, k < nodes ? &k : scope, costs,
                                          &test_error));
    }
    lpmap_model *model;
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

TEST(reordered_edges_change_no_bit) {
    rng random = {1};
    lpmap_model *models[] = {recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS, 50, 2, 1),
                             recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_POTTS, 47, 9, 1),
                             scattered_edges(3000, 5500, &random), NULL};
    for (size_t k = 0; models[k]; k++) {
        assert_true(lpmap_factor_count(models[k]) > 2 * (size_t)EDGE_WINDOW);
        assert_every_way_agrees(models[k], "mplp", 3);
        assert_every_way_agrees(models[k], "mplp++", 3);
        lpmap_model_free(models[k]);
    }
}

static bool stop_at_three(void *context, const lpmap_progress *progress) {
    (void)context;
    return progress->iteration < 3;
}

TEST(an_interrupted_run_gives_the_phi_of_its_bound) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 20, 5, 1);
    lpmap_solution found = solved(model, "trws", (lpmap_solve_options){.monitor = {stop_at_three}});
    assert_int_equal(found.stop, LPMAP_STOP_INTERRUPTED);
    assert_near(found.bound, naive_bound(model, found.phi), 1e-10);
    assert_near(found.energy, naive_energy(model, found.labeling), 1e-10);
    lpmap_solution_free(&found);
    lpmap_model_free(model);
}

TEST(a_warm_start_goes_on_where_phi_left_off) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 8, 5, 1);
    for (size_t k = 0; k < COUNT_OF(ascent); k++) {
        lpmap_solution whole = solved(model, ascent[k], (lpmap_solve_options){.iterations = 5});
        lpmap_solution start = solved(model, ascent[k], (lpmap_solve_options){.iterations = 3});
        lpmap_solution rest = solved(
            model, ascent[k], (lpmap_solve_options){.iterations = 2, .warm_start = start.phi});
        assert_true(whole.bound > start.bound + 1e-4);
        assert_near(rest.bound, whole.bound, 1e-12);
        lpmap_solution_free(&rest);
        start.phi[0] = NAN;
        assert_refused(lpmap_solve(model, lpmap_solver_at(0),
                                   &(lpmap_solve_options){.warm_start = start.phi}, &rest,
                                   &test_error),
                       LPMAP_ERROR_INPUT, "nan");
        lpmap_solution_free(&start);
        lpmap_solution_free(&whole);
    }
    lpmap_model_free(model);
}

static lpmap_stop stop_of(const lpmap_model *model, lpmap_solve_options options,
                          size_t iterations) {
    lpmap_solution solution = solved(model, "mplp", options);
    const lpmap_stop stop = solution.stop;
    assert_int_equal(solution.iterations, iterations);
    assert_true(isfinite(solution.energy));
    lpmap_solution_free(&solution);
    return stop;
}

static bool until_third(void *context, const lpmap_progress *progress) {
    (void)context;
    return progress->iteration < 3;
}

TEST(a_run_says_why_it_ended) {
    lpmap_model *model;
    assert_ok(lpmap_generate_frustrated_cycle(3, &model, &test_error));
    assert_int_equal(stop_of(model, (lpmap_solve_options){0}, 11), LPMAP_STOP_STALLED);
    assert_int_equal(
        stop_of(model, (lpmap_solve_options){.iterations = 77, .ignore_stall = true}, 77),
        LPMAP_STOP_ITERATIONS);
    assert_int_equal(stop_of(model, (lpmap_solve_options){.time_limit = 1e-12}, 1),
                     LPMAP_STOP_TIME);
    assert_int_equal(stop_of(model, (lpmap_solve_options){.monitor = {until_third, NULL}}, 3),
                     LPMAP_STOP_INTERRUPTED);
    lpmap_solution solution;
    assert_refused(lpmap_solve(model, lpmap_solver_named("dp"), NULL, &solution, &test_error),
                   LPMAP_ERROR_UNSUITED, "cycle");
    lpmap_model_free(model);
}

TEST(neither_an_offset_nor_a_huge_phi_closes_an_open_gap) {
    const char *const edges = "4 0 1 1 0  4 0 1 1 0  4 1 0 0 1";
    lpmap_model *model = model_from_costs(
        formatted("MARKOV 3 2 2 2 5  2 0 1  2 1 2  2 0 2  0  1 0 %s  1 1e18  2 1e12 1e12", edges));
    double phi[12];
    for (size_t k = 0; k < COUNT_OF(phi); k++)
        phi[k] = k / 2 % 2 ? 1e17 : -1e17;
    for (size_t k = 0; k < 2 * COUNT_OF(ascent); k++) {
        lpmap_solution solution =
            solved(model, ascent[k / 2], (lpmap_solve_options){.warm_start = k % 2 ? phi : NULL});
        assert_int_not_equal(solution.stop, LPMAP_STOP_GAP_CLOSED);
        lpmap_solution_free(&solution);
    }
    lpmap_model_free(model);
}

RUN_TESTS(T(bounds_and_labelings_agree_with_brute_force), T(one_trws_iteration_solves_a_chain),
          T(fixed_points_reach_the_lp_where_the_theory_says_so),
          T(the_greatest_labels_of_a_tied_submodular_fixed_point_are_optimal),
          T(every_part_of_a_step_is_monotone_for_any_valid_r_and_omega),
          T(watching_and_kernels_change_no_bit), T(bands_give_the_bound_of_the_full_table),
          T(threads_change_no_bit), T(reordered_edges_change_no_bit),
          T(an_interrupted_run_gives_the_phi_of_its_bound),
          T(a_warm_start_goes_on_where_phi_left_off), T(a_run_says_why_it_ended),
          T(neither_an_offset_nor_a_huge_phi_closes_an_open_gap))
