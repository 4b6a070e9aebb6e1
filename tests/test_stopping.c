/* Limits and signals end every phase, and what is left is still true. No test here is timed: a
 * phase that ignores its limit runs into the much longer one of timeout(1). */
#include "support/verdicts.h"

#include "base/random.h"
#include "model/contenders.h"
#include "prove/portfolio.h"
#include "prove/recital.h"
#include "verify/proof/checker.h"

#define PATIENTLY "timeout -s KILL 60 "

TEST(a_stalled_trace_is_judged_as_far_as_it_came) {
    put_file("m.LG", "MARKOV 1 2 1 1 0 2 -1 0");
    shell("mkfifo silent stalled");
    assert_int_equal(shell(PATIENTLY "lpmap verify m.LG --trace silent --time-limit 0.2").code, 3);
    static const char *const signals[] = {"INT", "TERM"};
    for (size_t k = 0; k < COUNT_OF(signals); k++)
        assert_contains(
            shell("timeout -k 60 -s %s 1 lpmap verify m.LG --trace silent", signals[k]).out,
            "INCONCLUSIVE");
    assert_int_equal(
        shell("timeout --preserve-status -k 60 1 lpmap solve m.LG --write-trace silent").code, 2);
    const outcome refuted =
        shell("exec 3<> stalled; printf 'lpmap-trace 1\\nbound 5\\nstep\\n' >&3; " PATIENTLY
              "lpmap verify m.LG --trace stalled --time-limit 0.5");
    assert_int_equal(refuted.code, 1);
}

TEST(potts_edges_with_very_many_labels_are_judged) {
    const char *model = "MARKOV 3 10000 10000 10000 2 2 0 1 2 1 2 -1 %d -1 -1";
    for (int sign = -1; sign <= 1; sign += 2) {
        put_file("potts.LG", formatted(model, sign));
        const json_t *verdict = verdict_of("potts.LG --solver trws", 0);
        assert_near(number_at(verdict, "bound"), sign < 0 ? 0 : -1, 1e-12);
    }
}

enum { LABELS = 24 };

static lpmap_model *banded_edge(rng *random) {
    double costs[LABELS][LABELS], by_distance[LABELS];
    const size_t radius = random_below(random, 3);
    const bool repels = radius == 0 && random_chance(random, 0.5);
    for (size_t d = 0; d < LABELS; d++)
        by_distance[d] = d > radius ? 1 : repels + random_unit(random);
    for (size_t a = 0; a < LABELS; a++)
        for (size_t b = 0; b < LABELS; b++)
            costs[a][b] = by_distance[a > b ? a - b : b - a];
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, 2, LABELS, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){0, 1}, costs[0], &test_error));
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static void lower_minima(const entry_cursor *entry, const double *phi, double *minima) {
    const double value = entry->cost - phi[entry->labels[0]] - phi[LABELS + entry->labels[1]];
    for (size_t k = 0; k < 2; k++)
        minima[k * LABELS + entry->labels[k]] =
            fmin(minima[k * LABELS + entry->labels[k]], value - 10);
}

TEST(the_contenders_hold_the_least_entry_of_every_row_and_column) {
    for (size_t seed = 0; seed < case_count(2000); seed++) {
        rng random = {scramble(seed)};
        lpmap_model *model = banded_edge(&random);
        assert_true(has_narrow_band(factor_table(model, 0)));
        double phi[2 * LABELS], all[2 * LABELS] = {0}, few[2 * LABELS] = {0};
        bool excluded[2 * LABELS];
        const double share = random_unit(&random);
        for (size_t k = 0; k < COUNT_OF(phi); k++) {
            phi[k] = (double)random_below(&random, 9) / 4;
            excluded[k] = random_chance(&random, share);
        }
        FOR_EACH_ENTRY_WITHIN (entry, model, 2, excluded)
            lower_minima(entry, phi, all);
        FOR_EACH_CONTENDER (entry, model, 2, excluded, phi)
            lower_minima(entry, phi, few);
        assert_memory_equal(all, few, sizeof all);
        lpmap_model_free(model);
    }
}

static bool count_down(void *left, const lpmap_progress *progress) {
    (void)progress;
    return (*(size_t *)left)-- > 0;
}

TEST(a_proof_that_is_cut_after_any_record_is_valid) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_SPIN_GLASS, 9, 2, 1);
    const double optimum = naive_optimum(model);
    prover search;
    assert_true(prover_init(&search, model, 0, stage_begin("search", 0, (lpmap_monitor){0})));
    search.model_terms_only = true;
    run_portfolio(&search);
    size_t branches = 0;
    for (size_t records = 0, was_cut = true; was_cut; records += 3) {
        size_t left = records;
        stage work = stage_begin("check", 0, (lpmap_monitor){count_down, &left});
        recital text = {&search, .work = &work};
        lpmap_proof_verdict verdict;
        assert_ok(recital_begin(&text, NULL, &test_error));
        assert_ok(check_with_bound(
            &(checker){model, .verdict = &verdict, .certificate = {"cut", recital_read, &text}},
            &test_error));
        assert_string_equal(verdict.reason, "");
        assert_true(verdict.lower <= optimum + 1e-12);
        was_cut = text.was_cut;
        branches = verdict.branches;
        assert_true(was_cut || verdict.status == LPMAP_PROOF_OPTIMAL);
        lpmap_proof_verdict_free(&verdict);
        recital_free(&text);
    }
    assert_true(branches > 0);
    prover_free(&search);
    lpmap_model_free(model);
}

TEST(a_size_that_the_options_imply_is_refused_by_the_name_of_its_limit) {
    static const char *const rows[][2] = {
        {"chain --nodes 502 --labels 1000", "501000000 entries of all distinct tables"},
        {"chain --nodes 300000 --labels 1000 --costs potts", "300000000 labels in all"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        assert_contains(shell("lpmap generate %s -o big.LG", rows[k][0]).err, rows[k][1]);
}

RUN_TESTS(T(a_stalled_trace_is_judged_as_far_as_it_came),
          T(potts_edges_with_very_many_labels_are_judged),
          T(the_contenders_hold_the_least_entry_of_every_row_and_column),
          T(a_proof_that_is_cut_after_any_record_is_valid),
          T(a_size_that_the_options_imply_is_refused_by_the_name_of_its_limit))
