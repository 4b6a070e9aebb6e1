/* Proofs for viprchk. tests/vipr_checker.py checks them, and so does viprchk itself if it is on the
 * PATH, or VIPRCHK names it. */
#include "support/proofs.h"
#include "support/verdicts.h"

/* Counts the checkers that accept out.vipr with these words, less those that do not. */
static int votes_for(const char *words) {
    need_program("python3");
    const char *named = getenv("VIPRCHK"), *viprchk = named ? named : "viprchk";
    const char *checkers[] = {formatted("python3 -S '%s'", source_path("tests/vipr_checker.py")),
                              viprchk};
    const size_t count = shell("command -v %s", viprchk).code == 0 ? 2 : 1;
    int votes = 0;
    for (size_t k = 0; k < count; k++) {
        const outcome result = shell("%s out.vipr", checkers[k]);
        votes += result.code == 0 && strstr(result.out, words) ? 1 : -1;
    }
    return votes;
}

static void assert_viprchk_says(const char *words) {
    if (votes_for(words) <= 0)
        fail_msg("expected \"%s\" of\n%s", words, file_text("out.vipr"));
}

static const char *const triangle_proof = "lpmap-certificate 1\nunit -2\nlabeling 0 0 1\n"
                                          "branch 0 : 0\n"
                                          "move 0 1 to 1 : min\nmove 0 2 to 2 : min\n"
                                          "move 1 to 1 2 : 0 4\nmove 2 to 1 2 : 3 0\nleaf\n"
                                          "move 0 1 to 1 : min\nmove 0 2 to 2 : min\n"
                                          "move 1 to 1 2 : min\nmove 2 to 1 2 : min\nleaf\nend\n";

static outcome translate_for_triangle(const char *proof) {
    put_file("out.vipr", "old");
    return shell("lpmap check '%s' %s --vipr out.vipr", source_path("instances/triangle.LG"),
                 put_proof(proof));
}

TEST(a_branch_is_two_assumptions_and_a_union) {
    assert_int_equal(translate_for_triangle(triangle_proof).code, 0);
    assert_contains(file_text("out.vipr"), "RTP range 1 1\nSOL 1\n");
    assert_string_equal(shell("grep -o '{ [a-z]*' out.vipr | tr -d '{\\n'").out,
                        " asm lin asm lin uns rnd lin");
    assert_string_equal(
        shell("lpmap check '%s' proof --vipr -", source_path("instances/triangle.LG")).out,
        file_text("out.vipr"));
}

TEST(what_cannot_be_translated_leaves_the_old_file) {
    outcome result =
        translate_for_triangle("lpmap-certificate 1\nmove 0 to 0 1 2 : min\nleaf\nend");
    assert_int_equal(result.code, 2);
    assert_contains(result.err, "proof:2: this move tightens or eliminates");
    assert_string_equal(file_text("out.vipr"), "old");
    result = translate_for_triangle("lpmap-certificate 1\nleaf\n");
    assert_int_equal(result.code, 1);
    assert_string_equal(file_text("out.vipr"), "old");
}

TEST(viprchk_accepts_the_proof_and_no_stronger_claim) {
    translate_for_triangle(triangle_proof);
    assert_viprchk_says("Successfully verified optimal value range [1, 1]");
    static const char *const edits[] = {"s/^RTP.*/RTP range 2 2/", "s/^RTP.*/RTP range 0 0/",
                                        "s/^RTP.*/RTP infeas/", "s/^\\(case[0-9]* G\\) 1/\\1 2/",
                                        "s/^\\(sum0 E\\) 1/\\1 0/"};
    for (size_t k = 0; k < COUNT_OF(edits); k++) {
        translate_for_triangle(triangle_proof);
        shell("sed -i '%s' out.vipr", edits[k]);
        assert_true(votes_for("Successfully") < 0);
    }
}

static void assert_viprchk_agrees(const lpmap_proof_verdict *verdict) {
    assert_null(strstr(file_text("out.vipr"), "{ sol"));
    assert_viprchk_says(verdict->status == LPMAP_PROOF_INFEASIBLE
                            ? "Successfully verified infeasibility"
                            : formatted("Successfully verified optimal value range [%s, %s",
                                        verdict->exact_lower, verdict->exact_upper));
}

TEST(viprchk_reaches_the_same_verdict_on_random_proofs) {
    rng random = {5};
    size_t seen[4] = {0};
    for (size_t k = 0; k < case_count(40); k++) {
        lpmap_model *model = random_proof_model(&random, "m.LG");
        lpmap_proof_verdict verdict;
        put_proof(random_certificate(&random, model, PROOF_LOCAL));
        assert_ok(lpmap_write_vipr(model, k % 3, "proof", "out.vipr", &verdict, &test_error));
        assert_viprchk_agrees(&verdict);
        seen[verdict.status]++;
        lpmap_proof_verdict_free(&verdict);
        lpmap_model_free(model);
    }
    assert_true(!seen[LPMAP_PROOF_REJECTED] && seen[LPMAP_PROOF_BOUNDED] &&
                seen[LPMAP_PROOF_OPTIMAL] && seen[LPMAP_PROOF_INFEASIBLE]);
}

/* In the first model a factor contains edges, which tempts certify to pass costs on pairs. */
TEST(what_certify_finds_can_be_translated) {
    for (size_t k = 0; k < case_count(10); k++) {
        lpmap_model *model =
            k ? seeded_case(7, k) : model_from_file(source_path("instances/empty-polytope.LG"));
        const lpmap_certify_options options = {.vipr_path = "out.vipr", .time_limit = 0.1};
        lpmap_certify_result result;
        assert_ok(lpmap_certify(model, &options, &result, &test_error));
        assert_int_not_equal(result.verdict.status, LPMAP_PROOF_REJECTED);
        assert_viprchk_agrees(&result.verdict);
        lpmap_proof_verdict_free(&result.verdict);
        lpmap_model_free(model);
    }
}

RUN_TESTS(T(a_branch_is_two_assumptions_and_a_union),
          T(what_cannot_be_translated_leaves_the_old_file),
          T(viprchk_accepts_the_proof_and_no_stronger_claim),
          T(viprchk_reaches_the_same_verdict_on_random_proofs),
          T(what_certify_finds_can_be_translated))
