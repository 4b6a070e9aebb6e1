/* Reading .wcsp, .cfn and .fg files, and the limits on every text format. */
#include "support/support.h"
#include "support/verdicts.h"

#include <locale.h>

/* One table over (1, 0) that is neither square nor symmetric: (a, b) costs 1 + a + 2b. */
#define WCSP "name 2 3 1 99\n2 3\n2 1 0 6 5\n0 0 1\n0 1 2\n1 0 3\n1 1 4\n2 0 5\n"
#define CFN_START "{problem {name p mustbe <99.0} variables {x [a b] y 3} functions {\n"
#define CFN CFN_START "f {scope [y x] costs [1 2 3 4 5 6]}\n}}"
#define FG "1\n2\n9 4\n3 2\n6\n0 1\n3 2\n1 3\n4 4\n2 5\n5 6\n"

static lpmap_read_notes notes;

static lpmap_status try_reading(const char *name, const char *text, bool whole_units,
                                lpmap_model **model) {
    return lpmap_read_model(put_file(name, text), &(lpmap_read_options){.whole_units = whole_units},
                            model, &notes, &test_error);
}

static lpmap_model *model_of(const char *name, const char *text) {
    lpmap_model *model;
    assert_ok(try_reading(name, text, false, &model));
    return model;
}

static void assert_ramp(const char *name, const char *text) {
    lpmap_model *model = model_of(name, text);
    assert_int_equal(lpmap_variable_count(model), 2);
    for (size_t a = 0; a < 2; a++)
        for (size_t b = 0; b < 3; b++) {
            const double value = (double)(1 + a + 2 * b);
            assert_near(lpmap_energy(model, (size_t[]){a, b}),
                        notes.values == LPMAP_VALUES_PROB ? -log(value) : value, 0);
        }
    assert_string_equal(notes.warning, "");
    lpmap_model_free(model);
}

static void assert_energy(const char *name, const char *text, const size_t *labeling,
                          double energy) {
    lpmap_model *model = model_of(name, text);
    assert_near(lpmap_energy(model, labeling), energy, 0);
    lpmap_model_free(model);
}

TEST(each_format_has_its_index_order) {
    assert_ramp("a.wcsp", WCSP);
    assert_ramp("a.cfn", CFN);
    assert_ramp("a.fg", FG);
    assert_ramp("a.cfn", CFN_START "f {scope [y x] defaultcost 6 costs [0 a 1 0 b 2 1 0 3 1 1 4 "
                                   "2 a 9 2 a 5]}}}");
    assert_energy("a.fg", "1 3 0 1 2 2 3 4 1 15 1", (size_t[]){1, 1, 2}, 0);
    assert_energy("a.fg", "1 3 0 1 2 2 3 4 1 15 1", (size_t[]){1, 0, 3}, INFINITY);
    assert_energy("a.wcsp", "p 3 4 1 9 2 3 4 3 2 0 1 0 1 3 0 2 7", (size_t[]){0, 2, 3}, 7);
}

TEST(files_as_people_save_them_read_alike) {
    assert_ramp("b.WCSP", "\xEF\xBB\xBF# title\r\nrun#3 2 3 1 99\r\n2\t3\r\n\r\n2 1 0 6 5 # f\r\n"
                          "0 0 1\r0 1 2\r1 0 3\r1 1 4\r2 0 5");
    assert_ramp("b.Fg", "\xEF\xBB\xBF# title\r\n1\r\n\r\n2\r\n9 4 \r\n3 2\r\n6\r\n# entries\r\n"
                        "0 1.\r\n3 2e0\r\n1 +3\r\n4 4\r\n2 5\r\n5 6");
    assert_ramp("b.CFN", "\xEF\xBB\xBF# title\r\n{\"PROBLEM\":{\"MustBe\":\"< 99\",\"Name\":\"a b, "
                         "#1\"},\r\n\"Variables\":{\"1st\":[\"a\",\"b\"],\"[\" : \"3\"},\r\n# f\r\n"
                         "\"Functions\":[{\"Scope\":[\"[\",\"1st\"],\"COSTS\":[1,\"2\",3.0,4e0,+5,"
                         "6,]}]}");
    assert_ramp("b.cfn", "[[p <99] [2 3] [[[1 0] [1 2 3 4 5 6]]]]");
    assert_ramp("b.cfn", "{{\"\" <99} {x 2 y 3} {f {[y x] 6 [0 0 1 0 1 2 1 0 3 1 1 4 2 0 5]}}}");
}

TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    need_program("localedef");
    if (shell("localedef -i tr_TR -f ISO-8859-9 ./comma").code != 0)
        skip();
    setenv("LOCPATH", shell("printf %%s \"$PWD\"").out, 1);
    assert_non_null(setlocale(LC_ALL, "comma"));
    assert_string_equal(formatted("%.1f", 0.5), "0,5");
    static const char *const files[][2] = {
        {"c.UAI", "MARKOV 1 2 1 1 0 2 0.5 1.0"},
        {"c.FG", "1 1 0 2 2 0 0.5 1 1.0"},
        {"c.CFN", "{PROBLEM {<9.5} VARIABLES [2] FUNCTIONS [[[0] [0.6931471805599453 INF]]]}"}};
    for (size_t k = 0; k < COUNT_OF(files); k++)
        assert_energy(files[k][0], files[k][1], (size_t[]){0}, log(2));
    lpmap_model *model = model_from_costs("MARKOV 1 2 1 1 0 2 0.5 1.25");
    assert_ok(lpmap_write_model(model, "d.CFN", LPMAP_VALUES_AUTO, &test_error));
    assert_ok(lpmap_write_model(model, "d.UAI", LPMAP_VALUES_COST, &test_error));
    lpmap_model_free(model);
    setlocale(LC_ALL, "C");
    assert_contains(file_text("d.CFN"), "[0.50, 1.25]");
    assert_contains(file_text("d.UAI"), "2 0.5 1.25");
}

TEST(names_are_kept) {
    lpmap_model *model = model_of(
        "n.cfn",
        "{{<9} {\"caf\\u00e9\": [\"no\", \"\\\"yes\\\"\"] 3 \"7\": [10 20]} [[[7] 0 [20 4]]]}");
    assert_string_equal(lpmap_variable_name(model, 0), "caf\xC3\xA9");
    assert_string_equal(lpmap_label_name(model, 0, 1), "\"yes\"");
    assert_null(lpmap_variable_name(model, 1));
    assert_near(lpmap_energy(model, (size_t[]){0, 0, 1}), 4, 0);
    lpmap_model_free(model);
    model = model_of("n.fg", FG);
    assert_string_equal(lpmap_variable_name(model, 1), "x9");
    lpmap_model_free(model);
}

/* Expanded, either table would be past what so small a file may ask for. */
TEST(shared_and_potts_tables_stay_compact) {
    static const char *const commands[] = {
        "{ echo p 3 9000 2 99 9000 9000 9000 -2 0 1 4 9000; seq 0 8999 | sed 's/.*/& & 1/'; "
        "echo 2 2 1 4 -1; } >potts.wcsp",
        "{ echo '{{<99} [9000 9000 9000] {f {[2 1] g} g {[0 1] 4 ['; seq 8999 -1 0 | "
        "sed 's/.*/& & 1/'; echo ']}}}'; } >potts.cfn"};
    for (size_t k = 0; k < COUNT_OF(commands); k++) {
        shell("%s", commands[k]);
        lpmap_model *model = model_from_file(strrchr(commands[k], '>') + 1);
        assert_near(lpmap_energy(model, (size_t[]){17, 17, 8999}), 5, 0);
        lpmap_model_free(model);
    }
}

/* A sparse table on a few diagonals, whole or with one flaw, against the dense one. */
TEST(sparse_tables_equal_their_expansion) {
    enum { ROWS = 23, COLUMNS = 31 };
    for (size_t trial = 0; trial < 120; trial++) {
        const size_t diagonal = trial * 7 % (ROWS + COLUMNS - 1), flaw = trial / 4 % ROWS;
        double costs[ROWS][COLUMNS];
        const char *tuples = "";
        size_t count = 0;
        for (size_t a = 0; a < ROWS; a++)
            for (size_t b = 0; b < COLUMNS; b++) {
                const bool on = ROWS - 1 - a + b == diagonal;
                costs[a][b] = !on ? 5 : a == flaw && trial % 4 == 1 ? 2 : 1;
                if (on && a == flaw && trial % 4 == 2)
                    costs[a][b] = 5;
                else if (on && ++count)
                    tuples =
                        formatted("%zu %zu 3 %zu %zu %.0f %s", a, b, a, b, costs[a][b], tuples);
            }
        lpmap_model *model =
            model_of("s.wcsp", formatted("p 3 31 2 99 31 23 31 -2 1 2 5 %zu %s 2 1 0 5 -1",
                                         2 * count, tuples));
        for (size_t a = 0; a < ROWS; a++)
            for (size_t b = 0; b < COLUMNS; b++)
                assert_near(lpmap_energy(model, (size_t[]){0, a, b}), costs[a][0] + costs[a][b], 0);
        lpmap_model_free(model);
    }
}

TEST(a_large_shared_table_is_turned_once_for_each_order) {
    lpmap_model *model = model_of("t.wcsp", "p 5 5 4 999 5 5 5 5 5 -3 2 1 0 0 1 1 2 3 1 "
                                            "3 3 2 1 0 -1 3 3 4 2 0 -1 3 4 1 0 0 -1");
    assert_near(lpmap_energy(model, (size_t[]){3, 2, 1, 0, 1}), 2, 0);
    assert_near(lpmap_energy(model, (size_t[]){0, 3, 2, 1, 0}), 1, 0);
    assert_near(lpmap_energy(model, (size_t[]){0, 0, 3, 1, 2}), 1, 0);
    lpmap_model_free(model);
}

TEST(bounds_and_signs_follow_toulbar2) {
    const char *large =
        "p 1 2 2 9007199254740993 2 1 0 9007199254740993 1 0 9007199254740992 0 0 0";
    assert_energy("u.wcsp", large, (size_t[]){1}, INFINITY);
    assert_energy("u.wcsp", large, (size_t[]){0}, 0x1p53);
    assert_contains(notes.warning, "rounded");
    assert_energy("u.cfn", "{{<9.0} [2] [[[0] [7.25 inf]]]}", (size_t[]){0}, 7.25);
    assert_contains(notes.warning, "u.cfn:1: costs such as 7.25 keep all their decimals");
    assert_energy("u.cfn", "{{<9} [1] [[[0] [7]]]", (size_t[]){0}, 7);
    assert_contains(notes.warning, "last closing bracket is missing");
    assert_energy("u.cfn", "{{>-5} [3] [[[0] [7 inf -inf]]]}", (size_t[]){0}, -7);
    assert_true(notes.negated && notes.upper_bound == 5);
    assert_energy("u.cfn", "{{>-5} [3] [[[0] [7 inf -inf]]]}", (size_t[]){1}, INFINITY);
    assert_contains(shell("lpmap info u.cfn").out, "negated");
}

TEST(whole_units_are_the_files_integers) {
    lpmap_model *model;
    assert_ok(try_reading("w.cfn", "{{>-2.50} [4] [[[0] [0.07 -1.100 12e-1 90071992547409.91]]]}",
                          true, &model));
    assert_true(notes.whole_units && notes.decimals == 2 && notes.upper_bound == 250);
    assert_memory_equal(lpmap_unary_costs(model, 0), ((double[]){-7, 110, -120, 1 - 0x1p53}),
                        4 * sizeof(double));
    lpmap_model_free(model);
    assert_ok(try_reading("w.cfn", "{{<1.00} [1] [[[0] [0.125]]]}", true, &model));
    assert_true(!notes.whole_units && lpmap_unary_costs(model, 0)[0] == 0.125);
    lpmap_model_free(model);
    assert_ok(try_reading("w.fg", FG, true, &model));
    assert_false(notes.whole_units);
    lpmap_model_free(model);
    static const char *const refused[][3] = {
        {"w.cfn", "{{<99999999999999.00} [1] [[[0] [90071992547409.93]]]}", "2^53"},
        {"w.wcsp", "p 0 0 1 9999999999999999 0 9007199254740993 0", "2^53"},
        {"w.cfn", "{{<1} [] [[[] [5e15]] [[] [5e15]] [[] [-5e15]]]}", "add up to"},
        {"w.cfn", "{{<1} [1] [[[0] [5e15]] [[0] [5e15]]]}", "add up to"},
        {"w.cfn", "{{<1} [1 1] [[[0 1] [5e15]] [[1 0] [5e15]]]}", "add up to"}};
    for (size_t k = 0; k < COUNT_OF(refused); k++) {
        assert_int_not_equal(try_reading(refused[k][0], refused[k][1], true, &model), LPMAP_OK);
        assert_contains(test_error.message, refused[k][2]);
    }
}

TEST(the_format_option_serves_standard_input_and_odd_names) {
    put_file("model.txt", WCSP);
    const json_t *report = json_of(shell("gzip <model.txt | lpmap info - --format WCSP --json"), 0);
    assert_string_equal(text_at(report, "format"), "wcsp");
    assert_near(number_at(report, "upper_bound"), 99, 0);
    assert_contains(shell("lpmap info model.txt").err, "pass --format");
    assert_contains(shell("lpmap info model.txt --format wcsp --values log").err,
                    "ignored --values");
}

/* ---- Bad files ---- */

/* AddressSanitizer reserves more address space than any cap allows. */
#ifdef __SANITIZE_ADDRESS__
#define CAP ""
#else
#define CAP "ulimit -v 2097152; "
#endif

static void assert_bad_file(const char *name, const char *cause) {
    const outcome result = shell(CAP "timeout 5 lpmap info %s", name);
    assert_contains(result.err, cause);
    assert_contains(result.err, formatted("lpmap: %s:", name));
    assert_int_equal(result.code, 2);
}

TEST(bad_files_get_status_2_with_the_file_and_the_cause) {
    static const char *const cases[][3] = {
        {"x.uai", "MARKOV 1 2 1 1 0 2 nan 1", "NaN"},
        {"x.uai", "MARKOV 1 2 1 1 0 2 0,5 1", "decimal point"},
        {"x.uai", "MARKOV 1 2 1 1 0 2 -0.5 1", "negative"},
        {"x.uai", "MARKOV 1 2 1 1 1 2 1 1", "out of range"},
        {"x.wcsp", "p 1 2 1 9 2 1 0 0 1 0 NaN", "not 'NaN'"},
        {"x.wcsp", "p 1 2 1 9 2 1 0 0 1 0 0,5", "whole number from 0 up, not '0,5'"},
        {"x.wcsp", "p 1 2 1 9 2 1 0 0 1\n2 5", ":2: label 2 is out of range"},
        {"x.cfn", CFN_START "{[x] [nan 1]}}}", ":2: a table entry is NaN"},
        {"x.cfn", CFN_START "{[x] [0,5 1]}}}", "decimal comma"},
        {"x.cfn", CFN_START "{[x] 0 [2 1]}}}", "label 2 is out of range"},
        {"x.fg", "1 1 0 2 1 0 NAN", "NaN"},
        {"x.fg", "1 1 0 2 1 0 0,5", "decimal point"},
        {"x.fg", "1 1 0 2 1 0 -1e-400", "negative"},
        {"x.fg", "1 1 0 2 1\n2 1", ":2: index 2 is out of range"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_bad_file(put_file(cases[k][0], cases[k][1]), cases[k][2]);
    static const char *const good[][2] = {
        {"g.uai", "MARKOV 1 2 1 1 0 2 1 1"}, {"g.wcsp", WCSP}, {"g.cfn", CFN}, {"g.fg", FG}};
    for (size_t k = 0; k < COUNT_OF(good); k++) {
        const char *name = put_file(good[k][0], good[k][1]);
        shell("f=%s; : >e$f; head -c -4 $f >t$f; { gzip <$f | head -c -8; printf XXXX; gzip <$f | "
              "tail -c 4; } >$f.gz",
              name);
        assert_bad_file(formatted("e%s", name), "the file is empty");
        assert_bad_file(formatted("t%s", name), "the file ends");
        assert_bad_file(formatted("%s.gz", name), "checksum");
    }
}

TEST(a_few_bytes_cannot_ask_for_much_memory) {
    static const char *const cases[][3] = {
        {"h.wcsp", "p 3 580 1 9 580 580 580 3 0 1 2 1 1 0 0 0 2", "expands to 195112000 costs"},
        {"h.cfn", "{{<9} [14000 14000] [[[0 1] 1 [0 0 2]]]}", "past the limit of 50004000 for 40"},
        {"h.fg", "1 2 0 1 14000 14000 1 0 1", "expands to 196000000 costs"},
        {"h.wcsp", "p 49000000 2 199000000 9 2", "ends where a label count"},
        {"h.wcsp", "p 1 2 1 9 2 1 0 0 99999999999 0 1", "ends where a label"},
        {"h.fg", "199000000 2 0 1 14000 14000 196000000", "ends where an entry's index"},
        {"h.cfn", "{{<9} [14000 14000] [[[0 1] [1]]]}", "has 1 costs, but its scope needs"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_bad_file(put_file(cases[k][0], cases[k][1]), cases[k][2]);
    shell("{ echo MARKOV 200; yes 1000000 | head -n 200; echo 0; } >labels.uai");
    assert_bad_file("labels.uai", "expands to 200000000 costs");
    shell("{ echo p 2 999 999 9 999 999 -2 0 1 1 1 0 5 2; yes -- 2 0 1 1 -1 | head -n 998; } "
          ">sum.wcsp");
    lpmap_model *model;
    assert_refused(lpmap_read_model("sum.wcsp", NULL, &model, NULL, &test_error), LPMAP_ERROR_LIMIT,
                   "expands to");
}

TEST(what_is_unsupported_or_unclear_is_refused_by_name) {
    static const char *const cases[][3] = {
        {"r.wcsp", "p 1 2 0 9 -100", "interval domain (-100)"},
        {"r.wcsp", "p 2 99999 1 9 99999 99999 2 0 1 -1 sgcc var 1", "function 'sgcc'"},
        {"r.wcsp", "p 1 2 1 9 2 1 0 0 -1", "shared table 1 is out of range"},
        {"r.wcsp", "p 2 2 2 9 2 2 -1 0 0 0 2 0 1 0 -1", "is over 1 variables"},
        {"r.wcsp", "p 2 3 2 9 2 3 -1 0 0 0 1 1 0 -1", "has 3 labels, but the table has 2"},
        {"r.wcsp", "p 1 2 0 9 1000001", "1000001 labels for one variable are past the limit"},
        {"r.wcsp", "p 50000001", "50000001, is past the limit of 50000000"},
        {"r.cfn", "{{<9} {x -100} {}}", "interval domain (-100)"},
        {"r.cfn", CFN_START "{scope [x y] type wgcc params {}}}}", "function 'wgcc'"},
        {"r.cfn", CFN_START "{[x y] wgcc {hard 1}}}}", "function 'wgcc'"},
        {"r.cfn", CFN_START "{[x y] [[1 2 3] [4 5 6]]}}}", "must be a number, not '['"},
        {"r.cfn", CFN_START "{[z] [1]}}}", "no variable 'z'"},
        {"r.cfn", CFN_START "{[x] 0 [c 1]}}}", "no label 'c'"},
        {"r.cfn", CFN_START "{[x] [-inf 1]}}}", "-inf"},
        {"r.cfn", CFN_START "f {[x] f}}}", ":2: no function named 'f' has a table"},
        {"r.cfn", CFN_START "f {[x] [1 2]} f {[x] [2 1]} {[x] f}}}", "more than one function"},
        {"r.cfn", CFN_START "f {[x] [1 2]} {[x y] f}}}", "is over 1 variables"},
        {"r.cfn", "{{<9} {x 2 x 2} {}}", "two variables are named 'x'"},
        {"r.cfn", "{{<9} [[1 2]] [[[0] 0 [1 5]]]}", "both an index and the name"},
        {"r.cfn", "{{<9} [1] [[[0] [7]]", "the file ends"},
        {"r.cfn", "{{name p} [] []}", "expected mustbe"},
        {"r.cfn", "{{<9,5} [] []}", "not '5'"},
        {"r.cfn", "{variables [2]}", "the problem, which comes first"},
        {"r.cfn", "{{\"p <9}\n[] []}", "the line ends inside quotes"},
        {"r.fg", "2\n1 7 2 0\n1 7 3 0", "variable 7 has"},
        {"r.fg", "1 2 7 7 2 2 0", "variable 7 is twice"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        lpmap_model *model;
        assert_int_not_equal(try_reading(cases[k][0], cases[k][1], false, &model), LPMAP_OK);
        assert_contains(test_error.message, cases[k][2]);
        assert_contains(test_error.message, cases[k][0]);
    }
}

RUN_TESTS(T(each_format_has_its_index_order), T(files_as_people_save_them_read_alike),
          T(a_locale_with_a_decimal_comma_changes_nothing), T(names_are_kept),
          T(shared_and_potts_tables_stay_compact), T(sparse_tables_equal_their_expansion),
          T(a_large_shared_table_is_turned_once_for_each_order),
          T(bounds_and_signs_follow_toulbar2), T(whole_units_are_the_files_integers),
          T(the_format_option_serves_standard_input_and_odd_names),
          T(bad_files_get_status_2_with_the_file_and_the_cause),
          T(a_few_bytes_cannot_ask_for_much_memory),
          T(what_is_unsupported_or_unclear_is_refused_by_name))
