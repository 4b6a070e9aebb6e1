/* Verdicts as users meet them: the three states, the pool of evidence, and the last line. */
#include "model/model.h"
#include "support/verdicts.h"

#include "base/random.h"

/* Both variables want label 0, and the edge wants them equal. MAP is 0, and 1 1 costs 4. */
#define AGREEING "MARKOV 2 2 2 3  1 0  1 1  2 0 1  2 0 -3  2 0 -1  4 0 -2 -2 0"
#define BESIDE(huge) "MARKOV 2 2 2 3  1 0  1 1  2 0 1  2 0 -3  2 0 -1  4 0 -2 -" huge " 0"
#define GLASS "glass.LG"

static const char *with_trace(const char *model, const char *records) {
    put_file("t", formatted("lpmap-trace 1\n%s", records));
    return formatted("%s --trace t", strncmp(model, "MARKOV", 6) ? model : put_file("m.LG", model));
}

static void assert_ends(const char *model, const char *records, const char *claim,
                        const char *expected) {
    const int code = strcmp(expected, "refuted") == 0 ? 1 : strcmp(expected, "undecided") ? 0 : 3;
    const json_t *verdict = verdict_of(with_trace(model, records), code);
    assert_string_equal(state_of(verdict, claim), expected);
    assert_int_equal(json_is_null(json_object_get(verdict, "passed")), code == 3);
}

static const char *last_line(const char *arguments) {
    return shell("lpmap verify %s | tail -n 1", arguments).out;
}

TEST(nothing_buys_a_false_claim) {
    static const char *const rows[][3] = {
        {AGREEING, "precision 1e-6\nphi 0 1 : 4e5 4e5\nphi 1 0 : -4e5 -4e5\nlabeling 1 1\nenergy 0",
         "claimed-energy"},
        {AGREEING, "precision 1e-6\nphi 0 1 : 4e5 4e5\nphi 1 0 : -4e5 -4e5\nlabeling 1 1\nexact",
         "optimal-labeling"},
        {BESIDE("1e20"), "bound 0.001\n", "weak-duality"},
        {BESIDE("1e12"), "precision 1e-6\nbound 0.001\n", "weak-duality"},
        {BESIDE("1e20"), "relaxation tighter\nbound 4\nlabeling 1 1\n", "weak-duality"},
        {"MARKOV 2 2 2 1 2 0 1 4 0 -1e20 -1e20 0", "bound 0.5\n", "weak-duality"},
        {AGREEING, "precision 1e-6\noffset 1e9\nbound -999999999\n", "weak-duality"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        assert_ends(rows[k][0], rows[k][1], rows[k][2], "refuted");
}

TEST(a_claim_that_rounding_might_explain_is_undecided_and_says_what_to_do) {
    const char *records = "phi 0 1 : 1e5 1e5\nphi 1 0 : -1e5 -1e5\nbound -0.01\n";
    assert_ends(AGREEING, records, "claimed-bound", "refuted");
    assert_ends(AGREEING, formatted("precision 1e-6\n%s", records), "claimed-bound", "undecided");
    assert_contains(last_line("m.LG --trace t"), "INCONCLUSIVE: ");
    assert_contains(last_line("m.LG --trace t"), "(claimed-bound). To decide, write inf");
    assert_ends(BESIDE("1e20"), "bound 0\nstep\nbound -3\n", "monotone", "undecided");
    assert_ends(AGREEING, "costs 0 : 1 2\nbound 0\n", "reparametrization", "undecided");
}

TEST(falls_that_are_each_excused_do_not_add_up) {
    const char *records = "precision 1e-6\nphi 0 1 : 1e5 1e5\nstep\n";
    for (int k = 1; k <= 40; k++)
        records = formatted("%sphi 1 0 : %g 0\nstep\n", records, -1e-6 * k);
    assert_ends(AGREEING, records, "monotone", "undecided");
}

TEST(a_declared_precision_is_relative_to_the_costs_in_use) {
    const char *model = "MARKOV 2 2 2 3 1 0 1 1 2 0 1  2 -4e6 -9e9  2 -4e6 -9e9  4 0 -9e9 -9e9 0";
    assert_ends(model, "precision 1e-6\nbound 8000008\n", "weak-duality", "confirmed");
    assert_ends(model, "precision 1e-6\nbound 8001000\n", "weak-duality", "refuted");
}

TEST(without_phi_optimal_is_about_the_labeling) {
    const char *triangle = formatted("'%s'", source_path("instances/triangle.LG"));
    assert_ends(triangle, "labeling 0 0 0\noptimal\n", "optimal-labeling", "confirmed");
    assert_contains(last_line(formatted("%s --trace t", triangle)),
                    "PASSED: every claim was confirmed (claimed-energy, optimal-labeling).");
    assert_ends(triangle, "labeling 0 1 0\noptimal\n", "optimal-labeling", "refuted");
    assert_ends(triangle, "phi 0 1 : 0 0\nlabeling 0 0 0\noptimal\n", "slackness", "refuted");
}

/* Label 1 of variable 1 is forbidden, and through the second edge that of variable 2 is dead. */
#define WITH_DEAD_LABELS                                                                           \
    "MARKOV 3 2 2 2 4  1 1  2 0 1  2 1 2  2 0 2  2 0 -inf  4 -4 -1 -6 0  4 0 -inf -inf 0"          \
    "  4 -2 0 -2 0"

TEST(a_solver_may_keep_dead_labels_if_it_always_does) {
    static const char *const rows[][3] = {
        {"phi 0 1 : 0 0\nbound 6\n", "claimed-bound", "confirmed"},
        {"phi 0 1 : 0 0\nbound 4\n", "claimed-bound", "confirmed"},
        {"phi 0 1 : 0 0\nbound 0\n", "claimed-bound", "confirmed"},
        {"phi 0 1 : 0 0\nbound 5.9\n", "claimed-bound", "undecided"},
        {"phi 0 1 : 0 0\nbound -0.1\n", "claimed-bound", "refuted"},
        {"phi 0 1 : 0.5 0\nbound 0\nstep\nphi 1 0 : 0 -inf\nbound 3.5\n", "monotone", "confirmed"},
        {"phi 0 1 : 0.5 0\nbound 5.5\nstep\n", "monotone", "refuted"},
        {"phi 0 1 : 2 0\nstep\n", "monotone", "refuted"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        assert_ends(WITH_DEAD_LABELS, rows[k][0], rows[k][1], rows[k][2]);
}

/* ---- Past enumeration ---- */

typedef struct glass {
    const char *best, *worse; /* labelings, of which the second differs in one label */
    double map, worse_energy;
} glass;

static glass make_glass(size_t side) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS, side, 2, 3);
    assert_ok(lpmap_write_model(model, GLASS, LPMAP_VALUES_LOG, &test_error));
    lpmap_certify_result proof;
    assert_ok(lpmap_certify(model, NULL, &proof, &test_error));
    size_t *labeling = proof.verdict.labeling;
    glass made = {.best = "", .map = naive_energy(model, labeling)};
    for (size_t i = 1; i < side * side; i++)
        made.best = formatted("%s %zu", made.best, labeling[i]);
    made.worse = formatted("%zu%s", 1 - labeling[0], made.best);
    made.best = formatted("%zu%s", labeling[0], made.best);
    labeling[0] = 1 - labeling[0];
    made.worse_energy = naive_energy(model, labeling);
    lpmap_proof_verdict_free(&proof.verdict);
    lpmap_model_free(model);
    return made;
}

TEST(the_prover_decides_what_the_lp_cannot) {
    const glass model = make_glass(7);
    assert_ends(GLASS, formatted("labeling %s\nexact\n", model.best), "optimal-labeling",
                "confirmed");
    assert_string_equal(
        text_at(json_of(shell("lpmap verify " GLASS " --trace t --json"), 0), "map_source"),
        "proof");
    assert_ends(GLASS, formatted("labeling %s\nexact\n", model.worse), "optimal-labeling",
                "refuted");
    assert_ends(GLASS, formatted("relaxation tighter\nbound %.17g\n", model.map), "weak-duality",
                "confirmed");
    assert_ends(GLASS, formatted("relaxation tighter\nbound %.17g\n", model.map + 1e-6),
                "weak-duality", "refuted");
    assert_ends(GLASS, "relaxation tighter\nbound inf\n", "weak-duality", "refuted");
}

TEST(a_prover_that_runs_out_of_time_leaves_the_claim_undecided) {
    const glass model = make_glass(12);
    const char *call = formatted("%s --proof-time 1e-9",
                                 with_trace(GLASS, formatted("labeling %s\nexact\n", model.best)));
    assert_string_equal(state_of(verdict_of(call, 3), "optimal-labeling"), "undecided");
    assert_contains(last_line(call), "--proof-time");
}

TEST(a_forbidden_labeling_is_exact_only_if_none_is_finite) {
    static const char *const graphs[][2] = {{"cube", "refuted"}, {"petersen", "confirmed"}};
    for (size_t k = 0; k < COUNT_OF(graphs); k++) {
        shell("lpmap generate hamiltonian --edges '%s' -o tour.LG",
              source_path(formatted("instances/%s.edges", graphs[k][0])));
        assert_ends("tour.LG", formatted("labeling 0 0 0 0 0 0 0 0%s\nexact\n", k ? " 0 0" : ""),
                    "optimal-labeling", graphs[k][1]);
    }
}

/* With no time for the prover, only the other solver's labeling is that good. */
TEST(one_solvers_labeling_refutes_another_in_either_order) {
    const glass model = make_glass(12);
    put_file("boasts", formatted("lpmap-trace 1\nname boasts\nrelaxation tighter\nbound %.17g\n",
                                 model.map + 1e-3));
    put_file("finds", formatted("lpmap-trace 1\nname finds\nlabeling %s\n", model.best));
    put_file("best.sol", model.best);
    verdict_of(GLASS " --proof-time 1e-9 --trace boasts", 3);
    verdict_of(GLASS " --proof-time 1e-9 --trace boasts --labeling best.sol", 1);
    const json_t *reports[2];
    for (size_t k = 0; k < 2; k++) {
        const outcome ran =
            shell("lpmap verify " GLASS " --json --proof-time 1e-9 %s",
                  k ? "--trace finds --trace boasts" : "--trace boasts --trace finds");
        reports[k] = json_array_get(json_object_get(json_of(ran, 1), "solvers"), k);
    }
    assert_contains(text_at(violation_of(reports[0], "weak-duality"), "message"),
                    "labeling of finds");
    assert_true(
        json_equal(json_object_get(reports[0], "claims"), json_object_get(reports[1], "claims")));
    assert_int_equal(
        shell("lpmap explain " GLASS " --proof-time 1e-9 --trace boasts --trace finds").code, 1);
}

TEST(the_last_line_calls_a_labeling_what_it_is) {
    const glass model = make_glass(7);
    put_file("best.sol", model.best);
    put_file("worse.sol", model.worse);
    assert_contains(last_line(GLASS " --labeling best.sol"), "best.sol is optimal.");
    const char *line = last_line(GLASS " --labeling worse.sol");
    assert_contains(line, "worse.sol is not optimal. A better labeling has the energy");
    assert_contains(line, model.best);
    const json_t *report = json_of(shell("lpmap verify " GLASS " --labeling worse.sol --json"), 0);
    const json_t *answer = json_array_get(json_object_get(report, "labelings"), 0);
    assert_near(number_at(answer, "excess"), model.worse_energy - model.map, 1e-12);
    assert_int_equal(json_array_size(json_object_get(answer, "better")), 49);
}

/* ---- The judge and the judged ---- */

static lpmap_model *wheel(size_t count, bool with_rim) {
    rng random = {count};
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, count, 3, &test_error));
    for (size_t i = 0; i < count; i++) {
        double costs[21];
        for (size_t k = 0; k < COUNT_OF(costs); k++)
            costs[k] = (double)random_below(&random, 100);
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, costs, NULL));
        if (i > 0)
            assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){0, i}, costs + 3, NULL));
        if (i > 1 && with_rim)
            assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){i - 1, i}, costs + 12, NULL));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

/* LPMAP_TEST_CASES sets the number of variables. */
TEST(a_high_degree_raises_no_alarm) {
    for (int with_rim = 0; with_rim < 2; with_rim++) {
        lpmap_model *model = wheel(case_count(3000), with_rim);
        lpmap_truth truth;
        assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
        for (size_t k = 0; k < 5; k++) {
            lpmap_verdict verdict;
            assert_ok(lpmap_verify(model, &truth, lpmap_solver_at(k),
                                   &(lpmap_solve_options){.iterations = 4}, &verdict, &test_error));
            assert_all_confirmed(&verdict);
            lpmap_verdict_free(&verdict);
        }
        lpmap_truth_free(&truth);
        lpmap_model_free(model);
    }
}

/* Its second run, which is the one that nobody watches, skips an edge. */
static void step_differently_each_run(lpmap_run *run, void *state) {
    (void)state;
    static size_t runs;
    for (size_t f = runs++ % 2; f < lpmap_factor_count(lpmap_run_model(run)); f++)
        lpmap_mplp_step(run, f);
}

TEST(a_fast_path_is_held_to_the_steps_that_were_checked) {
    lpmap_model *model = model_from_file(source_path("instances/stall.LG"));
    const lpmap_solver solver = {"two-faced", .iterate = step_differently_each_run,
                                 .has_fast_path = model_is_pairwise};
    lpmap_truth truth;
    lpmap_verdict verdict;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    assert_ok(lpmap_verify(model, &truth, &solver, &(lpmap_solve_options){.iterations = 1},
                           &verdict, &test_error));
    assert_int_equal(verdict.violation_count, 1);
    assert_contains(verdict.violations[0].message, "when nobody watches");
    lpmap_verdict_free(&verdict);
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

TEST(numbers_that_are_said_to_differ_print_differently) {
    const char *model = "MARKOV 1 2 1 1 0  2 -1 -1.0000000000001";
    assert_contains(
        shell("lpmap verify %s", with_trace(model, "labeling 0\nenergy 1.00000000000004")).out,
        "is 1.00000000000004, but the labeling's is 1:");
    put_file("a.sol", "1");
    put_file("m.LG", "MARKOV 1 2 2 0 1 0  1 -1e13  2 0 -0.5");
    assert_contains(shell("lpmap verify m.LG --labeling a.sol").out,
                    "energy     10000000000000.5\n");
    put_file("m.LG", "MARKOV 1 2 2 0 1 0  1 -1e18  2 0 -0.5");
    assert_contains(shell("lpmap verify %s", with_trace("m.LG", "labeling 1\nexact")).out,
                    "its energy is 0.5 over the optimum");
}

TEST(each_report_names_what_solved_the_lp) {
    static const char *const rows[][3] = {
        {"spin-glass --size 6x6", "flow", "a maximum flow"},
        {"chain --nodes 40", "closed-gap", "an ascent that closed its gap"},
        {"complete --nodes 12", "restricted", "GLPK"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        shell("lpmap generate %s -o m.LG", rows[k][0]);
        assert_string_equal(text_at(json_of(shell("lpmap lp m.LG --json"), 0), "route"),
                            rows[k][1]);
        assert_contains(shell("lpmap lp m.LG").out, rows[k][2]);
        assert_contains(shell("lpmap verify m.LG --solver trws --iterations 1").out, rows[k][2]);
        assert_contains(shell("lpmap explain m.LG").out, rows[k][2]);
    }
}

/* ---- Campaigns ---- */

/* One step holds all of phi and the bound. */
static void sweep_in_one_step(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    lpmap_solution ahead;
    const lpmap_solve_options options = {.iterations = 1 + lpmap_run_iteration(run)};
    assert_ok(lpmap_solve(model, lpmap_solver_named("mplp"), &options, &ahead, &test_error));
    for (size_t f = 0; f < lpmap_factor_count(model); f++)
        for (size_t end = 0; end < 2; end++) {
            const lpmap_link *link = lpmap_factor_link(model, f, end);
            lpmap_set_phi(run, link, ahead.phi + link->offset);
        }
    lpmap_solution_free(&ahead);
}

TEST(a_solver_that_stalls_has_not_reached_the_lp) {
    shell("mkdir stall; cp '%s' stall", source_path("instances/stall.LG"));
    const lpmap_solver solver = {"whole sweeps", .iterate = sweep_in_one_step};
    const lpmap_campaign_options options = {
        .subject.solver = &solver, .models = "stall", .iterations = 20};
    lpmap_campaign campaign;
    assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
    assert_true(lpmap_campaign_passed(&campaign));
    assert_near(campaign.standings[0].reached, 0, 0);
    lpmap_campaign_free(&campaign);
}

TEST(a_campaign_is_inconclusive_when_over_a_tenth_of_its_cases_are) {
    put_file("solver.sh",
             "printf 'lpmap-trace 1\\nbound -1\\n'; grep -q 7 \"$1\" && echo converged; :");
    shell("mkdir few; for k in 1 2 3 4 5 6 7 8 9; do echo 'MARKOV 2 2 2 1 2 0 1 4 0 0 0 0' "
          ">few/$k.LG; done; cp '%s' few",
          source_path("instances/stall.LG"));
    const char *call = "lpmap campaign --exec 'sh solver.sh {}' --models few";
    assert_near(number_at(json_of(shell("%s --json", call), 0), "inconclusive"), 1, 0);
    assert_contains(shell("%s", call).out, "PASSED: every claim was confirmed in 9 of 10 cases");
    shell("rm few/1.LG");
    assert_true(json_is_null(json_object_get(json_of(shell("%s --json", call), 3), "passed")));
    assert_contains(shell("%s --junit j.xml", call).out,
                    "1 of 9 cases are inconclusive (converged)");
    assert_contains(file_text("j.xml"), "errors=\"1\"");
}

TEST(no_unused_cost_and_no_silent_step_hides_a_false_claim) {
    const char *unused =
        "MARKOV 4 2 2 2 2 4 1 0 1 1 1 2 1 3  2 -1000 -1001  2 0 -1e6  2 0 -1e6  2 0 -1e6";
    assert_ends(unused, "precision 1e-6\nlabeling 1 0 0 0\nenergy 1000\n", "claimed-energy",
                "refuted");
    const char *empty = "MARKOV 2 2 2 3 1 0 1 1 2 0 1  2 0 -inf  2 -inf 0  4 0 -inf -inf 0";
    assert_ends(empty, "bound 7\nstep\nbound 3\n", "monotone", "refuted");
    const char *hard = "MARKOV 2 2 2 1 2 0 1 4 0 -inf -3 0";
    assert_ends(hard, "phi 0 1 : 0 0\ncosts 0 1 : 0 -100 3 0\n", "reparametrization", "refuted");
    assert_ends(hard, "phi 0 1 : 0 0\ncosts 0 1 : 0 1e30 3 0\n", "reparametrization", "confirmed");
    const char *split = "MARKOV 2 2 2 3 1 0 1 1 2 0 1  2 0 -1  2 -2 0  4 0 -4 -3 0";
    assert_ends(split, "bound 1\nstep\nphi 0 1 : 0 0\nstep\n", "monotone", "refuted");
}

RUN_TESTS(T(no_unused_cost_and_no_silent_step_hides_a_false_claim), T(nothing_buys_a_false_claim),
          T(a_claim_that_rounding_might_explain_is_undecided_and_says_what_to_do),
          T(falls_that_are_each_excused_do_not_add_up),
          T(a_declared_precision_is_relative_to_the_costs_in_use),
          T(without_phi_optimal_is_about_the_labeling),
          T(a_solver_may_keep_dead_labels_if_it_always_does),
          T(the_prover_decides_what_the_lp_cannot),
          T(a_prover_that_runs_out_of_time_leaves_the_claim_undecided),
          T(a_forbidden_labeling_is_exact_only_if_none_is_finite),
          T(one_solvers_labeling_refutes_another_in_either_order),
          T(the_last_line_calls_a_labeling_what_it_is), T(a_high_degree_raises_no_alarm),
          T(a_fast_path_is_held_to_the_steps_that_were_checked),
          T(numbers_that_are_said_to_differ_print_differently),
          T(each_report_names_what_solved_the_lp), T(a_solver_that_stalls_has_not_reached_the_lp),
          T(a_campaign_is_inconclusive_when_over_a_tenth_of_its_cases_are))
