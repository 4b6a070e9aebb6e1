/* The checker that is proved in Coq must say what ours does, of any certificate. */
#include "support/methods.h"
#include "support/verdicts.h"

static const char *program;

static void need_verified_checker(void) {
    if (!has_verified_checker())
        skip();
    const char *line = shell("command -v lpmap-verified-check").out;
    program = formatted("%.*s", (int)strcspn(line, "\n"), line);
}

/* Past one of our own checker's limits there is no verdict, which counts as a rejection here. */
static lpmap_proof_status agreed_status(const lpmap_model *model, const char *text) {
    lpmap_proof_verdict verdict;
    lpmap_agreement agreement;
    const lpmap_status status =
        lpmap_check_verified(model, &(lpmap_verified_options){.program = program}, put_proof(text),
                             &verdict, &agreement, &test_error);
    if (status == LPMAP_ERROR_LIMIT)
        return LPMAP_PROOF_REJECTED;
    assert_ok(status);
    if (!agreement.agrees)
        fail_msg("%s\n%s", verdict.reason, text);
    const lpmap_proof_status agreed = verdict.status;
    lpmap_proof_verdict_free(&verdict);
    return agreed;
}

TEST(it_agrees_on_random_proofs_and_their_mutants) {
    need_verified_checker();
    rng random = {21};
    size_t seen[4] = {0};
    for (size_t k = 0; k < case_count(200); k++) {
        lpmap_model *model = random_proof_model(&random, "model.LG");
        const char *text = random_certificate(&random, model, (proof_kind)(k % 3));
        seen[agreed_status(model, k % 2 ? mutated(&random, text) : text)]++;
        lpmap_model_free(model);
    }
    for (size_t status = 0; status < COUNT_OF(seen); status++)
        assert_true(seen[status] > 0);
}

/* Records of version 2 that may or may not be allowed where they land. */
static const char *random_records(rng *random, size_t variables) {
    const size_t v = random_below(random, variables - 1), w = v + 1 + random_below(random, 2);
    const size_t a = random_below(random, 2), b = random_below(random, 2);
    const size_t group = random_below(random, 3);
    switch (random_below(random, 10)) {
    case 0:
        return formatted("prefer %zu : %zu to %zu\n", v, a, 1 - a);
    case 1:
        return formatted("prefer %zu : %zu to %zu %zu : %zu to %zu\n", v, a, 1 - a, w, b, 1 - b);
    case 2:
        return a ? formatted("group %zu\n", v) : formatted("group %zu %zu\n", v, w);
    case 3:
        return formatted("prove %zu%s\nleaf\n", group, a ? " keep" : "");
    case 4:
        return formatted("reuse %zu\n", group);
    case 5:
        return formatted("branch %zu : %zu\nleaf\n", v, a);
    case 6:
        return formatted("move %zu %zu to %zu : min\n", v, w, a ? v : w);
    case 7:
        return a ? formatted("move to %zu : min\n", v) : formatted("drop %zu %zu\n", v, w);
    case 8:
        return formatted(
            "drop %zu %zu\ngroup %zu\nbranch %zu : 0\nprove 0 keep\nleaf\nleaf\nreuse 0\n", v, w,
            a ? v : w, a ? w : v);
    default:
        return formatted("group %zu\nprove %zu keep\nbranch %zu : 0\nleaf\nleaf\n", v, group, v);
    }
}

static const char *with_random_records(rng *random, const lpmap_model *model, const char *text) {
    const char *line = strchr(text + random_below(random, strlen(text)), '\n');
    const int head = line ? (int)(line + 1 - text) : 0;
    return formatted("%.*s%s%s", head, text, random_records(random, lpmap_variable_count(model)),
                     text + head);
}

/* Few proofs of such small models use a bound again, so every other one is drawn until it does. */
static lpmap_model *model_with_found_proof(rng *random, size_t k) {
    for (;;) {
        lpmap_model *model = (k % 4 == 3 ? frustrated_model : clustered_model)(random);
        const size_t method = k % 2 ? random_below(random, PROVER_METHOD_COUNT) : BY_GROUPS;
        write_proof_by((prover_method)method, model, k % 6 == 5 ? 3 : 0,
                       (size_t)1 << (10 + random_below(random, 9)), "found", &(double){0});
        if (k % 2 || strstr(file_text("found"), "reuse"))
            return model;
        lpmap_model_free(model);
    }
}

/* A change that is accepted stays, so the proofs drift away from any that the prover writes. */
TEST(it_agrees_on_found_proofs_as_they_are_changed) {
    enum { CHANGES = 10 };
    need_verified_checker();
    rng random = {22};
    size_t accepted = 0, rejected = 0, with_preference = 0;
    for (size_t k = 0; k < case_count(300) / CHANGES; k++) {
        lpmap_model *model = model_with_found_proof(&random, k);
        const char *text = file_text("found");
        assert_int_not_equal(agreed_status(model, text), LPMAP_PROOF_REJECTED);
        for (size_t change = 1; change < CHANGES; change++) {
            const char *changed =
                change % 3 ? with_random_records(&random, model, text) : mutated(&random, text);
            const bool holds = agreed_status(model, changed) != LPMAP_PROOF_REJECTED;
            text = holds ? changed : text;
            ++*(holds ? &accepted : &rejected);
        }
        with_preference += strstr(text, "prefer") != NULL;
        lpmap_model_free(model);
    }
    assert_true(accepted > 0 && rejected > 0);
    assert_true(with_preference > 0);
}

/* Release 0.1.0 wrote these. */
TEST(it_agrees_on_stored_certificates) {
    static const char *const models[] = {"spin-glass.LG", "stall.LG", "empty-polytope.LG",
                                         "alarm.uai"};
    for (size_t k = 0; k < COUNT_OF(models); k++)
        json_of(shell("cd '%s' && lpmap check instances/%s tests/stored/%s.cert --json %s",
                      source_path("."), models[k], models[k],
                      has_verified_checker() ? "--verified" : ""),
                0);
}

/* Shared tables, a repeated scope, a scope out of order, a repeated tuple and a constant. */
#define FUNCTIONS                                                                                  \
    "2 3 3\n-2 0 1 7 3  0 2 5  1 0 100  0 2 4\n2 0 2 7 -1\n2 2 0 0 1  2 0 1\n1 1 2 0\n0 3 0\n"

static const char *converted_or_not(const char *model, const char *options, const char *status) {
    shell("rm -f proof; lpmap certify %s %s -o proof", model, options);
    const json_t *found = json_of(shell("lpmap check %s proof --verified --json", model), 0);
    const json_t *verified = json_object_get(found, "verified");
    assert_string_equal(text_at(found, "status"), status);
    assert_true(json_is_true(json_object_get(verified, "agrees")));
    return json_is_true(json_object_get(verified, "converted")) ? "converted" : "own";
}

TEST(a_plain_wcsp_file_needs_no_conversion) {
    need_verified_checker();
    put_file("m.wcsp", "m 3 3 5 100\n" FUNCTIONS);
    put_file("few.wcsp", "m 3 3 5 18\n" FUNCTIONS);
    put_file("none.wcsp", "m 3 3 5 14\n" FUNCTIONS);
    put_file("m.evid", "0=1");
    assert_string_equal(converted_or_not("few.wcsp", "--best 9", "optimal"), "own");
    assert_string_equal(converted_or_not("none.wcsp", "", "infeasible"), "own");
    assert_string_equal(converted_or_not("m.wcsp --evidence m.evid", "", "optimal"), "converted");
    shell("gzip -k m.wcsp; cp '%s' globals.wcsp",
          source_path("tests/fuzz/inputs/wcsp/seed-globals"));
    assert_string_equal(converted_or_not("globals.wcsp", "--best 5", "optimal"), "converted");
    assert_string_equal(converted_or_not("m.wcsp.gz", "", "optimal"), "converted");
    assert_string_equal(converted_or_not("m.wcsp", "", "optimal"), "own");

    const char *answer = "status optimal\nlower 14\nupper 14\nlabeling 0 2 2\n";
    assert_string_equal(shell("lpmap-verified-check m.wcsp proof").out, answer);
    assert_string_equal(shell("tr 'a-z\\n' 'A-Z\\r' < proof | lpmap-verified-check m.wcsp -").out,
                        answer);
    assert_contains(shell("xz < proof | lpmap check m.wcsp - --verified").out,
                    "the model's own file");
    assert_contains(shell("lpmap-verified-check m.wcsp.gz proof").err, "is compressed");
    assert_contains(shell("lpmap-verified-check globals.wcsp proof").err,
                    "globals.wcsp:3: this function has no table");
    assert_contains(
        shell("sed 's/^labeling 0/labeling 7/' proof | lpmap-verified-check m.wcsp -").out,
        "a label is out of range");
    const outcome cut = shell("sed '$d' proof > cut; lpmap-verified-check m.wcsp cut");
    assert_int_equal(cut.code, 1);
    assert_contains(cut.out, "status rejected\nreason cut:");
}

/* As a .wcsp file named MARKOV, this feasible model would have no solution. */
TEST(what_it_cannot_read_gets_no_verdict) {
    need_verified_checker();
    put_file("m.uai", "MARKOV 2 2 2 1 2 1 0 4 0 0 5 0");
    put_file("m.wcsp", "m 3 3 5 100\n" FUNCTIONS);
    put_file("many", "lpmap-certificate 2\nbest 10001\nleaf\nend");
    put_proof("lpmap-certificate 2\nleaf\nend");
    static const char *const calls[][2] = {
        {"lpmap-verified-check m.uai proof", "convert --exact"},
        {"lpmap-verified-check - proof < m.uai", "convert --exact"},
        {"bzip2 -1 < proof | lpmap-verified-check m.wcsp -", "is compressed"},
        {"lpmap-verified-check m.wcsp many", "past the limit of 10000"},
        {"lpmap check m.wcsp many", "past the limit of 10000"}};
    for (size_t k = 0; k < COUNT_OF(calls); k++) {
        const outcome refusal = shell("%s", calls[k][0]);
        assert_int_equal(refusal.code, 2);
        assert_contains(refusal.err, calls[k][1]);
    }
}

TEST(the_exact_form_loses_nothing) {
    put_file("m.LG", "MARKOV 2 2 2 2 1 0 2 0 1  2 0.375 -inf  4 0 -2 0 0");
    assert_string_equal(shell("lpmap convert m.LG --exact -o -").out,
                        "lpmap-exact 1 3 0 0\n2 2 4 inf\n2 2\n0 0 0\n"
                        "1 0 0 2\n0 -3\n1 inf\n1 1 0 0\n-2 0 1 0 1\n0 1 16\n");
    assert_contains(shell("lpmap convert m.LG --exact -o e.wcsp; lpmap info e.wcsp").err,
                    "only lpmap-verified-check reads");
    assert_int_equal(shell("lpmap convert m.LG --exact --decimals 2 -o -").code, 2);
    need_verified_checker();
    put_file("m.cfn", "{problem {name m mustbe <9.0} variables {a 2 b 1} functions {"
                      "f {scope [a] costs [-0.1 0.3]} g {scope [a b] costs [0.4 0]}}}");
    put_proof("lpmap-certificate 1\nlabeling 0 0\nleaf\nend");
    const outcome loose = shell("lpmap convert m.cfn --exact -o - | lpmap-verified-check - proof");
    assert_string_equal(loose.out, "status bounded\nlower -1/10\nupper 3/10\nlabeling 0 0\n");
    assert_int_equal(loose.code, 3);
}

static lpmap_status check_beside(const char *script, lpmap_proof_verdict *verdict) {
    lpmap_model *model = model_from_costs("MARKOV 1 2 1 1 0 2 1 2");
    put_proof("lpmap-certificate 2\nlabeling 0\nleaf\nend");
    if (script)
        shell("chmod +x '%s'", put_file("other", formatted("#!/bin/sh\n%s\n", script)));
    const lpmap_status status = lpmap_check_verified(
        model, &(lpmap_verified_options){.program = script ? "./other" : "./missing"}, "proof",
        verdict, &(lpmap_agreement){0}, &test_error);
    lpmap_model_free(model);
    return status;
}

TEST(nothing_is_optimal_unless_both_checkers_say_so) {
    static const char *const others[] = {
        "status rejected\\n", "status optimal\\nlower 1\\nupper 1\\n",
        "status optimal\\nlower 10\\nupper 1\\nlabeling 0\\n",
        "status optimal\\nlower 1\\nupper 1\\nlabeling 0\\nlabeling 1\\n"};
    lpmap_proof_verdict verdict;
    for (size_t k = 0; k < COUNT_OF(others); k++) {
        assert_ok(check_beside(formatted("printf '%s'", others[k]), &verdict));
        assert_int_equal(verdict.status, LPMAP_PROOF_REJECTED);
        assert_contains(verdict.reason, "the checkers disagree");
    }
    assert_ok(
        check_beside("printf 'status optimal\\nlower 1\\nupper 1\\nlabeling 0\\n'", &verdict));
    assert_int_equal(verdict.status, LPMAP_PROOF_OPTIMAL);
    lpmap_proof_verdict_free(&verdict);
    assert_refused(check_beside("exit 0", &verdict), LPMAP_ERROR_UNSUITED, "gave no verdict");
    assert_refused(check_beside("kill -9 $$", &verdict), LPMAP_ERROR_SYSTEM, "signal 9");
    assert_refused(check_beside(NULL, &verdict), LPMAP_ERROR_SYSTEM, "cannot run ./missing");
}

TEST(the_docs_show_the_definitions_that_the_theorem_uses) {
    const char *page = file_text(source_path("docs/verified.md"));
    assert_contains(page, strstr(file_text(source_path("verify/verified/Model.v")), "Inductive"));
    assert_contains(page, strstr(file_text(source_path("verify/verified/Verdict.v")), "Inductive"));
}

RUN_TESTS(T(it_agrees_on_random_proofs_and_their_mutants),
          T(it_agrees_on_found_proofs_as_they_are_changed), T(it_agrees_on_stored_certificates),
          T(a_plain_wcsp_file_needs_no_conversion), T(what_it_cannot_read_gets_no_verdict),
          T(the_exact_form_loses_nothing), T(nothing_is_optimal_unless_both_checkers_say_so),
          T(the_docs_show_the_definitions_that_the_theorem_uses))
