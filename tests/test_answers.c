/* What `certify` answers beyond the optimum, against enumeration. */
#include "support/methods.h"

enum { MOST_VARIABLES = 9, MOST_LABELINGS = 81 * 32 };

static bool next_labeling(const lpmap_model *model, size_t *labels) {
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        if (++labels[i] < lpmap_label_count(model, i))
            return true;
        labels[i] = 0;
    }
    return false;
}

static int compare_energies(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

/* The finite ones, least first. */
static size_t list_energies(const lpmap_model *model, double *energies) {
    size_t labels[MOST_VARIABLES] = {0}, count = 0;
    do
        count += isfinite(energies[count] = naive_energy(model, labels));
    while (next_labeling(model, labels));
    qsort(energies, count, sizeof *energies, compare_energies);
    return count;
}

/* `fixed` has LPMAP_NONE for a free variable. */
static double least_with(const lpmap_model *model, const size_t *fixed) {
    size_t labels[MOST_VARIABLES] = {0};
    double least = INFINITY;
    do {
        bool agrees = true;
        for (size_t i = 0; i < lpmap_variable_count(model); i++)
            agrees &= fixed[i] == LPMAP_NONE || fixed[i] == labels[i];
        least = agrees ? fmin(least, naive_energy(model, labels)) : least;
    } while (next_labeling(model, labels));
    return least;
}

static void assert_best(const lpmap_model *model, size_t wanted, const double *energies,
                        size_t count) {
    lpmap_certify_result result;
    assert_ok(lpmap_certify(model, &(lpmap_certify_options){.best = wanted}, &result, &test_error));
    const lpmap_proof_verdict *found = &result.verdict;
    assert_int_equal(found->status, count ? LPMAP_PROOF_OPTIMAL : LPMAP_PROOF_INFEASIBLE);
    assert_int_equal(found->best_count, count < wanted ? count : wanted);
    for (size_t k = 0; k < found->best_count; k++) {
        assert_near(found->best_energies[k], energies[k], 0);
        assert_near(naive_energy(model, found->best_labelings + k * lpmap_variable_count(model)),
                    energies[k], 0);
    }
    lpmap_proof_verdict_free(&result.verdict);
}

static void assert_min_marginals(const lpmap_model *model, const double *energies, size_t count) {
    lpmap_certify_result result;
    double marginals[3 * MOST_VARIABLES], *next = marginals;
    lpmap_uniqueness unique;
    assert_ok(lpmap_certify(model, NULL, &result, &test_error));
    assert_near(result.verdict.upper, energies[0], 0);
    assert_ok(lpmap_min_marginals(model, &result.verdict, NULL, marginals, &unique, &test_error));
    assert_int_equal(unique,
                     count > 1 && energies[1] == energies[0] ? LPMAP_UNIQUE_NO : LPMAP_UNIQUE_YES);
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        size_t fixed[MOST_VARIABLES];
        memset(fixed, 0xFF, sizeof fixed);
        for (fixed[i] = 0; fixed[i] < lpmap_label_count(model, i); fixed[i]++)
            assert_near(*next++, least_with(model, fixed), 0);
    }
    lpmap_proof_verdict_free(&result.verdict);
}

/* Returns how many variables an unfinished proof decides. */
static size_t assert_decided(const lpmap_model *model, prover_method method, size_t work) {
    lpmap_proof_verdict verdict;
    size_t count = 0;
    write_proof_by(method, model, 0, work, "proof", &(double){0});
    assert_ok(lpmap_check_certificate(model, 0, "proof", &verdict, &test_error));
    for (size_t i = 0; verdict.decided && i < lpmap_variable_count(model); i++)
        count += verdict.decided[i] != LPMAP_NONE;
    if (verdict.decided)
        assert_near(least_with(model, verdict.decided), naive_optimum(model), 0);
    lpmap_proof_verdict_free(&verdict);
    return count;
}

TEST(the_best_the_min_marginals_and_the_decided_equal_enumeration) {
    static double energies[MOST_LABELINGS + 1];
    rng random = {18};
    size_t decided = 0;
    for (size_t k = 0; k < case_count(150); k++) {
        lpmap_model *model = clustered_model(&random);
        const size_t count = list_energies(model, energies);
        assert_best(model, 1 + random_below(&random, 12), energies, count);
        if (count > 0)
            assert_min_marginals(model, energies, count);
        for (prover_method method = 0; method < PROVER_METHOD_COUNT; method++)
            decided += assert_decided(model, method, (size_t)exp2(8 + 8 * random_unit(&random)));
        lpmap_model_free(model);
    }
    assert_true(decided > 0);
}

static void make_hard_model(void) {
    assert_int_equal(shell("lpmap generate complete --costs spin-glass --nodes 70 -o hard.LG").code,
                     0);
}

TEST(a_given_labeling_is_kept_if_it_is_optimal) {
    put_file("m.mc", "3 3\n1 2 1\n2 3 1\n1 3 1\n");
    for (size_t k = 0; k < 3; k++) {
        const char *labels = put_file("mine", (const char *[]){"1 1 0\n", "0 1 0\n", "1 1 1\n"}[k]);
        const outcome run = shell("lpmap certify m.mc --labeling mine --write-labeling best");
        assert_contains(run.out, k < 2 ? "mine is optimal" : "and is not optimal");
        assert_int_equal(shell("cmp -s best %s", labels).code, k == 2);
    }
}

TEST(a_resumed_search_keeps_its_bound_and_its_labeling) {
    make_hard_model();
    const json_t *first =
        json_of(shell("lpmap certify hard.LG --time-limit 0.5 -o a.cert --json"), 3);
    const json_t *again =
        json_of(shell("lpmap certify hard.LG --time-limit 0.01 --resume a.cert --json"), 3);
    assert_true(number_at(again, "lower") >= number_at(first, "lower"));
    assert_true(number_at(again, "upper") <= number_at(first, "upper"));
    const outcome other =
        shell("lpmap generate grid -o easy.LG; lpmap certify easy.LG --resume a.cert");
    assert_int_equal(other.code, 2);
    assert_contains(other.err, "those of hard.LG");
}

TEST(a_resumed_proof_may_rest_on_a_labeling_at_the_upper_bound) {
    put_file("v.wcsp", "w 3 2 6 10\n2 2 2\n"
                       "2 0 1 0 3 0 1 1 1 0 0 1 1 5\n2 0 2 0 3 0 0 5 0 1 1 1 0 1\n2 1 2 0 1 0 0 3\n"
                       "1 0 5 0\n1 1 0 1 0 3\n1 2 0 1 1 3\n");
    put_file("k.wcsp", "k 2 2 2 4\n2 2\n1 0 1 1\n1 3\n1 1 2 1\n1 3\n");
    put_file("k.cert", "lpmap-certificate 2\nunit -1\nbest 2\nlabeling 0 0\nlabeling 0 1\n"
                       "branch 0 : 0\nbranch 1 : 0\nleaf\nleaf\nmove 1 to 0 1 : 3 0\nleaf\nend\n");
    assert_contains(shell("lpmap certify v.wcsp -o v.cert").out, "infeasible");
    assert_int_equal(shell("lpmap certify v.wcsp --resume v.cert").code, 0);
    assert_int_equal(shell("lpmap check k.wcsp k.cert").code, 0);
    assert_int_equal(shell("lpmap certify k.wcsp --best 2 --resume k.cert").code, 0);
}

/* Twelve pigeons have eleven holes, so that no run finds a labeling and every gap is infinite. */
TEST(a_weaker_bound_does_not_replace_a_stronger_one) {
    FILE *file = fopen("holes.wcsp", "w");
    fputs("p 12 11 66 100000\n11 11 11 11 11 11 11 11 11 11 11 11\n", file);
    for (size_t i = 0; i < 12; i++)
        for (size_t j = i + 1; j < 12; j++) {
            fprintf(file, "2 %zu %zu 0 121\n", i, j);
            for (size_t e = 0; e < 121; e++)
                fprintf(file, "%zu %zu %zu\n", e / 11, e % 11,
                        e / 11 == e % 11 ? 100000 : (e * e + 7 * i + j * e) % 23);
        }
    fclose(file);
    assert_int_equal(shell("lpmap certify holes.wcsp --time-limit 0.3 -o holes.cert").code, 3);
    const char *const check = "lpmap check holes.wcsp holes.cert --json";
    const double lower = number_at(json_of(shell("%s", check), 3), "lower");
    assert_int_equal(shell("lpmap certify holes.wcsp --time-limit 1e-9 -o holes.cert").code, 3);
    assert_true(number_at(json_of(shell("%s", check), 3), "lower") >= lower);
}

TEST(check_tells_of_forgotten_evidence) {
    const outcome run = shell(
        "cd '%s'; lpmap certify alarm.uai --evidence alarm.evid -o - | lpmap check alarm.uai -",
        source_path("instances"));
    assert_int_not_equal(run.code, 0);
    assert_contains(run.err, "--evidence alarm.evid");
    assert_contains(run.err, "with no evidence");
}

TEST(an_infeasible_model_gets_a_least_conflict_by_name) {
    put_file("t.cfn", "{{t <9} {a [x y] b [x y] c [x y] d [x y]} {ab {[a b] [inf 0 0 inf]} cd {[c "
                      "d] [inf 0 0 inf]} "
                      "bc {[b c] [inf 0 0 inf]} wish {[a d] [0 1 2 inf]}}}");
    put_file("seen", "a=x c=y");
    const json_t *report = json_of(shell("lpmap certify t.cfn --evidence seen --json"), 0);
    char *names = json_dumps(json_object_get(report, "conflicting"), JSON_COMPACT);
    assert_string_equal(names, "[\"a=x\",\"c=y\",\"ab\",\"bc\"]");
    free(names);
}

RUN_TESTS(T(the_best_the_min_marginals_and_the_decided_equal_enumeration),
          T(a_given_labeling_is_kept_if_it_is_optimal),
          T(a_resumed_search_keeps_its_bound_and_its_labeling),
          T(a_resumed_proof_may_rest_on_a_labeling_at_the_upper_bound),
          T(a_weaker_bound_does_not_replace_a_stronger_one), T(check_tells_of_forgotten_evidence),
          T(an_infeasible_model_gets_a_least_conflict_by_name))
