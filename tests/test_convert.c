/* Writing .wcsp, .cfn and compressed files, and what a conversion may lose. */
#include "support/support.h"
#include "support/verdicts.h"

/* Negative costs, a constant, forbidden entries, unsorted scopes, and tables that two factors
 * share, over two variables and over four. */
#define MIXED                                                                                      \
    "MARKOV 5 2 3 2 2 3 7 0 1 1 2 1 0 2 4 2 4 0 2 3 1 4 0 2 3 4 3 3 0 2\n"                         \
    "1 -2.5  3 0.25 -1 inf  6 1 2 3 -4 5 6  6 1 2 3 -4 5 6\n"                                      \
    "24 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8 9 1 2 inf 4 5 6 7 2\n"                                       \
    "24 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8 9 1 2 inf 4 5 6 7 2\n"                                       \
    "8 0.5 0 0 0 0 0 inf 0"

static lpmap_write_notes notes;

static lpmap_status try_writing(const lpmap_model *model, const char *path,
                                lpmap_write_options options) {
    return lpmap_write_model_as(model, path, &options, &notes, &test_error);
}

/* Every labeling of a small model, and else a stride through them. */
static void assert_same_energies(const lpmap_model *model, const char *path, double tolerance) {
    lpmap_model *back = model_from_file(path);
    const size_t variables = lpmap_variable_count(model);
    size_t *labeling = calloc(variables + 1, sizeof *labeling);
    assert_int_equal(lpmap_variable_count(back), variables);
    for (size_t trial = 0; trial < 72; trial++) {
        for (size_t i = 0, rest = trial * 1000003; i < variables; i++) {
            labeling[i] = rest % lpmap_label_count(model, i);
            rest /= lpmap_label_count(model, i);
        }
        const double expected = notes.scale * naive_energy(model, labeling) + notes.offset;
        assert_near(naive_energy(back, labeling), expected,
                    notes.scale * tolerance + 1e-14 * fabs(expected));
    }
    free(labeling);
    lpmap_model_free(back);
}

TEST(every_format_reads_back_plain_and_compressed) {
    static const char *const formats[] = {"uai", "LG", "wcsp", "cfn"};
    static const char *const packings[][2] = {
        {"", "cat"}, {".gz", "gzip -t"}, {".XZ", "xz -t"}, {".bz2", "bzip2 -t"}};
    lpmap_model *model = model_from_costs(MIXED);
    for (size_t f = 0; f < COUNT_OF(formats); f++)
        for (size_t p = 0; p < COUNT_OF(packings); p++) {
            const char *path = formatted("m.%s%s", formats[f], packings[p][0]);
            assert_ok(try_writing(
                model, path,
                (lpmap_write_options){.round = f == 2, .decimals = 2, .shift = f == 2}));
            assert_false(notes.rounded);
            assert_same_energies(model, path, f == 0 ? 1e-13 : 0);
            assert_int_equal(shell("%s <%s", packings[p][1], path).code, 0);
        }
    lpmap_model_free(model);
    json_of(shell("cat m.cfn"), 0);
}

TEST(seeded_models_keep_their_energies) {
    size_t written = 0;
    for (size_t index = 0; index < case_count(60); index++) {
        lpmap_model *model = seeded_case(9, index);
        const lpmap_write_options options = {.round = true, .decimals = 6, .shift = true};
        const char *path = index % 2 ? "s.wcsp" : "s.cfn";
        const lpmap_status status = try_writing(model, path, options);
        assert_true(status == LPMAP_OK || status == LPMAP_ERROR_LIMIT);
        if (status == LPMAP_OK && ++written)
            assert_same_energies(model, path, 1e-6 * (double)(lpmap_term_count(model) + 1));
        lpmap_model_free(model);
    }
    assert_true(written > case_count(60) / 2);
}

static double toulbar2_optimum(const char *path) {
    const char *out = shell("toulbar2 %s", path).out, *line = strstr(out, "Optimum: ");
    if (!line) {
        assert_contains(out, "No solution");
        return INFINITY;
    }
    const char *energy = strstr(line, "energy: ");
    return strtod(strchr(energy ? energy : line, ' '), NULL);
}

TEST(toulbar2_finds_the_same_optimum) {
    need_program("toulbar2");
    lpmap_model *models[] = {model_from_costs(MIXED),
                             recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_POTTS, 2, 9, 3),
                             recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_SPIN_GLASS, 8, 2, 3),
                             model_from_file(source_path("instances/alarm.uai")),
                             model_from_file(source_path("instances/empty-polytope.LG")),
                             NULL};
    static const char *const paths[] = {"t.uai", "t.wcsp", "t.cfn", "t.cfn.gz"};
    for (size_t m = 0; models[m]; m++) {
        const double optimum = naive_optimum(models[m]);
        for (size_t p = 0; p < COUNT_OF(paths); p++) {
            const lpmap_write_options options = {.round = p > 0, .decimals = 6, .shift = p > 0};
            assert_ok(try_writing(models[m], paths[p], options));
            assert_near((toulbar2_optimum(paths[p]) - notes.offset) / notes.scale, optimum,
                        p > 0 ? 2e-5 : 1e-3); /* it prints three decimals of an energy */
        }
        lpmap_model_free(models[m]);
    }
}

TEST(a_shared_table_is_written_once) {
    static const char *const names[] = {"p.wcsp", "p.cfn"};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        json_of(shell("lpmap generate potts --size 5 --labels 20 --coupling 77 --decimals 0 --json "
                      "-o %s",
                      names[k]),
                0);
        assert_string_equal(shell("grep -c '19,* 19,* 0' %s", names[k]).out, "1\n");
        assert_near(number_at(json_of(shell("lpmap info %s --json", names[k]), 0), "tables"), 1, 0);
    }
}

TEST(a_loss_is_refused_until_its_option_allows_it) {
    static const struct {
        const char *costs, *output, *option;
        double scale, offset, first, second;
    } cases[] = {{"1 2.5", "o.wcsp", "--decimals 1", 10, 0, 10, 25},
                 {"-3 2", "o.wcsp", "--shift", 1, 3, 0, 5},
                 {"0.3333333333333333 2", "o.cfn", "--decimals 2", 1, 0, 0.33, 2},
                 {"1e-30 2e-30", "o.cfn", "--decimals 2", 1, 0, 0, 0},
                 {"0 800", "o.uai", "--underflow", 1, 0, 0, INFINITY},
                 {"-800 -800", "o.uai", "--shift", 1, 800, 0, 0}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        put_file("in", formatted("MARKOV 1 2 1 1 0 2 %s", cases[k].costs));
        put_file(cases[k].output, "old");
        const char *command = formatted("lpmap convert in --values cost -o %s", cases[k].output);
        const outcome refusal = shell("%s", command);
        assert_int_equal(refusal.code, 2);
        assert_contains(refusal.err,
                        formatted("%.*s", (int)strcspn(cases[k].option, " "), cases[k].option));
        assert_string_equal(file_text(cases[k].output), "old");
        const json_t *report = json_of(shell("%s %s --json", command, cases[k].option), 0);
        assert_near(number_at(report, "scale"), cases[k].scale, 0);
        assert_near(number_at(report, "offset"), cases[k].offset, 0);
        lpmap_model *back = model_from_file(cases[k].output);
        assert_near(lpmap_energy(back, (size_t[]){0}), cases[k].first, 0);
        assert_near(lpmap_energy(back, (size_t[]){1}), cases[k].second, 0);
        lpmap_model_free(back);
    }
}

TEST(what_loses_nothing_needs_no_option) {
    static const char *const cases[][2] = {{"MARKOV 1 2 2 1 0 1 0 2 0.1 1.1 2 0.2 -1", "sum.cfn"},
                                           {"MARKOV 2 2 1 2 1 0 1 1 2 -3 4 1 5", "balanced.wcsp"},
                                           {"MARKOV 1 2 2 0 1 0 1 inf 2 inf inf", "none.wcsp"},
                                           {"MARKOV 1 2 2 0 1 0 1 inf 2 inf inf", "none.cfn"},
                                           {"MARKOV 0 0", "empty.wcsp"},
                                           {"MARKOV 0 0", "empty.cfn"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        lpmap_model *model = model_from_costs(cases[k][0]);
        assert_ok(try_writing(model, cases[k][1], (lpmap_write_options){0}));
        assert_true(notes.scale == 1 && notes.offset == 0 && !notes.rounded);
        assert_same_energies(model, cases[k][1], 1e-15);
        lpmap_model_free(model);
    }
}

TEST(what_no_option_mends_is_refused) {
    lpmap_model *model = model_from_costs("MARKOV 1 2 1 1 0 2 1e12 1");
    assert_refused(try_writing(model, "a.cfn", (lpmap_write_options){.round = true, .decimals = 6}),
                   LPMAP_ERROR_LIMIT, "2^53");
    assert_refused(try_writing(model, "a.LG", (lpmap_write_options){.round = true}),
                   LPMAP_ERROR_INPUT, "`decimals` is for");
    assert_refused(try_writing(model, "a.fg", (lpmap_write_options){0}), LPMAP_ERROR_INPUT,
                   "must end in");
    assert_int_equal(shell("ln -s /dev/full full.cfn.gz").code, 0);
    assert_refused(try_writing(model, "full.cfn.gz", (lpmap_write_options){0}), LPMAP_ERROR_SYSTEM,
                   "No space");
    lpmap_model_free(model);
    assert_contains(shell("lpmap generate potts --coupling 9e15 --decimals 0 -o a.wcsp").err,
                    "add up to 2.16e+17 units, past the limit of 1e+17");
}

TEST(names_survive_in_cfn_and_their_loss_is_reported) {
    put_file("n.cfn", "{{<9} {sky [sun \"light rain\" v1] 2 \"x1\": 2} []}");
    const json_t *report = json_of(shell("lpmap convert n.cfn -o m.cfn --json"), 0);
    assert_near(number_at(report, "names_lost"), 3, 0);
    assert_contains(file_text("m.cfn"),
                    "\"sky\": [\"sun\", \"v1\", \"v2\"],\n \"x1\": 2,\n \"x2\": 2");
    assert_contains(shell("lpmap convert n.cfn -o m.wcsp").err, "cannot hold 5 names");
}

TEST(convert_works_in_a_pipe) {
    put_file("a.wcsp", "p 1 2 1 9 2 1 0 4 1 1 3");
    assert_string_equal(
        shell("lpmap convert a.wcsp -o - --to cfn | "
              "lpmap convert - --format cfn -o - --to-values cost")
            .out,
        "MARKOV\n1\n2\n1\n1 0\n2 4 3\n# lpmap reads this file with --values cost\n");
    assert_contains(shell("lpmap convert a.wcsp").err, "convert needs -o FILE");
}

RUN_TESTS(T(every_format_reads_back_plain_and_compressed), T(seeded_models_keep_their_energies),
          T(toulbar2_finds_the_same_optimum), T(a_shared_table_is_written_once),
          T(a_loss_is_refused_until_its_option_allows_it), T(what_loses_nothing_needs_no_option),
          T(what_no_option_mends_is_refused), T(names_survive_in_cfn_and_their_loss_is_reported),
          T(convert_works_in_a_pipe))
