/* Exercises, solutions that come back from an LP solver, and figures for slides. */
#include "support/verdicts.h"

static const char *const kinds[] = {"tight", "loose", "stall", "tightening", "branching"};

/* The LP with the triplet, or the least one of the two branches. */
static double lp_after_the_step(lpmap_exercise_kind kind, const lpmap_exercise_facts *facts) {
    assert_ok(lpmap_write_model(facts->model, "m.LG", LPMAP_VALUES_AUTO, &test_error));
    const size_t *t = facts->triplet;
    if (kind == LPMAP_EXERCISE_TIGHTENING) {
        put_file("t.trace",
                 formatted("lpmap-trace 2\nphi %zu %zu in %zu %zu %zu : 0 0 0 0\nphi %zu %zu in "
                           "%zu %zu %zu : 0 0 0 0\nphi %zu %zu in %zu %zu %zu : 0 0 0 0\n",
                           t[0], t[1], t[0], t[1], t[2], t[0], t[2], t[0], t[1], t[2], t[1], t[2],
                           t[0], t[1], t[2]));
        const json_t *report =
            json_of(shell("lpmap solve m.LG --solver mplp --iterations 1 --write-trace all.trace > "
                          "/dev/null; "
                          "(cat t.trace; grep '^phi' all.trace; echo end) | sed '1a monotone no' | "
                          "lpmap verify m.LG --trace - --json"),
                    0);
        return number_at(
            json_object_get(json_array_get(json_object_get(report, "solvers"), 0), "relaxation"),
            "optimum");
    }
    double least = INFINITY;
    for (size_t label = 0; label < 2; label++)
        least = fmin(least,
                     number_at(json_of(shell("echo 1 %zu %zu | lpmap lp m.LG --evidence - --json",
                                             facts->variable, label),
                                       0),
                               "optimum"));
    return least;
}

TEST(each_exercise_has_its_property) {
    for (lpmap_exercise_kind kind = 0; kind < COUNT_OF(kinds); kind++)
        for (uint64_t seed = 0; seed < case_count(5); seed++) {
            lpmap_exercise *made;
            assert_ok(lpmap_make_exercise(kind, seed, &made, &test_error));
            const lpmap_exercise_facts facts = lpmap_facts_of(made);
            assert_near(facts.map, naive_optimum(facts.model), 0);
            assert_near(facts.map, naive_energy(facts.model, facts.labeling), 0);
            assert_near(facts.lp, lp_optimum_of(facts.model), 1e-9);
            assert_true(facts.bound_at_zero < facts.lp);
            assert_true(kind == LPMAP_EXERCISE_STALL ||
                        (facts.lp == facts.map) == (kind == LPMAP_EXERCISE_TIGHT));
            if (kind >= LPMAP_EXERCISE_TIGHTENING)
                assert_near(lp_after_the_step(kind, &facts), facts.map, 1e-9);
            lpmap_exercise_free(made);
        }
    const outcome stall = shell(
        "lpmap exercise stall -o s.html --write-model s.LG && lpmap verify s.LG --solver mplp");
    assert_contains(stall.out, "mplp stalled");
}

TEST(sheets_differ_by_seed_and_only_a_solution_has_answers) {
    assert_int_equal(
        shell("lpmap exercise loose -o a.html --solution b.html --write-model 1.LG; lpmap exercise "
              "loose --seed 2 -o c.tex --write-model 2.LG; cmp 1.LG 2.LG")
            .code,
        1);
    assert_null(strstr(file_text("a.html"), "So MAP"));
    assert_contains(file_text("b.html"), "So MAP");
    assert_int_equal(shell("lpmap exercise loose -o a.pdf").code, 2);
}

TEST(solutions_and_slides_compile) {
    need_program("pdflatex");
    put_file("odd.cfn",
             "{{p <9} {\"a_%&\" [\"$x\" \"[y]\"] b 2 c 2} {f {[0 1 2] [1 2 3 4 5 6 7 inf]}}}");
    put_file("talk.tex", "\\documentclass{article}\\usepackage{tikz}\\begin{document}\\input{odd}"
                         "\\input{triangle}\\end{document}");
    assert_int_equal(shell("lpmap explain odd.cfn -o odd.tex && lpmap explain '%s' -o triangle.tex "
                           "&& pdflatex -halt-on-error talk",
                           source_path("instances/triangle.LG"))
                         .code,
                     0);
    assert_int_equal(
        shell("lpmap exercise tightening -o a.tex --solution b.tex && pdflatex -halt-on-error b")
            .code,
        0);
    assert_contains(shell("lpmap explain odd.cfn -o odd.svg; cat odd.svg").out, ">a_%&#38;</text>");
}

TEST(a_solvers_solution_file_is_read_and_checked) {
    static const char *const solvers[] = {"glpsol --lp p.lp -o answer",
                                          "glpsol --freemps p.mps -w answer",
                                          "glpsol --lp d.lp -o answer",
                                          "glpsol --freemps d.mps -o answer",
                                          "cbc p.lp -solve -printingOptions all -solution answer",
                                          "cbc d.mps -solve -printingOptions all -solution answer"};
    need_program("glpsol");
    need_program("cbc");
    shell("cp '%s' m.LG; for f in lp mps; do lpmap export m.LG -o p.$f; lpmap export m.LG --dual "
          "-o d.$f; done",
          source_path("instances/stall.LG"));
    for (size_t k = 0; k < COUNT_OF(solvers); k++) {
        const outcome run = shell("%s > log && lpmap explain m.LG --solution answer", solvers[k]);
        assert_contains(formatted("%s%s", run.out, run.err), "Complementary slackness holds");
        assert_contains(run.out, "has the value 22.537");
    }
    const outcome partial =
        shell("cbc p.lp -solve -solution answer > log; lpmap explain m.LG --solution answer");
    assert_int_equal(partial.code, 2);
    assert_contains(partial.err, "-printingOptions all");
}

/* In the layout of HiGHS. */
static outcome explain_pair(const char *mu, const char *phi) {
    put_file("answer",
             formatted("# Primal solution values\nmu(x0.1) 1\nmu(x1.1) 1\nmu(x0.1,x1.1) %s\n# Dual "
                       "solution values\n"
                       "mu(x0.1) 7\nagree(x0.0,x1) %s\nagree(x1.0,x0) -2\n# Basis\nmu(x0.0) 1\n",
                       mu, phi));
    return shell("lpmap explain '%s' --solution answer", source_path("instances/pair.LG"));
}

TEST(a_wrong_solution_fails) {
    assert_int_equal(explain_pair("1", "2").code, 0);
    assert_int_equal(explain_pair("1", "1").code, 1);
    assert_contains(explain_pair("1", "1").out, "Complementary slackness fails: entry 1 of node 0");
    assert_contains(explain_pair("0.5", "2").out, "not in the local polytope");
}

RUN_TESTS(T(each_exercise_has_its_property),
          T(sheets_differ_by_seed_and_only_a_solution_has_answers), T(solutions_and_slides_compile),
          T(a_solvers_solution_file_is_read_and_checked), T(a_wrong_solution_fails))
