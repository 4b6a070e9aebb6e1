/* Commands and plug-ins: sound ones pass, broken ones are reported, and nothing is left behind. */
#include "support/verdicts.h"

#include <signal.h>

/* Two variables. D(0) is 0, and the LP and MAP are 1. */
#define PAIR "MARKOV 2 2 2 2 1 0 2 0 1  2 0 -1  4 -1 -2 -3 0"
#define BEGIN "echo lpmap-trace 1; "
#define SOLVE BEGIN "printf 'phi 0 1 : 0 -1\\nbound 1\\nlabeling 1 1\\nstep\\n'; "
#define INSTANCE(name) formatted("'%s'", source_path("instances/" name))
#define EXAMPLE(name) source_path("docs/examples/" name)

/* One process of its own that ignores SIGTERM, and one in a session of its own. */
#define FORK "trap '' TERM INT HUP; sleep 100 & echo $! >>pids; setsid sleep 100 & echo $! >>pids; "

/* ---- Commands ---- */

/* The script notes its process, leaves temporary files, and says something on standard error. */
static const char *script_call(const char *script) {
    put_file("pair.LG", PAIR);
    put_file("solver.sh",
             formatted("echo $$ >pids; mkdir \"$TMPDIR/own\"; : >\"$TMPDIR/own/file\"\n"
                       "chmod 500 \"$TMPDIR/own\"; echo last words >&2\n%s\n",
                       script));
    return "mkdir -p tmp; export TMPDIR=$PWD/tmp; set -- lpmap verify pair.LG --json "
           "--exec 'exec sh solver.sh {}'";
}

static void assert_nothing_left(void) {
    const char *pids = file_text("pids");
    assert_true(pids[0] != '\0');
    for (char *rest; *pids; pids = rest + 1)
        assert_int_equal(kill((pid_t)strtol(pids, &rest, 10), 0), -1);
    assert_string_equal(shell("ls -A tmp").out, "");
}

static const json_t *first_solver(outcome result, int code) {
    return json_array_get(json_object_get(json_of(result, code), "solvers"), 0);
}

static const json_t *script_verdict(const char *script, const char *options, int code) {
    const json_t *verdict =
        first_solver(shell("%s; \"$@\" %s", script_call(script), options), code);
    assert_nothing_left();
    return verdict;
}

static void assert_only_fault(const json_t *verdict, const char *fault) {
    const char *message = text_at(violation_of(verdict, "runs"), "message");
    assert_contains(message, fault);
    assert_contains(message, "last words");
    assert_contains(text_at(verdict, "stderr"), "last words");
    assert_int_equal(violation_count(verdict), 1);
}

TEST(a_command_that_breaks_is_reported_with_its_standard_error) {
    static const char *const rows[][2] = {
        {"kill -SEGV $$", "killed by signal 11"},
        {SOLVE "kill -KILL 0", "killed by signal 9"},
        {SOLVE "exit 7", "exited with status 7"},
        {"exec ./no-such-program", "status 127"},
        {"sh -c 'kill -ABRT $$'; exit $?", "a shell's code for signal 6"},
        {"", "printed nothing"},
        {"echo hello", "not 'hello'"},
        {SOLVE "echo Done.", "output:6: 'Done.' is no record"},
        {"head -c 100000 /dev/zero", "binary data"},
        {FORK "yes", "not 'y'"},
        {BEGIN "yes | tr -d '\\n'", "past the limit"},
        {"yes last words | head -c 5000000 >&2; exit 1", "status 1"},
        /* Neither half a step nor half a number is held against it. */
        {SOLVE "echo phi 0 1 : 9 -9; exit 1", "status 1"},
        {SOLVE "printf 'energy 0.'; exit 1", "status 1"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        assert_only_fault(script_verdict(rows[k][0], "", 1), rows[k][1]);
    const json_t *verdict = script_verdict(BEGIN "echo bound NaN; echo step", "", 1);
    violation_of(verdict, "claimed-bound");
    assert_contains(text_at(verdict, "stderr"), "last words");
    assert_contains(shell("lpmap verify pair.LG --exec 'sh solver.sh'").out, "last words");
    assert_contains(shell("lpmap verify pair.LG --exec false").out, "has no {}");
    violation_of(script_verdict(BEGIN, "", 1), "runs");
}

TEST(a_hang_is_a_failure_whatever_it_prints) {
    static const char *const scripts[] = {
        FORK "wait",           "exec >&-; sleep 100", "kill -STOP $$",     BEGIN "yes step",
        BEGIN "yes '# still'", BEGIN "yes bound 0",   "yes last words >&2"};
    for (size_t k = 0; k < COUNT_OF(scripts); k++)
        assert_only_fault(script_verdict(scripts[k], "--time-limit 0.5", 1), "hangs");
    assert_only_fault(script_verdict(SOLVE "sleep 100", "--time-limit 1.5", 1), "hangs");
}

/* It is always stopped in the middle of a step, with its bound down. */
#define ENDLESS                                                                                    \
    SOLVE "while printf 'phi 0 1 : 9 -9\\n'; do sleep 0.02; printf 'phi 0 1 : 0 -1\\nstep\\n'; "   \
          "done"

TEST(a_solver_that_is_still_at_work_is_incomplete) {
    const json_t *verdict = script_verdict(ENDLESS, "--time-limit 1", 3);
    assert_true(json_is_null(json_object_get(verdict, "passed")));
}

TEST(a_sound_command_may_fork_flood_and_omit_its_last_line_end) {
    script_verdict(FORK "yes | head -c 5000000 >&2; " SOLVE "printf step", "", 0);
}

TEST(nothing_is_left_after_ctrl_c_or_a_kill) {
    /* The script signals lpmap, whose process is that of the shell which it replaced. */
    const char *run = "export TARGET=$$; exec \"$@\"";
    const char *call = script_call(FORK SOLVE "kill -INT $TARGET; wait");
    const json_t *verdict = first_solver(shell("%s; sh -c '%s' sh \"$@\"", call, run), 3);
    assert_int_equal(violation_count(verdict), 0);
    assert_nothing_left();
    call = script_call(FORK "kill -KILL $TARGET; wait");
    shell("%s; sh -c '%s' sh \"$@\" | cat", call, run); /* the pipe is open until all is gone */
    assert_nothing_left();
}

TEST(any_temporary_folder_will_do) {
    static const char *const quotes[] = {"{}", "\"{}\"", "'{}'", "\\\" \"it's\" {}"};
    put_file("pair.LG", PAIR);
    put_file("name", "a b'c\"d$(touch run) {}\\;*");
    put_file("solver.sh",
             "for last; do :; done; lpmap solve \"$last\" --values cost --write-trace -");
    for (size_t k = 0; k < COUNT_OF(quotes); k++) {
        put_file("command", formatted("sh solver.sh %s", quotes[k]));
        json_of(
            shell("export TMPDIR=\"$PWD/$(cat name)\"; mkdir \"$TMPDIR\" && lpmap verify pair.LG "
                  "--json --exec \"$(cat command)\" && rmdir \"$TMPDIR\" && ! test -e run"),
            0);
    }
    const outcome result = shell("TMPDIR=$PWD/absent lpmap verify pair.LG --exec true");
    assert_int_equal(result.code, 2);
    assert_contains(result.err, "absent");
}

/* A constant, a scope out of order and twice, and a label that dies by its factor. */
#define AWKWARD "MARKOV 2 2 2 3 0 2 1 0 2 0 1  1 -7  4 -1 -inf -3 -inf  4 0 0 0 -1"

TEST(the_model_file_is_as_documented) {
    put_file("m.LG", AWKWARD);
    verdict_of("m.LG --exec 'cp {} seen'", 1);
    assert_string_equal(file_text("seen"), "MARKOV\n2\n2 2\n3\n1 0\n1 1\n2 0 1\n"
                                           "2 0 inf\n2 0 0\n4 1 3 inf inf\n");
}

TEST(each_kind_of_values_reaches_the_command) {
    static const char *const kinds[] = {"cost", "log", "prob"};
    const char *const models[] = {put_file("m.LG", AWKWARD), INSTANCE("spin-glass.LG"),
                                  INSTANCE("alarm.uai"), INSTANCE("empty-polytope.LG")};
    const char *call = "--exec 'lpmap solve {} --write-trace - --values";
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        for (size_t m = 0; m < COUNT_OF(models); m++) {
            const json_t *verdict = verdict_of(
                formatted("%s %s %s' --exec-values %s", models[m], call, kinds[k], kinds[k]), 0);
            if (m == 0)
                assert_near(number_at(verdict, "bound"), 8, 1e-14);
        }
    verdict_of(formatted("%s %s log'", models[1], call), 1);
    put_file("far.LG", "MARKOV 1 2 1 1 0 2 0 -1000");
    assert_contains(shell("lpmap verify far.LG --exec true --exec-values prob").err, "cannot hold");
}

/* Returns the number of checks that failed, after asserting that the saved trace fails the same. */
static size_t failures_live_and_saved(const char *script, lpmap_traits traits) {
    lpmap_model *model = model_from_file(put_file("m.LG", AWKWARD));
    const lpmap_subject command = {.command = script, .traits = traits}, trace = {.trace = "t"};
    lpmap_truth truth;
    lpmap_verdict live, saved;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    assert_ok(lpmap_verify_subject(model, &truth, &command, NULL, "t", &live, &test_error));
    assert_ok(lpmap_verify_subject(model, &truth, &trace, NULL, NULL, &saved, &test_error));
    const size_t count = live.violation_count;
    assert_int_equal(saved.violation_count, count);
    for (size_t k = 0; k < count; k++) {
        assert_int_equal(saved.violations[k].check, live.violations[k].check);
        assert_int_equal(saved.violations[k].step, live.violations[k].step);
    }
    assert_true(saved.bound == live.bound);
    lpmap_verdict_free(&live);
    lpmap_verdict_free(&saved);
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
    return count;
}

TEST(a_saved_trace_gets_the_verdict_of_its_command) {
    static const struct {
        const char *script;
        lpmap_traits traits;
        size_t failures;
    } rows[] = {{BEGIN "echo labeling 0 0; echo energy 1", {0}, 0},
                {"printf '\\357\\273\\277\\r\\n# hi\\r\\nlpmap-'; sleep 0.1; "
                 "printf 'trace 1 # ho\\r\\nbound 1'",
                 {0},
                 0},
                {BEGIN "echo bound 1; echo bound 0", {0}, 1},
                {BEGIN "echo bound 1; echo bound 0", {.not_monotone = true}, 0},
                {BEGIN "echo bound 1.0000001", {.precision = 1e-6}, 0},
                {BEGIN "echo phi 0 1 : 0 0; echo bound 0.5", {.tighter = true}, 0},
                {BEGIN "echo bound 1; echo step; exit 1", {0}, 1},
                {BEGIN "echo phi 1 0 : 9 -9; kill -SEGV $$", {0}, 1}};
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        assert_int_equal(failures_live_and_saved(rows[k].script, rows[k].traits), rows[k].failures);
}

/* ---- Plug-ins ---- */

/* Its iteration is a sound step, and then `body`. */
static const char *plugin_call(const char *body, const char *fields) {
    put_file("p.c",
             formatted("#include <lpmap/lpmap.h>\n#include <math.h>\n#include <stdio.h>\n"
                       "#include <stdlib.h>\n#include <unistd.h>\n"
                       "static const char *never(const lpmap_model *m) { return \"no\"; }\n"
                       "static void iterate(lpmap_run *run, void *state) {\n"
                       "const lpmap_link *link = lpmap_factor_link(lpmap_run_model(run), 0, 0);\n"
                       "puts(\"last words\"); lpmap_mplp_step(run, 0); %s }\n"
                       "static const lpmap_solver s = {.name = \"p\", .iterate = iterate, %s};\n"
                       "LPMAP_PLUGIN(s);\n",
                       body, fields));
    compile_plugin("p.c", "p.so");
    return formatted("%s --plugin p.so", INSTANCE("triangle.LG"));
}

TEST(a_plug_in_that_breaks_is_reported_at_its_step) {
    static const char *const rows[][2] = {{"abort();", "killed by signal 6"},
                                          {"_exit(0);", "before its run was over"},
                                          {"for (;;) pause();", "hangs"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        const char *limit = strstr(rows[k][1], "hangs") ? "--time-limit 1.5" : "";
        const json_t *verdict =
            verdict_of(formatted("%s %s", plugin_call(rows[k][0], ""), limit), 1);
        assert_only_fault(verdict, rows[k][1]);
        assert_near(number_at(verdict, "steps"), 3, 0);
    }
    violation_of(verdict_of(plugin_call("lpmap_set_phi(run, link, (double[]){NAN, 0});", ""), 1),
                 "reparametrization");
    put_file("pair.LG", PAIR);
    plugin_call("lpmap_set_phi(run, link, (double[]){0, 9}); lpmap_claim_converged(run, NAN);", "");
    violation_of(verdict_of("pair.LG --plugin p.so", 1), "converged");
}

TEST(each_declaration_is_a_field_of_a_plug_in) {
    static const char *const rows[][3] = {
        {"lpmap_set_phi(run, link, (double[]){0, 9});", "not_monotone = true", "monotone"},
        {"lpmap_claim_bound(run, 1);", "tighter = true", "weak-duality"},
        {"lpmap_claim_bound(run, 1e-7);", "precision = 1e-6", "claimed-bound"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        violation_of(verdict_of(plugin_call(rows[k][0], ""), 1), rows[k][2]);
        verdict_of(plugin_call(rows[k][0], formatted(".traits.%s", rows[k][1])), 0);
    }
}

static void assert_unusable(const char *arguments, const char *message) {
    const outcome result = shell("lpmap verify %s", arguments);
    assert_int_equal(result.code, 2);
    assert_contains(result.err, message);
}

TEST(a_plug_in_that_cannot_run_is_a_wrong_call) {
    const char *call = plugin_call("", ".refuses = never");
    assert_unusable(call, "cannot take this model: no");
    assert_unusable(formatted("%s --kernels sse9", call), "sse9");
    assert_unusable(plugin_call("void absent(void); absent();", ""), "undefined symbol: absent");
    compile_plugin(put_file("p.c", "int unrelated;"), "p.so");
    assert_unusable(call, "no LPMAP_PLUGIN");
    put_file("p.so", "text");
    assert_unusable(call, "cannot load the plug-in");
    shell("rm p.so");
    assert_unusable(call, "cannot open");
}

/* ---- The examples and the guide ---- */

static void assert_campaign_passes(const char *arguments) {
    const json_t *campaign = json_of(shell("lpmap campaign --json %s", arguments), 0);
    assert_true(json_is_true(json_object_get(campaign, "passed")));
}

TEST(the_example_plug_in_is_sound) {
    compile_plugin(EXAMPLE("shares.c"), "shares.so");
    const json_t *verdict = verdict_of(formatted("%s --plugin shares.so", INSTANCE("chain.LG")), 0);
    assert_string_equal(text_at(verdict, "name"), "shares");
    assert_near(number_at(verdict, "energy"), 4, 0);
    assert_campaign_passes("--plugin shares.so --cases 30 --with forbidden,higher-order");
}

TEST(the_example_in_python_is_sound) {
    need_program("python3");
    shell("cp '%s' .", EXAMPLE("mplp.py"));
    const char *call = "--exec 'python3 mplp.py {}'";
    assert_near(number_at(verdict_of(formatted("%s %s", INSTANCE("chain.LG"), call), 0), "bound"),
                4, 1e-6);
    assert_campaign_passes(formatted("%s --cases 15", call));
}

TEST(toulbar2_finds_the_optimum) {
    need_program("python3");
    need_program("toulbar2");
    shell("cp '%s' .", EXAMPLE("toulbar2_adapter.py"));
    const char *call = "--exec 'python3 toulbar2_adapter.py {}'";
    static const char *const names[] = {"stall.LG", "alarm.uai", "triangle.LG",
                                        "empty-polytope.LG"};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        const char *path = source_path(formatted("instances/%s", names[k]));
        lpmap_model *model = model_from_file(path);
        assert_near(number_at(verdict_of(formatted("'%s' %s", path, call), 0), "bound"),
                    naive_optimum(model), 1e-9);
        lpmap_model_free(model);
    }
    assert_campaign_passes(formatted("%s --cases 15 --with forbidden,higher-order", call));
}

/* The guide's commands are its lines with a prompt. They must give its verdicts, in its order. */
TEST(the_guide_does_what_it_says) {
    need_program("python3");
    const char *guide = source_path("docs/guide.md");
    const char *verdicts = "grep -Eo '^(PASSED:|FAILED:|INCONCLUSIVE:|.*FAILED [a-z-]+)'";
    shell("mkdir -p checkout; ln -s '%s' '%s' '%s' checkout; sed -n 's/^[$] //p' '%s' >guide.sh",
          source_path("src"), source_path("docs"), source_path("instances"), guide);
    const outcome ran = shell("export PYTHONDONTWRITEBYTECODE=1; cc() { command ${CC:-cc} \"$@\"; "
                              "}; cd checkout; . ../guide.sh | %s",
                              verdicts);
    assert_string_equal(ran.err, "");
    assert_contains(ran.out, "FAILED monotone");
    assert_string_equal(ran.out, shell("%s '%s'", verdicts, guide).out);
}

TEST(a_plug_in_of_another_version_must_be_rebuilt) {
    put_file("old.c", "#include <stddef.h>\nconst struct { size_t size; const char *solver; } "
                      "lpmap_plugin_entry = {80, \"old\"};\n");
    const outcome result =
        shell("${CC:-cc} -shared -fPIC old.c -o old.so && lpmap verify %s --plugin old.so",
              INSTANCE("pair.LG"));
    assert_int_equal(result.code, 2);
    assert_contains(result.err, "rebuild it");
}

TEST(a_plug_in_built_for_coverage_writes_its_counts) {
    const char *build = formatted("-shared -fPIC --coverage -I %s", source_path("src"));
    if (shell("${CC:-cc} %s %s -o counted.so", build, source_path("docs/examples/shares.c")).code)
        skip();
    assert_int_equal(
        shell("lpmap campaign --plugin counted.so --cases 3 && test -s counted*.gcda").code, 0);
    need_program("g++");
    assert_int_equal(
        shell("g++ %s %s -o plus.so && lpmap verify %s --plugin plus.so && test -s plus*.gcda",
              build, source_path("docs/examples/damped.cpp"), INSTANCE("pair.LG"))
            .code,
        0);
}

TEST(a_plug_in_built_with_address_sanitizer_runs_or_gets_the_remedy) {
    if (shell("gcc -shared -fPIC -fsanitize=address -I %s %s -o checked.so", source_path("src"),
              source_path("docs/examples/shares.c"))
            .code)
        skip();
    const char *command =
        formatted("\"$LPMAP\" verify %s --plugin checked.so", INSTANCE("pair.LG"));
    const outcome plain = shell("%s", command);
    if (plain.code == 0) /* lpmap itself has the sanitizer */
        return;
    assert_int_equal(plain.code, 2);
    assert_contains(plain.err, "LD_PRELOAD=$(gcc -print-file-name=libasan.so)");
    assert_int_equal(shell("LD_PRELOAD=$(gcc -print-file-name=libasan.so) %s", command).code, 0);
}

RUN_TESTS(T(a_plug_in_built_for_coverage_writes_its_counts),
          T(a_plug_in_built_with_address_sanitizer_runs_or_gets_the_remedy),
          T(a_plug_in_of_another_version_must_be_rebuilt),
          T(a_command_that_breaks_is_reported_with_its_standard_error),
          T(a_hang_is_a_failure_whatever_it_prints),
          T(a_solver_that_is_still_at_work_is_incomplete),
          T(a_sound_command_may_fork_flood_and_omit_its_last_line_end),
          T(nothing_is_left_after_ctrl_c_or_a_kill), T(any_temporary_folder_will_do),
          T(the_model_file_is_as_documented), T(each_kind_of_values_reaches_the_command),
          T(a_saved_trace_gets_the_verdict_of_its_command),
          T(a_plug_in_that_breaks_is_reported_at_its_step),
          T(each_declaration_is_a_field_of_a_plug_in), T(a_plug_in_that_cannot_run_is_a_wrong_call),
          T(the_example_plug_in_is_sound), T(the_example_in_python_is_sound),
          T(toulbar2_finds_the_optimum), T(the_guide_does_what_it_says))
