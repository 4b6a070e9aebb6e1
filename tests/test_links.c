/* Trace 2 as a user writes it: each record true, false, and misspelt. */
#include "support/verdicts.h"

#define INSTANCE(name) source_path("instances/" name)

/* Three variables that want to differ, with two labels: the local LP is 0, and MAP is 1. */
#define TRIANGLE "MARKOV 3 2 2 2 3 2 0 1 2 1 2 2 0 2 4 1 0 0 1 4 1 0 0 1 4 1 0 0 1"

/* MAP is 1, at the labels 0 0. */
#define PAIR "MARKOV 2 2 2 3 1 0 1 1 2 0 1 2 0 2 2 1 0 4 0 3 3 0"

#define TRIPLET                                                                                    \
    "phi 0 1 in 0 1 2 : -1 0 0 -1\nphi 1 2 in 0 1 2 : -1 0 0 -1\nphi 0 2 in 0 1 2 : -1 0 0 -1\n"
#define CYCLE "part c 0 1 : 1 0 0 1\npart c 1 2 : 1 0 0 1\npart c 0 2 : 1 0 0 1\n"
#define HALVES "mu 0 : .5 .5\nmu 1 : .5 .5\nmu 2 : .5 .5\nmu 0 1 : 0 .5 .5 0\nmu 1 2 : 0 .5 .5 0\n"
#define ALL_HALVES HALVES "mu 0 2 : 0 .5 .5 0\n"

static const char *on(const char *model, const char *records) {
    put_file("m.uai", model);
    put_file("t", formatted("lpmap-trace 2\n%s\nend\n", records));
    return "m.uai --values cost --trace t";
}

TEST(each_claim_is_confirmed_refuted_or_left_undecided) {
    static const struct {
        const char *model, *records, *claim;
        int code;
    } rows[] = {{TRIANGLE, TRIPLET "bound 1", "claimed-bound", 0},
                {TRIANGLE, TRIPLET "bound 0", "claimed-bound", 1},
                {TRIANGLE, TRIPLET "labeling 0 1 0\noptimal", "slackness", 0},
                {TRIANGLE, TRIPLET "labeling 0 0 0\noptimal", "slackness", 1},
                {TRIANGLE, TRIPLET "step\nphi 0 1 in 0 1 2 : 0 0 0 0", "monotone", 1},
                {TRIANGLE, "phi 0 1 in 0 1 2 : nan 0 0 0", "reparametrization", 1},
                {TRIANGLE, CYCLE "bound 1\nlp-optimal 1e-6", "lp-optimal", 0},
                {TRIANGLE, CYCLE "bound 1.001", "claimed-bound", 1},
                {TRIANGLE, "part c 0 1 : inf 0 0 1", "reparametrization", 1},
                {TRIANGLE, "part c 0 1 fixed : 1 0 0 1\nstep\npart c 0 1 : 2 0 0 1",
                 "reparametrization", 1},
                {TRIANGLE,
                 "part c 0 1 : 0 0 0 0\npart c 1 2 : 0 0 0 0\npart c 0 2 : 0 0 0 0\nbound 0\n"
                 "lp-optimal 0.5",
                 "lp-optimal", 1},
                {TRIANGLE, ALL_HALVES "primal 0\nlp-optimal 1e-6", "lp-optimal", 0},
                {TRIANGLE, ALL_HALVES "primal 0.01", "primal", 1},
                {TRIANGLE, HALVES "mu 0 2 : 0 .6 .4 0\nprimal 0", "primal", 1},
                {TRIANGLE, HALVES "mu 0 2 : 0 .6 .4 0\nprimal 0 0.11", "primal", 0},
                {TRIANGLE, HALVES "primal 0", "primal", 3},
                {TRIANGLE, "lower 0.5\nstep\nlower -3", "weak-duality", 0},
                {TRIANGLE, "lower 1.01", "weak-duality", 1},
                {TRIANGLE, "phi 0 1 : 0 0\nlower -1", "weak-duality", 0},
                {TRIANGLE, "exclude 0 : 0\nexclude 1 : 0", "persistency", 0},
                {TRIANGLE, "exclude 0 : 0\nexclude 1 : 0\nexclude 2 : 0", "persistency", 1},
                {PAIR, "labeling 1 1\nconverged local", "converged", 0},
                {PAIR, "labeling 0 1\nconverged local", "converged", 1},
                {PAIR, "monotone no\nphi 0 1 : 1 0\nphi 1 0 : 0 2\nconverged bp", "converged", 0},
                {PAIR, "monotone no\nphi 0 1 : 1 0\nphi 1 0 : 0 1\nconverged bp", "converged", 1},
                {PAIR, "unsuited no Potts model", "runs", 3}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        static const char *const states[] = {"confirmed", "refuted", "", "undecided"};
        const json_t *verdict = verdict_of(on(rows[k].model, rows[k].records), rows[k].code);
        assert_string_equal(formatted("%zu %s", k, state_of(verdict, rows[k].claim)),
                            formatted("%zu %s", k, states[rows[k].code]));
    }
}

TEST(a_failure_names_its_step_and_its_cluster_part_or_variable) {
    const json_t *fall = violation_of(
        verdict_of(on(TRIANGLE, TRIPLET "step\nstep\nphi 0 1 in 0 1 2 : 0 0 0 0"), 1), "monotone");
    assert_near(number_at(fall, "step"), 3, 0);
    assert_string_equal(text_at(fall, "place"), "cluster 0-1-2");
    fall =
        violation_of(verdict_of(on(TRIANGLE, CYCLE "step\npart c 0 1 : 0 0 0 0"), 1), "monotone");
    assert_contains(text_at(fall, "place"), "part c");
    const json_t *lost = violation_of(
        verdict_of(on(PAIR, "exclude 0 : 1\nstep\nexclude 1 : 0\nstep\nexclude 1 : 1"), 1),
        "persistency");
    assert_near(number_at(lost, "step"), 2, 0);
    assert_string_equal(text_at(lost, "place"), "node 1");
}

TEST(a_table_runs_in_the_order_in_which_its_record_names_the_variables) {
    const char *model = "MARKOV 2 2 3 1 2 0 1 6 1 2 3 4 5 6";
    verdict_of(on(model, "part p 1 0 : 1 4 2 5 3 6\npart p 0 : 0 0\nbound 1"), 0);
    verdict_of(on(model, "monotone no\npart p 0 1 : 1 4 2 5 3 6\nbound 1"), 1);
}

TEST(the_solver_s_own_lp_is_reported_and_exported) {
    const json_t *own = json_object_get(verdict_of(on(TRIANGLE, TRIPLET), 0), "relaxation");
    assert_string_equal(text_at(own, "status"), "optimal");
    assert_near(number_at(own, "optimum"), 1, 1e-12);
    assert_near(number_at(own, "clusters"), 1, 0);
    assert_contains(shell("lpmap verify %s", on(TRIANGLE, CYCLE)).out,
                    "With its 1 part, trace has bound 1 <= own LP 1 <= MAP 1.");
    need_program("glpsol");
    const char *const options[] = {"", "--dual"};
    for (size_t k = 0; k < COUNT_OF(options); k++)
        assert_contains(
            shell("lpmap export %s -o own.lp %s && glpsol --lp own.lp -o answer && cat answer",
                  on(TRIANGLE, CYCLE), options[k])
                .out,
            k ? "= 1 (MAXimum)" : "= 1 (MINimum)");
}

TEST(a_part_that_is_too_wide_is_undecided) {
    shell("lpmap generate complete --nodes 24 --costs ising -o wide.LG; (echo lpmap-trace 2; "
          "for i in $(seq 0 23); do for j in $(seq $((i + 1)) 23); do "
          "echo part all $i $j : 0 0 0 0; done; done; echo bound 0; echo end) >t");
    assert_string_equal(state_of(verdict_of("wide.LG --trace t", 3), "claimed-bound"), "undecided");
}

TEST(a_malformed_or_cut_trace_is_refused) {
    static const char *const rows[][2] = {{"lpmap-trace 2\nbound 0\nstep\n", "cut short"},
                                          {"lpmap-trace 2\nend\nbound 0\n", "after 'end'"},
                                          {"lpmap-trace 1\nlower 0\n", "lpmap-trace 2"},
                                          {"lpmap-trace 2\nphi 0 in 1 2 : 0 0\nend\n", "t:2"},
                                          {"lpmap-trace 2\npart p 0 0 : 0 0 0 0\nend\n", "t:2"},
                                          {"lpmap-trace 2\nmu 0 1 : 0 0\nend\n", "4 numbers"},
                                          {"lpmap-trace 2\nexclude 0 : 2\nend\n", "no label"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        const char *arguments = on(TRIANGLE, "");
        put_file("t", rows[k][0]);
        const outcome result = shell("lpmap verify %s", arguments);
        assert_int_equal(result.code, 2);
        assert_contains(result.err, rows[k][1]);
    }
    violation_of(verdict_of("m.uai --values cost --exec 'echo lpmap-trace 2; echo bound 0'", 1),
                 "runs");
}

TEST(requirements_turn_outcomes_into_checks) {
    const char *stall = INSTANCE("stall.LG"), *chain = INSTANCE("chain.LG");
    violation_of(verdict_of(formatted("%s --solver trws --require reaches-lp", stall), 1),
                 "reaches-lp");
    verdict_of(formatted("%s --solver trws --require reaches-lp=0.5", stall), 0);
    verdict_of(formatted("%s --solver smooth --require reaches-lp", stall), 0);
    verdict_of(formatted("%s --solver trws --require optimal=chain", chain), 0);
    violation_of(verdict_of(formatted("%s --require optimal", on(PAIR, "labeling 1 1")), 1),
                 "optimal");
    verdict_of(formatted("%s --require optimal=tight", on(TRIANGLE, "labeling 0 0 0")), 0);
    verdict_of(formatted("%s --solver trws --require no-worse-than=trws", stall), 0);
    violation_of(verdict_of(formatted("%s --solver mplp --require no-worse-than=smooth", stall), 1),
                 "no-worse-than");
    assert_int_equal(shell("lpmap verify %s --require fast", stall).code, 2);
}

TEST(a_pass_that_says_little_says_so) {
    assert_contains(shell("lpmap verify %s | tail -n 1", on(PAIR, "labeling 1 1")).out,
                    "claims nothing");
    assert_contains(shell("lpmap verify %s | tail -n 1", on(PAIR, "bound -5")).out,
                    "useless bound");
    assert_null(strstr(shell("lpmap verify %s", on(PAIR, "bound 1")).out, "But"));
}

TEST(subgradient_reaches_the_local_lp_and_triplets_pass_it) {
    const char *stall = INSTANCE("stall.LG");
    assert_near(number_at(verdict_of(formatted("%s --solver subgradient", stall), 0), "bound"),
                22.5375461, 1e-3);
    assert_near(number_at(verdict_of(formatted("%s --solver mplp-tight", stall), 0), "bound"),
                23.6596761, 1e-6);
    shell("lpmap solve %s --solver mplp-tight --write-trace saved", stall);
    assert_near(number_at(verdict_of(formatted("%s --trace saved", stall), 0), "bound"), 23.6596761,
                1e-6);
}

TEST(triplets_close_the_gap_of_a_frustrated_grid) {
    const json_t *solved = json_of(shell("lpmap solve %s --solver mplp-tight --json",
                                         shared_path("instances/grids/Grids_15.uai")),
                                   0);
    assert_string_equal(text_at(solved, "stop"), "gap-closed");
    assert_near(number_at(solved, "bound"), -635.450992, 1e-6);
}

TEST(d_and_the_own_lp_agree_with_a_second_opinion) {
    const char *tools = shared_path("tools");
    if (shell("/usr/bin/python3 -c 'import scipy'").code != 0)
        skip();
    assert_string_equal(shell("/usr/bin/python3 -B %s \"$LPMAP\" %s %zu",
                              source_path("tests/random_links.py"), tools, case_count(60))
                            .out,
                        formatted("%zu agree\n", case_count(60)));
}

RUN_TESTS(T(each_claim_is_confirmed_refuted_or_left_undecided),
          T(a_failure_names_its_step_and_its_cluster_part_or_variable),
          T(a_table_runs_in_the_order_in_which_its_record_names_the_variables),
          T(the_solver_s_own_lp_is_reported_and_exported), T(a_part_that_is_too_wide_is_undecided),
          T(a_malformed_or_cut_trace_is_refused), T(requirements_turn_outcomes_into_checks),
          T(a_pass_that_says_little_says_so),
          T(subgradient_reaches_the_local_lp_and_triplets_pass_it),
          T(triplets_close_the_gap_of_a_frustrated_grid),
          T(d_and_the_own_lp_agree_with_a_second_opinion))
