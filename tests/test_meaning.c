/* A model means the same in every file, pipe and command; so do the names in it. */
#include "support/verdicts.h"

/* Each variable costs 3 with label 0 and 4 with label 1, so the least energy is 6. */
#define PAIR_UNDER(bound) "p 2 2 2 " bound "  2 2  1 0 3 1 1 4  1 1 3 1 1 4"
#define TRIANGLE_OF_DIFFERENCES                                                                    \
    "{{t <7} {x 2 y 2 z 2} {a {[x y] [7 0 0 7]} b {[y z] [7 0 0 7]} c {[x z] [7 0 0 7]}}}"

static const char *status_of(const char *arguments, int code) {
    return text_at(json_of(shell("lpmap %s --json", arguments), code), "status");
}

static const char *labeling_of(const char *command) {
    char *text = json_dumps(json_object_get(json_of(shell("%s --json", command), 0), "labeling"),
                            JSON_COMPACT | JSON_ENCODE_ANY);
    const char *kept = formatted("%s", text);
    free(text);
    return kept;
}

TEST(entries_are_never_taken_for_what_they_are_not) {
    put_file("m.uai", "MARKOV 2 2 2 3 1 0 1 1 2 0 1  2 1 30  2 4 3  4 8 8 1 1.4");
    assert_string_equal(labeling_of("lpmap certify m.uai"), "[1,1]");
    static const char *const detours[] = {
        "lpmap convert m.uai -o - | lpmap certify -",
        "lpmap convert m.uai -o a.LG > /dev/null; cat a.LG | lpmap certify -",
        "lpmap convert m.uai -o e.lpmap-costs.uai; cat e.lpmap-costs.uai | lpmap certify -",
        "lpmap convert m.uai -o b.uai --to lg; lpmap certify b.uai",
        "lpmap convert m.uai -o c.LG --to uai; lpmap certify c.LG",
        "lpmap convert m.uai -o d.LG --to-values cost; lpmap certify d.LG"};
    for (size_t k = 0; k < COUNT_OF(detours); k++) {
        const outcome result = shell("%s", detours[k]);
        assert_int_equal(result.code, 2);
        assert_contains(result.err, "pass --values");
    }
    assert_string_equal(labeling_of("lpmap convert m.uai -o - | lpmap certify - --values log"),
                        "[1,1]");
    assert_string_equal(labeling_of("lpmap certify a.LG"), "[1,1]");
}

TEST(lpmap_reads_each_model_file_of_a_command_with_no_option) {
    put_file("m.wcsp", "p 2 2 3 50  2 2  0 5 0  1 0 3 1 1 1  2 0 1 2 2 0 0 50 1 1 9");
    static const char *const places[] = {"{}", "{LG}", "{uai}", "{wcsp}"};
    for (size_t k = 0; k < COUNT_OF(places); k++) {
        const json_t *verdict =
            verdict_of(formatted("m.wcsp --exec 'lpmap solve %s --write-trace -'", places[k]), 0);
        assert_near(number_at(verdict, "bound"), 8, 1e-12);
    }
    put_file("m.LG", "MARKOV 1 2 1 1 0 2 -0.5 0");
    assert_contains(shell("lpmap verify m.LG --exec 'cat {wcsp}'").err, "only whole costs");
}

TEST(a_trace_with_a_path_of_its_own_leaves_the_output_free) {
    put_file("m.LG", "MARKOV 1 2 1 1 0 2 -1 0");
    static const char *const sound[] = {
        "echo banner; lpmap solve {} --write-trace {trace}",
        "echo lpmap-trace 1 > {trace}; sleep 0.2; echo labeling 1 >> \"{trace}\"",
        "trace=x; test ${trace} = x && lpmap solve {} --write-trace - > {trace}"};
    for (size_t k = 0; k < COUNT_OF(sound); k++)
        verdict_of(formatted("m.LG --exec '%s'", sound[k]), 0);
    static const char *const broken[][2] = {
        {"lpmap solve {} --write-trace {trace}; exit 4", "exited with status 4"},
        {"lpmap solve {} --write-trace - # {trace}", "wrote nothing to {trace}"},
        {"echo banner; lpmap solve {} --write-trace -", "a path of its own with {trace}"}};
    for (size_t k = 0; k < COUNT_OF(broken); k++)
        assert_contains(
            text_at(
                violation_of(verdict_of(formatted("m.LG --exec '%s'", broken[k][0]), 1), "runs"),
                "message"),
            broken[k][1]);
}

TEST(every_command_holds_a_model_to_its_upper_bound) {
    put_file("over.wcsp", PAIR_UNDER("6"));
    put_file("under.wcsp", PAIR_UNDER("7"));
    put_file("least.sol", "0 0");
    put_file("next.sol", "0 1");
    assert_string_equal(status_of("certify over.wcsp", 0), "infeasible");
    assert_string_equal(status_of("certify under.wcsp", 0), "optimal");
    assert_string_equal(text_at(json_of(shell("lpmap solve over.wcsp --json"), 0), "stop"),
                        "infeasible");
    assert_string_equal(labeling_of("lpmap solve under.wcsp"), "[0,0]");
    assert_string_equal(labeling_of("lpmap lp over.wcsp"), "null");
    assert_near(number_at(json_of(shell("lpmap verify over.wcsp --json"), 0), "map"), INFINITY, 0);
    assert_string_equal(text_at(verdict_of("over.wcsp", 0), "outcome"), "infeasible");
    assert_contains(shell("lpmap explain over.wcsp").out,
                    "no labeling is under the file's upper bound of 6");
    assert_int_equal(shell("lpmap verify under.wcsp --labeling least.sol").code, 0);
    assert_contains(shell("lpmap verify under.wcsp --labeling next.sol").out,
                    "FAILED: it is forbidden by the file's upper bound");
    put_file("none.trace", "lpmap-trace 1\nrelaxation tighter\nbound inf\n");
    verdict_of("over.wcsp --trace none.trace", 0);
    verdict_of("under.wcsp --trace none.trace", 1);
}

TEST(the_integer_program_has_the_upper_bound_as_a_row) {
    need_program("glpsol");
    put_file("over.wcsp", PAIR_UNDER("6"));
    put_file("under.wcsp", PAIR_UNDER("7"));
    static const char *const formats[][2] = {{"lp", "lp"}, {"mps", "freemps"}, {"mod", "math"}};
    for (size_t k = 0; k < 2 * COUNT_OF(formats); k++) {
        const char *command =
            "lpmap export %s.wcsp --integer --polytope %s --to %s -o p && glpsol --%s p";
        const char *polytope = k % 2 ? "local" : "marginal", *const *format = formats[k / 2];
        assert_contains(shell(command, "over", polytope, format[0], format[1]).out,
                        "NO PRIMAL FEASIBLE");
        assert_contains(shell(command, "under", polytope, format[0], format[1]).out,
                        "INTEGER OPTIMAL");
    }
}

TEST(a_cfn_cost_that_reaches_the_bound_is_forbidden) {
    put_file("t.cfn", TRIANGLE_OF_DIFFERENCES);
    assert_string_equal(status_of("certify t.cfn", 0), "infeasible");
    assert_int_equal(shell("lpmap convert t.cfn -o t.LG").code, 0);
    assert_string_equal(status_of("certify t.LG", 0), "infeasible");
    put_file("huge.cfn", "{{h <9.000000} [3] [[[0] [20000000000 2.5 3]]]}");
    assert_near(number_at(json_of(shell("lpmap certify huge.cfn --json"), 0), "upper"), 2.5, 0);
    put_file("helped.cfn", "{{h <9} [2 1] [[[0] [12 20]] [[1] [-4]]]}");
    assert_near(number_at(json_of(shell("lpmap solve helped.cfn --json"), 0), "energy"), 8, 0);
    put_file("rounded.cfn",
             "{{h <0.8} [1 1] [[[0] [0.1]] [[1] [0.7]]]}"); /* 0.7999... in doubles */
    assert_near(number_at(json_of(shell("lpmap solve rounded.cfn --json"), 0), "energy"), INFINITY,
                0);
    put_file("cancelled.cfn",
             "{{h <0.300000000} [1 1] [[[0] [-100000000.0]] [[1] [100000000.3]]]}");
    assert_near(number_at(json_of(shell("lpmap solve cancelled.cfn --json"), 0), "energy"),
                INFINITY, 0);
    put_file("most.cfn", "{{h >5} [2 2] [[[0] [1 2]] [[1] [3 0]]]}");
    assert_string_equal(status_of("certify most.cfn", 0), "infeasible");
}

TEST(a_bound_past_the_digits_of_a_double_is_exact) {
    const char *model = "p 2 1 2 %s  1 1  1 0 4503599627370496 0  1 1 4503599627370496 0";
    put_file("a.wcsp", formatted(model, "9007199254740993"));
    put_file("b.wcsp", formatted(model, "9007199254740992"));
    assert_string_equal(status_of("certify a.wcsp", 0), "optimal");
    assert_int_equal(shell("lpmap verify a.wcsp --labeling %s", put_file("a.sol", "0 0")).code, 0);
    assert_string_equal(status_of("certify b.wcsp", 0), "infeasible");
}

TEST(a_certificate_whose_labeling_is_over_the_bound_still_checks) {
    put_file("over.wcsp", PAIR_UNDER("6"));
    put_file("under.wcsp", PAIR_UNDER("7"));
    put_file("least.cert", "lpmap-certificate 1\nlabeling 0 0\nleaf\nend\n");
    put_file("next.cert", "lpmap-certificate 1\nlabeling 1 1\nleaf\nend\n");
    assert_string_equal(status_of("check over.wcsp least.cert", 0), "infeasible");
    assert_string_equal(status_of("check under.wcsp least.cert", 0), "optimal");
    assert_near(number_at(json_of(shell("lpmap check under.wcsp next.cert --json"), 3), "upper"),
                INFINITY, 0);
    put_file("t.cfn", TRIANGLE_OF_DIFFERENCES);
    put_file("t.cert", "lpmap-certificate 1\nlabeling 0 0 1\nmove 0 1 to 0 1 2 : min\n"
                       "move 0 2 to 0 1 2 : min\nmove 1 2 to 0 1 2 : min\nleaf\nend\n");
    assert_string_equal(status_of("check t.cfn t.cert", 0), "infeasible");
}

TEST(a_loss_needs_its_option_and_is_reported) {
    put_file("over.wcsp", PAIR_UNDER("6"));
    put_file("close.LG", "MARKOV 1 2 1 1 0 2 -3.0000001e-10 -3e-10");
    put_file("speck.LG", "MARKOV 1 3 1 1 0 3 -0.30000000000000004 -0.3 -1");
    put_file("long.wcsp",
             "p 1 2 1 99999999999999999  2  1 0 9007199254740993 1 1 9007199254740992");
    put_file("far.LG", "MARKOV 1 2 1 1 0 2 0 -900");
    static const char *const rows[][3] = {{"over.wcsp -o out.LG", "--drop-bound", "bound_dropped"},
                                          {"close.LG -o out.uai", "--blur", "blurred"},
                                          {"speck.LG -o out.cfn", "--blur", "blurred"},
                                          {"long.wcsp -o out.LG", "--blur", "blurred"},
                                          {"far.LG -o out.uai", "--underflow", "underflowed"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        const outcome refused = shell("rm -f out.*; lpmap convert %s || ls out.*", rows[k][0]);
        assert_contains(refused.err, rows[k][1]);
        assert_string_equal(refused.out, "");
        const outcome allowed = shell("lpmap convert %s %s --json", rows[k][0], rows[k][1]);
        assert_true(json_is_true(json_object_get(json_of(allowed, 0), rows[k][2])));
        assert_contains(allowed.err, "note: ");
    }
    put_file("under.wcsp", PAIR_UNDER("7"));
    assert_string_equal(shell("lpmap convert under.wcsp -o out.LG").err, "");
}

TEST(a_name_is_read_whole) {
    put_file("n.cfn", "{{n <99} {\"k[0]\" [F F# \"F,G\" \"F=G\"]} {f {[0] [0 1 2 3]}}}");
    static const char *const rows[] = {"F # flat", "F#", "k[0]=F,G", "F=G"};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        put_file("n.sol", rows[k]);
        const json_t *report = json_of(shell("lpmap verify n.cfn --labeling n.sol --json"), 0);
        assert_near(number_at(json_array_get(json_object_get(report, "labelings"), 0), "energy"),
                    (double)k, 0);
    }
}

TEST(evidence_goes_by_the_ids_of_a_fg_file) {
    put_file("m.fg", "2  1 1 2 2 0 0.9 1 0.1  1 7 2 2 0 0.9 1 0.1");
    put_file("one.evid", "1 1 1");
    put_file("seven.evid", "1 7 1");
    put_file("zero.evid", "1 0 1");
    assert_string_equal(labeling_of("lpmap certify m.fg --evidence one.evid"), "[1,0]");
    assert_string_equal(labeling_of("lpmap certify m.fg --evidence seven.evid"), "[0,1]");
    assert_contains(shell("lpmap certify m.fg --evidence zero.evid").err,
                    "no variable with the id 0");
    assert_int_equal(shell("lpmap verify m.fg --labeling %s", put_file("a.sol", "1=0 7=0")).code,
                     0);
    assert_int_equal(shell("lpmap verify m.fg --labeling %s", put_file("a.sol", "0=0 1=0")).code,
                     2);
}

TEST(a_compressed_file_that_is_cut_or_has_a_tail_is_bad_input) {
    put_file("m.LG", "MARKOV 1 2 1 1 0 2 -1 0");
    put_file("true", "lpmap-trace 1\nlabeling 1\nstep\n");
    put_file("false", "bound 5\nstep\n");
    static const char *const programs[] = {"gzip", "bzip2", "xz"};
    for (size_t k = 0; k < COUNT_OF(programs); k++) {
        need_program(programs[k]);
        shell("%s < true > first; %s < false > second", programs[k], programs[k]);
        const char *verify = "| lpmap verify m.LG --trace -";
        assert_int_equal(shell("cat first %s", verify).code, 0);
        assert_int_equal(shell("cat first second %s", verify).code, 1);
        assert_int_equal(shell("cat first false %s", verify).code, 2);
        assert_int_equal(
            shell("(lpmap certify m.LG -o - | %s; echo tail) | lpmap check m.LG -", programs[k])
                .code,
            2);
        for (int cut = 1; cut < 30; cut += 3)
            assert_int_equal(shell("(cat first; head -c %d second) %s", cut, verify).code, 2);
    }
}

TEST(only_a_broken_character_is_replaced_in_json) {
    put_file("m.LG", "MARKOV 1 2 1 1 0 2 -1 0");
    const json_t *verdict = verdict_of("m.LG --exec 'printf \"φ and \\\\317\" >&2; false {}'", 1);
    assert_string_equal(text_at(verdict, "stderr"), "φ and ?");
}

RUN_TESTS(T(entries_are_never_taken_for_what_they_are_not),
          T(lpmap_reads_each_model_file_of_a_command_with_no_option),
          T(a_trace_with_a_path_of_its_own_leaves_the_output_free),
          T(every_command_holds_a_model_to_its_upper_bound),
          T(the_integer_program_has_the_upper_bound_as_a_row),
          T(a_cfn_cost_that_reaches_the_bound_is_forbidden),
          T(a_bound_past_the_digits_of_a_double_is_exact),
          T(a_certificate_whose_labeling_is_over_the_bound_still_checks),
          T(a_loss_needs_its_option_and_is_reported), T(a_name_is_read_whole),
          T(evidence_goes_by_the_ids_of_a_fg_file),
          T(a_compressed_file_that_is_cut_or_has_a_tail_is_bad_input),
          T(only_a_broken_character_is_replaced_in_json))
