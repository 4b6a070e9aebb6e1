/* Every export, read and solved by other programs. */
#include "support/support.h"

static const char *const suffixes[] = {"lp", "mps", "mod"};

static void require(const char *program) {
    if (shell("command -v %s", program).code != 0)
        skip();
}

static lpmap_export_notes exported(const lpmap_model *model, const char *path,
                                   lpmap_export_problem problem, lpmap_polytope polytope) {
    lpmap_export_notes notes;
    const lpmap_export_options options = {.problem = problem, .polytope = polytope};
    assert_ok(lpmap_export(model, path, &options, &notes, &test_error));
    return notes;
}

/* INFINITY if the primal is infeasible, or the dual unbounded. */
typedef double peer(const char *path, lpmap_export_problem problem);

static double sign_in(const char *path, lpmap_export_problem problem) {
    return problem == LPMAP_EXPORT_DUAL && strstr(path, ".mps") ? -1 : 1;
}

static double glpsol_optimum(const char *path, lpmap_export_problem problem) {
    const bool dual = problem == LPMAP_EXPORT_DUAL;
    const char *reader = strstr(path, ".lp")    ? "--lp"
                         : strstr(path, ".mod") ? "--math"
                                                : "--freemps";
    const outcome run = shell("glpsol %s %s %s -w answer", reader, path,
                              problem == LPMAP_EXPORT_INTEGER ? "" : "--nopresol");
    if (run.code != 0 || strstr(run.out, "warning"))
        fail_msg("%s", run.out);
    if (strstr(run.out, dual ? "UNBOUNDED" : "HAS NO "))
        return INFINITY;
    assert_contains(run.out, "OPTIMAL");
    const char *status = strstr(file_text("answer"), "\ns ") + 1;
    return sign_in(path, problem) * strtod(memrchr(status, ' ', strcspn(status, "\n")), NULL);
}

static double cbc_optimum(const char *path, lpmap_export_problem problem) {
    const bool dual = problem == LPMAP_EXPORT_DUAL;
    const outcome run = shell("rm -f answer; cbc %s -solve -solution answer", path);
    if (run.code != 0 || strstr(run.out, "###") || strstr(run.out, "not valid"))
        fail_msg("%s", run.out);
    const char *answer = file_text("answer"), *const solved = "Optimal - objective value";
    if (strncmp(answer, solved, strlen(solved)) == 0)
        return sign_in(path, problem) * strtod(answer + strlen(solved), NULL);
    assert_contains(answer, dual ? "nbounded" : "nfeasible");
    return INFINITY;
}

/* primal = dual = LP, and integer = MAP, in the first `formats` formats. Frees the model. */
static void assert_optima(lpmap_model *model, lpmap_polytope polytope, peer *optimum_of,
                          size_t formats) {
    lpmap_lp_solution lp;
    assert_ok(lpmap_solve_lp(model, &(lpmap_lp_options){.polytope = polytope}, &lp, &test_error));
    const double map = naive_optimum(model);
    const double tolerance = optimum_of == cbc_optimum ? 1e-8 : 1e-9; /* cbc prints 8 decimals */
    for (size_t k = 0; k < formats; k++)
        for (int problem = LPMAP_EXPORT_PRIMAL; problem <= LPMAP_EXPORT_INTEGER; problem++) {
            const char *path = formatted("m.%s", suffixes[k]);
            const double expected = problem == LPMAP_EXPORT_INTEGER ? map : lp.optimum;
            const lpmap_export_notes notes = exported(model, path, problem, polytope);
            assert_near(optimum_of(path, problem), expected, isinf(expected) ? 0 : tolerance);
            if (isfinite(lp.optimum))
                assert_int_equal(problem == LPMAP_EXPORT_DUAL ? notes.rows : notes.columns,
                                 lp.columns);
        }
    lpmap_lp_solution_free(&lp);
    lpmap_model_free(model);
}

/* A frustrated triangle with a forbidden pair and a dead label, two larger factors, a constant, and
 * names that collide, are too long, or mean something in one of the formats. */
static lpmap_model *awkward_model(void) {
    static const char *const names[] = {"a b",
                                        "a-b",
                                        "x5",
                                        "\xe9\x9b\xa8",
                                        "End \\input{x} $ % ' \" */ # ^^M <= 1e5: \\",
                                        NULL,
                                        "a very long name that goes on, one",
                                        "a very long name that goes on, two"};
    static const char *const labels[][3] = {
        {"1", NULL, "."},
        {"free", "free", "\xc3\xa9t\xc3\xa9"},
        {"an extremely long label: no", "an extremely long label: yes", "*"}};
    const double unequal[] = {1, 0, 9, 0, 1, 9, 9, INFINITY, 9};
    double larger[27];
    for (size_t k = 0; k < COUNT_OF(larger); k++)
        larger[k] = k % 5 == 4 ? INFINITY : (double)(k * k % 7) / 30 - 0.1;
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, COUNT_OF(names), 3, &test_error));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i])
            assert_ok(lpmap_builder_name_variable(builder, i, names[i], &test_error));
        const char *const *own = labels[i < 6 ? i / 2 : 2];
        for (size_t a = 0; a < 3; a++)
            if (own[a])
                assert_ok(lpmap_builder_name_label(builder, i, a, own[a], &test_error));
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, larger + (i == 1 ? 3 : i % 5 * 5),
                                          &test_error));
    }
    static const size_t edges[][2] = {{0, 3}, {3, 4}, {4, 0}};
    for (size_t k = 0; k < COUNT_OF(edges); k++)
        assert_ok(lpmap_builder_add_costs(builder, 2, edges[k], unequal, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 3, (size_t[]){2, 1, 5}, larger, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 3, (size_t[]){4, 6, 7}, larger, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 0, NULL, &(double){-2.5}, &test_error));
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static const char *const edge_cases[] = {
    "MARKOV 2 2 1 1  1 0  2 0.5 -1",                                          /* no factor */
    "MARKOV 2 2 2 1  2 0 1  4 0 0 0 0",                                       /* no cost */
    "MARKOV 3 2 2 2 2  2 0 1  3 0 1 2  4 inf inf inf inf  8 1 2 3 4 5 6 7 8", /* no live label */
    "MARKOV 1 2 2  1 0  0  2 1 2  1 inf"}; /* an infinite constant */

static void assert_all_optima(peer *optimum_of, size_t formats) {
    assert_optima(awkward_model(), LPMAP_POLYTOPE_LOCAL, optimum_of, formats);
    assert_optima(model_from_file(source_path("instances/empty-polytope.LG")), LPMAP_POLYTOPE_LOCAL,
                  optimum_of, formats);
    assert_optima(model_from_file(source_path("instances/triangle.LG")), LPMAP_POLYTOPE_MARGINAL,
                  optimum_of, formats);
    assert_optima(model_from_costs(edge_cases[3]), LPMAP_POLYTOPE_MARGINAL, optimum_of, formats);
    for (size_t k = 0; k < COUNT_OF(edge_cases); k++)
        assert_optima(model_from_costs(edge_cases[k]), LPMAP_POLYTOPE_LOCAL, optimum_of, formats);
}

TEST(glpsol_finds_our_optima_in_all_nine) {
    require("glpsol");
    lpmap_model *model = awkward_model();
    exported(model, "m.lp", LPMAP_EXPORT_PRIMAL, LPMAP_POLYTOPE_LOCAL);
    assert_true(glpsol_optimum("m.lp", LPMAP_EXPORT_PRIMAL) < naive_optimum(model) - 0.1);
    assert_optima(model, LPMAP_POLYTOPE_MARGINAL, glpsol_optimum, 3);
    assert_all_optima(glpsol_optimum, 3);
}

TEST(cbc_finds_our_optima_in_lp_and_mps) {
    require("cbc");
    assert_all_optima(cbc_optimum, 2);
    for (uint64_t seed = 1; seed <= 4; seed++)
        assert_optima(recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 5, 3, seed),
                      LPMAP_POLYTOPE_LOCAL, cbc_optimum, 2);
}

TEST(glpsol_finds_our_optima_on_campaign_cases) {
    require("glpsol");
    for (size_t index = 0, tried = 0; tried <= case_count(600) / 100; index++) {
        lpmap_model *model = seeded_case(13, index);
        const lpmap_summary summary = lpmap_summarize(model);
        const bool suits_glpsol = summary.typical_cost > 1e-2 && naive_magnitude(model) < 1e4;
        if (suits_glpsol && pow((double)summary.max_labels, (double)summary.variables) < 4e4) {
            assert_optima(model, LPMAP_POLYTOPE_LOCAL, glpsol_optimum, 3);
            tried++;
        } else {
            lpmap_model_free(model);
        }
    }
}

TEST(names_say_what_they_are_and_comments_pair_them) {
    lpmap_model *model = awkward_model();
    exported(model, "m.lp", LPMAP_EXPORT_PRIMAL, LPMAP_POLYTOPE_LOCAL);
    exported(model, "d.lp", LPMAP_EXPORT_DUAL, LPMAP_POLYTOPE_LOCAL);
    const char *primal = file_text("m.lp");
    assert_contains(primal, "\\ a_b~1 is variable 1, \"a-b\"\n");
    assert_contains(primal, "\\ x3 is variable 3, \"\xe9\x9b\xa8\"\n");
    assert_contains(primal, "\\ z(x5~5) is the dual variable of the row sum(x5~5)\n sum(x5~5):");
    assert_contains(primal, " sum(a_b): mu(a_b.1) + mu(a_b.1~1) + mu(a_b.2) = 1\n");
    assert_contains(primal, " mu(#4.");
    assert_contains(file_text("d.lp"),
                    " cost(a_b.1,x3.free): phi(a_b.1,x3) + phi(x3.free,a_b) <= 1\n");
    lpmap_model_free(model);
}

TEST(numbers_read_back_exactly) {
    static const char *const before[] = {"energy: ", "mu(x0.0) energy ", "'0' "};
    const double costs[] = {0.1 + 0.2, 1.0 / 3 * 1e-200, 1e249 / 7, 0x1.0000000000001p0};
    for (size_t k = 0; k < COUNT_OF(costs) * COUNT_OF(suffixes); k++) {
        const size_t format = k % COUNT_OF(suffixes);
        const double cost = costs[k / COUNT_OF(suffixes)];
        lpmap_model *model = model_from_costs(formatted("MARKOV 1 1 1  1 0  1 %.17g", cost));
        const char *path = formatted("m.%s", suffixes[format]);
        exported(model, path, LPMAP_EXPORT_PRIMAL, LPMAP_POLYTOPE_LOCAL);
        const char *data = strstr(file_text(path), format == 2 ? "param theta :=" : "\n");
        assert_near(strtod(strstr(data, before[format]) + strlen(before[format]), NULL), cost, 0);
        lpmap_model_free(model);
    }
}

static void assert_compiles(lpmap_model *model, lpmap_export_problem problem,
                            lpmap_polytope polytope) {
    exported(model, "m.tex", problem, polytope);
    const outcome run =
        shell("pdflatex -interaction=nonstopmode -no-shell-escape -draftmode m.tex");
    if (run.code != 0 || strstr(run.out, "Overfull"))
        fail_msg("%s", run.out);
    lpmap_model_free(model);
}

TEST(the_latex_compiles_and_fits_its_pages) {
    require("pdflatex");
    assert_compiles(awkward_model(), LPMAP_EXPORT_PRIMAL, LPMAP_POLYTOPE_LOCAL);
    assert_compiles(recipe_model(LPMAP_GRAPH_CHAIN, LPMAP_COSTS_DENSE, 5, 3, 1),
                    LPMAP_EXPORT_INTEGER, LPMAP_POLYTOPE_MARGINAL);
    assert_compiles(model_from_costs(edge_cases[2]), LPMAP_EXPORT_DUAL, LPMAP_POLYTOPE_LOCAL);
}

TEST(the_command_reports_and_refuses) {
    put_file("m.LG", "MARKOV 2 2 2 1  2 0 1  4 0 1 2 3");
    const outcome dual = shell("lpmap export m.LG -o D.MPS --dual --json");
    json_t *report = json_of(dual, 0);
    assert_contains(dual.err, "negated");
    assert_string_equal(text_at(report, "format"), "mps");
    assert_near(number_at(report, "rows"), 8, 0);
    assert_near(number_at(report, "columns"), 6, 0);
    assert_string_equal(shell("lpmap export m.LG -o - --to mps --dual").out, file_text("D.MPS"));
    assert_string_equal(shell("lpmap export m.LG -o d.mps.gz --dual >&2; gzip -dc d.mps.gz").out,
                        file_text("D.MPS"));

    static const char *const refusals[][2] = {
        {"m.LG", "needs -o"},
        {"m.LG -o m.txt", ".lp, .mps, .mod or .tex"},
        {"m.LG -o -", "--to"},
        {"m.LG -o - --to lp --json", "standard output"},
        {"m.LG -o m.lp --dual --integer", "no dual"},
        {"m.LG -o absent/m.lp", "cannot create"},
        {"big.LG -o old.tex", "limit of 500 for LaTeX"},
        {"big.LG -o m.lp --polytope marginal", "one for each labeling"}};
    put_file("old.tex", "old");
    assert_int_equal(shell("lpmap generate grid --size 9 -o big.LG").code, 0);
    for (size_t k = 0; k < COUNT_OF(refusals); k++) {
        const outcome result = shell("lpmap export %s", refusals[k][0]);
        assert_int_equal(result.code, 2);
        assert_contains(result.err, refusals[k][1]);
    }
    assert_string_equal(file_text("old.tex"), "old");
}

RUN_TESTS(T(glpsol_finds_our_optima_in_all_nine), T(cbc_finds_our_optima_in_lp_and_mps),
          T(glpsol_finds_our_optima_on_campaign_cases),
          T(names_say_what_they_are_and_comments_pair_them), T(numbers_read_back_exactly),
          T(the_latex_compiles_and_fits_its_pages), T(the_command_reports_and_refuses))
