/* `verify` on the project's own models, and on the public ones, against their known answers. */
#include "support/verdicts.h"

enum { MAX_FIELDS = 12 };

typedef void row_checker(char **fields);

static size_t for_each_row(const char *path, row_checker *check) {
    char *rest = (char *)formatted("%s", file_text(path));
    size_t rows = 0;
    strsep(&rest, "\n");
    for (; rest && *rest; rows++) {
        char *line = strsep(&rest, "\n"), *fields[MAX_FIELDS];
        for (size_t k = 0; k < MAX_FIELDS; k++)
            fields[k] = strsep(&line, "\t");
        check(fields);
    }
    return rows;
}

static json_t *verified(const char *folder, char **fields, const char *options, double lp_optimum) {
    const bool has_evidence = strlen(fields[1]) > 1;
    print_message("# %s %s\n", fields[0], has_evidence ? fields[1] : "");
    json_t *report =
        json_of(shell("lpmap verify '%s/%s' --json %s %s", folder, fields[0], options,
                      has_evidence ? formatted("--evidence '%s/%s'", folder, fields[1]) : ""),
                0);
    assert_true(json_is_true(json_object_get(report, "passed")));
    assert_near(number_at(json_object_get(report, "lp"), "optimum"), lp_optimum,
                1e-9 * fabs(lp_optimum));
    return report;
}

static json_t *solver_at(const json_t *report, size_t index) {
    return json_array_get(json_object_get(report, "solvers"), index);
}

static void check_own_row(char **fields) {
    const json_t *report = verified(source_path("instances"), fields, "", strtod(fields[2], NULL));
    assert_near(number_at(report, "map"), strtod(fields[3], NULL), 1e-13);
    assert_string_equal(text_at(solver_at(report, 0), "outcome"), fields[4]);
}

TEST(own_models_give_their_expected_values) {
    assert_true(for_each_row(source_path("instances/expected.tsv"), check_own_row) >= 10);
}

static size_t public_rows;

static void check_public_row(char **fields) {
    const char *lp_optimum = fields[5], *map_optimum = fields[6], *glpsol_seconds = fields[8];
    if (strncmp(fields[0], "opengm/", strlen("opengm/")) == 0) /* HDF5 is optional */
        return;
    if (glpsol_seconds[0] == '>' || strtod(glpsol_seconds, NULL) >= 1) {
        lpmap_model *model = model_from_file(shared_path(formatted("instances/%s", fields[0])));
        assert_int_equal(lpmap_variable_count(model), strtoul(fields[2], NULL, 10));
        lpmap_model_free(model);
        return;
    }
    const json_t *report =
        verified(shared_path("instances"), fields, "--iterations 30", strtod(lp_optimum, NULL));
    for (size_t k = 0; solver_at(report, k) && map_optimum[0]; k++)
        if (strcmp(text_at(solver_at(report, k), "outcome"), "optimal") == 0)
            assert_near(number_at(solver_at(report, k), "energy"), strtod(map_optimum, NULL), 1e-9);
    public_rows++;
}

TEST(public_models_pass_with_their_lp_optimum) {
    for_each_row(shared_path("instances/expected.tsv"), check_public_row);
    assert_true(public_rows >= 30);
}

/* Those that take over a second are left to tests/bench/table_proofs.py. */
static void certify_public_row(char **fields) {
    const char *path = shared_path(formatted("instances/%s", fields[0]));
    if (!fields[6][0])
        return;
    static const char *const left_out[] = {"opengm/", "dbn/", "wcsp/404.", "protein/1cb6."};
    for (size_t k = 0; k < COUNT_OF(left_out); k++)
        if (strncmp(fields[0], left_out[k], strlen(left_out[k])) == 0)
            return;
    const char *evidence =
        fields[1][0] ? formatted("--evidence '%s/%s'", shared_path("instances"), fields[1]) : "";
    const json_t *report =
        json_of(shell("lpmap certify '%s' --json -o proof %s", path, evidence), 0);
    if (has_verified_checker())
        assert_contains(shell("lpmap check '%s' proof --verified %s", path, evidence).out,
                        "proved correct agrees");
    assert_near(number_at(report, "lower"), strtod(fields[6], NULL), 1e-9);
    assert_near(number_at(report, "upper"), strtod(fields[6], NULL), 1e-9);
    public_rows++;
}

TEST(public_models_are_proved_with_their_optimum) {
    public_rows = 0;
    for_each_row(shared_path("instances/expected.tsv"), certify_public_row);
    assert_true(public_rows >= 40);
}

TEST(trws_is_reported_as_stalled_on_the_hard_model) {
    const json_t *report =
        json_of(shell("lpmap verify '%s' --json", shared_path("instances/hard/stalls.LG")), 0);
    assert_string_equal(text_at(solver_at(report, 0), "outcome"), "stalled");
    assert_near(number_at(solver_at(report, 0), "bound"), 20.27, 0.01);
}

TEST(the_protein_model_shows_one_number_for_lp_bound_and_energy) {
    const outcome result =
        shell("lpmap verify '%s' | tr -s ' '", shared_path("instances/protein/pdb2fdn.uai"));
    assert_contains(result.out, "LP 49.2033178908, integral");
    assert_contains(result.out, "trws passed 49.2033178908 49.2033178908");
    assert_contains(result.out, formatted("kernels %s", lpmap_kernels_at(0)));
}

RUN_TESTS(T(own_models_give_their_expected_values), T(public_models_pass_with_their_lp_optimum),
          T(public_models_are_proved_with_their_optimum),
          T(trws_is_reported_as_stalled_on_the_hard_model),
          T(the_protein_model_shows_one_number_for_lp_bound_and_energy))
