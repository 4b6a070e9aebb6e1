/* The trace format: what is written reads back, and what people write is understood. */
#include "support/verdicts.h"

#include <sys/resource.h>

/* Two variables. D(0) is 0, and the LP and MAP are 1, at the labelings 0 0 and 1 1. */
#define PAIR "MARKOV 2 2 2 2 1 0 2 0 1  2 0 -1  4 -1 -2 -3 0"
#define FIRST "lpmap-trace 1\n"
#define SOLVED "phi 0 1 : 0 -1\nbound 1\nlabeling 1 1\nenergy 1\nstep\n"

static const char *on_pair(const char *trace) {
    put_file("pair.LG", PAIR);
    put_file("t", trace);
    return "pair.LG --trace t";
}

static const json_t *judged(const char *records, const char *options, int code) {
    return verdict_of(formatted("%s %s", on_pair(formatted(FIRST "%s", records)), options), code);
}

static void assert_same_verdict(const json_t *a, const json_t *b) {
    static const char *const keys[] = {"passed",   "outcome", "bound",   "energy",
                                       "labeling", "steps",   "epsilon", "lp_gap"};
    for (size_t k = 0; k < COUNT_OF(keys); k++)
        if (!json_equal(json_object_get(a, keys[k]), json_object_get(b, keys[k])))
            fail_msg("%s and its trace differ in '%s'", text_at(a, "name"), keys[k]);
}

static void assert_round_trip(const char *model, const char *solver) {
    const outcome solved = shell("lpmap solve %s --solver %s --write-trace t", model, solver);
    if (solved.code == 2 && strstr(solved.err, "cannot take this model"))
        return;
    assert_int_equal(solved.code, 0);
    assert_same_verdict(verdict_of(formatted("%s --solver %s", model, solver), 0),
                        verdict_of(formatted("%s --trace t", model), 0));
}

TEST(a_written_trace_gets_the_verdict_of_its_solver) {
    const char *const models[] = {
        formatted("'%s'", source_path("instances/chain.LG")),
        formatted("'%s'", source_path("instances/empty-polytope.LG")),
        formatted("'%s' --evidence '%s'", source_path("instances/alarm.uai"),
                  source_path("instances/alarm.evid")),
        put_file("constant.LG", "MARKOV 3 2 2 2 3 0 3 2 0 1 1 1  1 -7.25  "
                                "8 -1 -inf -3 -2 -0.5 -inf -4 -1  2 -0.1 -0.3"),
        put_file("dead.LG", "MARKOV 1 2 1 1 0 2 -inf -inf"),
        put_file("none.LG", "MARKOV 0 1 0 1 -2.5")};
    for (size_t m = 0; m < COUNT_OF(models); m++)
        for (size_t k = 0; lpmap_solver_at(k); k++)
            assert_round_trip(models[m], lpmap_solver_at(k)->name);
}

static void assert_round_trip_of_case(size_t index) {
    lpmap_model *model = seeded_case(5, index);
    const lpmap_solve_options options = {.iterations = 8};
    const lpmap_subject solver = {.solver = lpmap_solver_at(index % 4)}, trace = {.trace = "t"};
    lpmap_truth truth;
    lpmap_verdict live, read;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    assert_ok(lpmap_verify_subject(model, &truth, &solver, &options, "t", &live, &test_error));
    assert_ok(lpmap_verify_subject(model, &truth, &trace, NULL, NULL, &read, &test_error));
    assert_int_equal(read.violation_count, 0);
    assert_int_equal(read.complete, live.complete);
    assert_string_equal(read.name, live.name);
    assert_int_equal(read.steps, live.steps);
    assert_int_equal(read.outcome, live.outcome);
    assert_near(read.bound, live.bound, 0);
    assert_near(read.energy, live.energy, 0);
    lpmap_verdict_free(&live);
    lpmap_verdict_free(&read);
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

TEST(seeded_cases_read_back_exactly) {
    for (size_t index = 0; index < case_count(100); index++)
        assert_round_trip_of_case(index);
}

TEST(a_trace_may_be_compressed_or_piped) {
    const json_t *plain = judged(SOLVED, "", 0);
    assert_int_equal(shell("gzip <t >t.gz && head -c 30 t.gz >cut.gz").code, 0);
    assert_same_verdict(plain, verdict_of("pair.LG --trace t.gz", 0));
    assert_same_verdict(plain, verdict_of("pair.LG --trace - <t.gz", 0));
    assert_contains(shell("lpmap verify pair.LG --trace cut.gz").err, "truncated");
    assert_contains(shell("lpmap verify - --values log --trace - <pair.LG").err, "only one of");
    assert_int_equal(
        shell("lpmap solve pair.LG --write-trace - | lpmap verify pair.LG --trace -").code, 0);
}

TEST(a_trace_by_hand_is_checked_record_by_record) {
    const json_t *verdict = judged("# by hand\n" SOLVED "converged 1e-7 # done\n", "", 0);
    assert_string_equal(text_at(verdict, "outcome"), "optimal");
    assert_near(number_at(verdict, "bound"), 1, 0);
    violation_of(judged("phi 0 1 : 0 -1\nbound 0.5\nstep\n", "", 1), "claimed-bound");
    violation_of(judged("labeling 0 1\nenergy 1\nstep\n", "", 1), "claimed-energy");
    violation_of(judged("labeling 1 2\nstep\n", "", 1), "claimed-energy");
    violation_of(judged("labeling -1 0\nstep\n", "", 1), "claimed-energy");
    violation_of(judged("phi 0 1 : 0 -1\ncosts 0 : 0 1\nstep\n", "", 1), "reparametrization");
    violation_of(judged(SOLVED "labeling 0 1\noptimal\n", "", 1), "slackness");
    violation_of(judged("labeling 0 1\nexact\n", "", 1), "optimal-labeling");
    violation_of(judged("phi 0 1 : NaN 0\nstep\n", "", 1), "reparametrization");
    violation_of(judged("bound nan\nstep\n", "", 1), "claimed-bound");
    violation_of(judged("bound Inf\nstep\n", "", 1), "weak-duality");
    violation_of(judged("step\nstep\n", "", 1), "runs");
    judged("phi 0 1 : 5 -5\nstart\n" SOLVED, "", 0);
}

TEST(phi_names_its_variable_first_in_a_larger_factor) {
    put_file("three.LG", "MARKOV 3 2 3 2 1 3 0 1 2  12 -1 -1 -2 -2 -3 -3 -1 -1 -2 -2 -3 -3");
    put_file("t", FIRST "phi 1 2 0 : 1 2 3\ncosts 0 1 2 : 0 0 0 0 0 0 0 0 0 0 0 0\nbound 1\nstep");
    assert_near(number_at(verdict_of("three.LG --trace t", 0), "bound"), 1, 0);
}

TEST(a_false_claim_of_convergence_fails) {
    violation_of(judged("phi 0 1 : 0 0\nstep\nconverged\n", "", 1), "converged");
    violation_of(judged("phi 0 1 : 0 0\nstep\nconverged 0.9\n", "", 1), "converged");
    judged("phi 0 1 : 0 0\nstep\nconverged 1.1\n", "", 0);
}

TEST(a_huge_phi_does_not_make_a_fixed_point) {
    const json_t *verdict = judged("phi 0 1 : 1e20 1e20\nstep\nconverged\n", "", 1);
    violation_of(verdict, "converged");
    assert_string_equal(text_at(verdict, "outcome"), "unconverged");
}

TEST(without_phi_convergence_is_held_to_what_the_theory_promises) {
    violation_of(judged("bound 0.99\nstep\nconverged\n", "", 1), "converged");
    judged("bound 0.99\nstep\nconverged 0.01\n", "", 0);
    judged("bound 0.9999999\nstep\nconverged\n", "", 0);
    assert_string_equal(state_of(judged("labeling 0 1\nconverged\n", "", 3), "converged"),
                        "undecided");
    put_file("t", FIRST "bound 21\nstep\nconverged\n");
    verdict_of(formatted("'%s' --trace t", source_path("instances/stall.LG")), 3);
}

TEST(a_bound_before_the_first_phi_is_checked_as_without_phi) {
    violation_of(judged("bound 0.5\nphi 0 1 : 0 -1\nstep\n", "", 1), "claimed-bound");
    judged("bound 1\nphi 0 1 : 0 -1\nstep\n", "", 0);
    judged("bound 0\nstep\n" SOLVED, "", 0);
    judged("bound 0.5\nstep\n" SOLVED, "", 0);
    violation_of(judged("bound 1.5\nstep\n" SOLVED, "", 1), "weak-duality");
    violation_of(judged("bound 0.5\nstep\nphi 0 1 : 0 0\nbound 0\n", "", 1), "monotone");
}

TEST(rounding_may_add_up_in_a_long_run) {
    const char *claim = "labeling 1 1\nenergy 1.0000000000001\n";
    violation_of(judged(claim, "", 1), "claimed-energy");
    put_file("claim", claim);
    shell("(echo lpmap-trace 1; yes step | head -n 1000; cat claim) >t");
    verdict_of("pair.LG --trace t", 0);
    const json_t *verdict = judged("precision 1e-6\nlabeling 1 1\nenergy 1.0001\n", "", 1);
    assert_contains(text_at(violation_of(verdict, "claimed-energy"), "message"), "precision 1e-5");
}

TEST(a_false_bound_has_not_reached_the_lp) {
    assert_string_equal(text_at(judged("bound 2\nstep\n", "", 1), "outcome"), "unconverged");
}

TEST(each_declaration_is_a_record_and_an_option) {
    static const char *const rows[][3] = {
        {"monotone no", SOLVED "note undo\nphi 0 1 : 0 0\nstep\n", "monotone"},
        {"precision 1e-6", "phi 0 1 : 0 -1\nbound 0.9999999\nstep\n", "claimed-bound"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        const json_t *failure = violation_of(judged(rows[k][1], "", 1), rows[k][2]);
        assert_contains(text_at(failure, "message"), k ? "declare 'precision 1e-6'" : "in undo");
        judged(formatted("%s\n%s", rows[k][0], rows[k][1]), "", 0);
        judged(rows[k][1], formatted("--%s", rows[k][0]), 0);
        judged(formatted("%s\nbound 1.01\nstep\n", rows[k][0]), "", 1);
    }
    const char *triangle = formatted("'%s' --trace t", source_path("instances/triangle.LG"));
    put_file("t", FIRST "bound 1\nstep\n");
    violation_of(verdict_of(triangle, 1), "weak-duality");
    verdict_of(formatted("%s --relaxation tighter", triangle), 0);
    put_file("t", FIRST "relaxation tighter\nbound 1\nstep\n");
    verdict_of(triangle, 0);
    put_file("t", FIRST "relaxation tighter\nbound 1.001\nstep\n");
    violation_of(verdict_of(triangle, 1), "weak-duality");
}

TEST(without_phi_the_report_says_what_was_not_checked) {
    const json_t *verdict = judged("bound 0.5\nstep\nbound 1\nlabeling 0 0\nstep\n", "", 0);
    assert_string_equal(text_at(verdict, "outcome"), "optimal");
    assert_contains(text_at(json_object_get(verdict, "skipped"), "claimed-bound"), "no phi");
    assert_null(json_object_get(json_object_get(verdict, "skipped"), "weak-duality"));
    assert_string_equal(state_of(verdict, "weak-duality"), "confirmed");
    verdict = judged("labeling 0 1\nstep\n", "", 0);
    assert_contains(text_at(json_object_get(verdict, "skipped"), "weak-duality"), "no bound");
    violation_of(judged("bound 1\nstep\nbound 0.5\nstep\n", "", 1), "monotone");
}

TEST(output_is_read_as_languages_print_it) {
    static const char *const traces[] = {
        FIRST "phi 0 1 : 0.0 -1.0e+00\nbound 1.000000E+00\nlabeling 1.0 1.0000e+00\nstep",
        FIRST "phi 0 1 : [0.0, -1.0]\nbound 1\nlabeling (1, 1)\nstep\n",
        FIRST "phi 0.0 1.0: [-0. -1.]\nbound +1.\nlabeling [1 1]\nstep\n",
        FIRST "bound -Inf\nphi 0 1 : 0.0f0 -10.0f-1\nbound 0.1D+01\nlabeling 1 1\nstep\n",
        "\xEF\xBB\xBF\r\n# hello\r\nLPMAP-TRACE 1\r\n\r\n  Phi\t0\t1:0\t-1 \r\nlabeling 1 "
        "1\r\nSTEP\r\n"};
    for (size_t k = 0; k < COUNT_OF(traces); k++) {
        const char *arguments = on_pair(traces[k]);
        if (strstr(traces[k], "-Inf")) /* a true bound, but not D(phi) */
            arguments = formatted("%s --relaxation tighter", arguments);
        const json_t *verdict = verdict_of(arguments, 0);
        assert_near(number_at(verdict, "bound"), 1, 0);
        assert_near(number_at(verdict, "energy"), 1, 0);
    }
    assert_string_equal(text_at(judged("name  ω-MPLP (v2): a\033b # c\n" SOLVED, "", 0), "name"),
                        "ω-MPLP (v2): a b");
}

TEST(a_malformed_trace_is_refused_with_its_line) {
    static const char *const rows[][2] = {
        {"", "t:1: the trace is empty"},
        {"< M A T L A B >\n" FIRST SOLVED, "a banner goes after '#'"},
        {"lpmap-trace 3\n", "version 3"},
        {FIRST "step\niteration 3\n",
         "t:3: 'iteration' needs a trace that starts with 'lpmap-trace 2'"},
        {FIRST "bound 0,5\n", "decimal point"},
        {FIRST "bound 1 2\n", "one word too many"},
        {FIRST "bound\n1\n", "t:2: 'bound' needs a number"},
        {FIRST "bound 1e999\n", "too large"},
        {FIRST "phi 0 1 : 0\n", "needs 2 numbers here, but has 1"},
        {FIRST "phi 0 1 : 0 0 0\n", "more than 2"},
        {FIRST "phi 1 2 : 0 0\n", "counted from 0"},
        {FIRST "phi 0 1 0.5 0\n", "before the colon"},
        {FIRST "phi 0 0 : 0 0\n", "no factor"},
        {FIRST "phi 0 : 0 0\n", "no factor"},
        {FIRST "labeling 0 0.5\n", "not a whole number"},
        {FIRST "step\nmonotone no\n", "must come before"},
        {FIRST "monotone maybe\n", "yes or no"},
        {FIRST "precision 1\n", "from 0 to 0.01"},
        {FIRST "\033[32mstep\n", "turn off colours"},
        {FIRST "name\n", "needs a value"},
        {FIRST "offset inf\n", "must be finite"},
        {FIRST "converged -1\n", "at least 0"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        const outcome result = shell("lpmap verify %s", on_pair(rows[k][0]));
        assert_int_equal(result.code, 2);
        assert_contains(result.err, rows[k][1]);
    }
}

static long peak_kilobytes_of_children(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
    return usage.ru_maxrss;
}

/* Runs first, since the peak is that of all children so far. */
TEST(a_trace_is_read_as_a_stream) {
    judged(SOLVED, "", 0);
    const long before = peak_kilobytes_of_children();
    const char *step = formatted("phi 0 1 : 0 -1.%0100d\nbound 1\nstep", 0);
    const json_t *report = json_of(
        shell("(cat t; yes '%s' | head -n 1200000) | lpmap verify pair.LG --trace - --json", step),
        0);
    assert_near(number_at(json_array_get(json_object_get(report, "solvers"), 0), "steps"), 400001,
                0);
    assert_true(peak_kilobytes_of_children() - before < 5000); /* of 50,000 read */
}

/* `change` is an awk expression of the bound, $2. Without phi, a bound that is too low throughout
 * is still a bound, so nothing can be said against it. */
static void assert_wrong_bounds_caught(const char *name, const char *change) {
    static const char *const ways[] = {"--trace wrong", "--exec 'cat wrong'"};
    const char *model = shared_path(formatted("instances/hard/%s.LG", name));
    assert_int_equal(shell("lpmap solve '%s' --iterations 70 --write-trace t", model).code, 0);
    for (int sign = -1; sign <= 1; sign++)
        for (int phi = sign < 0; phi <= 1; phi++) {
            shell("awk -v s=%d -v phi=%d '$1 == \"bound\" { printf \"bound %%.17g\\n\", %s; next } "
                  "phi || $1 != \"phi\"' t >wrong",
                  sign, phi, change);
            for (size_t k = 0; k < COUNT_OF(ways); k++) {
                const json_t *verdict = verdict_of(formatted("'%s' %s", model, ways[k]), sign != 0);
                if (sign != 0)
                    violation_of(verdict, phi ? "claimed-bound" : "weak-duality");
            }
        }
}

TEST(a_small_error_is_caught_at_any_scale) {
    assert_wrong_bounds_caught("one-huge-cost", "$2 + s * 1e-3");
    assert_wrong_bounds_caught("tiny-costs", "$2 * (1 + s * 1e-3)");
}

RUN_TESTS(T(a_trace_is_read_as_a_stream), T(a_written_trace_gets_the_verdict_of_its_solver),
          T(seeded_cases_read_back_exactly), T(a_trace_may_be_compressed_or_piped),
          T(a_trace_by_hand_is_checked_record_by_record),
          T(phi_names_its_variable_first_in_a_larger_factor), T(a_false_claim_of_convergence_fails),
          T(a_huge_phi_does_not_make_a_fixed_point),
          T(without_phi_convergence_is_held_to_what_the_theory_promises),
          T(a_bound_before_the_first_phi_is_checked_as_without_phi),
          T(rounding_may_add_up_in_a_long_run), T(a_false_bound_has_not_reached_the_lp),
          T(each_declaration_is_a_record_and_an_option),
          T(without_phi_the_report_says_what_was_not_checked),
          T(output_is_read_as_languages_print_it), T(a_malformed_trace_is_refused_with_its_line),
          T(a_small_error_is_caught_at_any_scale))
