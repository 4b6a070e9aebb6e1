/* Explanations against plain arithmetic and enumeration, the command, and the lessons. */
#include "support/support.h"

#include <lpmap/history.h>

#include <glob.h>
#include <sys/stat.h>

enum { MOST_PHI = LPMAP_TINY_ENTRIES * LPMAP_TINY_TERMS };

typedef void explanation_checker(const lpmap_explanation *whole, double tolerance);

static void for_each_tiny_case(uint64_t seed, explanation_checker *check) {
    static const char *const names[] = {"trws", "mplp++", "diffusion", "brute"};
    lpmap_subject subjects[COUNT_OF(names)];
    for (size_t k = 0; k < COUNT_OF(names); k++)
        subjects[k] = (lpmap_subject){.solver = lpmap_solver_named(names[k])};
    size_t tried = 0;
    for (size_t index = 0; tried < case_count(80); index++) {
        lpmap_model *model = seeded_case(seed, index);
        if (lpmap_is_tiny(model) && lpmap_summarize(model).log10_labelings < 4) {
            const lpmap_explain_options options = {.solving.iterations = 1 + index % 12,
                                                   .steps = 1 + index % 30};
            lpmap_truth truth;
            lpmap_explanation *whole;
            assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
            assert_ok(lpmap_explain(model, &truth, subjects, COUNT_OF(names), &options, &whole,
                                    &test_error));
            check(whole, 1e-9 * naive_magnitude(model));
            lpmap_explanation_free(whole);
            lpmap_truth_free(&truth);
            tried++;
        }
        lpmap_model_free(model);
    }
}

/* Does what a student would: adds up the moves, and sums the minima. */
static void check_history(const lpmap_explanation *whole, size_t solver, double tolerance) {
    const lpmap_history *history = &whole->histories[solver];
    static double phi[MOST_PHI];
    memset(phi, 0, sizeof phi);
    for (size_t n = 1; n < history->frame_count; n++) {
        const lpmap_frame *frame = &history->frames[n];
        assert_int_equal(frame->first_step, frame[-1].last_step + 1);
        for (const lpmap_move *move = frame->moves; move < frame->moves + frame->move_count; move++)
            for (size_t a = 0; a < lpmap_label_count(whole->model, move->link->variable); a++) {
                phi[move->link->offset + a] += move->amount[a];
                assert_near(move->phi[a], phi[move->link->offset + a], tolerance);
            }
        double gain = 0;
        for (size_t k = 0; k < frame->change_count; k++)
            gain += frame->changes[k].least_after - frame->changes[k].least_before;
        assert_near(frame->bound, naive_bound(whole->model, phi), tolerance);
        assert_near(frame->bound, frame[-1].bound + gain, tolerance);
    }
    const lpmap_frame *last = &history->frames[history->frame_count - 1];
    assert_int_equal(last->last_step, whole->verdicts[solver].steps);
    assert_near(last->energy, whole->verdicts[solver].energy, tolerance);
}

static void check_histories(const lpmap_explanation *whole, double tolerance) {
    for (size_t k = 0; k < whole->count && !whole->truth->summary.infeasible; k++)
        check_history(whole, k, tolerance);
}

TEST(the_moves_add_up_to_every_bound) {
    for_each_tiny_case(1, check_histories);
}

static size_t called_optimal, called_otherwise;

static void check_account(const lpmap_explanation *whole, const lpmap_account *account,
                          double tolerance) {
    const lpmap_chain *chain = &account->chain;
    assert_int_equal(strstr(account->conclusion, "optimal") != NULL, account->optimal);
    assert_near(chain->map, naive_optimum(whole->model), tolerance);
    if (!account->labeling)
        return;
    lpmap_assessment assessment;
    assert_ok(lpmap_assess_labeling(whole->model, whole->truth, account->labeling, &assessment,
                                    &test_error));
    assert_int_equal(account->optimal, assessment.quality == LPMAP_QUALITY_OPTIMAL);
    ++*(account->optimal ? &called_optimal : &called_otherwise);
    assert_near(chain->energy, naive_energy(whole->model, account->labeling), tolerance);
    assert_near(chain->dual_gap, chain->lp - chain->bound, tolerance);
    assert_near(chain->integrality_gap, chain->map - chain->lp, tolerance);
    assert_near(chain->rounding_gap, chain->energy - chain->map, tolerance);
    if (account->phi)
        assert_near(account->gap.total, chain->energy - naive_bound(whole->model, account->phi),
                    tolerance);
}

static void check_accounts(const lpmap_explanation *whole, double tolerance) {
    check_account(whole, &whole->best, tolerance);
    for (size_t k = 0; k < whole->count; k++)
        check_account(whole, &whole->histories[k].ending, tolerance);
}

TEST(the_gaps_add_up_and_only_the_optimum_is_called_optimal) {
    for_each_tiny_case(2, check_accounts);
    assert_true(called_optimal > 0 && called_otherwise > 0);
}

/* ---- The command ---- */

static outcome explain(const char *model, const char *options) {
    return shell("lpmap explain '%s/%s' %s", source_path("instances"), model, options);
}

TEST(a_solver_is_not_taken_at_its_word) {
    put_file("boast.trace", "lpmap-trace 1\nbound 3\nlabeling 0 0\nenergy 3\nstep\noptimal\n");
    const outcome result = explain("pair.LG", "--trace boast.trace");
    assert_int_equal(result.code, 1);
    assert_contains(result.out, "it claims the bound 3\n");
    assert_contains(result.out, "dual gap -1\n");
    assert_contains(result.out, "its energy is 1 above MAP");
    assert_contains(result.out, "FAILED weak-duality at step 1");
    assert_null(strstr(result.out, "The labeling is optimal"));
}

TEST(a_late_failure_gets_its_own_step) {
    shell("{ echo lpmap-trace 1; echo 'phi 0 1 : 0 0'; yes step | head -n 4999; "
          "echo 'phi 0 1 : 5 0'; yes step | head -n 500; } >late.trace");
    const outcome result = explain("pair.LG", "--trace - --steps 1 <late.trace");
    assert_int_equal(result.code, 1);
    assert_contains(result.out, "steps 2 to 4999: the bound stays at 0\n"
                                "step 5000: the bound FALLS from 0 to -3\n"
                                "  edge 0-1 gives node 0 [5 0]\n"
                                "    node 0     [0 2] -> [5 2]  min 0 -> 2\n"
                                "    edge 0-1   [0 4; 4 0] -> [-5 -1; 4 0]  min 0 -> -5\n"
                                "steps 5001 to 5499: the bound stays at -3\n");
}

TEST(infeasible_models_are_explained) {
    assert_contains(explain("empty-polytope.LG", "").out, "This phi proves it");
    put_file("dead.uai", "MARKOV 2 2 2 2 1 0 2 0 1 2 0 1 4 1 1 0 0");
    const outcome result = shell("lpmap explain dead.uai --solver trws");
    assert_int_equal(result.code, 0);
    assert_contains(result.out, "No labeling is finite: the forbidden entries leave node");
}

TEST(without_the_lp_a_solver_gives_the_bound) {
    shell("lpmap generate grid --size 12x12 --labels 4 --coupling 4 -o grid.LG");
    const json_t *report = json_of(shell("lpmap explain grid.LG --time-limit 1e-9 --json"), 3);
    const json_t *best = json_object_get(report, "best");
    const json_t *trws = json_array_get(json_object_get(report, "solvers"), 0);
    assert_true(json_is_null(json_object_get(best, "lp")));
    assert_true(json_is_false(json_object_get(best, "optimal")));
    assert_near(number_at(best, "bound"), number_at(trws, "bound"), 1e-12);
    assert_contains(text_at(best, "conclusion"), "The LP was not solved");
}

TEST(wrong_calls_get_exit_2_and_a_reason) {
    static const char *const calls[][2] = {
        {"--steps 3", "need a solver"},
        {"-o page.html --steps 3", "--steps is for the terminal"},
        {"-o - --json", "both write to standard output"},
        {"--solver dp", "dp cannot take this model"},
        {"--trace - --trace -", "only one of the files"},
        {"$(yes -- --solver=trws | head -n 17)", "at most 16 solvers"},
        {"-o nowhere/page.html", "nowhere/page.html: cannot create"}};
    for (size_t k = 0; k < COUNT_OF(calls); k++) {
        const outcome result = explain("triangle.LG", calls[k][0]);
        assert_int_equal(result.code, 2);
        assert_contains(result.err, calls[k][1]);
    }
}

/* Every '<' takes six bytes on a page, and each step repeats the names of its tables. */
static lpmap_model *chain_with_long_names(void) {
    enum { NODES = 800 };
    static const double unary[] = {0, 1}, edge[] = {1, 0, 0, 1};
    char name[LPMAP_MAX_NAME + 1] = "";
    memset(name, '<', LPMAP_MAX_NAME);
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, NODES, 2, &test_error));
    for (size_t i = 0; i < NODES; i++) {
        assert_ok(lpmap_builder_name_variable(builder, i, name, &test_error));
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, unary, &test_error));
        if (i > 0)
            assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){i - 1, i}, edge, &test_error));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

TEST(a_page_drops_detail_to_stay_under_its_limit) {
    lpmap_model *model = chain_with_long_names();
    const lpmap_subject trws = {.solver = lpmap_solver_named("trws")};
    const lpmap_explain_options options = {.steps = LPMAP_MAX_EXPLAINED_STEPS};
    lpmap_truth truth;
    lpmap_explanation *whole;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    assert_ok(lpmap_explain(model, &truth, (lpmap_subject[]){trws, trws, trws}, 3, &options, &whole,
                            &test_error));
    assert_ok(lpmap_write_page(whole, NULL, "long.html", &test_error));
    struct stat page;
    assert_int_equal(stat("long.html", &page), 0);
    assert_in_range(page.st_size, 1, LPMAP_MAX_PAGE_BYTES - 1);
    assert_contains(file_text("long.html"), "\"brief\":true");
    assert_contains(file_text("long.html"), "\"brief\":false");
    lpmap_explanation_free(whole);
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

/* ---- The lessons ---- */

/* Each command of a console block must print just what follows it there. */
static void check_transcript(const char *path) {
    const char *shown = shell("sed -n '/^```console/,/^```$/p' '%s' | grep -v '^```'", path).out;
    const char *printed = "";
    assert_true(shown[0] == '$');
    for (const char *line = shown; *line; line = strchr(line, '\n') + 1)
        if (line[0] == '$') {
            const char *command = formatted("%.*s", (int)strcspn(line + 2, "\n"), line + 2);
            const outcome result = shell("%s", command);
            printed = formatted("%s$ %s\n%s%s", printed, command, result.out, result.err);
        }
    assert_string_equal(printed, shown);
}

TEST(the_lessons_print_what_they_show) {
    glob_t lessons;
    shell("ln -s '%s' '%s' .", source_path("instances"), source_path("docs"));
    assert_int_equal(glob("docs/lessons/[1-9]*.md", 0, NULL, &lessons), 0);
    assert_int_equal(lessons.gl_pathc, 10);
    for (size_t k = 0; k < lessons.gl_pathc; k++)
        check_transcript(lessons.gl_pathv[k]);
    globfree(&lessons);
    check_transcript("docs/explain.md");
}

RUN_TESTS(T(the_moves_add_up_to_every_bound),
          T(the_gaps_add_up_and_only_the_optimum_is_called_optimal),
          T(a_solver_is_not_taken_at_its_word), T(a_late_failure_gets_its_own_step),
          T(infeasible_models_are_explained), T(without_the_lp_a_solver_gives_the_bound),
          T(wrong_calls_get_exit_2_and_a_reason), T(a_page_drops_detail_to_stay_under_its_limit),
          T(the_lessons_print_what_they_show))
