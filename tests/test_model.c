/* The builder, and what a finished model knows about itself. */
#include "support/support.h"

#include "base/random.h"

static lpmap_builder *builder_with(size_t count, const size_t *labels) {
    lpmap_builder *builder;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    for (size_t i = 0; i < count; i++)
        assert_ok(lpmap_builder_add_variables(builder, 1, labels[i], &test_error));
    return builder;
}

static lpmap_model *finished(lpmap_builder *builder) {
    lpmap_model *model;
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static lpmap_summary summary_of(const char *uai_text) {
    lpmap_model *model = model_from_costs(uai_text);
    const lpmap_summary summary = lpmap_summarize(model);
    lpmap_model_free(model);
    return summary;
}

TEST(scopes_in_any_order_keep_their_meaning_and_are_added) {
    static const size_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                       {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const size_t labels[] = {2, 3, 4};
    lpmap_builder *builder = builder_with(3, labels);
    for (size_t k = 0; k < COUNT_OF(orders); k++) {
        double costs[24];
        for (size_t entry = 0; entry < 24; entry++) {
            size_t x[3];
            for (size_t at = 3, rest = entry; at-- > 0; rest /= labels[orders[k][at]])
                x[orders[k][at]] = rest % labels[orders[k][at]];
            costs[entry] = (double)(100 * x[0] + 10 * x[1] + x[2]);
        }
        assert_ok(lpmap_builder_add_costs(builder, 3, orders[k], costs, &test_error));
    }
    assert_ok(lpmap_builder_add_costs(builder, 0, NULL, &(double){0.5}, &test_error));
    lpmap_model *model = finished(builder);
    assert_int_equal(lpmap_factor_count(model), 1);
    assert_near(lpmap_energy(model, (size_t[]){1, 2, 3}), 6 * 123 + 0.5, 0);
    assert_near(lpmap_energy(model, (size_t[]){0, 1, 2}), 6 * 12 + 0.5, 0);
    assert_true(isnan(lpmap_energy(model, (size_t[]){2, 0, 0})));
    assert_string_equal(lpmap_name_term(model, 3).text, "factor 0-1-2");
    lpmap_model_free(model);
}

TEST(a_table_of_diagonals_survives_transposing_and_adding) {
    lpmap_builder *builder = builder_with(2, (size_t[]){3, 2});
    size_t table, potts;
    assert_ok(lpmap_builder_add_table(builder, 2, (size_t[]){2, 3}, (double[]){1, 2, 3, 4, 1, 2},
                                      &table, &test_error));
    assert_ok(lpmap_builder_add_potts(builder, 3, 2, 10, 20, &potts, &test_error));
    assert_ok(lpmap_builder_add_factor(builder, (size_t[]){1, 0}, table, &test_error));
    assert_ok(lpmap_builder_add_factor(builder, (size_t[]){0, 1}, potts, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){0, 1}, (double[]){0, 0, 0, 0, 0, 100},
                                      &test_error));
    lpmap_model *model = finished(builder);
    const double expected[] = {11, 24, 22, 11, 23, 122};
    for (size_t k = 0; k < 6; k++)
        assert_near(lpmap_factor_cost(model, 0, (size_t[]){k / 2, k % 2}), expected[k], 0);
    assert_int_equal(lpmap_summarize(model).tables, 1);
    lpmap_model_free(model);
}

TEST(equal_tables_are_stored_once) {
    const lpmap_summary summary =
        summary_of("MARKOV 4 2 2 2 2 3  2 0 1  2 2 1  2 2 3  4 1 2 3 5  4 1 3 2 5  4 0 2 3 5");
    assert_int_equal(summary.factors, 3);
    assert_int_equal(summary.tables, 2);
}

TEST(wrong_calls_are_refused_and_change_nothing) {
    lpmap_builder *builder = builder_with(2, (size_t[]){2, 3});
    const double costs[6] = {0};
    size_t table;
    assert_refused(lpmap_builder_add_variables(builder, 1, 0, &test_error), LPMAP_ERROR_INPUT,
                   "no label");
    assert_refused(lpmap_builder_add_variables(builder, SIZE_MAX, 2, &test_error),
                   LPMAP_ERROR_LIMIT, "50000000");
    assert_refused(lpmap_builder_add_variables(builder, 1000, 1000000, &test_error),
                   LPMAP_ERROR_LIMIT, "labels in all");
    assert_refused(lpmap_builder_add_costs(builder, 2, (size_t[]){0, 2}, costs, &test_error),
                   LPMAP_ERROR_INPUT, "variable 2 is out of range");
    assert_refused(lpmap_builder_add_costs(builder, 2, (size_t[]){1, 1}, costs, &test_error),
                   LPMAP_ERROR_INPUT, "twice");
    assert_refused(
        lpmap_builder_add_costs(builder, 1, (size_t[]){0}, (double[]){1, NAN}, &test_error),
        LPMAP_ERROR_INPUT, "NaN");
    assert_refused(
        lpmap_builder_add_costs(builder, 1, (size_t[]){0}, (double[]){1, -INFINITY}, &test_error),
        LPMAP_ERROR_INPUT, "-inf");
    assert_refused(
        lpmap_builder_add_costs(builder, 1, (size_t[]){0}, (double[]){1, 1e300}, &test_error),
        LPMAP_ERROR_LIMIT, "1e+300");
    assert_refused(lpmap_builder_add_table(builder, 2, (size_t[]){1ULL << 32, 1ULL << 32}, costs,
                                           &table, &test_error),
                   LPMAP_ERROR_LIMIT, "entries");
    assert_refused(lpmap_builder_add_factor(builder, (size_t[]){0, 1}, 0, &test_error),
                   LPMAP_ERROR_INPUT, "table 0");
    assert_ok(lpmap_builder_add_table(builder, 2, (size_t[]){3, 2}, costs, &table, &test_error));
    assert_refused(lpmap_builder_add_factor(builder, (size_t[]){0, 1}, table, &test_error),
                   LPMAP_ERROR_INPUT, "has 2 labels");
    assert_refused(lpmap_builder_fix(builder, 0, 2, &test_error), LPMAP_ERROR_INPUT,
                   "label 2 is out of range");
    assert_int_equal(lpmap_builder_fix(builder, 9, 0, NULL), LPMAP_ERROR_INPUT);
    lpmap_model *model = finished(builder);
    assert_int_equal(lpmap_term_count(model), 2);
    assert_near(lpmap_energy(model, (size_t[]){0, 0}), 0, 0);
    lpmap_model_free(model);
}

TEST(dead_labels_spread_along_a_chain_of_equalities) {
    lpmap_model *model = model_from_costs(
        "MARKOV 3 2 2 2 3  2 0 1  2 1 2  1 2  4 0 inf inf 0  4 0 inf inf 0  2 inf 1");
    for (size_t i = 0; i < 3; i++) {
        assert_true(lpmap_label_is_dead(model, i, 0));
        assert_false(lpmap_label_is_dead(model, i, 1));
    }
    const double phi[] = {NAN, 0.25, INFINITY, 0, -INFINITY, 0, NAN, -3};
    double bound;
    assert_ok(lpmap_dual_bound(model, phi, &bound, &test_error));
    assert_near(bound, 1, 0);
    assert_refused(lpmap_dual_bound(model, (double[8]){0, NAN}, &bound, &test_error),
                   LPMAP_ERROR_INPUT, "node 0 to edge 0-1");
    lpmap_model_free(model);
    assert_true(
        summary_of("MARKOV 2 2 2 3  2 0 1  1 0  1 1  4 0 inf inf 0  2 0 inf  2 inf 0").infeasible);
    assert_true(summary_of("MARKOV 1 2 1 0 1 inf").infeasible);
}

TEST(forests_and_chains_are_recognised) {
    const char *const zeros = "4 0 0 0 0";
    assert_true(summary_of(formatted("MARKOV 3 2 2 2 2  2 1 2  2 1 0 %s %s", zeros, zeros)).chain);
    const lpmap_summary star =
        summary_of(formatted("MARKOV 3 2 2 2 2  2 0 2  2 1 0 %s %s", zeros, zeros));
    assert_true(star.forest && !star.chain);
    assert_true(
        summary_of(formatted("MARKOV 4 2 2 1 2 2  3 0 1 2  2 1 3 %s %s", zeros, zeros)).forest);
    assert_false(
        summary_of(formatted("MARKOV 3 2 2 1 2  3 0 1 2  2 0 1 %s %s", zeros, zeros)).forest);
}

static bool is_submodular_by_definition(const lpmap_model *model) {
    for (size_t x = 0; x < 12; x++)
        for (size_t y = 0; y < 12; y++) {
            const size_t a[] = {x / 4, x % 4}, b[] = {y / 4, y % 4};
            if (a[0] < b[0] && a[1] > b[1] &&
                lpmap_energy(model, (size_t[]){a[0], b[1]}) +
                        lpmap_energy(model, (size_t[]){b[0], a[1]}) >
                    lpmap_energy(model, a) + lpmap_energy(model, b))
                return false;
        }
    return true;
}

TEST(submodularity_matches_its_definition_with_forbidden_entries) {
    rng random = {2};
    size_t submodular = 0;
    for (size_t trial = 0; trial < 20000; trial++) {
        double costs[12];
        for (size_t k = 0; k < 12; k++) {
            const size_t a = k / 4, b = k % 4;
            costs[k] = random_chance(&random, 0.3)
                           ? INFINITY
                           : (double)random_below(&random, 3) - (double)(a * b);
        }
        lpmap_builder *builder = builder_with(2, (size_t[]){3, 4});
        assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){0, 1}, costs, &test_error));
        lpmap_model *model = finished(builder);
        const lpmap_summary summary = lpmap_summarize(model);
        assert_true(summary.infeasible || summary.submodular == is_submodular_by_definition(model));
        submodular += summary.submodular;
        lpmap_model_free(model);
    }
    assert_in_range(submodular, 100, 10000);
}

TEST(any_phi_keeps_energies_and_its_slacks_sum_to_the_gap) {
    rng random = {3};
    for (size_t index = 0; index < 300; index++) {
        lpmap_model *model = seeded_case(3, index);
        double *phi = calloc(lpmap_phi_size(model) + 1, sizeof *phi), bound, slack[200], total = 0;
        size_t labeling[20];
        for (size_t k = 0; k < lpmap_phi_size(model); k++)
            phi[k] = random_unit(&random) - 0.5;
        for (size_t i = 0; i < lpmap_variable_count(model); i++)
            labeling[i] = random_below(&random, lpmap_label_count(model, i));
        const double energy = naive_energy(model, labeling),
                     tolerance = 1e-14 * (naive_magnitude(model) + 100);
        assert_near(lpmap_energy(model, labeling), energy, tolerance);
        if (!lpmap_summarize(model).infeasible) {
            assert_ok(lpmap_dual_bound(model, phi, &bound, &test_error));
            assert_near(bound, naive_bound(model, phi), tolerance);
            assert_ok(lpmap_labeling_slack(model, phi, labeling, slack, &test_error));
            for (size_t term = 0; term < lpmap_term_count(model); term++)
                total += slack[term];
            assert_near(total, energy - bound, tolerance);
        }
        free(phi);
        lpmap_model_free(model);
    }
}

TEST(the_least_epsilon_is_the_slack_that_consistency_needs) {
    /* The nodes want (0, 1) and the edge wants equal labels. Giving in costs node 1 the least. */
    lpmap_model *model =
        model_from_costs("MARKOV 2 2 2 3  1 0  1 1  2 0 1  2 0 0.7  2 0.3 0  4 0 5 5 0");
    double epsilon;
    size_t greatest[2];
    assert_ok(lpmap_arc_consistency(model, NULL, &epsilon, greatest, &test_error));
    assert_near(epsilon, 0.30015, 0.00015);
    assert_memory_equal(greatest, ((size_t[]){0, 0}), sizeof greatest);
    lpmap_model_free(model);
}

TEST(names_are_kept_and_shown_in_places) {
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, 3, 2, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){1, 0}, (double[]){0, 1, 2, 3}, NULL));
    assert_ok(lpmap_builder_name_variable(builder, 1, "rain", &test_error));
    assert_ok(lpmap_builder_name_variable(builder, 2, formatted("%039d\u00e9tail", 0), NULL));
    assert_ok(lpmap_builder_name_label(builder, 1, 1, "heavy", &test_error));
    assert_refused(lpmap_builder_name_label(builder, 1, 2, "x", &test_error), LPMAP_ERROR_INPUT,
                   "out of range");
    assert_refused(lpmap_builder_name_variable(builder, 0, "a\nb", &test_error), LPMAP_ERROR_INPUT,
                   "control character");
    assert_refused(lpmap_builder_name_variable(builder, 0, formatted("%0256d", 0), &test_error),
                   LPMAP_ERROR_LIMIT, "256 bytes");
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    assert_null(lpmap_variable_name(model, 0));
    assert_null(lpmap_label_name(model, 2, 1));
    assert_string_equal(lpmap_label_name(model, 1, 1), "heavy");
    assert_string_equal(lpmap_name_term(model, 3).text, "edge 0-rain");
    assert_string_equal(lpmap_name_term(model, 2).text, formatted("node %039d...", 0));
    lpmap_model_free(model);
}

RUN_TESTS(T(names_are_kept_and_shown_in_places),
          T(scopes_in_any_order_keep_their_meaning_and_are_added),
          T(a_table_of_diagonals_survives_transposing_and_adding), T(equal_tables_are_stored_once),
          T(wrong_calls_are_refused_and_change_nothing),
          T(dead_labels_spread_along_a_chain_of_equalities), T(forests_and_chains_are_recognised),
          T(submodularity_matches_its_definition_with_forbidden_entries),
          T(any_phi_keeps_energies_and_its_slacks_sum_to_the_gap),
          T(the_least_epsilon_is_the_slack_that_consistency_needs))
