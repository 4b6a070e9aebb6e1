/* certify: its verdicts against enumeration and theorems, each of its methods alone, and how it
 * stops. tests/test_instances.c has the public models. */
#include "io/output.h"
#include "support/proofs.h"

static lpmap_proof_verdict proved(const lpmap_model *model, lpmap_certify_options options) {
    lpmap_certify_result result;
    assert_ok(lpmap_certify(model, &options, &result, &test_error));
    assert_string_equal(result.verdict.reason, "");
    assert_int_equal(result.stop, LPMAP_CERTIFY_FINISHED);
    assert_int_equal(result.verdict.status,
                     result.verdict.labeling ? LPMAP_PROOF_OPTIMAL : LPMAP_PROOF_INFEASIBLE);
    return result.verdict;
}

/* With and without tightening and elimination. Frees the model. */
static void assert_equals_enumeration(lpmap_model *model) {
    lpmap_proof_verdict usual = proved(model, (lpmap_certify_options){0});
    lpmap_proof_verdict plain = proved(model, (lpmap_certify_options){.model_terms_only = true});
    assert_verdict_is_true(model, &usual);
    assert_string_equal(plain.exact_upper, usual.exact_upper);
    lpmap_proof_verdict_free(&usual);
    lpmap_proof_verdict_free(&plain);
    lpmap_model_free(model);
}

TEST(seeded_models_equal_enumeration) {
    unsigned twists = 0, used;
    for (size_t index = 0, done = 0; done < case_count(300); index++) {
        lpmap_model *model;
        assert_ok(lpmap_generate_case(6, index, LPMAP_TWISTS_ALL, &model, &used, &test_error));
        double labelings = 1;
        for (size_t i = 0; i < lpmap_variable_count(model); i++)
            labelings *= (double)lpmap_label_count(model, i);
        if (labelings > 10000) {
            lpmap_model_free(model);
            continue;
        }
        assert_equals_enumeration(model);
        twists |= used;
        done++;
    }
    assert_int_equal(twists, LPMAP_TWISTS_ALL);
}

TEST(frustrated_models_and_extreme_costs_equal_enumeration) {
    rng random = {7};
    for (size_t k = 0; k < case_count(60); k++) {
        assert_equals_enumeration(frustrated_model(&random));
        assert_equals_enumeration(random_proof_model(&random, "model.LG"));
    }
}

/* ---- Known answers ---- */

static json_t *certified_graph(const char *name) {
    return json_of(shell("lpmap generate hamiltonian --edges '%s' -o %s.LG >/dev/null &&"
                         "lpmap certify %s.LG -o proof.gz >/dev/null &&"
                         "lpmap check %s.LG proof.gz --json",
                         source_path(formatted("instances/%s.edges", name)), name, name, name),
                   0);
}

TEST(the_petersen_graph_has_no_hamiltonian_cycle_and_the_cube_has_one) {
    assert_string_equal(text_at(certified_graph("petersen"), "status"), "infeasible");
    const json_t *cycle = json_object_get(certified_graph("cube"), "labeling");
    lpmap_graph cube;
    assert_ok(lpmap_read_edge_list(source_path("instances/cube.edges"), &cube, NULL, &test_error));
    size_t positions[8] = {0}, steps = 0;
    for (size_t p = 0; p < 8; p++)
        positions[json_integer_value(json_array_get(cycle, p))] = p;
    for (size_t e = 0; e < cube.edge_count; e++) {
        const size_t apart = (8 + positions[cube.edges[e].from] - positions[cube.edges[e].to]) % 8;
        steps += apart == 1 || apart == 7;
    }
    assert_int_equal(steps, 8);
    lpmap_graph_free(&cube);
}

/* Branching would take 2^300 nodes. In doubles 0.1 + 0.2 is not 0.3, so the ties are not exact. */
TEST(the_gaps_of_independent_parts_add) {
    enum { PARTS = 300, SIZE = 7 };
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, (size_t)PARTS * SIZE, 2, &test_error));
    for (size_t i = 0; i < (size_t)PARTS * SIZE; i++)
        for (size_t j = i - i % SIZE; j < i; j++)
            assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){j, i},
                                              (double[]){0.1 + 0.2, 0, 0, 0.3}, &test_error));
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    lpmap_proof_verdict verdict = proved(model, (lpmap_certify_options){0});
    assert_near(verdict.upper, PARTS * 9 * 0.3, 1e-9); /* groups of 3 and 4 have 9 edges inside */
    lpmap_proof_verdict_free(&verdict);
    lpmap_model_free(model);
}

TEST(a_spin_glass_too_wide_to_eliminate_gets_the_same_proof_each_time) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS, 24, 2, 1);
    for (int run = 0; run < 2; run++) {
        lpmap_proof_verdict verdict =
            proved(model, (lpmap_certify_options){.path = run ? "second" : "first"});
        lpmap_proof_verdict_free(&verdict);
    }
    assert_int_equal(shell("cmp first second").code, 0);
    lpmap_model_free(model);
}

TEST(a_tight_relaxation_needs_one_leaf_for_viprchk) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SUBMODULAR, 6, 4, 1);
    lpmap_proof_verdict verdict = proved(model, (lpmap_certify_options){.model_terms_only = true});
    assert_int_equal(verdict.branches, 0);
    lpmap_proof_verdict_free(&verdict);
    lpmap_model_free(model);
}

/* ---- Stopping ---- */

typedef struct watch {
    size_t reports_left;
    lpmap_progress last;
} watch;

static bool stop_after_reports(void *context, const lpmap_progress *progress) {
    watch *seen = context;
    assert_true(progress->bound <= progress->energy);
    if (seen->reports_left > 0)
        seen->last = *progress;
    return seen->reports_left > 0 && --seen->reports_left > 0;
}

TEST(a_search_stopped_at_any_point_proves_the_bounds_that_it_showed) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_SPIN_GLASS, 60, 2, 1);
    double first_gap = NAN, gap = INFINITY;
    for (size_t reports = 1; reports < 300; reports += 1 + reports / 2) {
        watch seen = {.reports_left = reports};
        const lpmap_certify_options options = {.monitor = {stop_after_reports, &seen}};
        lpmap_certify_result result;
        assert_ok(lpmap_certify(model, &options, &result, &test_error));
        assert_int_equal(result.stop, LPMAP_CERTIFY_INTERRUPTED);
        assert_int_equal(result.verdict.status, LPMAP_PROOF_BOUNDED);
        assert_true(result.verdict.lower >= seen.last.bound - 1e-3);
        assert_true(result.verdict.upper <= seen.last.energy + 1e-9);
        gap = result.verdict.gap;
        first_gap = reports == 1 ? gap : first_gap;
        lpmap_proof_verdict_free(&result.verdict);
    }
    assert_true(gap < 0.9 * first_gap);
    lpmap_model_free(model);
}

static void assert_bounded_as_checked(outcome certified, const char *stop) {
    const json_t *made = json_of(certified, 3);
    const json_t *checked = json_of(shell("lpmap check hard.LG hard.cert --json"), 3);
    assert_string_equal(text_at(made, "status"), "bounded");
    assert_string_equal(text_at(made, "stop"), stop);
    assert_true(json_equal(json_object_get(made, "exact"), json_object_get(checked, "exact")));
}

TEST(a_time_limit_or_an_interrupt_leaves_a_valid_proof) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_SPIN_GLASS, 60, 2, 1);
    assert_ok(lpmap_write_model(model, "hard.LG", LPMAP_VALUES_AUTO, &test_error));
    lpmap_model_free(model);
    const char *certify = "lpmap certify hard.LG -o hard.cert --json";
    assert_bounded_as_checked(shell("%s --time-limit 1e-9", certify), "time-limit");
    assert_bounded_as_checked(shell("%s --time-limit 0.1", certify), "time-limit");
    assert_bounded_as_checked(shell("rm hard.cert; timeout --preserve-status -s INT 1 %s", certify),
                              "interrupted");
}

/* ---- The command ---- */

TEST(decimal_costs_are_proved_and_reported_on_the_scale_of_their_file) {
    put_file("a.cfn", "{problem: {name: a, mustbe: <10.00}, variables: {x: 2, y: 2}, functions: {"
                      "f: {scope: [x], costs: [0.1, 0.3]}, g: {scope: [x, y], costs: [0.2, 1, 1, "
                      "0.01]}}}");
    const json_t *report = json_of(shell("lpmap certify a.cfn --json"), 0);
    assert_string_equal(text_at(json_object_get(report, "exact"), "upper"), "3/10");
}

TEST(the_proof_goes_to_standard_output_or_to_viprchk) {
    const char *model = source_path("instances/spin-glass.LG");
    assert_contains(shell("lpmap certify '%s' -o - | lpmap check '%s' -", model, model).out,
                    "optimal");
    assert_contains(shell("lpmap certify '%s' --vipr proof.vipr", model).out, "optimal");
    assert_contains(file_text("proof.vipr"), "DER");
    assert_int_equal(shell("lpmap certify '%s' -o - --json", model).code, 2);
}

TEST(a_failed_write_leaves_the_old_file_whole) {
    const char *model = source_path("instances/spin-glass.LG");
    put_file("old.cert", "old");
    assert_int_equal(shell("trap '' XFSZ; ulimit -f 0; lpmap certify '%s' -o old.cert", model).code,
                     2);
    assert_string_equal(file_text("old.cert"), "old");
    assert_contains(shell("lpmap certify '%s' -o /dev/full", model).err, "cannot write");
    assert_contains(shell("lpmap certify '%s' -o no/such.cert", model).err, "no/such.cert");
}

TEST(a_model_past_the_limit_is_refused) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_CHAIN, LPMAP_COSTS_POTTS, 3, 6000, 1);
    lpmap_certify_result result;
    assert_refused(lpmap_certify(model, NULL, &result, &test_error), LPMAP_ERROR_LIMIT, "entries");
    lpmap_model_free(model);
}

RUN_TESTS(T(seeded_models_equal_enumeration),
          T(frustrated_models_and_extreme_costs_equal_enumeration),
          T(the_petersen_graph_has_no_hamiltonian_cycle_and_the_cube_has_one),
          T(the_gaps_of_independent_parts_add),
          T(a_spin_glass_too_wide_to_eliminate_gets_the_same_proof_each_time),
          T(a_tight_relaxation_needs_one_leaf_for_viprchk),
          T(a_search_stopped_at_any_point_proves_the_bounds_that_it_showed),
          T(a_time_limit_or_an_interrupt_leaves_a_valid_proof),
          T(decimal_costs_are_proved_and_reported_on_the_scale_of_their_file),
          T(the_proof_goes_to_standard_output_or_to_viprchk),
          T(a_failed_write_leaves_the_old_file_whole), T(a_model_past_the_limit_is_refused))
