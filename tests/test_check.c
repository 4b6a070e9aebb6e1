/* The checker of certificates: what it accepts must be true, and what is valid it must accept. */
#include "io/logarithm.h"
#include "support/proofs.h"
#include "support/verdicts.h"

#include <mpfr.h>

#define HEADER "lpmap-certificate 1\n"

/* The labelings 0 0 0, 0 0 1, 0 1 1 and their opposites cost 1, and the two others 3. */
#define TRIANGLE "MARKOV 3 2 2 2 3 2 0 1 2 1 2 2 0 2  4 0 1 1 0  4 0 1 1 0  4 1 0 0 1"
#define GATHER "move 0 1 to 0 1 2 : min\nmove 1 2 to 0 1 2 : min\nmove 0 2 to 0 1 2 : min\n"

static lpmap_proof_verdict verdict_on(const lpmap_model *model, const char *text) {
    lpmap_proof_verdict verdict;
    assert_ok(lpmap_check_certificate(model, 0, put_proof(text), &verdict, &test_error));
    return verdict;
}

static void assert_proves(const char *costs, const char *records, const char *summary) {
    lpmap_model *model = model_from_costs(costs);
    lpmap_proof_verdict verdict = verdict_on(model, formatted(HEADER "%s\nend", records));
    assert_string_equal(verdict.reason, "");
    assert_string_equal(summary_of(&verdict), summary);
    assert_verdict_is_true(model, &verdict);
    lpmap_proof_verdict_free(&verdict);
    lpmap_model_free(model);
}

static void assert_rejected(const char *costs, const char *text, size_t line, const char *reason) {
    lpmap_model *model = model_from_costs(costs);
    const lpmap_proof_verdict verdict = verdict_on(model, text);
    assert_contains(verdict.reason, reason);
    assert_ptr_equal(strstr(verdict.reason, formatted("proof:%zu: ", line)), verdict.reason);
    assert_null(strstr(verdict.reason + 1, "proof:"));
    assert_int_equal(verdict.status, LPMAP_PROOF_REJECTED);
    assert_int_equal(verdict.line, line);
    assert_verdict_is_true(model, &verdict);
    lpmap_model_free(model);
}

/* ---- Valid proofs ---- */

static const char *documented_example(void) {
    const char *start = strstr(file_text(source_path("docs/certificates.md")), HEADER);
    return formatted("%.*s", (int)strcspn(start, "`"), start);
}

TEST(each_rule_has_its_documented_effect) {
    assert_proves(TRIANGLE, "leaf", "bounded 0 inf");
    assert_proves(TRIANGLE, "leaf\nlabeling 0 0 0", "bounded 0 1");
    assert_proves(TRIANGLE, "labeling 0 0 0\n" GATHER "leaf", "optimal 1 1");
    assert_proves(TRIANGLE, GATHER "drop 0 1 2\nleaf", "bounded 1 inf");
    assert_proves(TRIANGLE, "drop 0 1\n" GATHER "leaf", "bounded 0 inf");
    assert_proves(TRIANGLE, "unit -2\nmove 0 1 to 0 : 1 -2\nleaf", "bounded -3/4 inf");
    /* What the first node gathered is gone in the second. */
    assert_proves(TRIANGLE, "branch 0 : 1\n" GATHER "leaf\nleaf", "bounded 0 inf");
    assert_proves(TRIANGLE, GATHER "branch 0 : 1\nleaf\nleaf", "bounded 1 inf");
    assert_proves("MARKOV 1 3 1 1 0 3 5 9 7", "unit 0\nbranch 0 : 1\nleaf\nmove 0 to : 2\nleaf",
                  "bounded 5 inf");
    assert_proves("MARKOV 2 2 2 2 1 0 2 0 1 2 inf 0 4 0 0 inf inf", "leaf", "bounded 0 inf");
    assert_proves("MARKOV 2 2 2 2 1 0 2 0 1 2 inf 0 4 0 0 inf inf", "move 0 1 to 0 : min\nleaf",
                  "infeasible inf inf");
}

TEST(a_proof_as_people_save_it_reads_the_same) {
    lpmap_model *model = model_from_costs(TRIANGLE);
    lpmap_proof_verdict verdict =
        verdict_on(model, "\xEF\xBB\xBF# note\r\nLPMAP-Certificate 1\r\n\r\n Unit\t-1 \r"
                          "MOVE 0 1 TO 0:1 -02#note\nBranch 0:1\nleaf\nLeaf\nEND # note");
    assert_string_equal(summary_of(&verdict), "bounded 0 inf");
    lpmap_proof_verdict_free(&verdict);
    lpmap_model_free(model);
}

TEST(only_a_gap_under_the_granularity_is_closed) {
    const char *costs = "MARKOV 2 2 1 1 1 0 2 1 7"; /* the granularity is 6 */
    const char *proof = "unit %d\nlabeling %d 0\nmove 0 to 0 1 : %s\nleaf";
    assert_proves(costs, formatted(proof, 0, 0, "0 -5"), "optimal 1 1");
    assert_proves(costs, formatted(proof, 0, 0, "0 -6"), "bounded -5 1");
    assert_proves(costs, formatted(proof, 0, 1, "0 0"), "bounded 1 7");
    assert_proves(costs, formatted(proof, -64, 0, "0 -110680464442257309695"), "optimal 1 1");
    assert_proves("MARKOV 2 2 1 0", formatted(proof, 0, 0, "0 -1"), "bounded -1 0");
}

TEST(a_tiny_gap_beside_huge_costs_is_kept) {
    lpmap_model *model = model_from_costs("MARKOV 2 2 2 2 1 0 1 1  2 1e250 1e250  2 0 1e-300");
    lpmap_proof_verdict verdict = verdict_on(model, HEADER "labeling 0 1\nleaf\nend");
    assert_int_equal(verdict.status, LPMAP_PROOF_BOUNDED);
    assert_near(verdict.gap, 1e-300, 0);
    assert_near(verdict.lower, 1e250, 0);
    assert_near(verdict.upper, nextafter(1e250, INFINITY), 0);
    lpmap_proof_verdict_free(&verdict);
    lpmap_model_free(model);
}

TEST(complete_proofs_reach_the_exact_optimum) {
    rng random = {1};
    size_t infeasible = 0;
    for (size_t k = 0; k < case_count(500); k++) {
        lpmap_model *model = random_proof_model(&random, "m.LG");
        lpmap_proof_verdict verdict =
            verdict_on(model, random_certificate(&random, model, PROOF_COMPLETE));
        assert_int_equal(verdict.status, isinf(naive_optimum(model)) ? LPMAP_PROOF_INFEASIBLE
                                                                     : LPMAP_PROOF_OPTIMAL);
        assert_verdict_is_true(model, &verdict);
        infeasible += verdict.status == LPMAP_PROOF_INFEASIBLE;
        lpmap_proof_verdict_free(&verdict);
        lpmap_model_free(model);
    }
    assert_true(infeasible >= case_count(500) / 50);
}

/* ---- Forgeries ---- */

TEST(broken_records_are_rejected_with_line_and_reason) {
    static const char *const forgeries[][2] = {
        {"move 0 1 to 2 on 1 : 0 0", "do not share variable 1"},
        {"move 0 1 to 1 2 on 2 : min", "do not share variable 2"},
        {"move 0 1 to 2 : 5 0", "has 2 numbers, but the labels left of the 0 variables"},
        {"move 0 1 to 0 : 5", "need 2"},
        {"move 0 1 to 0 1 : min", "the same term"},
        {"move 1 0 to 0 : min", "must ascend"},
        {"move 0 0 to 0 : min", "must ascend"},
        {"move 0 3 to 0 : min", "3 is out of range"},
        {"move 0 18446744073709551617 to 0 : min", "out of range"},
        {"move 0 1 to 0 : nan 0", "not 'nan'"},
        {"move 0 1 to 0 : 0 inf", "not 'inf'"},
        {"move 0 1 to 0 : 0 -inf", "not '-inf'"},
        {"move 0 1 to 0 : 0 1e999", "not '1e999'"},
        {"move 0 1 to 0 : 0 0.5", "not '0.5'"},
        {"move 0 1 to 0 : 0 -", "not '-'"},
        {"move 0 1 to 0 : min 0", "the end of the line"},
        {"move 0 1 to 0 :", "the line ends"},
        {"move 0 1 0 : min", "must ascend"},
        {"drop", "the line ends"},
        {"branch 0 :", "the line ends"},
        {"branch 0 : 0 1", "no label for its second node"},
        {"branch 0 : 0 0", "must ascend"},
        {"branch 0 : 2", "out of range"},
        {"labeling 0 0", "too few"},
        {"labeling 0 0 0 0", "too many"},
        {"labeling 0 0 2", "out of range for a label of variable 2"},
        {"labeling 0 -1 0", "not '-1'"},
        {"unit 1", "only once"},
        {"leaf 1", "the end of the line"},
        {"bound 1", "not 'bound'"},
        {"leaf \033[0m", "escape code"},
        {"drop\xC2\xA0 0", "no-break space"},
        {"end", "1 node has no leaf"}};
    for (size_t k = 0; k < COUNT_OF(forgeries); k++)
        assert_rejected(TRIANGLE, formatted(HEADER "unit 0\n%s\nleaf\nend\n", forgeries[k][0]), 3,
                        forgeries[k][1]);
}

TEST(broken_structure_is_rejected) {
    assert_rejected(TRIANGLE, "", 1, "empty");
    assert_rejected(TRIANGLE, TRIANGLE, 1, "expected 'lpmap-certificate'");
    assert_rejected(TRIANGLE, "lpmap-certificate 3\nleaf\nend", 1, "version 1 or 2");
    assert_rejected(TRIANGLE, HEADER "group 0\nleaf\nend", 2, "not 'group'");
    assert_rejected(TRIANGLE, HEADER "branch 0 : 0\nleaf\nend", 4, "1 node has no leaf");
    assert_rejected(TRIANGLE, HEADER "branch 0 : 0\nleaf\nbranch 0 : 0\n", 4, "removed label 0");
    assert_rejected(TRIANGLE, HEADER "branch 0 : 0\nbranch 0 : 0\n", 3, "no label for its second");
    assert_rejected(TRIANGLE, HEADER "leaf\nleaf\nend", 3, "'end' should be here");
    assert_rejected(TRIANGLE, HEADER "leaf\nend\nlabeling 0 0 0", 4, "follows 'end'");
    assert_rejected(TRIANGLE, HEADER "labeling 0 0 0\nlabeling 0 1 0\n", 3, "a second labeling");
    assert_rejected(TRIANGLE, HEADER "move 0 1 to 0 : 0 0\n", 2, "need a 'unit' line");
    assert_rejected(TRIANGLE, HEADER "drop 0\nunit 0\n", 3, "before the first node");
    assert_rejected("MARKOV 1 2 1 1 0 2 0 inf", HEADER "labeling 1\n", 2, "forbidden by node 0");
    assert_rejected("MARKOV 1 2 1 0 1 inf", HEADER "labeling 1\n", 2, "the model's constant");
}

TEST(a_worse_labeling_or_another_model_is_not_optimal) {
    assert_proves(TRIANGLE, "labeling 0 1 0\n" GATHER "leaf", "bounded 1 3");
    assert_proves("MARKOV 3 2 2 2 3 2 0 1 2 1 2 2 0 2  4 0 1 1 0  4 0 1 1 0  4 1 0 0 0.5",
                  "labeling 0 0 0\n" GATHER "leaf", "bounded 1/2 1");
}

TEST(every_truncation_is_rejected) {
    lpmap_model *model = model_from_costs(TRIANGLE);
    const char *text = documented_example();
    for (size_t size = 0; size + 1 < strlen(text); size++)
        assert_int_equal(verdict_on(model, formatted("%.*s", (int)size, text)).status,
                         LPMAP_PROOF_REJECTED);
    lpmap_model_free(model);
}

/* Mutants may be valid proofs of something weaker. Some are tried on another model. */
TEST(no_mutant_proves_a_false_statement) {
    rng random = {2};
    size_t seen[4] = {0};
    for (size_t k = 0; k < case_count(300); k++) {
        lpmap_model *models[] = {random_proof_model(&random, "m.LG"),
                                 random_proof_model(&random, "m.LG")};
        const char *original = random_certificate(&random, models[0], (proof_kind)(k % 3));
        const char *text = original;
        for (size_t round = 0; round < 12; round++) {
            lpmap_proof_verdict verdict;
            const lpmap_model *model = models[round == 1];
            text = round < 2 ? text : mutated(&random, round % 3 ? original : text);
            if (lpmap_check_certificate(model, 0, put_proof(text), &verdict, NULL))
                continue; /* past a limit */
            assert_true(round > 0 || verdict.status != LPMAP_PROOF_REJECTED);
            assert_verdict_is_true(model, &verdict);
            seen[verdict.status]++;
            lpmap_proof_verdict_free(&verdict);
        }
        lpmap_model_free(models[0]);
        lpmap_model_free(models[1]);
    }
    for (size_t status = 0; status < COUNT_OF(seen); status++)
        assert_true(seen[status] >= case_count(300) / 10);
}

TEST(no_mutant_of_a_found_proof_is_false) {
    rng random = {6};
    size_t seen[4] = {0};
    for (size_t k = 0; k < case_count(12); k++) {
        lpmap_model *model = recipe_model(
            LPMAP_GRAPH_COMPLETE, k % 2 ? LPMAP_COSTS_SPIN_GLASS : LPMAP_COSTS_DENSE, 6, 2, k);
        const lpmap_certify_options options = {"found", .model_terms_only = k % 4 < 2};
        lpmap_certify_result result;
        assert_ok(lpmap_certify(model, &options, &result, &test_error));
        lpmap_proof_verdict_free(&result.verdict);
        const char *text = file_text("found");
        for (size_t round = 0; round < 40; round++) {
            lpmap_proof_verdict verdict;
            if (lpmap_check_certificate(model, 0, put_proof(mutated(&random, text)), &verdict,
                                        NULL))
                continue; /* past a limit */
            assert_verdict_is_true(model, &verdict);
            seen[verdict.status]++;
            lpmap_proof_verdict_free(&verdict);
        }
        lpmap_model_free(model);
    }
    assert_true(seen[LPMAP_PROOF_REJECTED] && seen[LPMAP_PROOF_BOUNDED] &&
                seen[LPMAP_PROOF_OPTIMAL]);
}

TEST(a_second_checker_agrees_on_proofs_and_mutants) {
    need_program("python3");
    rng random = {3};
    for (size_t done = 0; done < case_count(150); done += 150) {
        proof_batch batch = {"", ""};
        for (size_t k = 0; k < 150; k++) {
            lpmap_model *model = random_proof_model(&random, formatted("%zu.LG", k));
            const char *text = random_certificate(&random, model, (proof_kind)(k % 3));
            put_file(formatted("%zu", k), k % 2 ? mutated(&random, text) : text);
            add_to_batch(&batch, model, k);
            lpmap_model_free(model);
        }
        assert_second_checker_agrees(&batch);
    }
}

/* ---- Limits ---- */

static void assert_past_a_limit(const lpmap_model *model, const char *records, const char *part) {
    put_proof(formatted(HEADER "%s\nleaf\nend", records));
    assert_refused(
        lpmap_check_certificate(model, 0, "proof", &(lpmap_proof_verdict){0}, &test_error),
        LPMAP_ERROR_LIMIT, part);
}

TEST(numbers_never_wrap_round) {
    const char *largest = "85070591730234615865843651857942052863"; /* 2^126 - 1 */
    lpmap_model *model = model_from_costs(TRIANGLE);
    assert_proves(TRIANGLE, formatted("unit 0\nmove 0 to 0 1 2 : %s 0\nleaf", largest),
                  formatted("bounded -%s inf", largest));
    assert_past_a_limit(model, formatted("unit 0\nmove 0 to 1 : %s0", largest), "proof:3: the num");
    assert_past_a_limit(model, formatted("unit 0\nmove 0 to 1 : %s\nmove 2 to 1 : 1", largest),
                        "proof:4: a sum is past the limit of 2^126");
    assert_past_a_limit(model, formatted("unit 0\nmove 0 to 1 : %s\nmove 0 to 2 : 2", largest),
                        "proof:4: a sum");
    assert_past_a_limit(
        model, formatted("unit 0\nmove 0 to 0 1 2 : %s 0\nmove 1 to 0 1 2 : %s 0", "2", largest),
        "a sum");
    assert_past_a_limit(model, "unit -1201", "limit of 1200");
    lpmap_model_free(model);
    /* The widest format of all. */
    assert_proves("MARKOV 2 3 1 1 1 0 3 1e250 5e-324 -2", "unit 1200\nmove 0 to 1 : 1\nleaf",
                  "bounded -2 inf");
}

TEST(huge_terms_are_refused_at_once) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_CHAIN, LPMAP_COSTS_POTTS, 70, 2, 1);
    const char *scope = "";
    for (size_t i = 0; i < 65; i++) {
        scope = formatted("%s %zu", scope, i);
        if (i >= 27)
            assert_past_a_limit(model, formatted("move 0 to%s : min", scope),
                                i == 27  ? "limit of 4 GiB"
                                : i < 64 ? "limit of 268435456 entries"
                                         : "limit of 64 variables");
    }
    lpmap_model_free(model);
}

/* ---- The costs ---- */

TEST(logarithms_are_correctly_rounded) {
    rng random = {4};
    MPFR_DECL_INIT(exact, 200);
    for (size_t k = 0; k < 100 * case_count(500); k++) {
        const double u = random_unit(&random) + 0x1p-53;
        const double choices[] = {u, 1 + ldexp(u - 0.5, -(int)(k % 50)), exp(1400 * (u - 0.5))};
        mpfr_set_d(exact, choices[k % 3], MPFR_RNDN);
        mpfr_log(exact, exact, MPFR_RNDN);
        assert_near(minus_log(choices[k % 3]), -mpfr_get_d(exact, MPFR_RNDN), 0);
    }
    forget_logarithms();
}

TEST(readers_give_the_documented_costs) {
    /* From Python's decimal module. glibc's log can miss the first by a bit. */
    static const struct {
        const char *probability;
        double cost;
    } cases[] = {{"0.97149", 0x1.d9e5527b71a26p-6},
                 {"0.5", 0x1.62e42fefa39efp-1},
                 {"3e-320", 0x1.6fdd4356553d9p+9},
                 {"1e-9999", 0x1.67be31814fcb2p+14},
                 {"1e101", -0x1.d11f47c3a2a46p+7}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *files[] = {
            put_file("p.uai", formatted("MARKOV 1 1 1 1 0 1 %s", cases[k].probability)),
            put_file("p.fg", formatted("1 1 0 1 1 0 %s", cases[k].probability))};
        for (size_t f = 0; f < COUNT_OF(files); f++) {
            lpmap_model *model = model_from_file(files[f]);
            assert_near(lpmap_unary_costs(model, 0)[0], cases[k].cost, 0);
            lpmap_model_free(model);
        }
    }
    /* In the order of the file, 1e16 + 1 rounds to 1e16, and 1 + 1 + 1e16 does not. */
    assert_proves("MARKOV 1 2 3 1 0 1 0 1 0  2 1e16 1  2 1 1  2 1 1e16", "labeling 1\nleaf",
                  "bounded 10000000000000000 10000000000000002");
}

/* ---- The command ---- */

TEST(the_command_reports_each_status) {
    const char *model = source_path("instances/triangle.LG");
    put_file("good", documented_example());
    json_t *found = json_of(shell("gzip < good | lpmap check '%s' - --json", model), 0);
    assert_string_equal(text_at(found, "status"), "optimal");
    assert_true(number_at(found, "lower") == 1 && number_at(found, "upper") == 1);
    assert_int_equal(json_array_size(json_object_get(found, "labeling")), 3);
    assert_contains(shell("lpmap check '%s' good", model).out, "7 moves and 1 branch");

    found = json_of(shell("sed 's/0 0 1/0 1 0/' good | lpmap check '%s' - --json", model), 3);
    assert_string_equal(text_at(found, "status"), "bounded");
    assert_string_equal(text_at(json_object_get(found, "exact"), "gap"), "2");

    found = json_of(shell("sed 8d good > bad; lpmap check '%s' bad --json", model), 1);
    assert_string_equal(text_at(found, "status"), "rejected");
    assert_near(number_at(found, "line"), 12, 0);
    assert_contains(shell("lpmap check '%s' bad", model).out, "rejected: bad:12: the proof ends");
    assert_int_equal(shell("gzip < good | head -c 90 | lpmap check '%s' -", model).code, 2);

    put_file("none", HEADER "leaf\nend");
    found = json_of(shell("echo MARKOV 1 1 1 1 0 1 0 | lpmap check - none --json"), 0);
    assert_string_equal(text_at(found, "status"), "infeasible");
    assert_true(number_at(found, "lower") == INFINITY && number_at(found, "upper") == INFINITY);

    assert_int_equal(shell("lpmap check '%s' missing", model).code, 2);
    assert_contains(shell("lpmap check - -").err, "only one of the two files");
}

/* As doubles, 0.1 + 0.2 would be more than 0.3. */
TEST(decimals_are_exact_and_printed_outwards) {
    put_file("m.cfn", "{problem {name m mustbe <9.0} variables {a 2 b 1} functions {"
                      "f {scope [a] costs [0.1 0.3]} g {scope [a b] costs [0.2 0]}}}");
    put_file("tight", HEADER "labeling 0 0\nmove 0 1 to 0 : min\nleaf\nend");
    const json_t *found = json_of(shell("lpmap check m.cfn tight --json"), 0);
    assert_string_equal(text_at(json_object_get(found, "exact"), "lower"), "3/10");
    assert_true(number_at(found, "lower") == 0.3 && number_at(found, "upper") == 0.1 + 0.2);
    const outcome loose = shell("sed 3d tight | lpmap check m.cfn -");
    assert_contains(loose.out, "lower      0.099999999999999991\nupper      0.30000000000000005\n");
    assert_contains(loose.out, "exactly 1/5");
    assert_string_equal(loose.err, "");
}

RUN_TESTS(T(each_rule_has_its_documented_effect), T(a_proof_as_people_save_it_reads_the_same),
          T(only_a_gap_under_the_granularity_is_closed), T(a_tiny_gap_beside_huge_costs_is_kept),
          T(complete_proofs_reach_the_exact_optimum),
          T(broken_records_are_rejected_with_line_and_reason), T(broken_structure_is_rejected),
          T(a_worse_labeling_or_another_model_is_not_optimal), T(every_truncation_is_rejected),
          T(no_mutant_proves_a_false_statement), T(a_second_checker_agrees_on_proofs_and_mutants),
          T(numbers_never_wrap_round), T(huge_terms_are_refused_at_once),
          T(logarithms_are_correctly_rounded), T(readers_give_the_documented_costs),
          T(the_command_reports_each_status), T(decimals_are_exact_and_printed_outwards),
          T(no_mutant_of_a_found_proof_is_false))
