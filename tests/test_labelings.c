/* Labeling files, the judgement of a labeling alone, and what reports say of conflicts and names.
 */
#include "support/support.h"

#include <unistd.h>

#define INSTANCE(name) formatted("'%s'", source_path("instances/" name))

/* Rain (no, yes), wind ("+1", "-1", "1"), and a variable with no names. */
static lpmap_model *named_model(void) {
    static const char *const winds[] = {"+1", "-1", "1"};
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    for (size_t labels = 2; labels <= 4; labels++)
        assert_ok(lpmap_builder_add_variables(builder, 1, labels, &test_error));
    assert_ok(lpmap_builder_name_variable(builder, 0, "rain", &test_error));
    assert_ok(lpmap_builder_name_variable(builder, 1, "wind", &test_error));
    assert_ok(lpmap_builder_name_label(builder, 0, 0, "no", &test_error));
    assert_ok(lpmap_builder_name_label(builder, 0, 1, "yes", &test_error));
    for (size_t a = 0; a < 3; a++)
        assert_ok(lpmap_builder_name_label(builder, 1, a, winds[a], &test_error));
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

TEST(every_form_of_a_labeling_reads_alike) {
    static const struct {
        const char *text;
        size_t solutions;
    } forms[] = {{"1 0 3", 1},           {"\xEF\xBB\xBF# best\r\n1\r\n0\r\n\r\n3\r\n", 1},
                 {"[1, 0, 3]\n", 1},     {"1.000e+00\n0.0\n3.0\n", 1},
                 {"yes +1 3", 1},        {"rain=yes wind=+1 x2=3", 1},
                 {"0 1 2\n1 0 3\n", 2},  {"MPE\n3 1 0 3\n", 1},
                 {"map\n1\n3 1 0 3", 1}, {"MPE\n1\n3 0 0 0\n-BEGIN-\n1\n3 1 0 3\n", 2}};
    lpmap_model *model = named_model();
    size_t labeling[3], solutions;
    for (size_t k = 0; k < COUNT_OF(forms); k++) {
        memset(labeling, 0, sizeof labeling);
        assert_ok(lpmap_read_labeling(model, put_file("a.sol", forms[k].text), labeling, &solutions,
                                      &test_error));
        assert_memory_equal(labeling, ((size_t[]){1, 0, 3}), sizeof labeling);
        assert_int_equal(solutions, forms[k].solutions);
    }
    assert_ok(lpmap_read_labeling(model, put_file("a.sol", "0 1 0"), labeling, NULL, &test_error));
    assert_int_equal(labeling[1], 1);
    assert_ok(lpmap_read_labeling(model, put_file("a", "0 wind=1 0"), labeling, NULL, &test_error));
    assert_int_equal(labeling[1], 2);
    lpmap_model_free(model);
}

TEST(one_variable_is_not_taken_for_a_sample_count) {
    static const char *const texts[] = {"MPE\n1 0", "MPE\n1 1", "MPE\n1\n1 0", "MPE\n1\n1 1"};
    lpmap_model *model = model_from_costs("MARKOV 1 2 0");
    for (size_t k = 0, label; k < COUNT_OF(texts); k++) {
        assert_ok(lpmap_read_labeling(model, put_file("a", texts[k]), &label, NULL, &test_error));
        assert_int_equal(label, k % 2);
    }
    lpmap_model_free(model);
}

TEST(a_labeling_that_does_not_fit_is_refused) {
    static const char *const cases[][2] = {
        {"", "a.sol:1: the file is empty"},
        {"1 0", "ends after 2 labels, but the model has 3"},
        {"1 0 3 1 0 3", "more labels than the model's 3"},
        {"1\n0\n1\n1\n0\n1\n", "more labels"},
        {"1 0 3\n1 0", "a.sol:2: the labeling ends after 2"},
        {"2 0 3", "variable 0 has the labels 0 to 1, not '2'"},
        {"1 0 -1", "not '-1'"},
        {"1 0 inf", "not 'inf'"},
        {"1 0 nan", "'nan' is neither"},
        {"1 0 0.5", "'0.5' is neither"},
        {"rain= 0 0", "expected variable=label"},
        {"wind=0 rain=0 0", "expected variable=label"},
        {"MPE", "the file ends"},
        {"MPE\n2 1 0", "has 2 variables, but the model has 3"},
        {"MPE\n3 1 0 3 0", "more labels"},
        {"MPE\n3 1 0 3\n-BEGIN-\n3 1", "a.sol:4: the labeling ends after 1"}};
    lpmap_model *model = named_model();
    size_t labeling[3];
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_refused(
            lpmap_read_labeling(model, put_file("a.sol", cases[k][0]), labeling, NULL, &test_error),
            LPMAP_ERROR_INPUT, cases[k][1]);
    assert_refused(lpmap_write_labeling(model, (size_t[]){0, 3, 0}, "b.sol", &test_error),
                   LPMAP_ERROR_INPUT, "label 3 of variable 1");
    lpmap_model_free(model);
}

static bool next_labeling(const lpmap_model *model, size_t *labeling) {
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        if (++labeling[i] < lpmap_label_count(model, i))
            return true;
        labeling[i] = 0;
    }
    return false;
}

static lpmap_quality checked_quality(const lpmap_model *model, const lpmap_truth *truth,
                                     const size_t *labeling, double optimum) {
    const double energy = naive_energy(model, labeling);
    const double rounding = 1e-9 * naive_magnitude(model);
    lpmap_assessment found;
    assert_ok(lpmap_assess_labeling(model, truth, labeling, &found, &test_error));
    assert_near(found.energy, energy, rounding);
    assert_int_equal(found.quality == LPMAP_QUALITY_FORBIDDEN, energy == INFINITY);
    if (found.quality == LPMAP_QUALITY_OPTIMAL)
        assert_near(energy, optimum, 1e-11 * fabs(optimum) + 1e-6 * truth->summary.typical_cost);
    if (found.quality == LPMAP_QUALITY_SUBOPTIMAL)
        assert_true(found.excess > 0 && energy - found.excess >= optimum - rounding);
    if (isfinite(energy))
        assert_near(found.gap.total, energy - truth->lp.optimum, rounding);
    return found.quality;
}

/* Each case is judged with MAP known, and then with the LP alone, as a large model is. */
TEST(labelings_are_judged_as_brute_force_judges_them) {
    size_t seen[4] = {0};
    for (size_t index = 0; index < case_count(200); index++) {
        lpmap_model *model = seeded_case(41, index);
        lpmap_truth truth;
        assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
        lpmap_truth lp_alone = {.summary = truth.summary, .lp = truth.lp};
        const double optimum = naive_optimum(model);
        size_t labeling[64] = {0}, tried = 0;
        assert_true(lpmap_variable_count(model) <= COUNT_OF(labeling));
        do {
            assert_int_not_equal(checked_quality(model, &truth, labeling, optimum),
                                 LPMAP_QUALITY_UNDECIDED);
            seen[checked_quality(model, &lp_alone, labeling, optimum)]++;
        } while (++tried < 100 && next_labeling(model, labeling));
        if (truth.map_labeling)
            assert_int_equal(checked_quality(model, &truth, truth.map_labeling, optimum),
                             LPMAP_QUALITY_OPTIMAL);
        lpmap_truth_free(&truth);
        lpmap_model_free(model);
    }
    for (size_t k = 0; k < COUNT_OF(seen); k++)
        assert_true(seen[k] > 0);
}

static const json_t *first_answer(outcome result, int code) {
    return json_array_get(json_object_get(json_of(result, code), "labelings"), 0);
}

TEST(huge_costs_do_not_make_a_worse_labeling_optimal) {
    /* A constant of 1e15, and an unused cost of 1e12 beside a difference of 1e-3. */
    put_file("m.uai", "MARKOV 1 3 2 0 1 0 1 1e15 3 0 0.001 1e12");
    const json_t *answer =
        first_answer(shell("echo 1 | lpmap verify m.uai --values cost --labeling - --json"), 0);
    assert_string_equal(text_at(answer, "outcome"), "suboptimal");
    assert_near(number_at(answer, "excess"), 0.001, 1e-15);
    assert_near(number_at(json_object_get(answer, "gap"), "total"), 0.001, 1e-15);
    const json_t *largest = json_object_get(json_object_get(answer, "gap"), "largest");
    assert_string_equal(text_at(json_array_get(largest, 0), "place"), "node 0");
}

TEST(verify_says_where_the_slack_sits_and_fails_a_forbidden_labeling) {
    put_file("m.uai", "MARKOV 2 2 3 1 2 0 1 6 0 7 inf 0 7 7");
    put_file("dear.sol", "1 1");
    put_file("forbidden.sol", "0 2");
    outcome result = shell("lpmap verify m.uai --values cost --labeling dear.sol");
    assert_int_equal(result.code, 0);
    assert_contains(result.out, "suboptimal: the best labeling costs 7 less");
    assert_contains(result.out, "7 above the LP");
    assert_contains(result.out, "dear.sol is not optimal");
    assert_contains(result.out, "\nslack ");
    assert_null(strstr(result.out, "trws"));
    result = shell("lpmap verify m.uai --values cost --labeling forbidden.sol --solver trws");
    assert_int_equal(result.code, 1);
    assert_contains(result.out, "forbidden by edge 0-1");
    assert_contains(result.out, "trws");
    const json_t *answer =
        first_answer(shell("lpmap verify m.uai --values cost --labeling forbidden.sol --json"), 1);
    assert_true(json_is_false(json_object_get(answer, "passed")));
    assert_near(number_at(answer, "energy"), INFINITY, 0);
    assert_int_equal(shell("lpmap verify - --labeling - < m.uai").code, 2);
}

TEST(without_the_lp_a_labeling_is_neither_passed_nor_optimal) {
    shell("lpmap generate grid --size 20x20 -o g.LG; lpmap solve g.LG --write-labeling g.sol");
    const json_t *answer =
        first_answer(shell("lpmap verify g.LG --labeling g.sol --time-limit 1e-9 --json"), 3);
    assert_true(json_is_null(json_object_get(answer, "passed")));
    assert_string_equal(text_at(answer, "outcome"), "undecided");
}

TEST(solve_writes_labelings_that_verify_reads) {
    put_file("m.uai", "MARKOV 2 2 3 1 2 0 1 6 1 1 1 1 1 9");
    assert_int_equal(shell("lpmap solve m.uai --write-labeling a.Mpe").code, 0);
    assert_string_equal(file_text("a.Mpe"), "MPE\n2 1 2\n");
    assert_string_equal(shell("lpmap solve m.uai --write-labeling -").out, "1 2\n");
    assert_string_equal(
        text_at(first_answer(shell("lpmap verify m.uai --labeling a.Mpe --json"), 0), "outcome"),
        "optimal");
    assert_int_equal(shell("lpmap solve m.uai --write-labeling - --json").code, 2);
    const outcome lost = shell("lpmap solve m.uai --write-labeling absent/a.sol");
    assert_int_equal(lost.code, 2);
    assert_contains(lost.err, "absent/a.sol: cannot create");
    put_file("none.uai", "MARKOV 1 2 1 1 0 2 0 0");
    assert_contains(shell("lpmap solve none.uai --write-labeling none.sol").err, "not written");
    assert_int_not_equal(access("none.sol", F_OK), 0);
}

TEST(the_answer_of_toulbar2_is_optimal_though_the_lp_is_loose) {
    if (shell("command -v toulbar2").code != 0)
        skip();
    shell("toulbar2 %s -w=peer.sol", INSTANCE("spin-glass.LG"));
    const json_t *answer = first_answer(
        shell("lpmap verify %s --labeling peer.sol --json", INSTANCE("spin-glass.LG")), 0);
    assert_string_equal(text_at(answer, "outcome"), "optimal");
    assert_true(number_at(json_object_get(answer, "gap"), "total") > 0.5);
}

static bool term_forbids(const lpmap_model *model, size_t term, const size_t *labeling) {
    if (term < lpmap_variable_count(model))
        return lpmap_unary_costs(model, term)[labeling[term]] == INFINITY;
    const size_t factor = term - lpmap_variable_count(model);
    size_t labels[LPMAP_MAX_ARITY];
    for (size_t k = 0; k < lpmap_factor_arity(model, factor); k++)
        labels[k] = labeling[lpmap_factor_scope(model, factor)[k]];
    return lpmap_factor_cost(model, factor, labels) == INFINITY;
}

TEST(the_terms_of_a_conflict_alone_forbid_every_labeling) {
    size_t indirect = 0;
    for (size_t index = 0; index < case_count(4000); index++) {
        lpmap_model *model = seeded_case(43, index);
        const lpmap_conflict *conflict = lpmap_model_conflict(model);
        assert_int_equal(conflict != NULL, lpmap_summarize(model).infeasible);
        size_t labeling[64] = {0};
        for (bool more = conflict && conflict->variable != LPMAP_NONE; more;
             more = next_labeling(model, labeling)) {
            bool forbidden = false;
            for (size_t k = 0; k < conflict->term_count; k++)
                forbidden |= term_forbids(model, conflict->terms[k], labeling);
            assert_true(forbidden);
        }
        indirect += conflict && conflict->term_count > conflict->direct_count;
        lpmap_model_free(model);
    }
    assert_true(indirect > 0);
}

TEST(every_command_names_the_conflict) {
    /* 0 must be 0, 2 must be 1, and both equal 1. Node 3 forbids a label too, but has no part. */
    put_file("m.uai", "MARKOV 4 2 2 2 2 5 1 0 1 2 1 3 2 0 1 2 1 2 "
                      "2 1 0 2 0 1 2 0 1 4 1 0 0 1 4 1 0 0 1");
    static const char *const commands[] = {"info", "solve", "lp", "verify", "convert -o m.LG"};
    for (size_t k = 0; k < COUNT_OF(commands); k++) {
        assert_contains(shell("lpmap %s m.uai", commands[k]).out,
                        "variable 1 runs out of labels, through edge 0-1 and edge 1-2\n"
                        "           after other variables lost labels through node 2 and node 0\n");
        const json_t *conflict =
            json_object_get(json_of(shell("lpmap %s m.uai --json", commands[k]), 0), "conflict");
        assert_near(number_at(conflict, "variable"), 1, 0);
        assert_int_equal(json_array_size(json_object_get(conflict, "factors")), 2);
        assert_int_equal(json_array_size(json_object_get(conflict, "earlier")), 2);
    }
}

TEST(a_name_cannot_command_a_terminal_or_reorder_a_report) {
    static const char *const cases[][2] = {
        {"a\xC2\x9B", "U+009B"}, {"a\xE2\x80\xA8", "U+2028"}, {"a\xE2\x81\xA9", "U+2069"}};
    lpmap_builder *builder;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, 1, 2, &test_error));
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_refused(lpmap_builder_name_variable(builder, 0, cases[k][0], &test_error),
                       LPMAP_ERROR_INPUT, cases[k][1]);
    assert_ok(lpmap_builder_name_variable(builder, 0, "\xC2\xB0 \xE2\x80\x94 \xE2", &test_error));
    lpmap_builder_free(builder);
}

TEST(reports_show_names_safely) {
    put_file("m.cfn", "{ problem { name m mustbe <9 } variables { rain [ no yes ] \"a=b\" 2 "
                      "caf\xE9 [ \"<%s>\" ] } functions { f { scope [ rain 1 ] costs [ 1 2 0 3 ] } "
                      "g { scope [ 2 ] costs [ 0 ] } h { scope [ 0 2 ] costs [ inf 0 ] } } }");
    assert_contains(shell("lpmap solve m.cfn").out, "rain=yes \"a=b\"=0 caf\xE9=<%s>\n");
    put_file("a.sol", "rain=no 0 0");
    assert_contains(shell("lpmap verify m.cfn --labeling a.sol").out, "by edge rain-caf\xE9 (h)\n");
    const json_t *names =
        json_object_get(json_of(shell("lpmap verify m.cfn --labeling a.sol --json"), 1), "names");
    assert_string_equal(json_string_value(json_array_get(json_object_get(names, "variables"), 2)),
                        "caf?");
}

RUN_TESTS(T(reports_show_names_safely), T(every_form_of_a_labeling_reads_alike),
          T(one_variable_is_not_taken_for_a_sample_count),
          T(a_labeling_that_does_not_fit_is_refused),
          T(labelings_are_judged_as_brute_force_judges_them),
          T(huge_costs_do_not_make_a_worse_labeling_optimal),
          T(verify_says_where_the_slack_sits_and_fails_a_forbidden_labeling),
          T(without_the_lp_a_labeling_is_neither_passed_nor_optimal),
          T(solve_writes_labelings_that_verify_reads),
          T(the_answer_of_toulbar2_is_optimal_though_the_lp_is_loose),
          T(the_terms_of_a_conflict_alone_forbid_every_labeling),
          T(every_command_names_the_conflict),
          T(a_name_cannot_command_a_terminal_or_reorder_a_report))
