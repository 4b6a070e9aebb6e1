/* lpmap compare: its numbers against the other commands, what it does with bad runs, and its files.
 */
#include "support/browser.h"
#include "support/faulty.h"
#include "support/verdicts.h"

#include "verify/compare/curve.h"

/* Two variables. D(0) is 0, and the LP and MAP are 1. */
#define PAIR "MARKOV 2 2 2 2 1 0 2 0 1  2 0 -1  4 -1 -2 -3 0"
#define SOLVED "phi 0 1 : 0 -1\nbound 1\nlabeling 1 1\n"

static const char *instance(const char *name) {
    return formatted("%s/%s", source_path("instances"), name);
}

static const json_t *runs_of(const char *arguments, int code) {
    return json_object_get(json_of(shell("lpmap compare %s --json", arguments), code), "runs");
}

/* The option for a command that prints these records, and then does `more`. */
static const char *printing(const char *records, const char *more) {
    static int count;
    put_file("pair.LG", PAIR);
    return formatted(
        "--exec 'cat %s%s'",
        put_file(formatted("%d.trace", ++count), formatted("lpmap-trace 2\n%s", records)), more);
}

static void assert_status(const json_t *runs, size_t index, const char *status,
                          const char *reason) {
    const json_t *run = json_array_get(runs, index);
    assert_string_equal(text_at(run, "status"), status);
    if (reason)
        assert_contains(text_at(run, "reason"), reason);
    assert_int_equal(json_is_true(json_object_get(run, "passed")), !reason);
    assert_int_equal(json_is_null(json_object_get(run, "bound_rank")), !!reason);
}

TEST(its_numbers_are_those_of_solve_and_of_enumeration) {
    assert_int_equal(shell("mkdir some && cp '%s' '%s' '%s' some && touch some/notes.txt",
                           instance("stall.LG"), instance("spin-glass.LG"), instance("alarm.uai"))
                         .code,
                     0);
    const json_t *runs =
        runs_of("some some/stall.LG --solver trws --solver mplp --solver smooth -o a", 0);
    assert_int_equal(json_array_size(runs), 9);
    for (size_t k = 0; k < 9; k++) {
        const json_t *run = json_array_get(runs, k);
        lpmap_model *model = model_from_file(text_at(run, "model"));
        lpmap_solution alone;
        assert_ok(lpmap_solve(model, lpmap_solver_named(text_at(run, "solver")), NULL, &alone,
                              &test_error));
        assert_status(runs, k, "passed", NULL);
        assert_near(number_at(run, "bound"), alone.bound, 1e-12);
        assert_near(number_at(run, "energy"), alone.energy, 0);
        assert_near(number_at(run, "checked_iterations"), (double)alone.iterations, 0);
        assert_near(number_at(run, "lp"), lp_optimum_of(model), 0);
        assert_near(number_at(run, "map"), naive_optimum(model), 1e-12);
        lpmap_solution_free(&alone);
        lpmap_model_free(model);
    }
    static const double ranks_on_stall[] = {2, 3, 1};
    for (size_t k = 0; k < 3; k++)
        assert_near(number_at(json_array_get(runs, 6 + k), "bound_rank"), ranks_on_stall[k], 0);
    assert_true(isinf(number_at(json_array_get(runs, 6), "seconds_to_lp")));
    assert_string_equal(shell("head -1 a/curves.csv").out,
                        "model,solver,seconds,iteration,bound,energy\n");
    assert_string_equal(shell("awk -F, '$1 $2 == key && ($3 < t || $5 < b || $6 > e) { print }"
                              "{ key = $1 $2; t = $3; b = $5; e = $6 }' a/curves.csv")
                            .out,
                        "");
    assert_true(atoi(shell("grep -c stall.LG,mplp a/curves.csv").out) > 20);
}

TEST(map_is_proved_where_enumeration_cannot_find_it) {
    shell("lpmap generate spin-glass --size 8x8 -o glass.LG");
    const json_t *run = json_array_get(runs_of("glass.LG --solver diffusion -o b", 0), 0);
    assert_true(number_at(run, "map") > number_at(run, "lp") + 0.1);
    assert_near(number_at(run, "map"),
                number_at(json_of(shell("lpmap certify glass.LG --json"), 0), "upper"), 1e-9);
}

TEST(a_bad_run_is_a_row_that_is_marked_everywhere_and_never_ranked) {
    put_file("broken.LG", "MARKOV 2 2");
    const json_t *runs = runs_of(
        formatted(
            "pair.LG broken.LG --solver trws %s %s %s %s --exec 'sleep 9' --time-limit 0.5 -o c",
            printing("name liar\nbound 2\nlabeling 1 1\nstep\nend\n", ""),
            printing(SOLVED "step\n", "; kill -SEGV $$"), printing("unsuited too small\nend\n", ""),
            printing(SOLVED "step\nrubbish\n", "; sleep 9")),
        1);
    assert_status(runs, 0, "passed", NULL);
    assert_status(runs, 1, "FAILED", "weak-duality");
    assert_status(runs, 2, "FAILED", "signal 11");
    assert_status(runs, 3, "unsuited", "too small");
    assert_status(runs, 4, "FAILED", "'rubbish'");
    assert_status(runs, 5, "inconclusive", "within the time limit");
    assert_status(runs, 6, "error", "broken.LG:1");
    assert_near(number_at(json_array_get(runs, 0), "bound_rank"), 1, 0);
    assert_string_equal(shell("cat c/*.* | grep liar | grep -v -e FAILED -e error").out, "");
    assert_string_equal(shell("grep -l liar c/*.* | wc -l").out, "5\n");
}

static lpmap_comparison compared(const lpmap_solver *solver, lpmap_compare_options options) {
    options.models = (const char *[]){instance("stall.LG")};
    options.subjects = &(lpmap_subject){.solver = solver};
    options.model_count = options.subject_count = 1;
    options.folder = "own";
    lpmap_comparison comparison;
    assert_ok(lpmap_compare(&options, &comparison, &test_error));
    return comparison;
}

TEST(a_fault_in_any_step_fails_a_solver_whose_result_looks_fine) {
    static const char *const names[] = {"MISSING_HALF", "STALE_BOUND", "WEIGHTS_OVER_ONE",
                                        "CRASH_AT_HIGH_DEGREE"};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        lpmap_comparison result =
            compared(faulty_solver_named(names[k]), (lpmap_compare_options){.iterations = 20});
        if (result.tally[LPMAP_ENTRY_FAILED] != 1 || lpmap_comparison_passed(&result))
            fail_msg("%s was not caught", names[k]);
        lpmap_comparison_free(&result);
    }
}

/* At an iteration that the judge has no time for, it claims more than it has, yet under the LP. */
static void boast_late(lpmap_run *run, void *state) {
    (void)state;
    lpmap_mplp_step(run, 0);
    if (lpmap_run_iteration(run) >= 30000)
        lpmap_claim_bound(run, 22.5);
}

TEST(a_bound_past_the_judged_steps_must_be_that_of_phi) {
    const lpmap_solver boaster = {"boaster", .iterate = boast_late};
    lpmap_comparison result =
        compared(&boaster, (lpmap_compare_options){.iterations = 30001, .check_seconds = 1e-3});
    assert_contains(result.contests[0].entries[0].reason, "its D(phi) is");
    lpmap_comparison_free(&result);
}

TEST(a_plug_in_is_timed_like_a_built_in_solver) {
    compile_plugin(source_path("docs/examples/shares.c"), "shares.so");
    const json_t *runs = runs_of(
        formatted("'%s' --plugin shares.so --plugin shares.so -o d", instance("stall.LG")), 0);
    assert_string_equal(text_at(json_array_get(runs, 1), "solver"), "shares (2)");
    assert_near(number_at(json_array_get(runs, 0), "bound"),
                number_at(verdict_of(formatted("'%s' --plugin shares.so", instance("stall.LG")), 0),
                          "bound"),
                1e-9);
    const outcome refused =
        shell("lpmap compare '%s' --plugin d/runs.csv -o d", instance("pair.LG"));
    assert_int_equal(refused.code, 2);
    assert_contains(refused.err, "cannot load the plug-in");
}

TEST(a_command_is_timed_by_its_records_or_else_by_the_clock) {
    static const char *const styles[] = {
        "time 0\nbound 0\ntime 5\niteration\n" SOLVED "time 7\niteration\nend\n",
        "time 5\nbound 0\niteration\ntime 7\n" SOLVED "iteration\nend\n",
        "time 0\nbound 0\niteration\ntime 5\n" SOLVED "iteration\ntime 7\nend\n"};
    for (size_t k = 0; k < COUNT_OF(styles); k++) {
        const json_t *run =
            json_array_get(runs_of(formatted("pair.LG %s -o e", printing(styles[k], "")), 0), 0);
        assert_string_equal(text_at(run, "clock"), "time records");
        assert_string_equal(shell("cut -d, -f3- e/curves.csv | tail -n +2 | uniq").out,
                            "5,1,0,inf\n7,2,1,1\n");
        assert_contains(file_text("e/index.html"), "its own time records");
    }
    const json_t *run = json_array_get(
        runs_of(formatted("pair.LG %s --time-limit 1 -o e",
                          printing("bound 0\nstep\n",
                                   "; sleep 0.2; printf \"bound 1\\nstep\\nbound 9\"; sleep 9")),
                0),
        0);
    assert_string_equal(text_at(run, "clock"), "wall clock");
    assert_string_equal(text_at(run, "stop"), "time-limit");
    assert_near(number_at(run, "bound"), 1, 0); /* its last line was cut off */
    assert_true(number_at(run, "seconds_to_lp") >= 0.2);
    assert_status(runs_of(formatted("pair.LG %s --time-limit 0.3 --require reaches-lp -o e",
                                    printing("bound 0\nstep\n", "; sleep 9")),
                          3),
                  0, "inconclusive", "requirement");
}

static int calls_so_far(void) {
    return atoi(shell("wc -l < calls").out);
}

#define FIVE "\"$LPMAP\" compare five --exec 'sh solver.sh {}' --json"

/* The third call of the solver interrupts it. */
#define INTERRUPTED_FIVE "sh -c 'echo $$ > stall; exec \"$@\"' sh " FIVE

static void make_five_models(void) {
    shell("rm -rf five calls; mkdir five; for s in 1 2 3 4 5; do "
          "lpmap generate chain --seed $s -o five/$s.LG; done");
    put_file("solver.sh", "echo >> calls\n[ -e stall ] && [ $(wc -l < calls) = 3 ] && "
                          "kill -TERM $(cat stall) && sleep 9\n"
                          "\"$LPMAP\" solve \"$1\" --write-trace -\n");
}

TEST(it_resumes_and_never_takes_stale_results) {
    make_five_models();
    const json_t *stopped = json_of(shell(INTERRUPTED_FIVE " -o f"), 3);
    assert_near(number_at(stopped, "missing"), 3, 0);
    assert_contains(file_text("f/index.html"), "Incomplete");
    assert_near(number_at(json_of(shell(FIVE " -o f"), 0), "reused"), 2, 0);
    assert_int_equal(calls_so_far(), 6);
    static const struct {
        const char *change, *option;
        int calls;
    } rows[] = {{"true", "", 0},
                {"lpmap generate tree -o five/2.LG", "", 1},
                {"truncate -s 99 $(grep -l 3.LG f/results/*)", "", 1},
                {"echo '# new' >> solver.sh", "", 5},
                {"true", "--time-limit 9", 5},
                {"true", "--fresh", 5}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        const int before = calls_so_far();
        assert_int_equal(shell("%s && " FIVE " -o f %s", rows[k].change, rows[k].option).code, 0);
        assert_int_equal(calls_so_far() - before, rows[k].calls);
    }
    const char *finished = file_text("f/runs.csv");
    assert_int_equal(shell("rm calls; " INTERRUPTED_FIVE
                           " -o f --time-limit 8; status=$?; rm stall; exit $status")
                         .code,
                     3);
    assert_string_equal(file_text("f/runs.csv"), finished);
}

TEST(shards_merge_into_the_whole) {
    make_five_models();
    assert_int_equal(shell(FIVE " -o g --shard 1/3").code, 0);
    assert_int_equal(shell(FIVE " -o g --shard 2/3 & " FIVE " -o g --shard 3/3; wait $!").code, 0);
    assert_int_equal(calls_so_far(), 5);
    assert_int_equal(shell(FIVE " -o h --jobs 2").code, 0);
    assert_string_equal(shell("cut -d, -f1-6 g/runs.csv").out,
                        shell("cut -d, -f1-6 h/runs.csv").out);
    assert_string_equal(shell("wc -l < g/runs.csv").out, "6\n");
}

#define ODD_NAME "=<i>a_b,\"c\"&$x^{2}%~\\[é]α"

static void compare_oddities(void) {
    put_file("[1] <b>--#.LG", PAIR);
    put_file("huge.LG", "MARKOV 2 2 2 2 1 0 2 0 1  2 0 -1e200  4 -1e200 -2e200 -3e200 0");
    assert_int_equal(
        shell("lpmap compare ./*'#.LG' huge.LG '%s' '%s' --solver trws --solver dp %s -o odd",
              instance("stall.LG"), instance("empty-polytope.LG"),
              printing("name " ODD_NAME "\n" SOLVED "time 1\nstep\nend\n", ""))
            .code,
        1);
}

TEST(the_table_and_the_curves_compile_alone_and_inside_a_paper) {
    need_program("pdflatex");
    if (shell("kpsewhich booktabs.sty && kpsewhich pgfplots.sty").code != 0)
        skip();
    compare_oddities();
    assert_contains(file_text("odd/runs.csv"), ",\"'=<i>a_b,\"\"c\"\"&$x^{2}%~\\[é]α\",");
    put_file("odd/paper.tex", "\\documentclass{article}\\usepackage{booktabs,pgfplots}\n"
                              "\\begin{document}\\begin{table}\\input{table}\\end{table}"
                              "\\input{curves}\\typeout{goes on}\\end{document}\n");
    static const char *const names[] = {"table", "curves", "paper"};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        const outcome result =
            shell("cd odd && pdflatex -halt-on-error -interaction=nonstopmode %s", names[k]);
        assert_contains(result.out, k < 2 ? "Output written" : "goes on");
        assert_int_equal(result.code, 0);
    }
}

TEST(the_page_shows_names_as_text_and_a_plot_for_each_model) {
    compare_oddities();
    browser_open("odd/index.html");
    assert_contains(browser_text("document.body.innerText"), ODD_NAME);
    assert_contains(browser_text("document.querySelectorAll('h2')[1].innerText"), "[1] <b>--#.LG");
    assert_string_equal(browser_text("[...document.querySelectorAll('section')].map((part) => "
                                     "part.querySelectorAll('svg').length).join()"),
                        "2,2,2,2,0");
    assert_string_equal(browser_text("/nan|inf/.test([...document.querySelectorAll('svg')].map("
                                     "(plot) => plot.innerHTML).join())"),
                        "false");
    browser_close();
}

TEST(a_long_curve_keeps_its_shape_in_a_fixed_room) {
    curve *line = calloc(1, sizeof *line);
    for (size_t k = 1; k <= 1000000; k++)
        curve_add(line, (lpmap_curve_point){1e-3 * (double)k, k, (double)k, INFINITY});
    assert_in_range(line->count, 400, 800);
    assert_int_equal(curve_end(line).iteration, 1000000);
    for (size_t k = 100; k < line->count; k++)
        assert_true(line->points[k].seconds <= 1.04 * line->points[k - 1].seconds);
    free(line);
}

RUN_TESTS(T(its_numbers_are_those_of_solve_and_of_enumeration),
          T(map_is_proved_where_enumeration_cannot_find_it),
          T(a_bad_run_is_a_row_that_is_marked_everywhere_and_never_ranked),
          T(a_fault_in_any_step_fails_a_solver_whose_result_looks_fine),
          T(a_bound_past_the_judged_steps_must_be_that_of_phi),
          T(a_plug_in_is_timed_like_a_built_in_solver),
          T(a_command_is_timed_by_its_records_or_else_by_the_clock),
          T(it_resumes_and_never_takes_stale_results), T(shards_merge_into_the_whole),
          T(the_table_and_the_curves_compile_alone_and_inside_a_paper),
          T(the_page_shows_names_as_text_and_a_plot_for_each_model),
          T(a_long_curve_keeps_its_shape_in_a_fixed_room))
