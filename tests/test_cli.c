/* The commands, as a user or a script meets them. */
#include "support/verdicts.h"

#define INSTANCE(name) formatted("'%s'", source_path("instances/" name))

static void assert_bad_call(const char *arguments, const char *message) {
    const outcome result = shell("lpmap %s", arguments);
    assert_int_equal(result.code, 2);
    assert_string_equal(result.out, "");
    assert_contains(result.err, message);
}

/* The options that start a line, with nothing else. */
#define OPTIONS_IN                                                                                 \
    "grep -Eo -- '^(  |\\.B )(-., )?--[a-z-]+' | grep -Eo -- '--.*' | grep -vx -- --help"

TEST(every_command_has_help_and_the_same_options_in_its_section_of_the_manual) {
    shell("sed 's/\\\\-/-/g; s/\\\\&//g' \"$LPMAP.1\" > manual");
    const char *names =
        shell("lpmap --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\).*/\\1/p'").out;
    size_t count = 0;
    char name[32];
    for (int length; sscanf(names, "%31s%n", name, &length) == 1; names += length, count++) {
        assert_int_equal(shell("lpmap %s --help", name).code, 0);
        const char *in_help = shell("lpmap %s --help | %s", name, OPTIONS_IN).out;
        assert_contains(in_help, "--json\n");
        assert_string_equal(
            shell("sed -n '/^.SS %s /,/^.S[SH] /p' manual | %s", name, OPTIONS_IN).out, in_help);
    }
    assert_int_equal(count, 16);
    assert_contains(shell("lpmap --version").out, lpmap_version());
}

TEST(options_are_spelt_in_the_usual_ways) {
    static const char *const ways[] = {"-o a.LG", "-oa.LG", "-o=a.LG", "--output=a.LG",
                                       "--output a.LG --"};
    for (size_t k = 0; k < COUNT_OF(ways); k++)
        assert_int_equal(shell("rm -f a.LG; lpmap generate %s chain && test -s a.LG", ways[k]).code,
                         0);
    assert_bad_call("generate chain --out a.LG", "has no option '--out'");
}

TEST(the_check_of_the_rooms_finds_a_wrong_include_and_a_circle) {
    need_program("python3");
    const char *check = formatted("python3 '%s'", source_path("tests/rooms.py"));
    assert_int_equal(shell("%s '%s'", check, source_path("")).code, 0);
    shell("mkdir -p house/src/io house/src/model");
    put_file("house/src/io/a.h", "#include \"model/b.h\"\n");
    put_file("house/src/model/b.h", "#include \"io/a.h\"\n");
    const outcome found = shell("%s house", check);
    assert_int_equal(found.code, 1);
    assert_contains(found.err, "src/model/b.h includes src/io/a.h\na circle: ");
}

TEST(wrong_calls_get_exit_2_and_a_reason) {
    put_file("m.uai", "MARKOV\n1\n2\n1\n1 0\n2\n0.5 0.5\n");
    put_file("bad.uai", "MARKOV\n1\n2\n1\n1 0\n2\n0.5 x\n");
    assert_bad_call("", "Usage");
    assert_bad_call("frobnicate", "no command 'frobnicate'");
    assert_bad_call("solve", "needs MODEL");
    assert_bad_call("solve m.uai m.uai", "too many");
    assert_bad_call("solve m.uai --fast", "no option '--fast'");
    assert_bad_call("solve m.uai --iterations", "needs a value");
    assert_bad_call("solve m.uai --iterations=-3", "whole number");
    assert_bad_call("solve m.uai --time-limit nan", "not 'nan'");
    assert_bad_call("solve m.uai --solver magic", "choose from trws");
    assert_bad_call("solve m.uai --kernels sse9", "sse9");
    assert_bad_call("info m.uai --values odds", "prob|log|cost");
    assert_bad_call("verify bad.uai --json", "bad.uai:7: a table entry must be a number, not 'x'");
    assert_bad_call(formatted("verify %s --solver dp", INSTANCE("triangle.LG")), "cycle");
    assert_bad_call("generate grid", "-o FILE");
    assert_bad_call("generate torus -o x.LG", "no family");
    assert_bad_call("generate chain --size 3x3 -o x.LG", "--nodes");
    assert_bad_call("generate hamiltonian -o x.LG", "--edges");
    assert_bad_call("info m.uai > /dev/full", "cannot write");
}

TEST(solve_reports_in_json_with_numbers_that_read_back) {
    const json_t *result = json_of(
        shell("lpmap solve - --values log --solver DP --json < %s", INSTANCE("chain.LG")), 0);
    assert_near(number_at(result, "bound"), 4, 0);
    assert_int_equal(json_array_size(json_object_get(result, "labeling")), 3);
    assert_true(number_at(result, "seconds") >= 0);
    put_file("c.uai", "MARKOV 1 1 1 1 0 1 0.30000000000000004");
    assert_near(number_at(json_of(shell("lpmap solve c.uai --values cost --json"), 0), "energy"),
                0.1 + 0.2, 0);
    result = json_of(shell("lpmap solve %s --iterations 123 --json", INSTANCE("triangle.LG")), 0);
    assert_near(number_at(result, "iterations"), 123, 0);
}

TEST(lp_solves_both_polytopes) {
    const json_t *lp =
        json_of(shell("lpmap lp %s --json --marginals --exact", INSTANCE("triangle.LG")), 0);
    assert_true(number_at(lp, "optimum") == 0 && json_is_false(json_object_get(lp, "integral")));
    assert_string_equal(text_at(lp, "route"), "exact");
    assert_near(
        json_number_value(json_array_get(json_array_get(json_object_get(lp, "marginals"), 2), 1)),
        0.5, 0);
    lp = json_of(shell("lpmap lp %s --json --polytope marginal", INSTANCE("triangle.LG")), 0);
    assert_true(number_at(lp, "optimum") == 1 && json_is_true(json_object_get(lp, "integral")));
    lp = json_of(shell("lpmap lp %s --json --cold", INSTANCE("empty-polytope.LG")), 0);
    assert_string_equal(text_at(lp, "status"), "infeasible");
    assert_string_equal(text_at(lp, "optimum"), "inf");
}

TEST(verify_says_in_words_what_happened) {
    assert_contains(shell("lpmap verify %s", INSTANCE("triangle.LG")).out, "The LP is loose");
    assert_contains(shell("lpmap verify %s", INSTANCE("chain.LG")).out, "\ndp ");
    assert_contains(shell("lpmap verify %s", INSTANCE("stall.LG")).out, "trws stalled 0.70");
    assert_contains(shell("lpmap verify %s --iterations 1", INSTANCE("stall.LG")).out,
                    "mplp has not converged");
    assert_contains(shell("lpmap info %s", INSTANCE("submodular.LG")).out, "read as logs");
}

TEST(a_model_without_variables_or_without_labelings_has_an_answer) {
    put_file("none.LG", "MARKOV 0 1 0 1 -2.5");
    put_file("dead.LG", "MARKOV 1 2 1 1 0 2 -inf -inf");
    assert_near(number_at(json_of(shell("lpmap verify none.LG --json"), 0), "map"), 2.5, 0);
    assert_near(number_at(json_of(shell("lpmap solve dead.LG --json"), 0), "bound"), INFINITY, 0);
    assert_contains(shell("lpmap verify dead.LG").out, "The model is infeasible");
}

TEST(a_limit_gives_exit_3_and_what_is_known) {
    assert_int_equal(shell("lpmap generate grid --size 12 --labels 4 -o g.LG").code, 0);
    assert_string_equal(
        text_at(json_of(shell("lpmap lp g.LG --time-limit 1e-9 --json"), 3), "status"), "limit");
    assert_true(isfinite(
        number_at(json_of(shell("lpmap solve g.LG --time-limit 1e-9 --json"), 3), "energy")));
    const json_t *report = json_of(shell("lpmap verify g.LG --time-limit 1e-9 --json"), 3);
    assert_true(json_is_null(json_object_get(report, "passed")));
    assert_string_equal(json_string_value(json_array_get(json_object_get(report, "skipped"), 0)),
                        "weak-duality");
}

TEST(ctrl_c_prints_what_is_known) {
    const json_t *result = json_of(shell("timeout --preserve-status -s INT 2 lpmap solve %s --json "
                                         "--iterations 1000000000000",
                                         INSTANCE("stall.LG")),
                                   3);
    assert_string_equal(text_at(result, "stop"), "interrupted");
    assert_near(number_at(result, "bound"), 21.83, 0.01);
}

TEST(generate_makes_every_family) {
    static const char *const families[] = {"chain",
                                           "tree --costs potts",
                                           "grid --size 2x5",
                                           "complete",
                                           "random --density 0.5",
                                           "dense",
                                           "Potts --graph tree",
                                           "truncated-linear",
                                           "truncated_quadratic",
                                           "ising",
                                           "spin-glass",
                                           "submodular",
                                           "frustrated-cycle --nodes 6"};
    for (size_t k = 0; k < COUNT_OF(families); k++) {
        assert_true(
            number_at(json_of(shell("lpmap generate %s --seed 3 -o f.uai --json", families[k]), 0),
                      "factors") > 5);
        assert_int_equal(shell("lpmap verify f.uai --iterations 20").code, 0);
    }
    const char *const cycle =
        "lpmap generate hamiltonian --edges %s -o - | lpmap solve - --values log --json";
    assert_near(number_at(json_of(shell(cycle, INSTANCE("cube.edges")), 0), "energy"), 0, 0);
    assert_near(number_at(json_of(shell(cycle, INSTANCE("petersen.edges")), 0), "energy"), INFINITY,
                0);
}

/* Under this cap there is no room for even one of OpenBLAS's buffers. */
TEST(a_tight_memory_cap_leaves_no_command_waiting) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it reserves more address space than any cap allows */
#endif
    assert_int_equal(shell("lpmap generate dense --size 1x2 --labels 300 -o wide.LG").code, 0);
    const char *const solve = "timeout 10 lpmap lp - --values log --json < wide.LG";
    const json_t *capped =
        json_of(shell("unset OPENBLAS_NUM_THREADS; ulimit -v 170000; %s", solve), 0);
    assert_near(number_at(capped, "optimum"), number_at(json_of(shell("%s", solve), 0), "optimum"),
                0);
    put_file("potts.LG", "MARKOV 2 2000 2000 1  2 0 1  -1 -1");
    const outcome refusal = shell("ulimit -v 170000; timeout 10 lpmap export potts.LG -o p.mps");
    assert_int_equal(refusal.code, 2);
    assert_contains(refusal.err, "4004000 columns and needs about 641 MB, but only 174 MB");
}

RUN_TESTS(T(every_command_has_help_and_the_same_options_in_its_section_of_the_manual),
          T(options_are_spelt_in_the_usual_ways),
          T(the_check_of_the_rooms_finds_a_wrong_include_and_a_circle),
          T(wrong_calls_get_exit_2_and_a_reason),
          T(solve_reports_in_json_with_numbers_that_read_back), T(lp_solves_both_polytopes),
          T(verify_says_in_words_what_happened),
          T(a_model_without_variables_or_without_labelings_has_an_answer),
          T(a_limit_gives_exit_3_and_what_is_known), T(ctrl_c_prints_what_is_known),
          T(generate_makes_every_family), T(a_tight_memory_cap_leaves_no_command_waiting))
