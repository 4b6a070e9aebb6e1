/* Reading and writing UAI files, evidence and edge lists. */
#include "support/support.h"

#include "io/source.h"

#include <sys/stat.h>

/* One table over (1, 0) that is neither square nor symmetric. */
#define PLAIN "MARKOV\n2\n2 3\n1\n2 1 0\n6\n1 2\n3 4\n5 6\n"

static lpmap_read_notes notes;

static lpmap_status try_reading(const char *path, lpmap_values values, const char *evidence,
                                lpmap_model **model) {
    return lpmap_read_model(path, &(lpmap_read_options){.values = values, .evidence = evidence},
                            model, &notes, &test_error);
}

static double energy_in(const char *path, lpmap_values values, size_t first, size_t second) {
    lpmap_model *model;
    assert_ok(try_reading(path, values, NULL, &model));
    const double energy = lpmap_energy(model, (size_t[]){first, second});
    lpmap_model_free(model);
    return energy;
}

static void assert_unreadable(const char *path, const char *evidence, const char *message) {
    lpmap_model *model;
    assert_int_not_equal(try_reading(path, LPMAP_VALUES_AUTO, evidence, &model), LPMAP_OK);
    assert_null(model);
    assert_contains(test_error.message, message);
}

TEST(the_three_readings_and_the_index_order) {
    assert_near(energy_in(put_file("a.uai", PLAIN), LPMAP_VALUES_AUTO, 1, 0), -log(2), 0);
    assert_int_equal(notes.values, LPMAP_VALUES_PROB);
    assert_near(energy_in("a.uai", LPMAP_VALUES_COST, 0, 2), 5, 0);
    assert_near(energy_in("a.uai", LPMAP_VALUES_LOG, 1, 1), -4, 0);
    assert_near(energy_in(put_file("a.uai.lg", PLAIN), LPMAP_VALUES_AUTO, 0, 1), -3, 0);
    assert_int_equal(notes.values, LPMAP_VALUES_LOG);
    assert_near(
        energy_in(put_file("potts.LG", "MARKOV 2 2 3 1 2 0 1 -1 -2.5"), LPMAP_VALUES_AUTO, 1, 2),
        2.5, 0);
    assert_near(energy_in("potts.LG", LPMAP_VALUES_AUTO, 1, 1), 0, 0);
}

TEST(only_a_true_zero_probability_forbids) {
    put_file("small.uai", "MARKOV 2 3 1 1 1 0 3 0.0e5 1e-400 1e-320");
    assert_near(energy_in("small.uai", LPMAP_VALUES_AUTO, 0, 0), INFINITY, 0);
    assert_near(energy_in("small.uai", LPMAP_VALUES_AUTO, 1, 0), 400 * log(10), 1e-12);
    assert_near(energy_in("small.uai", LPMAP_VALUES_AUTO, 2, 0), 320 * log(10), 1e-12);
    assert_unreadable(put_file("smaller.uai", "MARKOV 1 1 1 1 0 1 1e-9999999999"), NULL,
                      "too small");
}

TEST(files_as_people_save_them_read_alike) {
    static const char *const variants[] = {
        "\xEF\xBB\xBFMARKOV\r\n2\r\n2\t3\r\n1\r\n2 1 0\r\n\r\n6\r\n1 2 3 4 5 6",
        "\n\n# a title\nbayes # no normalising\n2\r2 3\r1\r2 1 0#scope\r6\r+1. 2e0 3.0 .4E1 5 6\r# "
        "end"};
    lpmap_model *plain = model_from_file(put_file("a.uai", PLAIN));
    for (size_t k = 0; k < COUNT_OF(variants); k++) {
        lpmap_model *model = model_from_file(put_file("b.UAI", variants[k]));
        assert_same_model(model, plain);
        lpmap_model_free(model);
    }
    lpmap_model_free(plain);
}

TEST(compressed_files_read_alike_and_damage_is_noticed) {
    put_file("z.LG", PLAIN);
    assert_int_equal(shell("gzip -k z.LG && xz -k z.LG && bzip2 -k z.LG").code, 0);
    static const char *const suffixes[] = {"gz", "xz", "bz2"};
    for (size_t k = 0; k < COUNT_OF(suffixes); k++) {
        assert_near(energy_in(formatted("z.LG.%s", suffixes[k]), LPMAP_VALUES_AUTO, 0, 2), -5, 0);
        assert_int_equal(shell("head -c -6 z.LG.%s > cut.LG.%s", suffixes[k], suffixes[k]).code, 0);
        assert_unreadable(formatted("cut.LG.%s", suffixes[k]), NULL, "truncated");
    }
    assert_int_equal(
        shell("{ head -c -8 z.LG.gz; printf XXXX; tail -c 4 z.LG.gz; } > sum.LG.gz").code, 0);
    assert_unreadable("sum.LG.gz", NULL,
                      "sum.LG.gz: the gzip data is damaged, or fails its checksum");
}

TEST(bad_files_name_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"", "bad.uai:1: the file is empty"},
        {"\nMARKOW 1", "bad.uai:2: a UAI file starts with MARKOV or BAYES, not 'MARKOW'"},
        {"MARKOV\r\n2\r\n2 0", "bad.uai:3: variable 1 has no label"},
        {"MARKOV\r-2", "bad.uai:2: the number of variables must be a whole number"},
        {"MARKOV 99999999999999999999999", "too large"},
        {"MARKOV 4000000000", "4000000000, is past the limit of 50000000"},
        {"MARKOV 40000000 2", "ends where a label count should be"},
        {"MARKOV 2 2 2 1\n2 0 2\n", "bad.uai:2: variable 2 is out of range"},
        {"MARKOV 2 2 2 1\n2 1 1\n", "bad.uai:2: variable 1 is twice"},
        {"MARKOV 2 100000 100000 1 2 0 1", "10000000000 entries is past the limit"},
        {"MARKOV 1 2 1 1 0\n3 1 1 1", "bad.uai:2: the table of factor 0 has an entry count of 3"},
        {"MARKOV 1 2 1 1 0\n2\n1\n\n", "bad.uai:3: the file ends where a table entry should be"},
        {"MARKOV 1 2 1 1 0\n2 1\nnan", "bad.uai:3: a table entry is NaN"},
        {"MARKOV 1 2 1 1 0 2 0,5 1", "not '0,5' (write a decimal point"},
        {"MARKOV 1 2 1 1 0 2 -0.5 1", "`values`"},
        {"MARKOV 1 2 1 1 0 2 inf 1", "inf is not a probability"},
        {"MARKOV 1 2 1 1 0 2 1e999 1", "too large for a double"},
        {"MARKOV 2 2 2 1 2 0 1 -1 1", "`values` log"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_unreadable(put_file("bad.uai", cases[k][0]), NULL, cases[k][1]);
    assert_unreadable(put_file("bad.LG", "MARKOV 1 2 1 1 0 2 inf 1"), NULL, "minus infinity");
    assert_unreadable("absent.uai", NULL, "absent.uai: cannot open");
    assert_unreadable(".", NULL, ".: cannot read");
    assert_int_equal(shell("printf '\\377\\376M\\000A\\000' > wide.uai").code, 0);
    assert_unreadable("wide.uai", NULL, "UTF-16");
}

TEST(tokens_after_the_last_table_get_a_warning) {
    assert_near(energy_in(put_file("more.LG", PLAIN "\n7 8"), LPMAP_VALUES_AUTO, 0, 0), -1, 0);
    assert_string_equal(notes.warning, "more.LG:11: ignored 2 tokens after the last table");
}

TEST(both_forms_of_evidence_fix_variables) {
    static const struct {
        const char *text;
        size_t dead;
    } cases[] = {{"1 1 2", 2},       {"1\n1 1 2\n", 2}, {"2 1 2 0 1", 3},
                 {"1 2 0 1 1 2", 3}, {"0", 0},          {"1 0", 0}};
    put_file("a.uai", PLAIN);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        lpmap_model *model;
        assert_ok(
            try_reading("a.uai", LPMAP_VALUES_COST, put_file("a.evid", cases[k].text), &model));
        assert_int_equal(lpmap_summarize(model).dead_labels, cases[k].dead);
        assert_near(lpmap_energy(model, (size_t[]){1, 2}), 6, 0);
        lpmap_model_free(model);
    }
    assert_unreadable("a.uai", put_file("a.evid", "1\n\n1 3"), "a.evid:3: label 3 is out of range");
    assert_unreadable("a.uai", put_file("a.evid", "2 1 0"), "says 2 pairs");
    assert_unreadable("a.uai", put_file("a.evid", "2\n1 0 0\n1 0 1"), "holds 2 samples");
    assert_unreadable("a.uai", put_file("a.evid", "2 1 0 1 1"), "both label 0 and 1");
}

static void assert_reads_back(lpmap_model *model) {
    assert_ok(lpmap_write_model(model, "back.LG", LPMAP_VALUES_AUTO, &test_error));
    lpmap_model *back = model_from_file("back.LG");
    assert_same_model(model, back);
    lpmap_model_free(back);
    lpmap_model_free(model);
}

TEST(logs_read_back_bit_for_bit) {
    for (size_t index = 0; index < 100; index++)
        assert_reads_back(seeded_case(4, index));
    assert_reads_back(
        model_from_costs("MARKOV 1 5 2 0 1 0  1 0.1  5 -0 4.9e-324 1e250 0.30000000000000004 inf"));
    assert_reads_back(model_from_costs("MARKOV 0 1 0 1 inf"));
}

TEST(a_failed_write_leaves_the_old_file_whole) {
    lpmap_model *model = model_from_costs("MARKOV 1 2 1 1 0 2 1 800");
    assert_int_equal(mkdir("out", 0700), 0);
    put_file("out/old.uai", "old");
    assert_refused(lpmap_write_model(model, "out/old.uai", LPMAP_VALUES_AUTO, &test_error),
                   LPMAP_ERROR_INPUT, ".LG");
    assert_string_equal(shell("ls -A out; cat out/*").out, "old.uai\nold");
    assert_refused(lpmap_write_model(model, "/dev/full", LPMAP_VALUES_LOG, &test_error),
                   LPMAP_ERROR_SYSTEM, "No space");
    assert_refused(lpmap_write_model(model, "no/a.LG", LPMAP_VALUES_AUTO, &test_error),
                   LPMAP_ERROR_SYSTEM, "no/a.LG");
    assert_refused(lpmap_write_model(model, "a.txt", LPMAP_VALUES_AUTO, &test_error),
                   LPMAP_ERROR_INPUT, "must end in");
    lpmap_model_free(model);
}

TEST(edge_lists_count_from_zero_or_one) {
    lpmap_graph graph;
    size_t first;
    assert_ok(lpmap_read_edge_list(put_file("g", "# a path\r\n1,2\r\n\r\n2\t4 # last"), &graph,
                                   &first, &test_error));
    assert_true(first == 1 && graph.vertex_count == 4 && graph.edge_count == 2);
    assert_true(graph.edges[1].from == 1 && graph.edges[1].to == 3);
    lpmap_graph_free(&graph);
    assert_refused(lpmap_read_edge_list(put_file("g", "0 1\n2\n3 4"), &graph, NULL, &test_error),
                   LPMAP_ERROR_INPUT, "g:2:");
    assert_refused(lpmap_read_edge_list(put_file("g", "0 1 5"), &graph, NULL, &test_error),
                   LPMAP_ERROR_INPUT, "has more");
}

TEST(a_small_file_cannot_unfold_without_end) {
    shell("head -c 4000000 /dev/zero | gzip > part; for k in $(seq 251); do echo part; done | "
          "xargs cat > bomb.gz");
    static char buffer[1 << 16];
    source *input;
    assert_ok(source_open("bomb.gz", NULL, &input, &test_error));
    lpmap_status status = LPMAP_OK;
    for (size_t size = 1; status == LPMAP_OK && size > 0;)
        status = source_read(input, buffer, sizeof buffer, &size, &test_error);
    source_close(input);
    assert_refused(status, LPMAP_ERROR_LIMIT, "bomb.gz: it decompresses to 10000");
    assert_contains(test_error.message, "past the limit of 1000000000");
}

RUN_TESTS(T(a_small_file_cannot_unfold_without_end), T(the_three_readings_and_the_index_order),
          T(only_a_true_zero_probability_forbids), T(files_as_people_save_them_read_alike),
          T(compressed_files_read_alike_and_damage_is_noticed),
          T(bad_files_name_the_line_and_the_cause), T(tokens_after_the_last_table_get_a_warning),
          T(both_forms_of_evidence_fix_variables), T(logs_read_back_bit_for_bit),
          T(a_failed_write_leaves_the_old_file_whole), T(edge_lists_count_from_zero_or_one))
