/* The prover's methods one by one, and the rules of certificate 2. */
#include "support/methods.h"
#include "support/verdicts.h"

static size_t some_work(rng *random) {
    return (size_t)exp2(10 + 10 * random_unit(random));
}

TEST(each_method_proves_what_it_believes_at_any_budget) {
    const size_t cases = case_count(120);
    size_t finished[PROVER_METHOD_COUNT] = {0};
    rng random = {8};
    for (size_t k = 0; k < cases; k++) {
        lpmap_model *model = (k % 2 ? frustrated_model : clustered_model)(&random);
        for (prover_method method = 0; method < PROVER_METHOD_COUNT; method++) {
            double believed;
            const bool is_complete = write_proof_by(method, model, k % 5 ? 0 : 3,
                                                    some_work(&random), "proof", &believed);
            lpmap_proof_verdict verdict;
            assert_ok(lpmap_check_certificate(model, 0, "proof", &verdict, &test_error));
            assert_string_equal(verdict.reason, "");
            assert_verdict_is_true(model, &verdict);
            believed = fmin(believed, verdict.upper);
            if (verdict.status == LPMAP_PROOF_BOUNDED &&
                (is_complete || verdict.lower < believed - 1e-14 * fabs(believed)))
                fail_msg("case %zu, method %d: %g is proved, and %g believed", k, method,
                         verdict.lower, believed);
            finished[method] += is_complete;
            lpmap_proof_verdict_free(&verdict);
        }
        lpmap_model_free(model);
    }
    for (prover_method method = 0; method < PROVER_METHOD_COUNT; method++)
        assert_true(finished[method] >= cases / 6);
    assert_true(finished[BY_TREE] < cases && finished[BY_GROUPS] < cases);
}

TEST(mutants_of_found_proofs_stay_true_and_a_second_checker_agrees) {
    enum { BATCH = 150 };
    need_program("python3");
    rng random = {9};
    size_t with_reuse = 0, with_preference = 0;
    for (size_t done = 0; done < case_count(BATCH); done += BATCH) {
        proof_batch batch = {"", ""};
        for (size_t k = 0; k < BATCH; k++) {
            lpmap_model *model = clustered_model(&random);
            const char *path = formatted("%zu", k);
            assert_ok(
                lpmap_write_model(model, formatted("%zu.LG", k), LPMAP_VALUES_AUTO, &test_error));
            write_proof_by(k % 3 ? BY_GROUPS : BY_DECIDING, model, k % 7 ? 0 : 2,
                           some_work(&random), path, &(double){0});
            with_reuse += strstr(file_text(path), "reuse") != NULL;
            with_preference += strstr(file_text(path), "prefer") != NULL;
            if (k % 2)
                put_file(path, mutated(&random, file_text(path)));
            add_to_batch(&batch, model, k);
            lpmap_model_free(model);
        }
        assert_second_checker_agrees(&batch);
    }
    assert_true(with_reuse > 0 && with_preference > 0);
}

/* Variables 1 and 2 each hang on 0. Variable 1 costs 1 under label 0 of that, and 2 has a tie. */
#define FORK "MARKOV 3 2 2 2 3 2 0 1 2 0 2 1 1  4 1 0 0 0  4 0 0 0 0  2 0 1"
/* Both ends gain by changing together, and neither alone. */
#define PAIR "MARKOV 2 2 2 3 2 0 1 1 0 1 1  4 0 5 5 0  2 0 1  2 0 1"

static void assert_verdict(const char *costs, const char *records, const char *words) {
    lpmap_model *model = model_from_costs(costs);
    lpmap_proof_verdict verdict;
    assert_ok(lpmap_check_certificate(model, 0,
                                      put_proof(formatted("lpmap-certificate 2\n%s\nend", records)),
                                      &verdict, &test_error));
    assert_contains(formatted("%s %s", summary_of(&verdict), verdict.reason), words);
    assert_verdict_is_true(model, &verdict);
    lpmap_proof_verdict_free(&verdict);
    lpmap_model_free(model);
}

#define PROVED_UNDER_0                                                                             \
    "group 1\nbranch 2 : 0\nbranch 0 : 0\nprove 0 keep\nbranch 1 : 0\nleaf\nleaf\n"

TEST(groups_add_and_their_forgeries_are_rejected) {
    assert_verdict(FORK, PROVED_UNDER_0 "leaf\nleaf\nbranch 0 : 0\nreuse 0\nleaf\nleaf",
                   "bounded 0 inf");
    assert_verdict(FORK, "group 1\nprove 0\nleaf\nleaf", "shares variable 0");
    assert_verdict(FORK, PROVED_UNDER_0 "leaf\nreuse 0\nleaf\nleaf",
                   "under these labels of its border");
    assert_verdict(FORK, PROVED_UNDER_0 "reuse 0\nleaf\nleaf\nleaf", "has been counted");
    assert_verdict(FORK, PROVED_UNDER_0 "branch 1 : 0", "has been counted");
    assert_verdict(FORK, PROVED_UNDER_0 "leaf\nleaf\nmove 1 to 0 1 : min\nreuse 0",
                   "since the last move");
    assert_verdict(FORK, "group 1\nbranch 0 : 0\nbranch 1 : 1\nprove 0 keep", "has lost labels");
    assert_verdict(FORK, "group 1\nbranch 0 : 0\nprove 0\nmove 2 to 1 : min", "outside the group");
    assert_verdict(FORK, "group 1\nbranch 0 : 0\nprove 0\nbranch 2 : 0", "outside the group");
}

TEST(dominance_holds_and_its_forgeries_are_rejected) {
    assert_verdict(FORK, "labeling 1 0 0\nprefer 2 : 0 to 1\nprefer 0 : 1 to 0\nleaf",
                   "optimal 0 0");
    assert_verdict(PAIR, "prefer 0 : 0 to 1 1 : 0 to 1\nleaf", "bounded 0 inf");
    assert_verdict(PAIR, "prefer 0 : 0 to 1", "may be cheaper");
    assert_verdict(PAIR, "prefer 0 : 1 to 0 1 : 1 to 0", "may be cheaper");
    assert_verdict(FORK, "prefer 2 : 0 to 1\nprefer 2 : 1 to 0", "has removed label 1");
    assert_verdict(FORK, "prefer 2 : 0 to 1 2 : 1 to 0", "must ascend");
    assert_verdict(FORK, "best 2\nprefer 2 : 0 to 1", "may not use dominance");
}

#define ALL_FOUR "branch 0 : 0\nbranch 1 : 0\nleaf\nleaf\nbranch 1 : 0\nleaf\nleaf"

TEST(a_list_of_the_best_must_be_whole_and_in_order) {
    assert_verdict(PAIR, "best 2\nlabeling 0 0\nlabeling 1 1\n" ALL_FOUR, "optimal 0 0");
    assert_verdict(PAIR, "best 2\nlabeling 0 0\nlabeling 0 1\n" ALL_FOUR, "bounded 0 0");
    assert_verdict(PAIR, "best 3\nlabeling 0 0\nlabeling 1 1\n" ALL_FOUR, "bounded 0 0");
    assert_verdict(PAIR, "best 2\nlabeling 0 0\nlabeling 1 1\nleaf", "bounded 0 0");
    assert_verdict(PAIR, "best 2\nlabeling 1 1\nlabeling 0 0\nleaf", "rising energy");
    assert_verdict(PAIR, "best 2\nlabeling 0 0\nlabeling 0 0\nleaf", "listed twice");
}

RUN_TESTS(T(each_method_proves_what_it_believes_at_any_budget),
          T(mutants_of_found_proofs_stay_true_and_a_second_checker_agrees),
          T(groups_add_and_their_forgeries_are_rejected),
          T(dominance_holds_and_its_forgeries_are_rejected),
          T(a_list_of_the_best_must_be_whole_and_in_order))
